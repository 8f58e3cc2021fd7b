"""Step through training on the 21-feature example: two boosters, or three losses under one optimiser."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from robustlab import boosting
from robustlab.boosting import Array, Run, Sample
from robustlab.lessons.boosting import style
from robustlab.stage import Axis, Bar, Bars, Frame, Plot, Scene, palette, plots
from robustlab.stage.text import percent

CONVEX = ("exponential", "logistic")
ROUNDS, STEPS = 100, 300
FEATURES = list(range(1, 22))


@dataclass(frozen=True)
class Settings:
    noise: float = 0.1
    points: int = 4000
    seed: int = 0

    def sample(self) -> Sample:
        return boosting.twenty_one(self.points, self.noise, self.seed)


def rounds(settings: Settings) -> Scene:
    """The two convex boosters, beside the same boosters on clean labels."""
    sample = settings.sample()
    runs = {loss: boosting.boost(sample.X, sample.noisy, loss, ROUNDS) for loss in CONVEX}
    unflipped = {
        loss: boosting.boost(sample.X, sample.clean, loss, ROUNDS).error(sample.X, sample.clean)
        for loss in CONVEX
    }
    kinds = [(name, sample.kind == kind) for kind, name in enumerate(boosting.KINDS)]
    bars = [
        (name if loss == CONVEX[0] else "", loss, runs[loss].error(sample.X[rows], sample.clean[rows]))
        for name, rows in kinds
        for loss in CONVEX
    ]

    def describe(t: int, errors: Mapping[str, float]) -> str:
        return (
            f"After {t} round{'s' * (t != 1)} with {percent(settings.noise)} noise, the exponential booster is "
            f"wrong on **{percent(errors['exponential'])}** of the points and the logistic on "
            f"**{percent(errors['logistic'])}**. Without the noise: "
            f"{' and '.join(percent(unflipped[loss][t]) for loss in CONVEX)}."
        )

    base = _scene(
        Axis.over("round", "round", range(ROUNDS + 1), start=ROUNDS), sample, runs, describe, unflipped
    )

    def frames(indices: Sequence[int]) -> list[Frame]:
        assert base.frames
        return [
            replace(frame, panels={**frame.panels, "kinds": {"bars": by_kind(t)}})
            for t, frame in zip(indices, base.frames(indices), strict=True)
        ]

    def by_kind(t: int) -> list[Bar]:
        return [
            Bar(name, error[t], f"{percent(error[t])} {loss[:3]}.", style.COLOURS[loss])
            for name, loss, error in bars
        ]

    return replace(
        base,
        panels={**base.panels, "kinds": Bars("Error on each kind of point")},
        frames=frames,
        grid=("errors weights", "errors kinds"),
        rows=(1.5, 1),
    )


def losses(settings: Settings) -> Scene:
    """Convex and non-convex losses, under the same gradient descent."""
    sample = settings.sample()
    runs = {loss: boosting.descend(sample.X, sample.noisy, loss, STEPS) for loss in (*CONVEX, "sigmoid")}

    def describe(t: int, errors: Mapping[str, float]) -> str:
        return (
            f"After {t} step{'s' * (t != 1)} with {percent(settings.noise)} noise, the convex losses are wrong on "
            f"**{percent(errors['exponential'])}** (exponential) and **{percent(errors['logistic'])}** "
            f"(logistic) of the points, and the non-convex sigmoid on **{percent(errors['sigmoid'])}**."
        )

    z = np.linspace(-4, 4, 81)
    shapes = plots.plot(
        "The loss φ against the margin",
        plots.axis("", -4, 4),
        plots.axis("", 0, 3),
        {loss: style.curve(loss, z, boosting.LOSSES[loss](z)[0], meta={"given": True}) for loss in runs},
    )
    base = _scene(Axis.over("step", "step", range(STEPS + 1), start=STEPS), sample, runs, describe, {})
    return replace(
        base,
        panels={**base.panels, "shapes": shapes},
        grid=("errors weights", "errors shapes"),
        rows=(1.3, 1),
        note=f"One optimiser for all: full gradient descent from w = 0, step 1, halved on overshoot. {base.note}",
    )


def _scene(
    axis: Axis,
    sample: Sample,
    runs: Mapping[str, Run],
    describe: Callable[[int, Mapping[str, float]], str],
    unflipped: Mapping[str, Array],
) -> Scene:
    errors = {loss: run.error(sample.X, sample.clean) for loss, run in runs.items()}

    shapes = {  # Only the direction of w affects a prediction.
        loss: (run.coef / np.maximum(np.abs(run.coef).max(axis=1, keepdims=True), 1e-300)).astype(np.float32)
        for loss, run in runs.items()
    }

    def frame(t: int) -> Frame:
        now = {loss: float(error[t]) for loss, error in errors.items()}
        return Frame(
            {
                "errors": {f"{loss}_now": {"x": [t], "y": [error]} for loss, error in now.items()},
                "weights": {loss: {"x": FEATURES, "y": w[t]} for loss, w in shapes.items()},
            },
            describe(t, now)
            if t
            else "At the start w = 0, so every vote is a tie: a coin toss, wrong **50%** of the time.",
            {f"{loss} error": error for loss, error in now.items()}
            | {f"{loss} w": run.coef[t].astype(np.float32).tolist() for loss, run in runs.items()}
            | {f"{loss} training loss": run.loss[t] for loss, run in runs.items()},
        )

    return Scene(
        axis,
        {"errors": _errors(axis, errors, unflipped), "weights": _weights(shapes)},
        lambda indices: [frame(t) for t in indices],
        batch=len(axis.values),
        columns=(1.15, 1),
        note=f"{len(sample.X):,} points; errors are against their clean labels.",
    )


def _errors(axis: Axis, errors: Mapping[str, Array], unflipped: Mapping[str, Array]) -> Plot:
    t, last = axis.values, axis.values[-1]
    traces = {
        f"{loss}_clean": plots.line(palette.CLEAN, name, t, error, width=1.5, dash=style.DASHES[loss])
        for (loss, error), name in zip(unflipped.items(), ("Each without noise", ""), strict=False)
    }
    traces |= {loss: style.curve(loss, t, error) for loss, error in errors.items()}
    traces |= {f"{loss}_now": style.marks(loss) for loss in errors}
    top = max(float(error.max()) for error in errors.values()) + 0.02
    x, y = plots.axis(axis.label, -0.02 * last, 1.03 * last), plots.axis("", -0.02, top, tickformat=".0%")
    return plots.plot("Error against the clean labels", x, y, traces)


def _weights(shapes: Mapping[str, Array]) -> Plot:
    low = min(float(w.min()) for w in shapes.values())
    x = plots.axis("", 0.3, 21.7, tickvals=[1, 6, 11, 16, 21])
    y = plots.axis("", low - 0.1, 1.1, zeroline=True, zerolinecolor=palette.MUTED)
    traces = {loss: style.marks(loss, size=9) for loss in shapes}
    return plots.plot("The 21 weights, relative to the largest", x, y, traces)
