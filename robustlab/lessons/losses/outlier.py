"""Drag one point away: how far each fit follows, and why."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from robustlab.lessons.losses import drawing
from robustlab.lessons.losses.drawing import Race, Scatter, xy
from robustlab.lessons.losses.sample import Sample
from robustlab.lessons.losses.settings import Fits, Settings, round_number
from robustlab.regression.data import spread
from robustlab.regression.losses import HUBER, Array
from robustlab.regression.reweighting import QUARTILE
from robustlab.stage import Axis, Frame, Plot, Scene, palette, plots
from robustlab.stage.text import number

STEPS = 50


@dataclass(frozen=True)
class Path:
    """One row's way out: up, or along the first predictor."""

    X: Array
    y: Array
    row: int
    sideways: bool

    def at(self, moved: float | Array) -> tuple[Array, Array]:
        shift = np.asarray(moved)[..., None] * (np.arange(len(self.y)) == self.row)
        if self.sideways:
            return self.X + shift[..., None] * np.eye(self.X.shape[1])[0], self.y
        return self.X, self.y + shift


def scene(settings: Settings) -> Scene:
    sample, base = Sample(settings.source), settings.source.data
    data, losses, sideways = sample.data, settings.losses, settings.kind == "leverage"
    path, x = Path(data.X, data.y, traveller(sample), sideways), data.X[:, 0]
    far = (
        spread(base.X[:, 0]) * min(len(base.y), 25)
        if sideways
        else max(20 * sample.noise, 3 * spread(base.y))
    )
    stops = np.arange(STEPS + 1) * round_number(far / STEPS)
    end_X, end_y = path.at(stops[-1])
    scatter = Scatter(sample, [end_X[path.row, 0]], [end_y[path.row]])
    race, start = Race(losses, stops.tolist(), "shift"), settings.compare(sample.problem)[0]
    bad = np.arange(len(x)) == path.row

    def shifts(fits: Fits) -> dict[str, float]:
        return {loss: drawing.distance(fit, start[loss], data.X) for loss, fit in fits.items()}

    def residuals(X: Array, y: Array, fits: Fits) -> dict[str, float]:
        """The point's residual under each fit, in units of that fit's η. Squared and absolute borrow Huber's."""
        r = {loss: y - fit.predict(X) for loss, fit in fits.items()}
        scales = {loss: max(np.median(np.abs(r[loss])) / QUARTILE, 1e-9 * sample.noise) for loss in r}
        eta = {
            loss: settings.threshold
            or HUBER.tuning * scales[loss if loss in settings.reweighted else "huber"]
            for loss in r
        }
        return {loss: float(r[loss][path.row] / eta[loss]) for loss in r}

    def frames(indices: Sequence[int]) -> list[Frame]:
        return list(map(frame, indices, settings.compare(sample.prepare(*path.at(stops[list(indices)])))))

    def frame(index: int, fits: Fits) -> Frame:
        X, y = path.at(stops[index])
        moved, u = shifts(fits), residuals(X, y, fits)
        values, pulls = zip(
            *(_loss_and_pull(settings, loss, np.array(u[loss])) for loss in losses), strict=True
        )
        ratio = abs(pulls[0]) / max(abs(pulls[2]), 1e-6)
        sentence = (
            f"When one point moves by {number(stops[index])}, the fits move by: {drawing.ranking(moved)}."
        )
        if 1.5 < ratio < 1e4:
            times = f"{ratio:,.{int(ratio < 10)}f} times"
            sentence += f" The point has {times} as much influence under the squared loss as under Huber's."
        if not index:
            sentence = "The marked point is still in its place, so these are the fits to the data as it is."
        at = list(u.values())
        return Frame(
            {
                "fit": {"bad": scatter.points(X, y, bad)}
                | {loss: scatter.fit(fits[loss], X, y) for loss in fits},
                "shift": race.frame(index, moved),
                "lines": drawing.equations(data, fits),
                "curves": {"now_loss": xy(at, values), "now_pull": xy(at, pulls)},
            },
            sentence + drawing.caveat(fits),
            {**race.numbers(moved), **drawing.coefficients(data, fits)},
        )

    last = settings.compare(sample.prepare(end_X, end_y))[0]
    traces = scatter.data_traces("outlier") | scatter.fit_traces(losses)
    traces["clean"] |= scatter.points(data.X, data.y, ~bad)
    traces["bad"]["marker"]["size"] = 15
    if sample.simple:
        way = [x[path.row], end_X[path.row, 0]], [data.y[path.row], end_y[path.row]]
        traces = {"way": plots.line(palette.ADVERSARIAL, "", *way, width=1, dash="dot", given=True)} | traces
    top = 1.2 * max(shifts(last).values()) or sample.noise
    return Scene(
        Axis.over("distance", "distance", stops, start=0.7 * stops[-1] if data.truth else 0, text=number),
        {
            "fit": scatter.plot(traces),
            "shift": race.plot("How far each fit moves", "distance", plots.axis("", -0.04 * top, top)),
            "curves": _curves(settings, list(residuals(end_X, end_y, last).values())),
            "lines": drawing.EQUATIONS,
        },
        frames,
        batch=sample.batch,
        overview=lambda numbers: {"shift": race.overview(numbers)},
        grid=("fit shift curves", "fit lines curves" if sample.simple else "lines lines curves"),
        columns=(1.3, 1.05, 0.9),
        rows=(1.5, 1),
        note=sample.note(),
    )


def traveller(sample: Sample) -> int:
    """A well-fitted point among those with a large first predictor, where it can tilt the line."""
    data, unmoved = sample.data, sample.shown[~sample.placed[sample.shown]]
    rows = unmoved if unmoved.size else sample.shown
    rows = rows[np.argsort(data.X[rows, 0], kind="stable")][-max(1, len(rows) // 5) :]
    return int(rows[np.abs(data.y[rows] - sample.centre.predict(data.X[rows])).argmin()])


def _loss_and_pull(settings: Settings, loss: str, u: Array) -> tuple[Array, Array]:
    """ρ and ρ′ with η = 1."""
    if loss == "squared":
        return u**2 / 2, u
    if loss == "absolute":
        return np.abs(u), np.sign(u.round(8))
    rule = settings.reweighted[loss]
    c = rule.tuning / HUBER.tuning
    return rule.rho(u, c), rule.influence(u, c)


def _curves(settings: Settings, farthest: Sequence[float]) -> Plot:
    losses = settings.losses
    low, high = np.clip(drawing.span(np.array([-3, 3, *farthest])), -60, 60)
    u = np.unique(np.r_[np.linspace(low, high, 100), np.linspace(-5, 5, 100), -1e-6, 1e-6])
    values, pulls = (
        {
            loss: drawing.curve(loss, u, _loss_and_pull(settings, loss, u)[part], width=2.5, given=True)
            for loss in losses
        }
        | {"now": drawing.dots(losses)}
        for part in (0, 1)
    )
    top = 1.15 * max(-low, high)
    return drawing.stacked(
        "Its loss and influence",
        plots.axis("its residual t/η", low, high),
        (-0.07 * top, top),
        (-3.5, 3.5),
        values,
        pulls,
    )
