import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch import nn

from robustlab import InputError, attacks, certify, models
from robustlab.certify import intervals, reachable
from robustlab.models import digits
from robustlab.training import __main__ as command
from robustlab.training import certified

quick = settings(derandomize=True, deadline=None, max_examples=25)
SQUARE = torch.cartesian_prod(*[torch.linspace(-1, 1, 41)] * 2)


def small(seed, *widths):
    layers = [
        layer for n, m in zip((2, *widths), widths, strict=False) for layer in (nn.Linear(n, m), nn.ReLU())
    ]
    model = digits.initialised(nn.Sequential(*layers[:-1]), seed).requires_grad_(False)
    x = 3 * torch.randn(20, 2, generator=torch.Generator().manual_seed(seed))
    return model, x, attacks.logits_of(model, x).argmax(1)


def answers(model, points):
    return attacks.logits_of(model, points.flatten(0, 1)).argmax(1).view(len(points), -1)


@quick
@given(st.integers(0, 999), st.floats(0, 1.5), st.sampled_from([(8, 3), (6, 6, 3), (5, 1)]))
def test_no_point_of_a_proven_square_is_misclassified(seed, eps, widths):
    model, x, y = small(seed, *widths)
    safe = (answers(model, x[:, None] + eps * SQUARE) == y[:, None]).all(1)
    assert not (certify.proven(model, x, y, eps, bounds=None) & ~safe).any()
    assert certify.proven(model, x, y, 0, bounds=None).all()
    assert not certify.proven(model, x, (y + 1) % 2, 0, bounds=None).any()


@quick
@given(st.integers(0, 999), st.floats(0.05, 1.5))
def test_the_proof_is_exact_for_a_linear_model(seed, eps):
    model, x, y = small(seed, 4)
    safe = (answers(model, x[:, None] + eps * SQUARE) == y[:, None]).all(1)
    assert torch.equal(certify.proven(model, x, y, eps, bounds=None), safe)


def test_the_box_is_cut_to_the_bounds():
    model = nn.Sequential(nn.Linear(1, 1))
    model[0].weight.data[:], model[0].bias.data[:] = 1, 0.1
    x = torch.tensor([[0.1]])
    assert (
        certify.proven(model, x, 1, 0.5).item() and not certify.proven(model, x, 1, 0.5, bounds=None).item()
    )


def test_every_kind_of_layer_keeps_its_outputs_inside_the_box():
    generator, norm = torch.Generator().manual_seed(0), nn.BatchNorm2d(3).eval()
    norm.weight.data, norm.running_var = torch.tensor([-2.0, 1, 0.5]), torch.tensor([0.1, 1, 4])
    conv = digits.initialised(nn.Sequential(nn.Conv2d(1, 3, 3, padding=1, padding_mode="reflect")), 0)[0]
    box = intervals.around(torch.rand(1, 1, 4, 4, generator=generator), 0.2)
    x = box.centre + box.radius * torch.randn(500, 1, 4, 4, generator=generator).sign()
    for layer in conv, norm, nn.LeakyReLU(), nn.MaxPool2d(2), nn.Tanh(), nn.AvgPool2d(2), nn.Flatten():
        box, x = intervals.through(layer, box), layer(x)
        assert ((x - box.centre).abs() <= box.radius + 1e-6).all(), layer


class Doubled(nn.Linear):
    def forward(self, x):
        return super().forward(2 * x)


@pytest.mark.parametrize(
    "layer", [nn.GELU(), nn.LeakyReLU(-1), Doubled(2, 2), nn.BatchNorm1d(2, track_running_stats=False)]
)
def test_a_layer_without_a_bound_is_refused_by_name(layer):
    with pytest.raises(InputError, match=type(layer).__name__):
        certify.proven(nn.Sequential(nn.Sequential(layer), nn.Linear(2, 2)), torch.rand(3, 2), 0, 0.1)


def test_functions_and_hooks_are_refused():
    model = small(0, 2)[0]
    with pytest.raises(InputError, match="Sequential"):
        certify.proven(lambda x: model(x), torch.rand(3, 2), 0, 0.1)
    model[0].register_forward_hook(lambda *call: -call[2])
    with pytest.raises(InputError, match="hook"):
        certify.proven(model, torch.rand(3, 2), 0, 0.1)


def test_a_final_softmax_and_training_mode_change_nothing():
    model, x, y = small(3, 8, 3)
    wrapped = nn.Sequential(model[:2], nn.Dropout(), model[2:], nn.Softmax(1)).train()
    expected = certify.proven(model, x, y, 0.4, bounds=None)
    assert torch.equal(certify.proven(wrapped, x, y, 0.4, bounds=None), expected) and wrapped[1].training
    assert 0 < expected.sum() < len(x)


def test_the_training_loss_bounds_the_attacked_loss_and_folding_changes_no_logit():
    model, (x, y) = certified.network(0), digits.data("test", slice(4))
    hidden = certified.thresholds()(x)
    model(hidden)
    folded = certified.finished(model)
    assert torch.allclose(folded(x), model.eval()(hidden), atol=1e-5)
    attacked = attacks.loss(folded(attacks.pgd(folded, x, y, 0.1, steps=3).adversarial), y).mean()
    assert attacked <= certified.bound_on_loss([folded], intervals.around(x, 0.1), y)


def test_members_side_by_side_give_the_mean_of_their_logits_and_of_their_bounds():
    members, (x, y) = [], digits.data("test", slice(4))
    for seed in range(3):
        model = certified.network(seed)
        model(certified.thresholds()(x))
        members.append(certified.finished(model))
    whole = certified.averaged(members)
    for result in lambda m: m(x), lambda m: intervals.worst_differences(list(m), intervals.around(x, 0.3), y):
        each = torch.stack([result(member) for member in members])
        assert torch.allclose(result(whole), each.mean(0), atol=1e-5)
        assert not torch.allclose(each[0], each[1], atol=1e-3)


def test_the_certified_command_stores_a_network_that_loads_and_proves_what_it_records(monkeypatch, tmp_path):
    recipe = certified.CertifiedRecipe(eps=0.01, batches=20, batch_size=16, batches_together=3)
    data = digits.data
    monkeypatch.setitem(command.RECIPES, "mnist-certified", recipe)
    monkeypatch.setattr(command, "EPS", 0.001)
    monkeypatch.setattr(models, "path", lambda name: tmp_path / name)
    monkeypatch.setattr(digits, "data", lambda *which: tuple(part[:40] for part in data(*which)))
    with torch.compiler.set_stance("force_eager"):
        record = command.rebuild("mnist-certified")
    proven = certify.proven(models.load("mnist-certified"), *digits.data("test"), 0.001)
    assert 0 < int(proven.sum()) / 40 == record["proven"] and record == models.record("mnist-certified")


@quick
@given(st.integers(0, 999))
def test_the_reachable_set_has_the_extremes_of_a_fine_grid(seed):
    model, x, _ = small(seed, 3, 3, 1)
    pieces = reachable.square(x[0].numpy() / 3, 1.0)
    for layer in model:
        pieces = reachable.through(layer, pieces)
    corners, values = np.concatenate(pieces), model(x[0] / 3 + SQUARE).numpy()
    assert corners.min() - 1e-6 <= values.min() <= corners.min() + 0.02
    assert corners.max() - 0.02 <= values.max() <= corners.max() + 1e-6


@quick
@given(st.integers(0, 999), st.sampled_from([(3,), (8, 3), (6, 6, 1)]))
def test_the_lipschitz_disc_is_safe_and_for_a_linear_model_touches_the_boundary(seed, widths):
    model, x, y = small(seed, *widths)
    radius = certify.lipschitz_radius(model, x, y).float()[:, None, None]
    disc = SQUARE / SQUARE.norm(dim=1, keepdim=True).clamp(min=1)
    assert (radius > 0).all() and (answers(model, x[:, None] + 0.999 * radius * disc) == y[:, None]).all()
    if len(widths) == 1:
        assert (answers(model, x[:, None] + 1.02 * radius * disc) != y[:, None]).any(1).all()


def test_smoothing_a_half_plane_certifies_nearly_its_distance_and_seldom_more():
    x = torch.tensor([[0.3, 5.0]]).expand(200, 2)
    found = certify.smoothed(lambda x: x[:, 0], x, 0.4, samples=2000, confidence=0.9)
    radii = torch.tensor([certificate.radius for certificate in found])
    assert {certificate.label for certificate in found} == {1} and radii.min() > 0.24
    assert 0.03 < (radii > 0.3).float().mean() < 0.16


def test_smoothing_abstains_on_the_boundary_and_is_limited_by_its_samples():
    edge, far = certify.smoothed(lambda x: x[:, 0], torch.tensor([[0.0], [9.0]]), 1, samples=100)
    assert (edge.label, edge.radius) == (None, 0)
    assert far.lower == pytest.approx(0.001 ** (1 / 100))
    with pytest.raises(InputError, match="sigma"):
        certify.smoothed(lambda x: x[:, 0], torch.ones(1, 1), 0)
