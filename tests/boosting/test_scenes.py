import numpy as np
import pytest

from robustlab import boosting
from robustlab.lessons.boosting import four, training


def all_frames(scene):
    return scene.frames(range(len(scene.axis.values)))


@pytest.mark.parametrize("loss", boosting.CURVATURES)
def test_the_drawn_boundary_crosses_the_penalisers_once(loss):
    frames = all_frames(four.scene(four.Settings(loss)))
    errors = [frame.numbers["error"] for frame in frames]
    assert errors == sorted(errors) and set(errors) == {0, 0.5}
    for frame in frames:
        drawn = frame.panels["plane"]
        along = np.array([drawn["boundary"]["x"][0], drawn["boundary"]["y"][0]])
        assert along @ frame.numbers["w"] == pytest.approx(0, abs=1e-9)
        assert (
            ("guessing" in frame.sentence) == (frame.numbers["angle"] > 45) == (len(drawn["wrong"]["x"]) == 2)
        )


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


@pytest.mark.parametrize("story", [training.rounds, training.losses])
def test_a_story_opens_at_its_start_and_a_frame_alone_equals_the_same_frame_among_all(story):
    scene = story(training.Settings(points=500))
    assert scene.axis.default == 0
    alone, among = scene.frames([40])[0], all_frames(scene)[40]
    assert alone.numbers == among.numbers and alone.panels["errors"]["logistic"]["x"][-1] == 40


@pytest.mark.parametrize("story", [training.rounds, training.losses])
@pytest.mark.parametrize(("noise", "points"), [(0, 1000), (0.1, 2000), (0.25, 4000), (0.49, 100)])
def test_the_fixed_axes_hold_every_error_and_weight(story, noise, points):
    scene = story(training.Settings(noise, points))
    for frame in scene.frames(range(101)):
        for panel in "errors", "weights":
            low, high = scene.panels[panel].layout["yaxis"]["range"]
            assert all(low < min(each["y"]) <= max(each["y"]) < high for each in frame.panels[panel].values())
