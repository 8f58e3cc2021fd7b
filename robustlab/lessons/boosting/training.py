"""Step through training on the 21-feature example: two boosters, or three losses under one optimiser.

A frame needs only the rounds up to its own, so the curves grow as the story is played.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from robustlab import boosting
from robustlab.boosting import Array, Run, Sample
from robustlab.lessons.boosting import style
from robustlab.stage import Axis, Bar, Bars, Frame, Plot, Scene, palette, plots
from robustlab.stage.panels import Trace
from robustlab.stage.scene import Numbers, Updates
from robustlab.stage.text import percent

CONVEX = ("exponential", "logistic")
ROUNDS, STEPS = 100, 300
FEATURES = list(range(1, 22))
START = "At the start all weights are 0, so every prediction is a guess and is wrong **50%** of the time."


@dataclass(frozen=True)
class Settings:
    noise: float = 0.1
    points: int = 4000
    seed: int = 0

    def sample(self) -> Sample:
        return boosting.twenty_one(self.points, self.noise, self.seed)

    @property
    def erratic(self) -> bool:
        """With few points or heavy noise, errors can pass one half and weights can be far below 0."""
        return self.points * (1 - 2 * self.noise) ** 2 < 1000

    @property
    def note(self) -> str:
        return f"There are {self.points:,} points. Errors are against their clean labels."


def rounds(settings: Settings) -> Scene:
    """The two convex boosters, beside the same boosters on clean labels."""
    sample, axis = settings.sample(), Axis.over("round", "round", range(ROUNDS + 1), start=0)
    kinds = {name: sample.kind == kind for kind, name in enumerate(boosting.KINDS)}

    def frames(indices: Sequence[int]) -> list[Frame]:
        runs, clean_runs = (
            {loss: boosting.boost(sample.X, labels, loss, max(indices)) for loss in CONVEX}
            for labels in (sample.noisy, sample.clean)
        )
        errors = {loss: run.error(sample.X, sample.clean) for loss, run in runs.items()}
        errors |= {f"{loss}_clean": run.error(sample.X, sample.clean) for loss, run in clean_runs.items()}
        return [frame(t, runs, errors) for t in indices]

    def frame(t: int, runs: Mapping[str, Run], errors: Mapping[str, Array]) -> Frame:
        margins = {loss: sample.clean * (sample.X @ run.coef[t]) for loss, run in runs.items()}
        shares = [
            (name, loss, boosting.mistakes(margins[loss][kinds[name]])) for name in kinds for loss in runs
        ]
        bars = [
            Bar(
                name * (loss == CONVEX[0]),
                float(share),
                f"{percent(float(share))} {loss}",
                style.COLOURS[loss],
            )
            for name, loss, share in shares
        ]
        now = {name: percent(error[t]) for name, error in errors.items()}
        sentence = (
            f"After {t} round{'s' * (t != 1)} with {percent(settings.noise)} noise, the exponential booster is "
            f"wrong on **{now['exponential']}** of the points and the logistic booster on **{now['logistic']}**. "
            f"Without the noise, they would be wrong on {now['exponential_clean']} and {now['logistic_clean']}."
        )
        panels = {**_progress(np.arange(t + 1), runs, errors), "kinds": {"bars": bars}}
        return Frame(panels, sentence if t else START, _numbers(t, runs, errors))

    unflipped = {
        f"{loss}_clean": plots.line(palette.CLEAN, name, width=1.5, dash=style.DASHES[loss])
        for loss, name in zip(CONVEX, ("Each without noise", ""), strict=True)
    }
    return Scene(
        axis,
        {**_plots(axis, settings, CONVEX, unflipped), "kinds": Bars("Error on each kind of point")},
        frames,
        grid=("errors weights", "errors kinds"),
        columns=(1.15, 1),
        rows=(1.5, 1),
        note=settings.note,
    )


def losses(settings: Settings) -> Scene:
    """Convex and non-convex losses, under the same gradient descent."""
    sample, axis = settings.sample(), Axis.over("step", "step", range(STEPS + 1), start=0)
    names, z = (*CONVEX, "sigmoid"), np.linspace(-4, 4, 81)

    def frames(indices: Sequence[int]) -> list[Frame]:
        runs = {loss: boosting.descend(sample.X, sample.noisy, loss, max(indices)) for loss in names}
        errors = {loss: run.error(sample.X, sample.clean) for loss, run in runs.items()}
        return [frame(t, runs, errors) for t in indices]

    def frame(t: int, runs: Mapping[str, Run], errors: Mapping[str, Array]) -> Frame:
        now = {loss: percent(error[t]) for loss, error in errors.items()}
        sentence = (
            f"After {t} step{'s' * (t != 1)} with {percent(settings.noise)} noise, the exponential loss is wrong on "
            f"**{now['exponential']}** of the points and the logistic loss on **{now['logistic']}**. "
            f"The sigmoid loss, which is not convex, is wrong on **{now['sigmoid']}**."
        )
        drawn = np.r_[: min(t, 30), 30:t:5, t]  # The curves are smooth after their first steps.
        return Frame(_progress(drawn, runs, errors), sentence if t else START, _numbers(t, runs, errors))

    shapes = plots.plot(
        "The loss φ against the margin",
        plots.axis("", -4, 4),
        plots.axis("", 0, 3),
        {loss: style.curve(loss, z, boosting.LOSSES[loss](z)[0], meta={"given": True}) for loss in names},
    )
    return Scene(
        axis,
        {**_plots(axis, settings, names, {}), "shapes": shapes},
        frames,
        batch=len(axis.values),
        grid=("errors weights", "errors shapes"),
        columns=(1.15, 1),
        rows=(1.3, 1),
        note=f"All three losses use the same gradient descent. {settings.note}",
    )


def _progress(drawn: np.ndarray, runs: Mapping[str, Run], errors: Mapping[str, Array]) -> Updates:
    """The errors at the `drawn` rounds, and the weights at the last. Only their direction affects a prediction."""
    t = int(drawn[-1])
    curves = {name: {"x": drawn, "y": error[drawn].round(5)} for name, error in errors.items()}
    weights = {loss: run.coef[t] / (np.abs(run.coef[t]).max() or 1) for loss, run in runs.items()}
    return {
        "errors": curves | {f"{loss}_now": {"x": [t], "y": [errors[loss][t]]} for loss in runs},
        "weights": {loss: {"x": FEATURES, "y": w.round(3)} for loss, w in weights.items()},
    }


def _numbers(t: int, runs: Mapping[str, Run], errors: Mapping[str, Array]) -> Numbers:
    return (
        {f"{loss} error": float(errors[loss][t]) for loss in runs}
        | {f"{loss} w": run.coef[t].round(6).tolist() for loss, run in runs.items()}
        | {f"{loss} training loss": run.loss[t] for loss, run in runs.items()}
    )


def _plots(
    axis: Axis, settings: Settings, names: Sequence[str], more: Mapping[str, Trace]
) -> dict[str, Plot]:
    top, low = (1.02, -1.1) if settings.erratic else (0.62, -0.4)
    last = axis.values[-1]
    traces = {**more, **{loss: style.curve(loss, (), ()) for loss in names}}
    return {
        "errors": plots.plot(
            "Error against the clean labels",
            plots.axis(axis.label, -0.02 * last, 1.03 * last),
            plots.axis("", -0.02, top, tickformat=".0%"),
            traces | {f"{loss}_now": style.marks(loss) for loss in names},
        ),
        "weights": plots.plot(
            "The 21 weights, relative to the largest",
            plots.axis("", 0.3, 21.7, tickvals=[1, 6, 11, 16, 21]),
            plots.axis("", low, 1.1, zeroline=True, zerolinecolor=palette.MUTED),
            {loss: style.marks(loss, size=9) for loss in names},
        ),
    }
