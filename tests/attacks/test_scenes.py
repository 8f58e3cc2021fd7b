import base64
import re
from types import SimpleNamespace
from urllib.parse import parse_qsl

import orjson
import pytest

from robustlab import attacks, files, models
from robustlab.attacks import Attack
from robustlab.files import framing
from robustlab.lessons import catalogue
from robustlab.lessons.attacks import accuracy, drag
from robustlab.lessons.attacks.settings import Settings
from robustlab.lessons.attacks.subject import Source, Subject
from robustlab.models import digits
from robustlab.stage.sweep import Sweep


def frames(source, attack):
    scene = drag.scene(Settings(source, attack))
    return scene, scene.frames(range(len(scene.axis.values)))


def reuploaded(frame, model):
    data = base64.b64decode(frame.panels["result"]["image"].partition(",")[2])
    subject = Subject.load(Source(model, pixels=framing.reduced(files.read_image(data))))
    return subject.says(subject.clean).replace("**", "")


@pytest.mark.parametrize("norm", ["linf", "l2"])
def test_a_saved_digit_comes_back_with_the_prediction_that_was_promised(norm):
    for frame in frames(Source(digit=3), Attack("pgd", norm, steps=5))[1][::4]:
        assert reuploaded(frame, "mnist") in frame.download.note


def test_rounding_that_undoes_an_attack_is_reported(resnet_weights):
    scene = drag.scene(Settings(Source("resnet18", photo="espresso"), Attack("pgd", steps=10)))
    (frame,) = scene.frames([scene.axis.locate(0.3 / 255)])
    assert len(scene.axis.values) >= 17 and frame.numbers["fooled"]
    assert "rounding to 8 bits undoes" in frame.sentence
    assert reuploaded(frame, "resnet18") in frame.download.note


def frame_at(link):
    values = dict(parse_qsl(link))
    view = catalogue.lesson("attacks").view(values["view"])
    sweep = Sweep(view.scene(view.settings(values)))
    sweep.reach(stop := sweep.axis.opening(values))
    frame = orjson.loads(sweep.frames[stop][1])
    shown = orjson.loads(sweep.head)["constant"] | frame["panels"]
    return SimpleNamespace(**frame | {"panels": shown})


@pytest.mark.parametrize(
    ("link", "panel"),
    [
        ("view=drag&photo=cat&eps=0.1/255", "result"),
        ("view=drag&photo=paintbrushes&eps=0.5/255", "result"),
        ("view=gradient&photo=cat&eps=0.1/255&t=11", "attacked"),
        ("view=steps&photo=cat&eps=0.1/255&steps=2&t=2", "image"),
    ],
)
def test_the_last_answer_in_the_sentence_is_that_of_the_picture_shown(resnet_weights, link, panel):
    frame = frame_at(f"image=photo&{link}")
    answer = reuploaded(SimpleNamespace(panels={"result": frame.panels[panel]}), "resnet18").split(" (")[0]
    assert re.findall(r"\*\*([^*]+)\*\* \(", frame.sentence)[-1] == answer
    assert f"**{answer}**" in frame.panels[panel]["caption"]


def test_a_file_twice_as_far_as_eps_says_so(resnet_weights):
    note = frame_at("view=drag&image=photo&eps=0.5/255").download["note"]
    assert "‖Δx‖∞ = 1/255, which is 100% more than ε" in note


def test_a_rotation_never_misses_a_target_that_it_shows():
    assert "nothing to attack" in frame_at("view=rotation&image=draw&target=3&steps=2").sentence
    usual = frame_at("view=rotation&image=draw")
    hits = [usual.panels[kind]["caption"].startswith("**8**") for kind in ("plain", "expected")]
    assert re.findall(r"\*\*(works|misses)\*\*", usual.sentence) == [
        "works" if hit else "misses" for hit in hits
    ]


def test_the_first_flip_is_marked_only_when_no_smaller_eps_is_unknown():
    scene, shown = frames(Source(), Attack("fgsm"))
    x, y = digits.data("test", slice(1))
    model = models.shared("mnist")
    flips = [model(attacks.fgsm(model, x, y, eps).adversarial).argmax() != y for eps in scene.axis.values]
    numbers = {stop: frame.numbers for stop, frame in enumerate(shown)}
    assert len(shown) >= 41 and scene.overview(numbers)["curve"]["flip"]["x"][0] == flips.index(True)
    del numbers[1]
    assert "flip" not in scene.overview(numbers)["curve"]


def test_a_misclassified_digit_is_no_successful_attack():
    x, y = digits.data("test", slice(1000))
    wrong = int((models.shared("mnist")(x).argmax(1) != y).nonzero()[0])
    for frame in frames(Source(digit=wrong), Attack("fgsm"))[1]:
        assert "already misclassified" in frame.sentence and not frame.numbers["fooled"]


def test_a_failed_or_stray_attack_says_so():
    assert "PGM fails" in frames(Source(), Attack("pgm"))[1][-1].sentence
    assert "nothing to attack" in frames(Source(), Attack("pgd", target=7))[1][-1].sentence
    assert "hits its target" in frames(Source(), Attack("pgd", target=2))[1][-1].sentence


def test_the_accuracy_view_counts_what_the_attacks_do():
    scene = accuracy.scene(Settings(Source(), Attack(steps=5), count=50))
    (frame,) = scene.frames([scene.axis.locate(0.1)])
    x, y = digits.data("test", slice(50))
    model = models.shared("mnist")
    right = model(attacks.pgd(model, x, y, 0.1, steps=5).adversarial).argmax(1) == y
    assert frame.numbers["pgd"] == pytest.approx(float(right.float().mean()))


def test_a_draft_says_that_it_is_one_and_what_its_picture_gets_and_leaves_the_result_alone(resnet_weights):
    settings = Settings(Source("resnet18", photo="espresso"), Attack("pgd", steps=6))
    scene = drag.scene(settings)
    draft = scene.frames.draft(stop := scene.axis.default)
    assert "still running" in draft.sentence and "After 1 of 6 steps" in draft.sentence
    assert reuploaded(draft, "resnet18") in draft.sentence.replace("**", "") and not draft.download
    assert scene.frames([stop]) == drag.scene(settings).frames([stop])
