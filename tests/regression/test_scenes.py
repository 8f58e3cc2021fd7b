import numpy as np
import orjson
import pytest

from robustlab import InputError
from robustlab.lessons.losses import contamination, efficiency, moreau, outlier, threshold, variational
from robustlab.lessons.losses.sample import Sample, Source
from robustlab.lessons.losses.settings import Settings
from robustlab.regression import data, fit
from robustlab.regression.contamination import KINDS, contaminate
from robustlab.stage.sweep import Sweep, encode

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
    first, last = threshold.scene(Settings(LINE, eps=0.2)).frames([0, 60])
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
    assert squared == pytest.approx(np.sqrt(1 + 24 * 0.1), rel=0.06) and huber < absolute < squared


def test_a_click_adds_a_point_or_removes_the_one_under_it():
    x, y = LINE.data.X[7, 0], LINE.data.y[7]
    sample = Sample(Source(LINE.data, clicks=((1, 20), (x + 0.001, y), (9, -5), (1.02, 20.1))))
    assert sample.data.y.tolist() == [*np.delete(LINE.data.y, 7), -5]
    assert "added: (9, −5); removed: 1" in sample.note()
    before, after = (each.contaminated("vertical").at(0.3)[2] for each in (Sample(LINE), sample))
    assert after.tolist() == [*np.delete(before, 7), False]


def test_a_long_table_is_fitted_whole_and_plotted_in_part():
    long = data.synthetic(5000)
    scene = contamination.scene(Settings(Source(long)))
    frame = at(scene, 0)
    assert sum(len(drawn(scene, 0)[name]["x"]) for name in ("steady", "clean")) == 300
    assert "300 of 5,000" in scene.note
    assert frame.numbers["squared: intercept, coefficients"][::-1] == pytest.approx(
        np.polyfit(long.X[:, 0], long.y, 1)
    )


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
    for panel in scene.panels.values():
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
