"""Train your own digit network, and attack each checkpoint as it appears."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import torch

from robustlab import training
from robustlab.attacks import Attack
from robustlab.lessons.attacks.subject import picture
from robustlab.models import digits
from robustlab.stage import Axis, Batch, Frame, Picture, Scene, Updates, palette, plots
from robustlab.stage.text import percent
from robustlab.training.checkpoints import CHECKPOINTS, shared_run

COUNT = 100
RADII = 0, 0.1, 0.2, 0.3, 0.4


@dataclass(frozen=True)
class Settings:
    recipe: training.Recipe
    attack: Attack
    eps: float
    digit: int


def scene(settings: Settings) -> Scene:
    run, attack, total = shared_run(settings.recipe), settings.attack, settings.recipe.batches
    axis = Axis.over("batch", "batch", range(0, total + 1, run.every), start=total)
    (x, y), one = (
        digits.data("test", slice(COUNT)),
        digits.data("test", slice(settings.digit, settings.digit + 1)),
    )
    radii = sorted({*RADII, settings.eps})

    def frame(stop: int) -> Frame:
        model = run.checkpoints[stop]
        scores = {eps: training.accuracy(model, x, y, attack if eps else None, eps) for eps in radii}
        pair = torch.cat([one[0], attack.run(model, *one, settings.eps).adversarial])
        panels: dict[str, Any] = {
            name: {"image": picture(image), "caption": f"**{int(p.argmax())}** ({percent(float(p.max()))})"}
            for name, image, p in zip(
                ("original", "attacked"), pair, model(pair).double().softmax(1), strict=True
            )
        }
        panels["progress"] = {"now": {"x": [axis.values[stop]] * 2, "y": [-0.03, 1.03]}}
        panels["against"] = {"curve": {"x": radii, "y": list(scores.values())}}
        sentence = (
            f"After {axis.labels[stop]} batches your network gets **{percent(scores[0])}** of {COUNT} test digits "
            f"right, and **{percent(scores[settings.eps])}** under {attack.method.upper()} at ε = {settings.eps:g}."
        )
        return Frame(panels, sentence, {"clean": scores[0], "attacked": scores[settings.eps]})

    def stream() -> Iterator[Batch]:
        for stop in range(CHECKPOINTS + 1):
            while len(run.checkpoints) <= stop:
                run.advance()
                yield Batch(status=f"Training: batch {run.batches} of {total}")
            yield Batch({stop: frame(stop)}, f"Training: batch {run.batches} of {total}")

    def overview(numbers: Mapping[int, Mapping[str, Any]]) -> Updates:
        return {"progress": plots.series(axis.values, numbers, ("clean", "attacked"))}

    share = plots.axis("", -0.03, 1.03, tickformat=".0%")
    curves = {
        "now": plots.line(palette.INK, width=1.5, given=True),
        "clean": plots.line(palette.CLEAN, "Clean", dash="dot", **plots.DOTTED),
        "attacked": plots.line(palette.ROBUST, f"Attacked at ε = {settings.eps:g}", **plots.DOTTED),
    }
    against = {"curve": plots.line(palette.ROBUST, "This checkpoint", **plots.DOTTED)}
    return Scene(
        axis,
        {
            "progress": plots.plot("Accuracy during training", plots.axis("batch", 0, total), share, curves),
            "against": plots.plot(
                "Accuracy against ε", plots.axis("attack's ε", -0.01, 0.41), share, against
            ),
            "original": Picture("Original", True, palette.CLEAN),
            "attacked": Picture("Attacked", True, palette.ADVERSARIAL),
        },
        stream=stream,
        follow=True,
        overview=overview,
        grid=("progress against original", "progress against attacked"),
        columns=(2.6, 2.2, 1),
        note="Changing the attack keeps the training done so far. Changing the training starts a new network.",
    )
