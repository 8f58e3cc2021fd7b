"""Drag ε: the fits on contaminated data, beside their error."""

from collections.abc import Sequence

import numpy as np

from robustlab import regression
from robustlab.lessons.losses.drawing import Race, Scatter, called, caveat, coefficients, distance, ranking
from robustlab.lessons.losses.sample import Sample
from robustlab.lessons.losses.settings import Fits, Settings
from robustlab.stage import Axis, Frame, Scene, palette, plots
from robustlab.stage.text import number

EPS = np.arange(51) / 100


def scene(settings: Settings) -> Scene:
    sample = Sample(settings.source)
    data, model = sample.data, sample.contaminated(settings.kind)
    # Without a true line, each loss is held to its own answer on the untouched data.
    goal = dict.fromkeys(settings.losses, data.truth) if data.truth else settings.compare(sample.problem)[0]
    bad_y = model.bad_y[sample.shown]
    tails = settings.kind == "tails"
    scatter = Scatter(
        sample, model.bad_X[sample.shown, 0], np.quantile(bad_y, [0.1, 0.9]) if tails else bad_y
    )
    # Half of the points never turn bad. Drawing those once halves the work of a frame.
    steady = ~model.at(EPS[-1])[2]
    race = Race(settings.losses, EPS.tolist(), "error")

    def frames(indices: Sequence[int]) -> list[Frame]:
        X, y, _ = model.at(EPS[list(indices)])
        return list(map(frame, indices, settings.compare(sample.prepare(X, y))))

    def frame(index: int, fits: Fits) -> Frame:
        X, y, bad = model.at(EPS[index])
        errors = {loss: distance(fit, goal[loss], data.X) for loss, fit in fits.items()}
        measure = "Distance from the true line" if data.truth else "Distance from its own fit at ε = 0"
        sentence = (
            f"ε = {EPS[index]:g} spoils {bad.sum():,} of the {len(y):,} points. {measure}: {ranking(errors)}."
        )
        if not bad.any() and (not data.truth or settings.source.clicks):
            slopes = ", ".join(f"{called(loss)} **{number(fit.coef[0])}**" for loss, fit in fits.items())
            sentence = f"No point is spoiled yet. Slope on {data.predictors[0][:40]}: {slopes}."
        return Frame(
            {
                "fit": scatter.frame(X, y, bad, fits) | {"clean": scatter.points(X, y, ~bad & ~steady)},
                "error": race.frame(index, errors),
            },
            sentence + caveat(fits),
            {"bad points": int(bad.sum()), **race.numbers(errors), **coefficients(fits)},
        )

    # Least squares is cheap, and sets the scale of the error: at every stop, unless X moves too.
    probes = sample.prepare(*model.at(EPS if model.bad_X is model.X else EPS[-1:])[:2])
    worst = max(distance(fit, goal["squared"], data.X) for fit in regression.sweep(probes, "squared"))
    traces = scatter.data_traces("bad") | scatter.fit_traces(settings.losses)
    traces = {"steady": traces["clean"] | scatter.points(data.X, data.y, steady)} | traces
    if data.truth:
        true = scatter.fit(data.truth, data.X, data.y)
        traces = {
            "truth": plots.line(palette.TRUTH, "truth", width=1.5, dash="dash", given=True, **true)
        } | traces
    return Scene(
        Axis.over("eps", "ε", EPS, start=0.2),
        {
            "fit": scatter.plot(traces),
            "error": race.plot(
                "Error against ε",
                "ε, the share of bad points",
                plots.axis("root mean square error", *np.array([-0.04, 1.45]) * (worst or sample.noise)),
                named=not sample.simple,
            ),
        },
        frames,
        batch=sample.batch,
        overview=lambda numbers: {"error": race.overview(numbers)},
        columns=(1.5, 1),
        note=sample.note("Points beyond the axes are drawn on the edge." * tails),
    )
