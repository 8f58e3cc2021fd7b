import numpy as np
import pytest

from robustlab import InputError, gan
from robustlab.gan import store
from robustlab.homework.exercises import ALL
from robustlab.lessons.gan import digits, plane, race, rates, theorem, why
from robustlab.stage.sweep import Sweep


def frame_at(scene, value):
    return scene.frames([scene.axis.locate(value)])[0]


def test_the_race_shows_real_training_and_counts_what_flies_off():
    scene = race.scene(race.Settings(seed=77))
    stop = race.STEPS.index(150)
    frame = next(batch for batch in scene.stream() if stop in batch.frames).frames[stop]
    assert "the standard GAN has **diverged**, with 2,000 of 2,000 samples off the plot" in frame.sentence
    assert len(frame.panels["log"]["generated"]["x"]) == 0 < len(frame.panels["log"]["outside"]["x"])
    alone = next(gan.race("ring", [gan.Player("linear", 0.3)], seed=77, at=[150]))[0]
    assert frame.numbers["linear quality"] == alone.score().quality


def test_a_run_of_nans_still_draws():
    model = gan.train(steps=1, flip=0.3)
    model.generator.weights[:] = model.discriminator.weights[:] = np.nan
    sight = plane.Sight.of(model)
    assert len(sight.update()["generated"]["x"]) == 0 and sight.thumbnail(model.data, "#000000")["image"]
    assert race.Standing.of(model).caption == "**diverged**, 2,000 off"


def test_honest_arrows_climb_the_discriminator_and_flipped_ones_descend_it():
    model = gan.train(steps=2, flip=0.3)
    sight = plane.Sight.of(model)
    tail, tip = sight.arrows[:, 0], sight.arrows[:, 1]
    rise = model.logits(tail + 1e-3 * (tip - tail)) - model.logits(tail)
    assert sight.flipped.mean() == pytest.approx(0.3, abs=0.05)
    assert ((rise < 0) == sight.flipped).all()


def test_a_sketch_is_upright_and_evenly_spaced():
    centres = race.sketched([[(0, 0), (0.01, 0), (1, 0)], [(0.5, 1)]]).centres
    assert centres[-1] == pytest.approx([0, -2.7]) and (centres[:-1, 1] == 2.7).all()
    assert np.ptp(np.diff(centres[:-1, 0])) < 1e-9
    with pytest.raises(InputError, match="Draw"):
        race.sketched([])


@pytest.mark.parametrize("p", [0, 0.01, 0.3, 0.49])
def test_log_reverses_below_p_and_a_full_skew_is_log(p):
    plain, bent = (frame_at(why.scene(why.Settings("erf", skew)), p).numbers for skew in (0, 1))
    assert plain == pytest.approx({"log reverses below": p, "chosen f reverses below": 0}, abs=1e-4)
    assert bent["chosen f reverses below"] == pytest.approx(p, abs=1e-4)


@pytest.mark.parametrize(
    ("p", "verdict"),
    [(0, "global minimum"), (0.01, "local minimum"), (0.24, "local minimum"), (0.25, "a maximum")],
)
def test_the_theorem_is_stated_and_drawn(p, verdict):
    scene = theorem.scene("piece")
    frame = frame_at(scene, p)
    assert verdict in frame.sentence and f"{1 - 2 * p:g} times" in frame.sentence
    floor = scene.panels["log"].layout["yaxis"]["range"][0]
    assert (frame.panels["log"]["attacked"]["y"][[0, -1]] < floor).all() == (p > 0)


def test_the_success_plot_is_the_stored_runs():
    scene = rates.scene(rates.Settings("p", ("log", "tanh")))
    expected = [np.mean([run.success for run in store.outcomes("log", p, None)]) for p in store.FLIPS]
    assert scene.panels["rate"].traces["log"]["y"] == pytest.approx(expected)
    assert "always clipped" in frame_at(rates.scene(rates.Settings("clip", ("wasserstein",))), 0).sentence


def test_a_diverged_digit_run_gets_no_credit_for_fooling_the_classifier():
    numbers = Sweep(digits.scene()).finish().numbers.values()
    assert {at["log-flipped quality"] for at in numbers if at["log-flipped diverged"]} == {0}


@pytest.mark.parametrize("seed", range(3))
def test_the_reversal_exercise_agrees_with_the_feedback_that_training_uses(seed):
    problem = ALL["gan.reverse"].pose(np.random.default_rng(seed))
    power = float(problem.question.split("a^{")[1].split("}")[0])
    p, D = float(problem.explore.split("p=")[1]), float(problem.answer)
    below, above = gan.expected_feedback(lambda a: a**power, p, [D - 1e-3, D + 1e-3])
    assert below < 0 < above
