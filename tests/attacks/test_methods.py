from copy import deepcopy
from functools import partial

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch import nn
from torch.nn.functional import cross_entropy

from robustlab import InputError, attacks, models
from robustlab.attacks import Attack
from robustlab.attacks.backprop import backpropagate
from robustlab.attacks.plane import Plane
from robustlab.models import digits

NORMS = {"linf": torch.inf, "l2": 2}
each_norm = pytest.mark.parametrize("norm", NORMS)
each_attack = pytest.mark.parametrize("attack", [attacks.fgsm, attacks.pgd, attacks.pgm])
MODEL = models.shared("mnist")
X, Y = digits.data("test", slice(32))


def linear(weight):
    layer = nn.Linear(weight.shape[1], len(weight), bias=False)
    layer.weight.data = weight
    return layer


def sizes(delta, norm):
    return delta.flatten(1).norm(NORMS[norm], dim=1)


def test_fgsm_is_the_textbook_formula():
    x = X.double().requires_grad_()
    cross_entropy(deepcopy(MODEL).double()(x), Y).backward()
    expected = (X + 0.1 * x.grad.sign()).clamp(0, 1).float()
    assert (attacks.fgsm(MODEL, X, Y, 0.1).adversarial - expected).abs().gt(1e-6).float().mean() < 1e-3


@pytest.mark.parametrize("method", ["pgd", "pgm"])
def test_the_loops_are_the_slides_algorithms_with_a_fresh_gradient_at_each_step(method):
    model, origin = digits.network(1).double(), X[:4].double()
    x = origin
    for _ in range(5):
        x = x.detach().requires_grad_()
        (slope,) = torch.autograd.grad(cross_entropy(model(x), Y[:4], reduction="sum"), x)
        x = x + (0.03 * slope.sign() if method == "pgd" else 9 * slope)
        x = x.clamp(origin - 0.1, origin + 0.1).clamp(0, 1)
    attack = Attack(method, steps=5, step_size=0.03 if method == "pgd" else 9)
    assert torch.allclose(attack.run(model, origin, Y[:4], 0.1).adversarial, x, atol=1e-9)


@pytest.mark.parametrize(("norm", "dual"), [("linf", 1), ("l2", 2)])
@pytest.mark.parametrize("attack", [attacks.fgsm, attacks.pgd])
def test_a_linear_margin_falls_by_eps_times_the_dual_norm(attack, norm, dual):
    w, x = torch.tensor([2.0, -1.0, 0.5]), torch.tensor([[3.0, -4.0, 7.0]])
    moved = attack(linear(torch.stack([0 * w, w])), x, [1], 0.7, norm=norm, bounds=None).adversarial
    assert float((x - moved)[0] @ w) == pytest.approx(0.7 * float(w.norm(dual)), rel=1e-5)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    method=st.sampled_from(["fgsm", "pgd", "pgm", "noise"]),
    norm=st.sampled_from(list(NORMS)),
    eps=st.lists(st.just(0.0) | st.floats(0, 5), min_size=3, max_size=3),
    step=st.floats(0, 100),
    target=st.none() | st.integers(0, 9),
    random_start=st.booleans(),
)
def test_budget_and_range_always_hold(method, norm, eps, step, target, random_start):
    result = Attack(method, norm, 3, step, target, random_start).run(MODEL, X[:3], Y[:3], eps)
    assert (sizes(result.perturbation, norm) <= torch.tensor(eps) * (1 + 1e-5) + 1e-6).all()
    assert result.adversarial.min() >= 0 and result.adversarial.max() <= 1


@each_attack
@each_norm
def test_zero_eps_changes_nothing(attack, norm):
    assert torch.equal(attack(MODEL, X, Y, 0, norm=norm).adversarial, X)


@pytest.mark.parametrize(("norm", "eps"), [("linf", 0.3), ("l2", 4.0)])
def test_a_targeted_attack_moves_towards_its_target(norm, eps):
    target = (Y + 1) % 10
    adversarial = attacks.pgd(MODEL, X, Y, eps, norm=norm, target=target).adversarial
    assert (MODEL(adversarial).argmax(1) == target).float().mean() > 0.9


def test_pgm_raises_the_targets_probability():
    model = digits.network(1)
    adversarial = attacks.pgm(model, X, Y, 0.3, target=3).adversarial
    assert (model(adversarial).softmax(1)[:, 3] > model(X).softmax(1)[:, 3]).all()


def test_the_gradient_matters():
    def accuracy(result):
        return (MODEL(result.adversarial).argmax(1) == Y).float().mean()

    noise, fgsm = accuracy(attacks.noise(X, 0.15)), accuracy(attacks.fgsm(MODEL, X, Y, 0.15))
    assert noise > 0.9 > 0.6 > fgsm > accuracy(attacks.pgd(MODEL, X, Y, 0.15))


@each_norm
def test_noise_is_as_large_as_the_attack(norm):
    delta = attacks.noise(X, 0.2, norm=norm, bounds=None).perturbation
    assert torch.allclose(sizes(delta, norm), torch.tensor(0.2), atol=1e-5)


@each_attack
def test_a_zero_gradient_gives_no_nan(attack):
    x = torch.full((1, 3), 0.5)
    with pytest.warns(UserWarning, match="no gradient"):
        assert torch.equal(attack(linear(torch.zeros(2, 3)), x, [0], 0.3, norm="l2").adversarial, x)


@pytest.mark.parametrize("scale", [1e-30, 1e4], ids=["tiny weights", "saturated softmax"])
def test_a_tiny_gradient_does_not_stall(scale):
    model, x = linear(scale * torch.tensor([[3.0, 4.0], [0.0, 0.0]])), torch.full((1, 2), 0.5)
    delta = attacks.pgd(model, x, [0], 0.1, norm="l2").perturbation
    assert torch.allclose(delta, torch.tensor([[-0.06, -0.08]]), atol=1e-6)


@each_attack
def test_the_callers_model_is_left_alone(attack):
    model = nn.Sequential(nn.BatchNorm2d(1), nn.Dropout(), digits.network())
    model[1].eval()
    model[0].weight.grad = torch.tensor([7.0])
    before, x, random_state = deepcopy(model.state_dict()), X.clone().requires_grad_(), torch.get_rng_state()
    result = attack(model, x, Y, 0.1)
    assert [layer.training for layer in (model, *model)] == [True, True, False, True]
    assert all(torch.equal(value, before[key]) for key, value in model.state_dict().items())
    assert [p.grad.item() for p in model.parameters() if p.grad is not None] == [7] and x.grad is None
    assert torch.equal(x, X) and torch.equal(torch.get_rng_state(), random_state)
    assert torch.equal(result.adversarial, attack(model.eval(), X, Y, 0.1).adversarial)
    assert not result.adversarial.requires_grad


@pytest.mark.parametrize("mode", [torch.no_grad, torch.inference_mode])
def test_attacks_work_with_gradients_switched_off(mode):
    with mode():
        inside = attacks.pgd(MODEL, X.clone(), Y.clone(), 0.1, steps=3).adversarial
    assert torch.equal(inside, attacks.pgd(MODEL, X, Y, 0.1, steps=3).adversarial)


def test_the_seed_decides_the_random_start():
    start = partial(attacks.pgd, MODEL, X, Y, 0.1, steps=1, step_size=0, random_start=True)
    assert torch.equal(start(seed=1).adversarial, start(seed=1).adversarial)
    assert not torch.equal(start(seed=1).adversarial, start(seed=2).adversarial)


@each_norm
@pytest.mark.parametrize("method", ["fgsm", "pgd", "pgm", "noise"])
def test_a_sweep_equals_one_run_per_stop(method, norm):
    model, x, radii = deepcopy(MODEL).double(), X[:1].double(), [0, 0.05, 0.3]
    attack = Attack(method, norm, steps=4, random_start=True)
    singly = torch.cat([attack.run(model, x, 7, eps).adversarial for eps in radii])
    assert torch.allclose(attack.sweep(model, x, 7, radii).adversarial, singly)


def test_the_loop_takes_any_objective():
    def closeness(x):
        return -(x - torch.tensor([3.0, 4.0])).square().sum(1)

    end = attacks.last(attacks.ascend(closeness, torch.zeros(1, 2), 1, norm="l2", bounds=None))
    assert torch.allclose(end, torch.tensor([[0.6, 0.8]]))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"eps": -0.1}, "eps"),
        ({"eps": float("nan")}, "eps"),
        ({"eps": [0.1, 0.2]}, "one per image"),
        ({"x": X * 255}, "outside"),
        ({"x": X - 0.5}, "outside"),
        ({"x": X.byte()}, "floating"),
        ({"x": X[:, 0]}, "shape"),
        ({"x": X[..., :20]}, "shape"),
        ({"x": X[0], "y": 7}, "shape"),
        ({"y": Y[:5]}, "one per image"),
        ({"y": 10}, "between 0 and 9"),
        ({"target": -1}, "target"),
        ({"norm": "l1"}, "norm"),
        ({"steps": -1}, "steps"),
        ({"step_size": -1}, "step_size"),
    ],
)
def test_bad_arguments_are_named(change, cause):
    with pytest.raises(InputError, match=cause):
        attacks.pgd(MODEL, **{"x": X, "y": Y, "eps": 0.1} | change)


def test_the_objectives_are_the_slides():
    logits = torch.randn(32, 10, generator=torch.Generator().manual_seed(0))
    assert torch.allclose(attacks.loss(logits, Y), cross_entropy(logits, Y, reduction="none"), atol=1e-6)
    assert torch.allclose(attacks.loss(logits, Y, target=2), logits.log_softmax(1)[:, 2], atol=1e-6)


def test_backpropagation_by_layers_agrees_with_finite_differences():
    model, x = digits.network(2).double(), X[:1].double()
    h, slopes = backpropagate(list(model), x, 7)
    step = 1e-6 * torch.randn(x.shape, generator=torch.Generator().manual_seed(0), dtype=torch.double)
    change = cross_entropy(model(x + step), Y[:1]) - cross_entropy(model(x - step), Y[:1])
    assert float((slopes[0] * step).sum()) == pytest.approx(change.item() / 2, rel=1e-4)
    assert torch.allclose(slopes[-1], h[-1].softmax(1) - torch.eye(10)[7])


@each_norm
def test_the_plane_keeps_lengths_and_holds_the_adversarial_image(norm):
    adversarial = attacks.pgd(MODEL, X[:1], 7, 0.2, norm=norm).adversarial
    plane = Plane.through(X[:1], adversarial, norm)
    points = torch.tensor([[0.3, -0.4], [-1.0, 0.2]])
    assert torch.allclose(sizes(torch.tensordot(points, plane.directions, 1), norm), sizes(points, norm))
    halves = sizes(torch.cat((adversarial - X[:1]).split(14, dim=2)), norm)
    assert torch.allclose(plane.images(halves[None]), adversarial, atol=1e-6)
