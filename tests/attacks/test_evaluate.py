import warnings
from types import SimpleNamespace

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch import nn

from robustlab import InputError, attacks, models
from robustlab.attacks import curves, evaluation
from robustlab.models import digits

MODEL = models.shared("mnist")
X, Y = digits.data("test", slice(24))
each_norm = pytest.mark.parametrize("norm", ["linf", "l2"])

FORMS = {
    "function": lambda x: MODEL(x),
    "tuple": lambda x: (MODEL(x), x.flatten(1)),
    "loss first": lambda x: (x.mean(), MODEL(x)),
    "dict": lambda x: {"features": x, "logits": MODEL(x)},
    "dict of one": lambda x: {"out": MODEL(x)},
    "attribute": lambda x: SimpleNamespace(logits=MODEL(x)),
    "softmax layer": nn.Sequential(MODEL, nn.Softmax(1)),
    "saturated softmax": lambda x: torch.softmax(20 * MODEL(x), 1),
    "log of softmax": lambda x: (20 * MODEL(x)).softmax(1).log(),
    "guarded log": lambda x: ((20 * MODEL(x)).softmax(1) + 1e-12).log(),
    "log softmax": lambda x: MODEL(x).log_softmax(1),
    "softmax by hand": lambda x: (e := MODEL(x).exp()) / e.sum(1, keepdim=True),
}


def right(x):
    return int((MODEL(x).argmax(1) == Y).sum())


@pytest.mark.parametrize("form", FORMS)
def test_each_form_of_model_is_attacked_as_strongly_as_plain_logits(form):
    plain = right(attacks.pgd(MODEL, X, Y, 0.1, steps=10).adversarial)
    assert right(attacks.pgd(FORMS[form], X, Y, 0.1, steps=10).adversarial) <= plain + 1 < 12


@pytest.mark.parametrize(
    "form",
    [lambda z: z, lambda z: z[:, None], lambda z: torch.sigmoid(50 * z), lambda z: z.sigmoid()[:, None]],
)
def test_one_logit_stands_for_two_classes(form):
    x, w = torch.tensor([[0.6, 0.2], [0.1, 0.9]]), torch.tensor([3.0, -3.0])
    moved = attacks.pgd(lambda x: form(x @ w), x, [1, 0], 0.1).perturbation
    assert torch.allclose(moved, torch.tensor([[-0.1, 0.1], [0.1, -0.1]]))
    assert attacks.evaluate(lambda x: form(x @ w), x, [1, 0], 0).accuracy == 1


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (lambda x: nn.functional.one_hot(MODEL(x).argmax(1), 10).float(), "rounded to 0 and 1"),
        (lambda x: MODEL(x).argmax(1), "row of logits"),
        (lambda x: {"a": MODEL(x), "b": x}, "no logits"),
        (lambda x: MODEL(x) * torch.nan, "NaN"),
        ("mnist", "function"),
    ],
)
@pytest.mark.parametrize("attack", [attacks.pgd, attacks.evaluate])
def test_an_output_that_cannot_be_attacked_is_named(attack, model, cause):
    with pytest.raises(InputError, match=cause):
        attack(model, X, Y, 0.1)


@pytest.mark.parametrize("model", [lambda x: MODEL(x.round()), lambda x: MODEL(x).detach()])
def test_a_named_attack_without_a_gradient_warns_and_points_to_evaluate(model):
    with pytest.warns(UserWarning, match="attacks.evaluate"):
        assert torch.equal(attacks.fgsm(model, X, Y, 0.1).adversarial, X)
    with warnings.catch_warnings(action="error"):
        attacks.fgsm(MODEL, X, Y, 0.1)


@settings(derandomize=True, deadline=None, max_examples=2)
@given(st.integers(0, 999), st.sampled_from([("linf", 1), ("l2", 2)]))
def test_evaluate_finds_the_exact_robust_accuracy_of_a_linear_model(seed, norms):
    generator, (norm, dual) = torch.Generator().manual_seed(seed), norms
    w, x = torch.randn(4, 6, generator=generator), torch.randn(30, 6, generator=generator)
    y = (x @ w.T).argmax(1)
    gaps = w[y, None] - w
    distance = ((gaps @ x[..., None])[..., 0] / gaps.norm(dual, dim=2)).nan_to_num(torch.inf).amin(1)
    eps = distance * torch.tensor([0.98, 1.02]).repeat(15)
    result = attacks.evaluate(lambda x: x @ w.T, x, y, eps, norm=norm, bounds=None)
    assert result.robust.tolist() == [True, False] * 15 and result.findings == ()


def test_the_robust_network_falls_under_l2_and_the_masking_is_named():
    model, (x, y) = models.shared("mnist-robust"), digits.data("test", slice(16))
    assert (model(attacks.pgd(model, x, y, 3, norm="l2").adversarial).argmax(1) == y).sum() >= 13
    result = attacks.evaluate(model, x, y, 3, norm="l2")
    assert result.accuracy == 0 and sum(result.by_attack.values()) == 16
    assert "Noise-averaged" in result.findings[0]
    assert (model(result.adversarial).argmax(1) != y).all()
    assert (result.adversarial - x).flatten(1).norm(dim=1).max() <= 3 + 1e-5
    assert result.adversarial.min() >= 0 and result.adversarial.max() <= 1


@pytest.mark.parametrize(
    ("model", "by", "sign"),
    [
        (lambda x: MODEL((7 * x).round() / 7), "straight-through", "Zero gradients"),
        (lambda x: MODEL(torch.from_numpy(x.numpy())).numpy(), "query-only", "gradient-free"),
    ],
)
def test_a_model_without_gradients_is_broken_all_the_same(model, by, sign):
    result = attacks.evaluate(model, X[:6], Y[:6], 0.25)
    assert result.accuracy == 0 and result.by_attack[by] >= 3
    assert any(sign in finding for finding in result.findings)


def test_a_random_model_is_named_and_is_not_broken_by_luck():
    generator = torch.Generator().manual_seed(0)

    def model(x):  # It is wrong about one time in eleven at 0.55, and usually wrong at 0.15.
        return x[:, 0] - 0.35 + 0.15 * torch.randn(len(x), generator=generator)

    result = attacks.evaluate(model, torch.full((8, 1), 0.55), 1, [0.001] * 4 + [0.4] * 4)
    assert result.robust.tolist() == [True] * 4 + [False] * 4 and "random" in result.findings[0]


@pytest.mark.parametrize(("thorough", "batches"), [(True, {1}), (False, {1, 4})])
def test_nothing_more_is_spent_on_a_broken_example(thorough, batches):
    seen = []

    def model(x):
        seen.append(len(x))
        return x[:, 0] - 0.5

    x = torch.tensor([[0.2], [0.55], [0.56], [1.0]])
    result = attacks.evaluate(model, x, 1, 0.1, thorough=thorough)
    assert result.broken_by == ("no attack", "PGD", "PGD", None)
    assert set(seen[12:]) == batches and sum(seen) > 3000


def test_a_full_attack_goes_on_to_far_examples_while_it_succeeds():
    def without_gradients(x):
        return MODEL(torch.from_numpy(x.numpy())).numpy()

    x, y = digits.data("test", slice(130))
    brief = attacks.last(attacks.random_search(lambda z: -attacks.margin(MODEL(z), y), x, 0.15, queries=200))
    assert int((MODEL(brief).argmax(1) == y).sum()) > 2 * evaluation.FEW
    assert attacks.evaluate(without_gradients, x, y, 0.15).accuracy <= 0.05


@each_norm
@pytest.mark.parametrize("at_once", [1, 4])
def test_random_search_stays_in_the_ball_and_never_loses_ground(norm, at_once):
    def objective(x):
        return -attacks.margin(MODEL(x), Y[:4].repeat(len(x) // 4))

    iterates = list(attacks.random_search(objective, X[:4], 0.3, norm=norm, queries=40, at_once=at_once))
    assert all(attacks.NORMS[norm].size(step.proposed - X[:4]).max() <= 0.3 + 1e-6 for step in iterates)
    values = torch.stack([objective(step.x) for step in iterates])
    assert (values.diff(dim=0) >= 0).all() and (values[-1] > values[0]).all()


def test_both_searches_find_each_breaking_point():
    x, radii = torch.tensor([[0.4], [0.55], [0.75], [0.95]]), [0, 0.1, 0.2, 0.3]
    expected = torch.tensor([0, 0.1, 0.3, torch.inf])
    assert torch.equal(curves.by_bisection(lambda rows, eps: x[rows, 0] - eps < 0.5, 4, radii), expected)
    *_, points = curves.descending(lambda x: x - 0.5, x, torch.ones(4).long(), radii)
    assert torch.equal(points, expected)
    assert [curves.accuracy(points, eps) for eps in radii] == [0.75, 0.5, 0.5, 0.25]


def test_a_curve_never_rises_whatever_the_attack_does_and_the_middle_stop_costs_one_test():
    radii, asked = [stop / 10 for stop in range(9)], []
    luck = torch.rand(50, 9, generator=torch.Generator().manual_seed(0)) < 0.4

    def fails(rows, eps):
        asked.append(len(rows))
        return luck[rows, (10 * eps).round().long()]

    lost = curves.bisecting(fails, 50, radii)
    assert torch.equal(lost(4), luck[:, 4]) and asked == [50]
    backwards = [lost(stop) for stop in reversed(range(9))][::-1]
    points = curves.by_bisection(fails, 50, radii)
    assert all(torch.equal(row, points <= eps + 1e-6) for row, eps in zip(backwards, radii, strict=True))
