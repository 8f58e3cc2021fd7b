"""Drag η: Huber's loss and fit, from the absolute to the squared."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from robustlab import regression
from robustlab.functions import result_of
from robustlab.lessons.losses import drawing
from robustlab.lessons.losses.drawing import Scatter, curve, xy
from robustlab.lessons.losses.sample import Sample
from robustlab.lessons.losses.settings import OWN, Settings, round_numbers
from robustlab.regression.losses import HUBER
from robustlab.stage import Axis, Frame, Scene, palette, plots
from robustlab.stage.additions import Addition
from robustlab.stage.text import number

MOST_STOPS = 150


def scene(settings: Settings) -> Scene:
    sample = Sample(settings.source)
    X, y, bad = sample.contaminated(settings.kind).at(settings.eps)
    problem = sample.prepare(X, y)
    ends = {loss: regression.sweep(problem, loss)[0] for loss in ("squared", "absolute")}
    # From the largest residual of least squares up, Huber's fit is least squares.
    farthest = max(float(np.abs(y - ends["squared"].predict(X)).max()), 2 * sample.noise)
    edge = round_numbers(1.05 * farthest, 3 * farthest)[0]
    # The stops lie on one fixed ladder, so η keeps its value when a click or ε changes the far end.
    rungs = np.arange(np.floor(24 * np.log10(sample.noise / 20)), np.ceil(24 * np.log10(edge)) + 1)
    stops = np.array([float(f"{eta:.3g}") for eta in 10 ** (rungs[: MOST_STOPS - 1] / 24)])
    stops = np.append(stops, edge) if len(rungs) >= MOST_STOPS else stops
    scatter = Scatter.spoiled(sample, settings.kind, settings.eps)

    own = {OWN + settings.fit.name: settings.fit} if settings.fit else {}

    def by_user(solver: Addition, eta: float) -> regression.Fit:
        """From fit(X, y, eta), where X has a first column of ones."""
        call = partial(solver.thing, np.c_[np.ones(len(y)), X], y.copy(), eta)
        w = result_of(call, f"At η = {number(eta)}, {solver.name}", (X.shape[1] + 1,))
        return regression.Fit(float(w[0]), w[1:])

    def frames(indices: Sequence[int]) -> list[Frame]:
        etas = stops[list(indices)]
        return list(map(frame, etas.tolist(), regression.sweep(problem, threshold=etas)))

    def frame(eta: float, fit: regression.Fit) -> Frame:
        inside = int((np.abs(y - fit.predict(X)) <= eta).sum())
        gaps = {loss: drawing.distance(fit, other, X) for loss, other in ends.items()}
        yours = {key: by_user(solver, eta) for key, solver in own.items()}
        misses = {drawing.called(key): drawing.distance(each, fit, X) for key, each in yours.items()}
        (left, right), (low, high) = scatter.x, fit.predict(scatter.x) if sample.simple else scatter.y
        knee = min(eta, edge)
        t = np.r_[-edge, np.linspace(-knee, knee, 31), edge]
        verdict = (
            "Huber's fit **is least squares**."
            if inside == len(y)
            else f"Huber's fit is **{number(gaps['absolute'], 2)}** from the absolute fit "
            f"and **{number(gaps['squared'], 2)}** from least squares."
        )
        return Frame(
            {
                "fit": {
                    "band": xy([left, right, right, left], [low - eta, high - eta, high + eta, low + eta]),
                    **{key: scatter.fit(each, X, y) for key, each in ({"huber": fit} | yours).items()},
                },
                "lines": drawing.equations(sample.data, ends | {"huber": fit} | yours),
                "curves": {
                    "huber_loss": xy(t, HUBER.rho(t / edge, eta / edge) / HUBER.rho(np.array(1), eta / edge)),
                    "huber_pull": xy(t, HUBER.influence(t, eta) / knee),
                    "band_pull": xy([-knee, knee, knee, -knee], [-2, -2, 2, 2]),
                },
            },
            f"At η = {number(eta)} the band holds {inside:,} of the {len(y):,} points. {verdict}"
            + "".join(f" The distance to {name} is **{number(gap, 2)}**." for name, gap in misses.items())
            + drawing.caveat({"huber": fit}),
            {"within η": inside, **{f"distance from {loss}": gap for loss, gap in (gaps | misses).items()}}
            | drawing.coefficients(sample.data, ends | {"huber": fit}),
        )

    traces = {"band": plots.area(palette.ROBUST, "±η")} | scatter.data_traces("bad" * bool(bad.any()))
    traces |= scatter.fit_traces([*settings.losses, *own])
    still = {name: part for name, part in scatter.frame(X, y, bad, ends).items() if name in traces}
    u = np.r_[np.linspace(-1, -1e-9, 30), np.linspace(1e-9, 1, 30)]
    curves = drawing.stacked(
        "The losses, each scaled to 1 at the edge",
        plots.axis("residual t", -edge, edge),
        (-0.06, 1.06),
        (-1.2, 1.2),
        {
            "squared": curve("squared", edge * u, u**2, given=True),
            "absolute": curve("absolute", edge * u, np.abs(u), given=True),
            "huber": curve("huber", given=True),
        },
        {
            "band": plots.area(palette.ROBUST, given=True),
            "squared": curve("squared", edge * u, u, given=True),
            "absolute": curve("absolute", edge * u, np.sign(u), given=True),
            "huber": curve("huber", given=True),
        },
    )
    return Scene(
        Axis.over("eta", "η", stops, start=HUBER.tuning * sample.noise, text=number),
        {"fit": scatter.plot(traces), "curves": curves, "lines": drawing.EQUATIONS},
        frames,
        batch=4 * sample.batch,
        constant={"fit": still},
        grid=("fit curves", "lines curves"),
        columns=(1.4, 1),
        rows=(2 if own else 2.6, 1) if sample.simple else (1.6, 1),
        note=sample.note(),
    )
