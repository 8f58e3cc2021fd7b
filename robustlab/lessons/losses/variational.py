"""A robust loss as the lower envelope of parabolas, and the reweighting that this gives."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from robustlab import regression
from robustlab.lessons.losses import drawing
from robustlab.lessons.losses.drawing import STYLES, Scatter, xy
from robustlab.lessons.losses.sample import Sample
from robustlab.lessons.losses.settings import Settings
from robustlab.regression import LOSSES, Loss
from robustlab.regression.losses import Array
from robustlab.stage import Axis, Frame, Plot, Scene, palette, plots
from robustlab.stage.panels import Trace
from robustlab.stage.text import number

FAMILY = (1, 0.8, 0.6, 0.45, 0.3, 0.2, 0.12, 0.06, 0.02, 0)
ROUNDS = 20


@dataclass(frozen=True)
class Variational:
    """Without `fitting`, the slider is the residual. Otherwise it is the round, and the threshold is c."""

    loss: str
    fitting: Settings | None = None


def scene(settings: Variational) -> Scene:
    return _rounds(settings.loss, settings.fitting) if settings.fitting else _envelope(settings.loss)


def _parabola(loss: Loss, eta: float | Array, u: float | Array) -> Array:
    return eta * u**2 / 2 + loss.psi(np.asarray(eta), 1)


def _height(loss: Loss, grid: Array) -> dict[str, object]:
    top = 1.5 * float(loss.rho(grid[-1], 1))
    return plots.axis("", -0.05 * top, top)


def _family(name: str, x: str, grid: Array, more: dict[str, Trace]) -> Plot:
    loss = LOSSES[name]
    parabolas = np.array([np.r_[_parabola(loss, eta, grid), np.nan] for eta in FAMILY])
    parabolas[np.isinf(parabolas)] = np.nan
    across = np.tile(np.r_[grid, np.nan], len(FAMILY))
    traces = {
        "family": plots.line(palette.MUTED, "η·t²/2 + ψ(η)", across, parabolas.ravel(), width=1, given=True),
        "envelope": plots.line(STYLES[name][0], f"{loss.title} loss", grid, loss.rho(grid, 1), width=5),
    }
    return plots.plot(
        "One parabola for each weight η", plots.axis(x, grid[0], grid[-1]), _height(loss, grid), traces | more
    )


def _envelope(name: str) -> Scene:
    grid = np.arange(-60, 61) / (20 if name in ("huber", "cauchy") else 40)
    loss, stops, etas = LOSSES[name], grid[10:-10], np.linspace(0, 1, 81)[1:] ** 2

    def frame(t: float) -> Frame:
        eta, value = float(loss.weight(np.array(t), 1)), float(loss.rho(np.array(t), 1))
        price = float(loss.psi(np.array(eta), 1))
        return Frame(
            {
                "family": {"touching": xy(grid, _parabola(loss, eta, grid)), "best": xy([t], [value])},
                "inner": {"cost": xy(etas, _parabola(loss, etas, t)), "best": xy([eta], [value])},
            },
            f"At t = {number(t)} the lowest parabola has weight **η = {number(eta)}**. It costs "
            f"{eta * t**2 / 2:.4f} for the residual and ψ = {price:.4f} for the weight, together "
            f"{eta * t**2 / 2 + price:.4f}. The {loss.title} loss is **{value:.4f}**.",
            {"best weight": eta, "ψ": price, "loss": value},
        )

    best = plots.points(palette.ADVERSARIAL, size=15)
    inner = {"cost": plots.line(palette.INK, "η·t²/2 + ψ(η)", given=True), "best": best}
    return Scene(
        Axis.over("t", "t", stops, start=0.7 if name != "huber" else 2, text=number),
        {
            "family": _family(
                name,
                "residual t",
                grid,
                {"touching": plots.line(palette.ADVERSARIAL, "lowest at t"), "best": best},
            ),
            "inner": plots.plot(
                "For this t, minimise over η", plots.axis("weight η", -0.03, 1.03), _height(loss, grid), inner
            ),
        },
        lambda indices: [frame(float(stops[k])) for k in indices],
        columns=(1.4, 1),
        note="The threshold c is 1.",
    )


def _rounds(name: str, settings: Settings) -> Scene:
    loss, sample = LOSSES[name], Sample(settings.source)
    X, y, _ = sample.contaminated(settings.kind).at(settings.eps)
    scatter = Scatter.spoiled(sample, settings.kind, settings.eps)
    coming = regression.rounds(X, y, name, threshold=settings.threshold, start=settings.start)
    done, size = [next(coming)], 15 if len(sample.shown) < 80 else 9
    farthest = np.abs(y - done[0].fit.predict(X)).max() / done[0].threshold
    grid = np.clip(1.4 * farthest, 1.5, 10) * np.sinh(np.linspace(-2, 2, 161)) / np.sinh(2)

    def total(step: regression.Round) -> float:
        return float(loss.rho((y - step.fit.predict(X)) / step.threshold, 1).sum())

    def frames(indices: Sequence[int]) -> list[Frame]:
        done.extend(next(coming) for _ in range(max(indices) + 1 - len(done)))
        return list(map(frame, indices))

    def frame(k: int) -> Frame:
        step = done[k]
        weights, u = step.weights[sample.shown], ((y - step.fit.predict(X)) / step.threshold)[sample.shown]
        u = u[np.abs(u) <= grid[-1]]
        line = scatter.fit(step.fit, X, y)
        places = scatter.points(X, y) if sample.simple else line
        panel = {"weights": places | {"marker": {"size": (size * np.sqrt(weights)).round(1)}}}
        panel |= {"fit": line} if sample.simple else {"rings": places}
        return Frame(
            {
                "fit": panel,
                "family": {"points": xy(u, loss.rho(u, 1))},
                "lines": drawing.equations(sample.data, {name: step.fit}),
            },
            _sentence(
                k, step, total(step), total(done[k - 1]) if k and settings.threshold else None, settings
            ),
            {
                "threshold": step.threshold,
                "total loss / c²": total(step),
                "weights of the plotted rows": weights.tolist(),
            }
            | drawing.coefficients(sample.data, {name: step.fit}),
        )

    first = scatter.fit(done[0].fit, X, y)
    places = scatter.points(X, y) if sample.simple else first
    traces = {
        "rings": plots.points(palette.MUTED, size=size, symbol="circle-open", given=True, **places),
        "weights": plots.points(palette.CLEAN, "filled area = weight η"),
    }
    traces["weights"]["marker"] |= {"opacity": 0.85, "line": {"width": 0}}
    if sample.simple:
        traces["start"] = plots.line(palette.MUTED, "start", width=2, dash="dash", given=True, **first)
        traces["fit"] = plots.line(STYLES[name][0], "fit", width=3.5)
    return Scene(
        Axis.over("round", "round", range(ROUNDS + 1), start=0),
        {
            "fit": scatter.plot(traces, "Each point's weight"),
            "family": _family(
                name, "residual t/c", grid, {"points": plots.points(palette.CLEAN, "the points", size=9)}
            ),
            "lines": replace(drawing.EQUATIONS, title="The line so far"),
        },
        frames,
        batch=sample.batch,
        grid=("fit family", "fit lines"),
        columns=(1.25, 1),
        rows=(1, 0) if sample.simple else (1.4, 1),
        note=sample.note(),
    )


def _sentence(k: int, step: regression.Round, total: float, before: float | None, settings: Settings) -> str:
    start = "least squares" if settings.start == "squared" else "the trimmed fit"
    where = f"After round {k}" if k else f"At the start, from {start}"
    if step.weights.max() < 1e-90:
        return f"{where}, no point is near enough to have any weight, so the fit **cannot move**. Raise c."
    change = f", down from {number(before, 5)}" if before and before > total * (1 + 1e-4) else ""
    return (
        f"{where}, the threshold c = {number(step.threshold)} gives **{(step.weights < 0.5).sum():,}** of the "
        f"{len(step.weights):,} points less than half weight. The total loss Σρ/c² is **{number(total, 5)}**{change}."
        + " The fit has converged."
        * step.fit.converged
    )
