"""Gauss against Laplace: how widely each estimator's slope scatters over many samples."""

import numpy as np

from robustlab import regression
from robustlab.errors import InputError
from robustlab.lessons.losses.drawing import Race, Scatter, curve, ranking, span, xy
from robustlab.lessons.losses.sample import Sample
from robustlab.lessons.losses.settings import Settings
from robustlab.regression.contamination import contaminate
from robustlab.regression.losses import Array
from robustlab.stage import Axis, Frame, Scene, palette, plots, singly

EPS = np.arange(31) / 100
SPREAD = "× clean least squares"
GRID = np.linspace(-6, 6, 81)
"""Errors of the slope, in standard deviations of least squares on clean data."""


def sizes(n: int, d: int) -> tuple[int, int]:
    """How many rows each sample has, and how many samples there is time for."""
    rows = min(n, max(100, 3 * d))
    return rows, int(np.clip(1e6 / (rows * (d + 1)), 100, 1000))


def scene(settings: Settings) -> Scene:
    sample = Sample(settings.source)
    data, (n, d) = sample.data, sample.data.X.shape
    rng = np.random.default_rng([settings.source.seed, 2])
    rows, count = sizes(n, d)
    X = data.X[np.sort(rng.permutation(n)[:rows])]
    clean = sample.centre.predict(X) + sample.noise * rng.normal(size=(count, len(X)))
    model = contaminate(X, clean, settings.kind, sample.noise, rng)

    # Row j of the whitening matrix holds the j-th diagonal entry of (XᵀX/n)⁻¹ as its squared length.
    design = regression.prepare(X, sample.centre.predict(X))
    basis = design.x_basis
    if not basis.any():
        raise InputError(
            f"“{data.predictors[0]}” hardly varies, so its slope cannot be studied. Choose another."
        )
    j = int(basis.any(axis=1).argmax())
    unit = sample.noise * float(np.hypot.reduce(basis[j])) / np.sqrt(len(X))
    slope = regression.sweep(design, "squared")[0].coef[j]
    race = Race(settings.losses, EPS.tolist(), "spread")

    def frame(index: int) -> Frame:
        fits = settings.compare(design.with_responses(model.at(EPS[index])[1]))
        errors = {
            loss: (np.array([each[loss].coef[j] for each in fits]) - slope) / unit for loss in settings.losses
        }
        spreads = {loss: float(np.sqrt(np.mean(error**2))) for loss, error in errors.items()}
        return Frame(
            {
                "slopes": {loss: xy(slope + unit * GRID, _density(error)) for loss, error in errors.items()},
                "spread": race.frame(index, spreads),
            },
            _sentence(EPS[index], spreads),
            race.numbers(spreads),
        )

    scatter = Scatter(sample)
    truth = scatter.fit(sample.centre, data.X, data.y)
    if sample.simple:
        traces = {
            "clean": scatter.data_traces()["clean"] | scatter.points(data.X, data.y),
            "truth": plots.line(palette.TRUTH, "truth", width=2, dash="dash", given=True, **truth),
        }
    else:
        traces = {"truth": plots.points(palette.CLEAN, size=8, given=True, **truth)}
    slopes = {"truth": plots.line(palette.TRUTH, "", [slope] * 2, [0, 1], width=1.5, dash="dash", given=True)}
    slopes |= {loss: curve(loss, named=True) for loss in settings.losses}
    height = (
        plots.axis(SPREAD, 0.8, 300, log=True, tickvals=[1, 3, 10, 30, 100])
        if settings.kind == "tails"
        else plots.axis(SPREAD, 0.85, 3.1)
    )
    return Scene(
        Axis.over("eps", "ε", EPS, start=0.1 if data.truth else 0),
        {
            "data": scatter.plot(traces, "The data"),
            "slopes": plots.plot(
                f"The slope in {count:,} samples",
                plots.axis(f"slope on {data.predictors[j]}", *span(slope + unit * GRID, margin=1e-9)),
                plots.axis("", 0, 0.44, showticklabels=False, showgrid=False, showline=False),
                slopes,
            ),
            "spread": race.plot("Its spread against ε", "ε", height),
        },
        singly(frame),
        batch=2 if count * X.size < 200_000 else 1,
        overview=lambda numbers: {"spread": race.overview(numbers)},
        columns=(0.8, 1.3, 1),
        note=sample.note(
            f"Each sample has new noise on {len(X)} rows{'' if data.truth else ', around the Huber fit'}."
        ),
    )


def _density(errors: Array, width: float = 0.3) -> Array:
    """A smoothed histogram on GRID."""
    return np.exp(-(((GRID[:, None] - errors) / width) ** 2) / 2).mean(axis=1) / (width * np.sqrt(2 * np.pi))


def _sentence(eps: float, spreads: dict[str, float]) -> str:
    if eps:
        return (
            f"At ε = {eps:g}, the slopes' spreads are: {ranking(spreads, 3)}. "
            "Least squares on clean data has spread 1."
        )
    absolute, huber = ((spreads[loss] / spreads["squared"]) ** 2 - 1 for loss in ("absolute", "huber"))
    return (
        f"On clean data, the spreads are: {ranking(spreads, 3)}. Compared with least squares, the variance is "
        f"**{absolute:+.0%}** under the absolute loss and **{huber:+.0%}** under Huber's."
    )
