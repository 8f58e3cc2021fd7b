"""Step through PGD: the real run, and beside it a run confined to a plane, where it can be drawn."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import interpolate

from robustlab import attacks
from robustlab.attacks import Iterate
from robustlab.attacks.plane import Plane
from robustlab.lessons.attacks.settings import METHODS, Settings
from robustlab.lessons.attacks.subject import Subject, budget, picture
from robustlab.stage import Axis, Batch, Frame, Picture, Plot, Scene, abandonable, images, palette, plots
from robustlab.stage.text import number

T = TypeVar("T")
MARGIN = 1.6
"""The plane is drawn this many ε to each side."""
REGION_COLOURS = (palette.ADVERSARIAL, palette.GOLD, palette.BASELINE, palette.VIOLET, palette.MUTED)


def scene(settings: Settings) -> Scene:
    subject, eps, target = Subject.load(settings.source), settings.eps, settings.target
    attack, stops = settings.at(eps), budget(subject.is_photo, settings.attack.norm)
    path = torch.cat(
        [step.x for step in abandonable(attack.iterates(subject.model, subject.x, subject.y, eps))]
    )
    logits = torch.cat(
        [subject.model(part) for part in abandonable(path.split(4 if subject.is_photo else 200))]
    )
    objective = attacks.loss(logits, subject.y, target).numpy()
    _, p_shown = subject.rounding(path, logits.double().softmax(1))
    sizes = attacks.NORMS[attack.norm].size(path - subject.x).tolist()
    pictures = [picture(x) for x in path]  # The functions below avoid `path`, so that it is freed.
    plane, side = Plane.through(subject.x, path[-1:], attack.norm), 9 if subject.is_photo else 41
    regions: dict[str, Any] = {}

    def frame(t: int, walk: list[Iterate]) -> Frame:
        p = logits[t].double().softmax(0)
        when = f"After {t} of {attack.steps} steps" if t else "At the start"
        said = subject.verdict(p, target, METHODS[attack.method])
        if t < attack.steps and not subject.fooled(p, target) and not subject.misclassified:
            said = f"the network says {subject.says(p)}."
        return Frame(
            {
                "image": {"image": pictures[t], "caption": subject.caption(p, p_shown[t])},
                "objective": {"run": {"x": np.arange(t + 1), "y": objective[: t + 1]}},
                "plane": _walk(walk[: t + 1], eps) if walk else {},
            },
            f"{when}, with {stops.symbol} = {stops.text(sizes[t])} and f = {number(objective[t])}, {said}"
            + subject.after_rounding(p, p_shown[t]),
            {
                "objective": float(objective[t]),
                "distance": sizes[t],
                "answer": subject.names[int(p.argmax())],
            },
        )

    def stream() -> Iterator[Batch]:
        if subject.is_photo:  # The plane takes seconds, so the real run goes ahead.
            yield Batch({t: frame(t, []) for t in range(len(pictures))}, "Attacking in the plane")
        walk: list[Iterate] = []
        yield from _collect(
            plane.iterates(attack, subject.model, subject.y, eps), walk, "Attacking in the plane"
        )
        ticks, rows = torch.linspace(-MARGIN * eps, MARGIN * eps, side), list[Tensor]()
        lines = (torch.stack([ticks, b.expand(side)], 1) for b in ticks)
        yield from _collect((subject.model(plane.images(line)) for line in lines), rows, "Mapping the plane")
        regions.update(_regions(subject, torch.stack(rows)))
        yield Batch({t: frame(t, walk) for t in range(len(pictures))})

    return Scene(
        Axis.over("t", "step", range(len(pictures)), start=0),
        {
            "image": Picture("The real run", given=True, colour=palette.ADVERSARIAL),
            "objective": _objective_plot(objective, target),
            "plane": _plane_plot(attack.norm),
        },
        stream=stream,
        overview=lambda _: {"plane": regions},
        grid=("image plane", "objective plane"),
        columns=(1, 1.25),
        rows=(1.1, 1),
        note=f"{subject.note} Regions are drawn from the logits at {side} × {side} points.",
    )


def _collect(items: Iterable[T], into: list[T], status: str) -> Iterator[Batch]:
    for item in items:
        into.append(item)
        yield Batch(status=status)


def _walk(walk: list[Iterate], eps: float) -> dict[str, Any]:
    """The path so far in units of ε and, if the last step left the ball, the projection that undid that."""
    path = torch.cat([step.x for step in walk]).numpy() / eps
    shown = {"path": {"x": path[:, 0], "y": path[:, 1]}, "now": {"x": path[-1:, 0], "y": path[-1:, 1]}}
    outside = walk[-1].proposed[0].numpy() / eps
    if not np.allclose(outside, path[-1], atol=1e-5):
        detour = np.stack([path[-2], outside, path[-1]])
        shown["projection"] = {"x": detour[:, 0], "y": detour[:, 1]}
        shown["outside"] = {"x": outside[:1], "y": outside[1:]}
    return shown


def _regions(subject: Subject, logits: Tensor, size: int = 240) -> dict[str, Any]:
    """The answer over the plane as an image, with the larger regions named, from logits[b, a, class]."""
    winners = logits.argmax(2).unique()
    smooth = interpolate(
        logits[..., winners].permute(2, 0, 1)[None], size, mode="bilinear", align_corners=True
    )
    answers = winners[smooth[0].permute(1, 2, 0).contiguous().argmax(2)].numpy()
    classes, areas = np.unique(answers, return_counts=True)
    others = [k for k in classes[np.argsort(-areas)] if k != subject.y]
    colours = {k: REGION_COLOURS[min(rank, 4)] for rank, k in enumerate(others)} | {subject.y: palette.CLEAN}
    pixels = np.zeros((size, size, 4))
    names: dict[str, list[Any]] = {"x": [], "y": [], "text": []}
    for k, area in zip(classes, areas, strict=True):
        pixels[answers == k] = *np.divide(palette.rgb(colours[k]), 255), 0.3
        if area > 0.02 * size**2:
            cells = (np.argwhere(answers == k) / size * 2 - 1) * MARGIN
            off_band = np.abs(np.abs(cells).max(1) - 1.35)  # Names keep to a band outside the ball.
            b, a = cells[(np.abs(cells - cells.mean(0)).sum(1) + 3 * off_band).argmin()]
            reach = max(MARGIN - 0.055 * len(subject.names[k]), 0)  # A long name must not cross the axis.
            for key, value in (
                ("x", np.clip(a, -reach, reach)),
                ("y", b),
                ("text", f"<b>{subject.names[k]}</b>"),
            ):
                names[key].append(value)
    return {"image": images.png(pixels[::-1]), "names": names}


def _objective_plot(objective: np.ndarray, target: int | None) -> Plot:
    low, high = min(0, float(objective.min())), max(0, float(objective.max()))
    pad = 0.08 * (high - low) or 1
    return plots.plot(
        "Objective f = −log p(y)" if target is None else "Objective f = log p(target)",
        plots.axis("step", -0.3, len(objective) - 0.7, tickformat="d", dtick=max(1, len(objective) // 5)),
        plots.axis("", low - pad, high + pad),
        {"run": plots.line(palette.ADVERSARIAL, mode="lines+markers", marker={"size": 7})},
    )


def _plane_plot(norm: str) -> Plot:
    angles = np.linspace(0, 2 * np.pi, 97)
    ball = np.stack([np.cos(angles), np.sin(angles)])
    ball /= np.linalg.norm(ball, attacks.NORMS[norm].order, axis=0)
    ticks: dict[str, Any] = {"tickvals": [-1, 0, 1], "ticktext": ["−ε", "0", "ε"], "showgrid": False}
    return plots.plot(
        "A separate run, confined to a plane through x",
        plots.axis("change to the upper half", -MARGIN, MARGIN, **ticks),
        plots.axis("change to the lower half", -MARGIN, MARGIN, **ticks),
        {
            "ball": plots.line(palette.INK, "ε-ball", *ball, width=2, given=True),
            "origin": plots.points(palette.CLEAN, "x", [0], [0], size=13, symbol="square", given=True),
            "names": plots.labels(palette.INK, position="middle center"),
            "path": plots.line(palette.ADVERSARIAL, "path", mode="lines+markers", marker={"size": 6}),
            "projection": plots.line(palette.INK, width=2, dash="dot"),
            "outside": plots.points(palette.INK, "before projection", size=11, symbol="circle-open"),
            "now": plots.points(palette.ADVERSARIAL, size=14),
        },
        square=True,
    )
