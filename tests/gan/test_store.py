from dataclasses import asdict, replace

import numpy as np
import pytest
from scipy.stats import binomtest

from robustlab import gan
from robustlab.gan import store
from robustlab.gan.settings import DIGITS, PLANE


def wins(*point):
    return sum(run.success for run in store.outcomes(*point))


@pytest.mark.parametrize(("name", "recipe"), [*store.RINGS.items(), ("mnist", DIGITS)])
def test_stored_runs_have_todays_recipe(name, recipe):
    assert store.read(name).settings["recipe"] == asdict(recipe) | {"hidden": list(recipe.hidden)}


@pytest.mark.parametrize("name", store.RINGS)
def test_stored_runs_are_complete(name):
    assert store.read(name).settings["seeds"] == list(range(10))
    assert store.read(name).arrays["covered"].shape == (10, len(store.POINTS), len(gan.TRANSFORMS))
    assert store.read("mnist").arrays["step"][-1] == DIGITS.steps


def test_the_standard_gan_needs_honesty_or_clipping():
    assert wins("log", 0, None) >= 9
    assert wins("log", 0.3, None) <= 1
    assert wins("log", 0.3, 0.1) >= 9


@pytest.mark.parametrize("name", gan.SYMMETRIC)
def test_without_our_penalty_a_symmetric_gan_needs_clipping_but_less_of_it(name):
    assert wins(name, 0, None, "slides") == wins(name, 0.3, None, "slides") == 0
    assert all(wins(name, 0.3, clip, "slides") > wins("log", 0.3, clip, "slides") for clip in (0.3, 0.2))


@pytest.mark.parametrize("name", gan.SYMMETRIC)
def test_symmetric_gans_bear_the_flips(name):
    assert sum(run.success and run.quality >= 0.8 for run in store.outcomes(name, 0.3, None)) >= 9


def test_on_mnist_only_the_attacked_standard_gan_fails():
    runs = store.read("mnist").arrays
    for k, player in enumerate(store.DIGIT_PLAYERS):
        assert runs["diverged"][-1, k] == (player == ("log", 0.3))
        assert runs["covered"][-1, k] <= 1 if player == ("log", 0.3) else runs["covered"][-1, k] == 10


@pytest.mark.parametrize(("name", "clip"), [("ring", None), ("slides", 0.1)])
def test_training_again_ends_as_the_stored_run_did(name, clip):
    """Another processor rounds differently and training magnifies that, so the samples may differ."""
    names = "log", "linear"
    again = gan.race("ring", [gan.Player(f, 0.3, clip) for f in names], **asdict(store.RINGS[name]))
    for f, model in zip(names, next(again), strict=True):
        kept, fresh = store.outcomes(f, 0.3, clip, name)[0], store.Outcome.of(model)
        assert fresh.diverged == kept.diverged and fresh.quality == pytest.approx(kept.quality, abs=0.1)


def test_what_is_stored_is_what_training_gives(tmp_path):
    store.store_ring("ring", replace(PLANE, steps=3), tmp_path, seeds=[5])
    (kept,) = store.outcomes("erf", 0.3, 0.1, "ring", tmp_path)
    fresh = store.Outcome.of(gan.train("ring", "erf", 0.3, 0.1, 5, steps=3))
    np.testing.assert_array_equal(kept.samples, fresh.samples)
    assert (kept.covered, kept.quality) == (fresh.covered, fresh.quality)

    store.store_mnist(tmp_path, seed=5, recipe=replace(DIGITS, steps=1))
    pictures = store.read("mnist", tmp_path).arrays["pictures"][-1, -1]
    assert pictures / 255 == pytest.approx(
        gan.train("mnist", flip=0.3, seed=5, steps=1).sample(40), abs=0.003
    )


@pytest.mark.parametrize("successes", [0, 3, 10])
def test_wilson_interval_agrees_with_scipy(successes):
    expected = binomtest(successes, 10).proportion_ci(method="wilson")
    assert store.wilson(successes, 10) == pytest.approx(tuple(expected), abs=1e-4)
