import numpy as np
import orjson
import pytest

from robustlab import InputError
from robustlab.lessons import catalogue
from robustlab.lessons.losses import (
    breakdown,
    contamination,
    cost,
    efficiency,
    moreau,
    outlier,
    threshold,
    variational,
)
from robustlab.lessons.losses.sample import Sample, Source
from robustlab.lessons.losses.settings import Settings
from robustlab.regression import data, fit
from robustlab.regression.contamination import KINDS, contaminate
from robustlab.stage import Controls
from robustlab.stage.clicks import Click
from robustlab.stage.memory import Memory
from robustlab.stage.sweep import Sweep, encode
from robustlab.stage.table import table as download
from robustlab.stage.uploads import Upload

LINE = Source(data.synthetic(100))
FITTING = {
    "contamination": contamination.scene,
    "outlier": outlier.scene,
    "threshold": threshold.scene,
    "variational": lambda settings: variational.scene(variational.Variational("tukey", settings)),
    "efficiency": efficiency.scene,
}


def at(scene, value):
    return scene.frames([scene.axis.locate(value)])[0]


def drawn(scene, value):
    return scene.panels["fit"].traces | at(scene, value).panels["fit"]


@pytest.mark.parametrize("kind", KINDS)
def test_bad_points_stay_bad_and_clean_points_stay_put(kind):
    model = contaminate(LINE.data.X, LINE.data.y, kind, 1, np.random.default_rng(0))
    (_, few_y, few), (_, many_y, many) = model.at(0.1), model.at(0.3)
    assert (few.sum(), many.sum()) == (10, 30) and many[few].all()
    assert (few_y[few] == many_y[few]).all() and ((many_y == LINE.data.y) == ~many).all()


@pytest.mark.parametrize("seed", range(3))
def test_what_survives_which_contamination(seed):
    def errors(kind):
        settings = Settings(Source(data.synthetic(100, seed), seed=seed), kind, redescending="tukey")
        numbers = at(contamination.scene(settings), 0.2).numbers
        return [numbers[f"{loss}: error"] for loss in settings.losses]

    squared, *robust = errors("vertical")
    assert squared > 2 and max(robust) < 1
    *convex, tukey = errors("leverage")
    assert min(convex) > 2 and tukey < 0.5


def test_the_drawn_lines_are_the_fits_to_the_drawn_points():
    scene = contamination.scene(Settings(LINE, "leverage", threshold=2))
    panel = drawn(scene, 0.13)
    x, y = (np.r_[panel["steady"][axis], panel["clean"][axis], panel["bad"][axis]] for axis in "xy")
    for loss in "squared", "absolute", "huber":
        expected = fit(x, y, loss, threshold=2).predict(panel[loss]["x"])
        np.testing.assert_allclose(panel[loss]["y"], expected, atol=1e-7)


def test_least_squares_follows_an_outlier_in_proportion_and_the_others_stop():
    scene = outlier.scene(Settings(Source(data.synthetic(20)), redescending="tukey"))
    near, far = at(scene, 12), at(scene, 24)
    assert far.numbers["squared: shift"] == pytest.approx(2 * near.numbers["squared: shift"])
    for loss in "absolute", "huber", "tukey":
        assert far.numbers[f"{loss}: shift"] == pytest.approx(near.numbers[f"{loss}: shift"], abs=1e-7)
    assert far.panels["curves"]["now_pull"]["y"][1:] == pytest.approx((1, 1, 0))


def test_one_point_moved_sideways_takes_every_convex_fit_along():
    scene = outlier.scene(Settings(Source(data.synthetic(20)), "leverage", redescending="tukey"))
    numbers = at(scene, 100).numbers
    assert min(numbers[f"{loss}: shift"] for loss in ("squared", "absolute", "huber")) > 2
    assert numbers["tukey: shift"] < 0.3


def test_eta_runs_from_the_absolute_fit_to_least_squares():
    scene = threshold.scene(Settings(LINE, eps=0.2))
    first, last = scene.frames([0, len(scene.axis.values) - 1])
    assert first.numbers["distance from absolute"] < 0.05 < 2 < first.numbers["distance from squared"]
    assert last.numbers["distance from squared"] == 0 and "is least squares" in last.sentence


def test_the_moreau_check_passes_and_can_fail(monkeypatch):
    assert max(n["difference"] for n in Sweep(moreau.scene(0.7)).finish().numbers.values()) < 1e-12
    search = moreau.moreau_by_search
    monkeypatch.setattr(moreau, "moreau_by_search", lambda t, eta: search(t, 1.01 * eta))
    assert "do not agree" in at(moreau.scene(0.7), 3).sentence


def test_reweighting_lowers_the_total_and_takes_the_weight_off_the_outliers():
    settings = Settings(LINE, eps=0.2, threshold=5, start="squared")
    rounds = list(Sweep(FITTING["variational"](settings)).finish().numbers.items())
    numbers = [each for _, each in sorted(rounds)]
    assert np.diff([each["total loss / c²"] for each in numbers]).max() < 1e-9
    bad = Sample(LINE).contaminated("vertical").at(0.2)[2]
    weights = np.array(numbers[-1]["weights of the plotted rows"])
    assert weights[bad].max() < 0.1 and weights[~bad].min() > 0.3


def test_the_simulated_spreads_match_the_theory():
    scene = efficiency.scene(Settings(LINE, "wide"))
    assert list(at(scene, 0).numbers.values()) == pytest.approx(np.sqrt([1, np.pi / 2, 1 / 0.95]), rel=0.06)
    squared, absolute, huber = at(scene, 0.1).numbers.values()
    assert absolute == pytest.approx(np.sqrt(np.pi / 2) / (1 - 0.8 * 0.1), rel=0.06)
    assert squared == pytest.approx(np.sqrt(1 + 24 * 0.1), rel=0.06) and huber < absolute < squared


def visit(memory, view, **changes):
    """A view's scene and address, for a visitor who comes to it and changes something there."""
    memory.view, memory.linked, page = view, None, catalogue.lesson("losses").view(view)
    page.controls(controls := Controls(memory))
    for key, text in changes.items():
        controls.set(key, text)
    settings = page.controls(controls := Controls(memory))
    return page.scene(settings), controls.address()


def places(scene, value):
    """Each point on the plot, by its id."""
    traces = [trace for trace in drawn(scene, value).values() if "customdata" in trace]
    return {
        i: (x, y) for each in traces for i, x, y in zip(each["customdata"], each["x"], each["y"], strict=True)
    }


@pytest.mark.parametrize("kind", ["vertical", "leverage"])
def test_clicks_act_on_the_points_as_drawn_and_move_no_axis(kind):
    plain = contamination.scene(Settings(LINE, kind))
    gone, moved = drawn(plain, 0.2)["bad"]["customdata"][:2]
    clicks = (
        Click(0, 0, "remove", gone),
        Click(2, 9, "move", moved),
        Click(4, 4, "add"),
        Click(5, 3, "move", 102),
    )
    clicks += Click(1, 1, "add"), Click(0, 0, "remove", 104), Click(0, 0, "remove", 999)
    scene = contamination.scene(Settings(Source(LINE.data, clicks=clicks), kind))
    expected = places(plain, 0.2) | {moved: (2, 9), 102: (5, 3)}
    del expected[gone]
    assert places(scene, 0.2) == expected and scene.panels["fit"].layout == plain.panels["fit"].layout
    slope = np.polyfit(*zip(*expected.values(), strict=True), 1)[0]
    assert at(scene, 0.2).numbers["squared: coefficient of x"] == pytest.approx(slope)
    assert "added: (5, 3); removed: 1; moved: 1" in scene.note


@pytest.mark.parametrize(("eps", "count"), [("0", 99), ("0.2", 101)])
def test_a_typed_place_removes_a_point_only_if_it_is_drawn_there(eps, count):
    memory = Memory()
    memory.follow("contamination", {"points": "6.36_6.1", "eps": eps})
    assert len(places(visit(memory, "contamination")[0], 0.2)) == count
    assert len(places(visit(memory, "contamination", eps="0.1")[0], 0.2)) == count


def test_clicks_outlast_a_visit_and_are_shared_by_views_of_the_same_data():
    memory = Memory()
    visit(memory, "contamination", points="1_9_a")
    assert "points" not in visit(memory, "outlier")[1]
    assert visit(memory, "contamination")[1]["points"] == "1_9_a"
    assert visit(memory, "outlier", n="100")[1]["points"] == "1_9_a"


@pytest.mark.parametrize("data", ["synthetic", "stars"])
def test_a_click_keeps_eta(data):
    memory = Memory()
    before = visit(memory, "eta", data=data)[0].axis
    visit(memory, "eta", eta=str(before.values[20]))
    scene, address = visit(memory, "eta", points="4_90_a")
    assert scene.axis.values[scene.axis.opening(address)] == before.values[20]
    assert scene.axis.values[scene.axis.default] == before.values[before.default]
    assert "eta" not in visit(memory, "moreau")[1]


def test_an_own_table_opens_untouched_and_its_named_fits_are_shown_and_downloaded():
    memory = Memory(
        files={"table": Upload("a.csv", b"dose,age,y\n1,5,8\n2,3,8\n3,8,15\n4,1,10\n5,2,13\n6,6,19\n")}
    )
    for view, change in {
        "contamination": {"eps": "0.3"},
        "eta": {"bad": "0.4"},
        "outlier": {"distance": "2"},
    }.items():
        visit(memory, view, data="synthetic")
        visit(memory, view, **change)
        visit(memory, view, data="upload")
        scene, address = visit(memory, view)
        sweep, stop = Sweep(scene).finish(), scene.axis.opening(address)
        lines = [line.text for line in scene.frames([stop])[0].panels["lines"]["lines"]]
        assert lines[1] == "**dose**: 2, 2, 2" and lines[0].startswith("**intercept**")
        assert sweep.numbers[stop]["absolute: coefficient of age"] == pytest.approx(1)
        assert "huber: coefficient of dose" in download(sweep, stop)


def test_a_long_table_is_fitted_whole_and_plotted_with_its_largest_residuals():
    long = data.synthetic(5000)
    long = data.Data(long.X, long.y + 400 * (np.arange(5000) % 1000 == 7))
    scene = contamination.scene(Settings(Source(long)))
    shown, numbers = places(scene, 0), at(scene, 0).numbers
    assert len(shown) < 320 and f"{len(shown)} of 5,000" in scene.note
    assert all(shown[row][1] == long.y[row] for row in range(7, 5000, 1000))
    assert numbers["squared: coefficient of x"] == pytest.approx(np.polyfit(long.X[:, 0], long.y, 1)[0])


@pytest.mark.parametrize(
    ("way", "eps", "broken"),
    [
        ("vertical", 0, ""),
        ("vertical", 0.01, "squared"),
        ("vertical", 0.1, "squared"),
        ("leverage", 0.01, "squared absolute huber"),
        ("leverage", 0.45, "squared absolute huber"),
        ("vertical", 0.55, "squared absolute huber tukey"),
    ],
)
def test_the_breakdown_points_match_the_theory(way, eps, broken):
    numbers = at(breakdown.scene(breakdown.Breakdown(way)), eps).numbers
    assert [name.split(":")[0] for name in numbers if "broken" in name and numbers[name]] == broken.split()


def test_the_timed_methods_for_the_absolute_loss_find_the_same_line():
    ours = fit(LINE.data.X, LINE.data.y, "absolute")
    assert cost.by_simplex(LINE.data.X, LINE.data.y) == pytest.approx([ours.intercept, *ours.coef])


def test_reweighting_opens_at_its_start():
    assert visit(Memory(), "variational")[0].axis.default == 0


X = np.arange(12.0)[:, None]
NOISY = X[:, 0] + np.random.default_rng(0).normal(size=12)
AWKWARD = {
    "perfect": data.Data(X, 2 * X[:, 0]),
    "constant": data.Data(X, np.full(12, 0.1)),
    "zero": data.Data(X, np.zeros(12)),
    "two rows": data.Data(X[:2], NOISY[:2]),
    "timestamps": data.Data(1.7e9 + 60 * X, 1e-9 * NOISY),
    "redundant": data.Data(np.hstack([X * 0, X, 2 * X]), NOISY, ("a", "b", "c")),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("view", FITTING)
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_tables_give_a_finite_picture(view, name):
    scene = FITTING[view](Settings(Source(AWKWARD[name]), "tails" if view == "efficiency" else "leverage"))
    assert len(set(scene.axis.values)) == len(scene.axis.values)
    for panel in (panel for name, panel in scene.panels.items() if name != "lines"):
        assert all(np.diff(panel.layout[axis]["range"]) > 0 for axis in ("xaxis", "yaxis"))
    for frame in scene.frames([0, len(scene.axis.values) - 1]):
        assert b"null" not in encode(frame.panels)
        assert None not in orjson.loads(encode(frame.numbers)).values()


@pytest.mark.parametrize(
    ("table", "cause"),
    [(data.Data(X[:1], NOISY[:1]), "Too few rows"), (data.Data(0 * X, NOISY), "same in every")],
)
def test_a_table_that_cannot_be_fitted_says_why(table, cause):
    with pytest.raises(InputError, match=cause):
        Sample(Source(table))
