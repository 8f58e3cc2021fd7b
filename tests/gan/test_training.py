from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import gan_reference
from robustlab import InputError, gan
from robustlab.gan.data import grid, moons, ring
from robustlab.gan.training import Game

PROBES = np.random.default_rng(0).standard_normal((50, 2), np.float32)


@pytest.mark.parametrize("clip", [None, 0.2])
@pytest.mark.parametrize("name", gan.TRANSFORMS)
def test_training_agrees_with_torch_autograd_and_adam(name, clip):
    recipe = gan.Recipe(steps=4, generator_rate=2e-4, discriminator_rate=2e-4)
    ours = gan.train("ring", name, 0.3, clip, 3, **asdict(recipe))
    G, D = gan_reference.train(name, 0.3, clip, 3, recipe)
    moved = np.abs(
        ours.sample(50) - next(gan.race("ring", [ours.player], seed=3, at=[0]))[0].sample(50)
    ).mean()
    assert np.abs(ours.sample(50) - G(torch.tensor(PROBES)).detach().numpy()).mean() < 0.02 * moved
    theirs = D(torch.tensor(PROBES)).detach().numpy()[:, 0]
    assert np.std(ours.logits(PROBES) - theirs) < 0.02 * theirs.std()


def test_the_flip_ruins_the_standard_gan_and_spares_a_symmetric_one():
    players = [gan.Player("log"), gan.Player("log", 0.3), gan.Player("linear", 0.3)]
    honest, attacked, symmetric = next(gan.race("ring", players, seed=77))
    assert honest.score().success
    assert attacked.diverged and attacked.score().covered == 0
    assert symmetric.score().success and symmetric.score().quality > 0.8 and not symmetric.diverged


@settings(derandomize=True, deadline=None, max_examples=8)
@given(st.permutations(list(gan.TRANSFORMS)), st.floats(0, 0.5), st.integers(0, 2**32))
def test_a_player_gets_in_a_race_exactly_what_it_gets_alone(names, flip, seed):
    players = [gan.Player(names[0], 0.1, 0.05), gan.Player(names[1], flip), gan.Player(names[2], 0.4)]
    *_, last = gan.race("moons", players, seed=seed, steps=20, at=[0, 7, 20])
    alone = gan.train("moons", names[1], flip, seed=seed, steps=20)
    np.testing.assert_array_equal(last[1].sample(20), alone.sample(20))


def test_two_users_at_once_get_what_each_gets_alone():
    def run(seed):
        return gan.train(seed=seed, flip=0.3, steps=150).sample(20)

    with ThreadPoolExecutor(2) as pool:
        together = list(pool.map(run, [1, 2]))
    np.testing.assert_array_equal(together, [run(1), run(2)])
    assert not np.allclose(*together)


def test_an_abandoned_race_does_no_more_work_and_snapshots_stay_put(monkeypatch):
    steps, step = [], Game.step
    monkeypatch.setattr(Game, "step", lambda game: (steps.append(1), step(game)))
    snapshots = gan.race("ring", [gan.Player()], at=[5, 10, 3000])
    first = next(snapshots)[0]
    before = first.sample(10)
    next(snapshots)
    assert len(steps) == 10
    np.testing.assert_array_equal(first.sample(10), before)


@pytest.mark.parametrize("f", [lambda a: np.tanh(a - 0.5), lambda a: torch.tanh(a - 0.5)])
def test_any_function_serves_as_f(f):
    own, named = (gan.train("ring", transform, 0.3, steps=5).sample(20) for transform in (f, "tanh"))
    assert own == pytest.approx(named, abs=1e-3)


def test_feedback_is_the_gradient_of_the_generators_loss():
    model = gan.train("ring", "log", 0.3, steps=4)
    _, D = gan_reference.train("log", 0.3, None, 0, gan.Recipe(steps=4))
    flipped = np.arange(50) % 3 == 0
    x = torch.tensor(PROBES, requires_grad=True)
    score = D(x)[:, 0].sigmoid()
    torch.log(1 - torch.where(torch.tensor(flipped), 1 - score, score)).sum().backward()
    assert np.median(np.abs(model.feedback(PROBES, flipped) / -x.grad.numpy() - 1), axis=1).mean() < 0.02


def test_overflow_is_reported_as_divergence_and_spares_the_other_players():
    players = [gan.Player("log", 0.3), gan.Player("linear", 0.3)]
    game = Game(ring(), players, gan.Recipe(steps=10), 0)
    game.G.weights[0] = 1e20
    for _ in range(10):
        game.step()
    broken, sound = game.snapshot()
    assert broken.diverged and broken.score().quality == 0
    np.testing.assert_array_equal(sound.sample(9), gan.train("ring", "linear", 0.3, steps=10).sample(9))


@pytest.mark.parametrize("shape", [ring, grid, moons])
def test_real_data_scores_as_a_gaussian_should(shape):
    score = shape().score(shape().points)
    assert shape().parts.max() == shape().modes.max()
    assert score.success and score.quality > 1 - np.exp(-4.5) - 0.003


def test_a_mode_needs_over_two_percent_of_the_samples():
    centres = ring().centres
    samples = np.repeat(
        [centres[0], centres[1] + [0.29, 0], centres[2], centres[3] + [0.31, 0]], [85, 3, 2, 10], 0
    )
    assert ring().score(samples) == gan.Score((85, 3, 2, 0, 0, 0, 0, 0), covered=2, quality=0.9)


def test_drawn_clusters_become_modes():
    modes = gan.drawn([[0, 0], [0.1, 0], [2, 2], [2, 2.1], [-2, 1]]).modes
    assert modes[0] == modes[1] and modes[2] == modes[3] and len(set(modes)) == 3
    assert gan.train([[1, 1]], steps=300).sample(200).mean(0) == pytest.approx([1, 1], abs=0.15)


def test_a_long_piece_is_one_mode_and_half_of_it_does_not_cover_it():
    line = gan.drawn(np.column_stack([np.linspace(-3, 3, 61), np.zeros(61)]))
    assert line.score(line.points).counts[1:] == () and line.score(line.points).success
    assert line.score(line.points[line.points[:, 0] < 0]).covered == 0


def test_digits_survive_their_components_and_a_student_can_train_on_them():
    data = gan.mnist()
    real = data.score(data.decode(data.points[:500]))
    assert real.success and real.quality > 0.9
    pictures = gan.train("mnist", steps=3).sample(4)
    assert pictures.shape == (4, 28, 28) and pictures.min() >= 0 and pictures.max() <= 1
    assert data.score(np.repeat(pictures[:1], 9, 0)).covered <= 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"data": "spiral"}, "Unknown data"),
        ({"data": [[1, 2, 3]]}, "rows of"),
        ({"data": [[1, np.nan]]}, "Every coordinate"),
        ({"data": [[100, 0]]}, "Rescale"),
        ({"data": [["a", "b"]]}, "must be numbers"),
        ({"transform": "cosh"}, "Unknown transform"),
        ({"transform": lambda a: np.nan}, "finite"),
        ({"transform": lambda a: [a, a]}, "At a = .*array of shape"),
        ({"flip": 0.6}, "flip probability"),
        ({"flip": np.nan}, "flip probability"),
        ({"clip": 0}, "clipping threshold"),
        ({"seed": -1}, "seed"),
        ({"steps": 2.5}, "whole number"),
        ({"penalty": -1}, "penalty"),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises(InputError, match=message):
        gan.train(**arguments)
