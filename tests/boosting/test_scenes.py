import numpy as np
import pytest

from robustlab import boosting
from robustlab.lessons.boosting import four, training


def all_frames(scene):
    return scene.frames(range(len(scene.axis.values)))


@pytest.mark.parametrize("loss", boosting.CURVATURES)
def test_the_drawn_boundary_swings_over_the_penalisers_once(loss):
    frames = all_frames(four.scene(four.Settings(loss)))
    errors = [frame.numbers["error"] for frame in frames]
    assert errors == sorted(errors) and set(errors) == {0, 0.5}
    for frame in frames:
        drawn = frame.panels["plane"]
        along = np.array([drawn["boundary"]["x"][0], drawn["boundary"]["y"][0]])
        assert along @ frame.numbers["w"] == pytest.approx(0, abs=1e-9)
        assert ("coin" in frame.sentence) == (frame.numbers["angle"] > 45) == (len(drawn["wrong"]["x"]) == 2)


def test_the_linear_loss_never_turns():
    assert all(
        "all 4 points right" in frame.sentence for frame in all_frames(four.scene(four.Settings("linear")))
    )


def test_the_boosters_lose_only_penalisers():
    last = all_frames(training.rounds(training.Settings()))[-1]
    shares = [bar.share for bar in last.panels["kinds"]["bars"]]
    assert shares[:4] == [0] * 4
    assert shares[4:] == pytest.approx([2 * last.numbers[f"{loss} error"] for loss in training.CONVEX])


def test_the_comparison_starts_level_and_ends_apart():
    first, *_, last = all_frames(training.losses(training.Settings()))
    assert {first.numbers[f"{loss} error"] for loss in (*training.CONVEX, "sigmoid")} == {0.5}
    assert last.numbers["sigmoid error"] == 0 < 0.2 < last.numbers["logistic error"]
