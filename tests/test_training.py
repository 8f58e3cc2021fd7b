from itertools import product

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from robustlab import attacks, models, training
from robustlab.attacks import Attack
from robustlab.attacks.transformations import Views, over_views, transform
from robustlab.models import digits
from robustlab.training import linear, plane
from robustlab.training.checkpoints import Run

norms = st.sampled_from(["linf", "l2"])
quick = settings(derandomize=True, deadline=None, max_examples=25)


@quick
@given(st.integers(0, 99), st.floats(0, 0.6), norms)
def test_the_ceiling_is_the_largest_set_of_points_whose_balls_never_clash(seed, eps, norm):
    x, y = plane.points("moons", 8, seed)
    clash = (attacks.NORMS[norm].size((x[:, None] - x).flatten(0, 1)).view(8, 8) <= 2 * eps) & (
        y[:, None] != y
    )
    kept = max(
        sum(keep) for keep in product([False, True], repeat=8) if not clash[list(keep)][:, list(keep)].any()
    )
    assert plane.best_possible(x, y, eps, norm) == pytest.approx(kept / 8)


@quick
@given(st.tuples(st.floats(0.1, 5), st.floats(-5, 5)), st.floats(0, 0.5), norms)
def test_pgd_and_search_both_find_the_exact_linear_loss(weights, eps, norm):
    (x, y), w = plane.points("blobs"), torch.tensor(weights)
    model, exact = linear.Classifier(w), linear.adversarial_loss(linear.margins(w, x, y), w, eps, norm)
    by_pgd = attacks.pgd(model, x, y, eps, norm=norm, bounds=None).adversarial
    assert torch.allclose(attacks.loss(model(by_pgd), y), exact, atol=1e-4)
    assert torch.allclose(
        attacks.loss(model(plane.worst_cases(model, x, y, eps, norm)[0]), y), exact, atol=0.01
    )


def test_no_network_seems_to_exceed_the_ceiling_where_balls_barely_meet():
    x, y = (
        torch.tensor([[0.0, 0.0], [0.3996, 0.0262]]),
        torch.tensor([0, 1]),
    )  # Between two spokes of the net.
    eps, middle = 0.2003, x.mean(0)

    def model(points):
        return torch.nn.functional.pad(((points - middle) @ x[1] + 1e-6)[:, None], (1, 0))

    assert (
        plane.worst_cases(model, x, y, eps, "l2")[1].sum() / 2 == plane.best_possible(x, y, eps, "l2") == 0.5
    )


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_adversarial_training_leaves_the_shortcut(seed):
    x, y = plane.points("shortcut", 20, seed)

    def robust_accuracy(eps):
        model = plane.network(seed)
        list(plane.updates(model, x, y, eps, "linf"))
        return plane.worst_cases(model, x, y, 0.2, "linf")[1].sum().item() / 20

    assert robust_accuracy(0) + 0.2 < robust_accuracy(0.2) <= plane.best_possible(x, y, 0.2, "linf")


def test_the_shipped_robust_network_meets_its_goals_and_withstands_a_fresh_attack():
    record = models.record("mnist-robust")
    assert record["attacked"] >= 0.93 and (record["attack"]["steps"], record["attack"]["eps"]) == (100, 0.3)
    assert models.path("mnist-robust").stat().st_size < 2e6
    test, attack = digits.data("test", slice(2000, 2200)), Attack(steps=40, random_start=True, seed=5)
    assert training.accuracy(models.load("mnist-robust"), *test, attack, 0.3) > 0.87
    assert training.accuracy(models.load("mnist"), *test, attack, 0.3) < 0.02


def test_runs_that_are_interleaved_give_what_each_gives_alone():
    recipes = [training.Recipe(0.1, 20, 10, attack_steps=1, seed=seed) for seed in (0, 1)]
    runs = [Run(recipe) for recipe in recipes]
    for _ in range(25):
        for run in runs:
            run.advance()
    for run, recipe in zip(runs, recipes, strict=True):
        assert torch.equal(run.checkpoints[-1][0].weight, training.train(recipe)[0].weight)
        assert torch.equal(run.checkpoints[0][0].weight, digits.network(recipe.seed)[0].weight)


def test_a_quarter_turn_is_rot90_and_a_zoom_magnifies():
    x, one = digits.data("test", slice(1))[0], torch.ones(1)
    assert torch.allclose(transform(x, 90 * one, one), x.rot90(1, (2, 3)), atol=1e-4)
    assert float(transform(x, 0 * one, 0.5 * one).sum() / x.sum()) == pytest.approx(0.25, rel=0.05)


def test_an_attack_over_views_survives_angles_that_it_never_drew():
    model, (x, y) = models.shared("mnist"), digits.data("test", slice(100, 110))
    angles, hits = torch.tensor([-25.0, -15, 15, 25]), torch.zeros(2)
    for image, label in zip(x[:, None], y.tolist(), strict=True):
        target = (label + 1) % 10
        plain = attacks.pgd(model, image, label, 0.2, steps=40, target=target).adversarial
        expected = attacks.last(over_views(model, image, label, 0.2, Views(30), target=target, steps=40))
        assert (expected - image).abs().max() <= 0.2 + 1e-6
        for index, made in enumerate([plain, expected]):
            hits[index] += (model(transform(made, angles, torch.ones(4))).argmax(1) == target).sum()
    assert hits[1] > hits[0] + 10
