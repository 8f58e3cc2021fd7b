from itertools import pairwise
from urllib.parse import parse_qsl

import numpy as np
import pytest
import torch
from torch import nn

from robustlab import attacks, certify, models, training
from robustlab.attacks import curves
from robustlab.lessons import catalogue
from robustlab.lessons.defences import boxes, cases, exercises, smooth, suspects, truth
from robustlab.lessons.training import own
from robustlab.models import digits
from robustlab.paths import SITE
from robustlab.stage import Controls
from robustlab.stage.memory import Memory
from robustlab.training import checkpoints


def frames(address):
    path, _, query = address.partition("?")
    link = dict(parse_qsl(query))
    view = catalogue.lesson(path).view(link["view"])
    scene = view.scene(view.settings(link))
    return dict(zip(scene.axis.values, scene.frames(range(len(scene.axis.values))), strict=True))


def test_the_certified_network_is_proven_as_its_record_says_and_no_attack_contradicts_it():
    record, model = models.record("mnist-certified"), models.load("mnist-certified")
    assert record["proven"] >= 0.925 and models.path("mnist-certified").stat().st_size < 5e6
    x, y = digits.data("test", slice(None, None, 20))
    proven = certify.proven(model, x, y, 0.3)
    assert proven.float().mean() == pytest.approx(record["proven"], abs=0.03)
    attacked = attacks.pgd(model, x[:150], y[:150], 0.3, steps=10, random_start=True).adversarial
    right = model(attacked).argmax(1) == y[:150]
    assert right[proven[:150]].all() and not right.all()


@pytest.mark.parametrize("name", cases.NETWORKS)
def test_stored_breaking_points_belong_to_the_shipped_network(name):
    case, radii = cases.Case(name), cases.axis("linf").values
    (x, y), worst = case.data, case.worst("linf")
    assert torch.equal(worst == 0, case.model(x).argmax(1) != y) and (case.unproven() <= worst).all()
    assert torch.allclose(cases.unproven(case.model, x[:20], y[:20], radii), case.unproven()[:20])


@pytest.mark.parametrize(
    "address",
    [
        "training?view=mnist&count=50&attack=fgsm",
        "training?view=mnist&count=50&norm=l2&steps=3",
        "attacks?view=accuracy&count=50&model=mnist-robust&steps=2",
        *(f"defences?view=break&defence={key}" for key in suspects.DEFENCES),
    ],
)
def test_no_curve_rises_and_the_worst_case_lies_lowest(address):
    numbers = [frame.numbers for frame in frames(address).values()]
    for name in numbers[0]:
        assert all(before[name] >= after[name] for before, after in pairwise(numbers)), name
        worst = f"{name.split()[0]} worst" if address.startswith("training") else "worst"
        assert all(stop[worst] <= stop[name] for stop in numbers), name


def test_the_training_lesson_does_not_say_that_the_robust_network_withstands_l2():
    frame = frames("training?view=mnist&norm=l2&count=50")[3]
    assert frame.numbers["robust"] > 0.8 and frame.numbers["robust worst"] == 0
    assert "the robust one **0%**" in frame.sentence and "misleads" in frame.sentence


@pytest.mark.parametrize("key", suspects.DEFENCES)
def test_each_defence_misleads_pgd_and_shows_a_warning_sign_but_no_defence_does_neither(key):
    defence = suspects.DEFENCES[key]
    frame = frames(f"defences?view=break&defence={key}")[defence.start]
    signs = [line for line in frame.panels["signs"]["lines"] if line.state == "fail"]
    misled = frame.numbers["pgd"] - frame.numbers[defence.answer] > 0.15
    assert misled == bool(signs) == (key != "none")


def test_the_truth_view_takes_any_sequential_model_and_examples():
    model = nn.Sequential(nn.Linear(1, 1)).requires_grad_(False)
    model[0].weight[:], model[0].bias[:] = 1, -0.5
    case = cases.Case(model, (torch.tensor([[0.55], [0.4]]), torch.ones(2).long()))
    scene = truth.scene(truth.Settings({"Mine": case}))
    at = [frame.numbers for frame in scene.frames([2, 3])]
    assert [list(numbers.values()) for numbers in at] == [[0.5, 0.5], [0, 0]] and not scene.note


def test_the_boxes_give_three_verdicts_in_order_and_agree_with_the_proof_and_a_search():
    model, x = boxes.network(45), torch.tensor([boxes.POINT]).double()
    square, verdicts = torch.cartesian_prod(*[torch.linspace(-1, 1, 201)] * 2), []
    for eps, frame in frames("defences?view=prove").items():
        assert frame.numbers["least"] == pytest.approx(float(model(x + eps * square).min()), abs=0.004)
        assert ("This proves" in frame.sentence) == certify.proven(model, x, 1, eps, bounds=None).item()
        verdicts.append(frame.sentence.split("**")[1])
    assert [verdict[:9] for verdict in dict.fromkeys(verdicts)] == ["This prov", "the proof", "An attack"]
    assert all(
        f.numbers["bound"] == pytest.approx(f.numbers["least"])
        for f in frames("defences?view=prove&turn=0").values()
    )


def test_each_certified_disc_holds_one_answer_of_the_exactly_smoothed_classifier():
    noise = torch.randn(4000, 2, generator=torch.Generator().manual_seed(5))
    angles = torch.linspace(0, 2 * torch.pi, 17)
    for sigma in 0.06, 0.16, 0.24:
        found = smooth.certificate(smooth.Settings(), sigma)
        edge = torch.tensor(smooth.POINT) + found.radius * torch.stack([angles.cos(), angles.sin()], 1)
        votes = smooth.network()(edge[:, None] + sigma * noise).argmax(2) == found.label
        assert found.radius > 0.05 and (votes.float().mean(1) > 0.49).all()
    assert "abstains" in frames("defences?view=smooth&samples=10")[0.4].sentence


def test_the_black_box_stories_end_as_their_links_say():
    assert "the attack works" in frames("defences?view=blind")[1000].sentence
    assert "it fails" in frames("defences?view=blind&eps=0.01")[1000].sentence
    assert "the attack works" in frames("defences?view=blind&model=mnist-robust&norm=l2&eps=4")[1000].sentence
    assert "transfer attack works" in frames("defences?view=blind&method=transfer")[20].sentence
    assert (
        "transfer attack fails"
        in frames("defences?view=blind&method=transfer&model=mnist-robust")[20].sentence
    )


@pytest.mark.parametrize("seed", range(3))
def test_the_exercises_can_be_read_from_their_views(seed):
    problem = exercises.loose(np.random.default_rng(seed))
    stops = sum("although" in frame.sentence for frame in frames("defences" + problem.explore).values())
    assert problem.mark(str(stops / 100)).correct
    problem = exercises.best_noise(np.random.default_rng(seed))
    best = max(frame.numbers["smoothing"] for frame in frames("defences" + problem.explore).values())
    assert problem.mark(f"{best:.2g}").correct


def test_eps_follows_between_the_training_views_where_it_means_the_same():
    memory, lesson = Memory(), catalogue.lesson("training")
    memory.follow("boundary", {"eps": "0.3"})
    found = {}
    for memory.view in "boundary", "loss", "mnist":
        controls = Controls(memory)
        lesson.view(memory.view).controls(controls)
        found[memory.view], memory.linked = controls.address().get("eps"), None
    assert found == {"boundary": "0.3", "loss": "0.3", "mnist": None}


def test_your_own_network_ends_on_its_worst_case_beside_the_stored_ones(monkeypatch):
    monkeypatch.setattr(checkpoints, "COUNT", 3)
    monkeypatch.setattr(own, "COUNT", 3)
    monkeypatch.setattr(checkpoints, "RADII", (0, 0.3))
    scene = own.scene(own.Settings(training.Recipe(0, 40, 50), attacks.Attack("fgsm"), 0.3, 0))
    last = [batch.frames[20] for batch in scene.stream() if 20 in batch.frames][-1]
    assert last.numbers["clean"] > last.numbers["worst"] == 0 and "worst case" in last.sentence
    assert set(cases.NETWORKS) < set(scene.panels["against"].traces)


def test_the_manual_quotes_the_stored_figures():
    robust = curves.accuracy(cases.Case("mnist-robust").worst("linf"), 0.3)
    proven = models.record("mnist-certified")["proven"]
    for page in "README.md", "docs/defences.md":
        words = (SITE / page).read_text("utf-8")
        assert f"{robust:.1%}" in words and f"{proven:.2%}" in words
