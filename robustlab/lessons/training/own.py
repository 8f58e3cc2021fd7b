"""Train your own digit network, and attack each checkpoint as it appears."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import torch

from robustlab import training
from robustlab.attacks import Attack, curves
from robustlab.lessons.attacks.subject import in_eight_bits, picture
from robustlab.lessons.defences import cases
from robustlab.lessons.defences.drawing import NOW, SHARE, curve, upright
from robustlab.models import digits
from robustlab.stage import Axis, Batch, Frame, Picture, Scene, Updates, palette, plots
from robustlab.stage.text import percent
from robustlab.training.checkpoints import CHECKPOINTS, COUNT, shared_run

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
    method = attack.method.upper()

    def frame(stop: int) -> Frame:
        model = run.checkpoints[stop]
        points = curves.ascending(model, x, y, attack, radii)
        scores = {"clean": curves.accuracy(points, 0), "attacked": curves.accuracy(points, settings.eps)}
        pair = in_eight_bits(torch.cat([one[0], attack.run(model, *one, settings.eps).adversarial]))
        panels: dict[str, Any] = {
            name: {"image": picture(image), "caption": f"**{int(p.argmax())}** ({percent(float(p.max()))})"}
            for name, image, p in zip(
                ("original", "attacked"), pair, model(pair).double().softmax(1), strict=True
            )
        }
        panels["progress"] = {"now": upright(axis.values[stop])}
        panels["against"] = {"named": curve(points, radii)}
        sentence = (
            f"After {axis.labels[stop]} batches your network gets {percent(scores['clean'])} of {COUNT} test "
            f"digits right, and {percent(scores['attacked'])} under {method} at ε = {settings.eps:g}."
        )
        if stop < CHECKPOINTS or run.breaking_points is None:
            return Frame(
                panels,
                f"{sentence} That is an upper bound. The last checkpoint meets all our attacks.",
                scores,
            )
        points = points.minimum(run.breaking_points)
        panels["against"]["worst"] = curve(points, radii)
        scores["worst"] = curves.accuracy(points, settings.eps)
        return Frame(
            panels,
            f"{sentence} In the worst case over all our attacks it keeps **{percent(scores['worst'])}**.",
            scores,
        )

    def stream() -> Iterator[Batch]:
        for stop in range(CHECKPOINTS + 1):
            while len(run.checkpoints) <= stop:
                run.advance()
                yield Batch(status=f"Training: batch {run.batches} of {total}")
            yield Batch({stop: frame(stop)}, f"Training: batch {run.batches} of {total}")
        while run.breaking_points is None:
            run.advance()
            yield Batch(status="Trying all our attacks on the last checkpoint")
        yield Batch({CHECKPOINTS: frame(CHECKPOINTS)})

    def overview(numbers: Mapping[int, Mapping[str, Any]]) -> Updates:
        return {"progress": plots.series(axis.values, numbers, ("clean", "attacked"))}

    progress = {
        "now": NOW,
        "clean": plots.line(palette.CLEAN, "Clean", dash="dot", **plots.DOTTED),
        "attacked": plots.line(palette.ADVERSARIAL, f"{method} at ε = {settings.eps:g}", **plots.DOTTED),
    }
    stops = cases.axis("linf").values
    against = {
        name: plots.line(
            colour, title, **curve(cases.Case(name).worst("linf")[:COUNT], stops), width=2, dash=dash
        )
        for (name, (title, colour)), dash in zip(
            cases.NETWORKS.items(), ("dot", "dash", "dashdot"), strict=True
        )
    }
    against["named"] = plots.line(palette.ADVERSARIAL, f"Yours, {method}", **plots.DOTTED)
    against["worst"] = plots.line(palette.INK, "Yours, worst case", **plots.DOTTED)
    return Scene(
        axis,
        {
            "progress": plots.plot(
                "Your network during training", plots.axis("batch", 0, total), SHARE, progress
            ),
            "against": plots.plot(
                "Beside the stored networks", plots.axis("attack's ε", -0.01, 0.41), SHARE, against
            ),
            "original": Picture("Original", True, palette.CLEAN),
            "attacked": Picture("Attacked", True, palette.ADVERSARIAL),
        },
        stream=stream,
        follow=True,
        overview=overview,
        grid=("progress against original", "progress against attacked"),
        columns=(2.2, 2.8, 1),
        note="The stored networks' curves are worst cases on the same digits. Changing the attack keeps the training.",
    )
