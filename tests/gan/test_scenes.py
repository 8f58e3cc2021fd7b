import re
from itertools import islice

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from robustlab import InputError, gan
from robustlab.gan import store
from robustlab.homework.exercises import ALL
from robustlab.lessons.gan import digits, plane, race, rates, theorem, why
from robustlab.stage import strokes
from robustlab.stage.sweep import Sweep


def frame_at(scene, value):
    return scene.frames([scene.axis.locate(value)])[0]


def test_the_curves_end_at_the_present_step():
    early = {}
    for batch in islice(race.scene(race.Settings()).stream(), 3):
        early |= batch.frames
    stored = digits.scene()
    for frames, axis, key in (
        ([early[k] for k in range(6)], race.STEPS, "log"),
        (stored.frames(range(6)), stored.axis.values, "linear-flipped"),
    ):
        assert not frames[0].panels["history"][f"{key}-quality"]["x"]
        curve = frames[-1].panels["history"][f"{key}-quality"]
        assert list(curve["x"]) == list(axis[1:6])
        assert curve["y"] == pytest.approx([frame.numbers[f"{key} quality"] for frame in frames[1:]])


def test_the_race_shows_real_training_and_counts_what_flies_off():
    scene = race.scene(race.Settings(seed=77))
    stop = race.STEPS.index(150)
    frame = next(batch for batch in scene.stream() if stop in batch.frames).frames[stop]
    assert "the standard GAN has **diverged**: 2,000 of 2,000 samples" in frame.sentence
    shown, gone = frame.panels["log"], next(gan.race("ring", [gan.Player("log", 0.3)], seed=77, at=[150]))[0]
    zoom = int(re.search(r"out ([\d,]+) times", shown["notice"]["text"][1])[1].replace(",", ""))
    drawn = np.column_stack([shown["generated"]["x"], shown["generated"]["y"]])
    assert drawn == pytest.approx(gone.sample(plane.GENERATED) / zoom, abs=0.01) and np.abs(drawn).max() > 1
    assert len(shown["trail"]["x"]) == stop + 1 and scene.axis.default == 0
    alone = next(gan.race("ring", [gan.Player("linear", 0.3)], seed=77, at=[150]))[0]
    assert frame.numbers["linear quality"] == alone.score().quality


def test_a_run_of_nans_still_draws():
    model = gan.train(steps=1, flip=0.3)
    model.generator.weights[:] = model.discriminator.weights[:] = np.nan
    sight = plane.Sight.of(model)
    assert (
        len(sight.update(model.data)["generated"]["x"]) == 0
        and sight.thumbnail(model.data, "#000000")["image"]
    )
    assert race.Standing.of(model).caption == "**diverged**"


def test_honest_arrows_climb_the_discriminator_and_flipped_ones_descend_it():
    model = gan.train(steps=2, flip=0.3)
    sight = plane.Sight.of(model)
    tail, tip = sight.arrows[:, 0], sight.arrows[:, 1]
    rise = model.logits(tail + 1e-3 * (tip - tail)) - model.logits(tail)
    assert sight.flipped.mean() == pytest.approx(0.3, abs=0.05)
    assert ((rise < 0) == sight.flipped).all()


FACE = "6g5l4r1wx0s3n5h6b6W4R1MyJtGoFiFdGXJSMNRKWHbFhFnGsIxL1P4U5a6f.WY.pY.Vngtqn"


def test_a_face_without_its_eyes_covers_two_of_four_modes():
    face = race.sketched(strokes.decode(FACE))
    eyes = race.sketched(strokes.decode("WY.pY")).centres
    score = face.score(face.points[cdist(face.points, eyes).min(axis=1) > 0.5])
    assert (score.covered, len(score.counts)) == (2, 4)


def test_each_mode_is_marked_as_missed_or_shows_a_sample():
    face = race.sketched(strokes.decode(FACE))
    for (model,) in gan.race(face, [gan.Player("linear", 0.3)], at=range(0, 600, 50)):
        sight = plane.Sight.of(model)
        marked = set(face.modes[cdist(sight.missed, face.centres).argmin(axis=1)])
        reached = set(face.modes[cdist(face.centres, sight.points).min(axis=1) < 0.3])
        assert model.score().covered == 4 - len(marked) and len(marked | reached) == 4


def test_a_dense_scribble_keeps_its_separate_dot():
    scribble = [(i % 2 * 0.7, i / 400) for i in range(400)]
    assert race.sketched([scribble, [(1, 1)]]).modes.max() == 1


def test_a_sketch_is_upright_and_evenly_spaced():
    centres = race.sketched([[(0, 0), (0.01, 0), (1, 0)], [(0.5, 1)]]).centres
    line = centres[: -gan.data.LIGHTEST]
    assert centres[-1] == pytest.approx([0, -2.7]) and (line[:, 1] == 2.7).all()
    assert np.ptp(np.diff(line[:, 0])) < 1e-9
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
    for name in store.RINGS:
        expected = [
            np.mean([run.success for run in store.outcomes("log", p, None, name)]) for p in store.FLIPS
        ]
        assert scene.panels[name].traces["log"]["y"] == pytest.approx(expected)
    plain, ours = (
        sum(run.success for run in store.outcomes("tanh", 0.3, None, name)) for name in rates.RECIPES
    )
    assert re.search(
        rf"Tanh in \*\*{plain}\*\* under the slides'.* and \*\*{ours}\*\*", frame_at(scene, 0.3).sentence
    )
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
