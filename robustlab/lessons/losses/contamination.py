"""Drag ε: the fits on contaminated data, beside their error."""

from collections.abc import Sequence

import numpy as np

from robustlab import regression
from robustlab.lessons.losses import drawing
from robustlab.lessons.losses.drawing import Race, Scatter, called, distance, ranking
from robustlab.lessons.losses.sample import Sample
from robustlab.lessons.losses.settings import Fits, Settings
from robustlab.stage import Axis, Frame, Scene, palette, plots
from robustlab.stage.text import number

EPS = np.arange(51) / 100
USUAL_EPS = 0.2


def scene(settings: Settings) -> Scene:
    sample = Sample(settings.source)
    data, model = sample.data, sample.contaminated(settings.kind)
    # Without a true line, each loss is held to its own answer on the untouched data.
    goal = dict.fromkeys(settings.losses, data.truth) if data.truth else settings.compare(sample.problem)[0]
    scatter = Scatter.spoiled(sample, settings.kind, EPS[-1])
    # Half of the points never turn bad. Drawing those once halves the work of a frame.
    steady = ~model.at(EPS[-1])[2]
    race = Race(settings.losses, EPS.tolist(), "error")

    def frames(indices: Sequence[int]) -> list[Frame]:
        if list(indices) == [0] and not data.truth:
            return [frame(0, goal)]
        X, y, _ = model.at(EPS[list(indices)])
        return list(map(frame, indices, settings.compare(sample.prepare(X, y))))

    def frame(index: int, fits: Fits) -> Frame:
        X, y, bad = model.at(EPS[index])
        errors = {loss: distance(fit, goal[loss], data.X) for loss, fit in fits.items()}
        measure = "the true line" if data.truth else "their own line at ε = 0"
        sentence = (
            f"At ε = {EPS[index]:g}, {bad.sum():,} of the {len(y):,} points {'is' if bad.sum() == 1 else 'are'} bad. "
            f"The fits' distances from {measure} are: {ranking(errors)}."
        )
        if not bad.any() and (not data.truth or settings.source.clicks):
            slopes = ", ".join(f"{called(loss)} **{number(fit.coef[0])}**" for loss, fit in fits.items())
            sentence = f"No point has been replaced. The slopes on {data.predictors[0][:40]} are: {slopes}."
        return Frame(
            {
                "fit": scatter.frame(X, y, bad, fits) | {"clean": scatter.points(X, y, ~bad & ~steady)},
                "error": race.frame(index, errors),
                "lines": drawing.equations(data, fits),
            },
            sentence + drawing.caveat(fits),
            {"bad points": int(bad.sum()), **race.numbers(errors), **drawing.coefficients(data, fits)},
        )

    # Least squares is cheap, and sets the scale of the error: at every stop, unless the table is large.
    probes = sample.prepare(*model.at(EPS if sample.batch > len(EPS) else EPS[[10, -1]])[:2])
    worst = max(distance(fit, goal["squared"], data.X) for fit in regression.sweep(probes, "squared"))
    traces = scatter.data_traces("bad") | scatter.fit_traces(settings.losses)
    traces = {"steady": traces["clean"] | scatter.points(data.X, data.y, steady)} | traces
    if data.truth:
        true = scatter.fit(data.truth, data.X, data.y)
        traces = {
            "truth": plots.line(palette.TRUTH, "truth", width=1.5, dash="dash", given=True, **true)
        } | traces
    return Scene(
        Axis.over("eps", "ε", EPS, start=USUAL_EPS if data.truth else 0),
        {
            "fit": scatter.plot(traces),
            "error": race.plot(
                "Error against ε",
                "ε, the share of bad points",
                plots.axis("error", *np.array([-0.04, 1.45]) * (worst or sample.noise)),
                names={} if sample.simple else {loss: drawing.title_of(loss) for loss in settings.losses},
            ),
            "lines": drawing.EQUATIONS,
        },
        frames,
        batch=sample.batch,
        overview=lambda numbers: {"error": race.overview(numbers)},
        grid=("fit error", "fit lines"),
        columns=(1.3, 1),
        rows=(1.5, 1) if sample.simple else (1.2, 1),
        note=sample.note("Points beyond the axes are drawn on the edge." * (settings.kind == "tails")),
    )
