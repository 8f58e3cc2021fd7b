"""Break a defence: PGD's curve, the curve of an attack that is made for the defence, and the warning signs."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from robustlab import attacks
from robustlab.attacks import curves
from robustlab.attacks.signs import Signs
from robustlab.attacks.trial import Trial
from robustlab.lessons.defences import cases, suspects
from robustlab.lessons.defences.drawing import NOW, SHARE, curve, eps_axis, upright
from robustlab.lessons.defences.suspects import DEFENCES, NAMES
from robustlab.models import digits
from robustlab.stage import Frame, Line, Lines, Plot, Scene, Updates, abandonable, palette, plots, singly
from robustlab.stage.text import percent

GAP = 0.05
"""A smaller difference between two accuracies is not called a warning sign."""
LOSSES = 1e-12, 1e4


@dataclass(frozen=True)
class Settings:
    defence: str
    attack: str
    digit: int = 0


def scene(settings: Settings) -> Scene:
    defence, points = DEFENCES[settings.defence], cases.stored(f"defence-{settings.defence}")
    axis, name, count = cases.axis(defence.norm), NAMES[settings.attack], len(points["pgd"])
    axis = replace(axis, default=axis.locate(defence.start) or 0)

    def frame(stop: int) -> Frame:
        eps = axis.values[stop]
        left = {key: curves.accuracy(row, eps) for key, row in points.items()}
        signs = _checklist(settings.defence, left, curves.accuracy(points["pgd"], axis.values[-1]))
        panels: Updates = {
            "curves": {"now": upright(eps)},
            "loss": {"now": upright(eps, *LOSSES)},
            "signs": {"lines": signs},
        }
        return Frame(panels, _sentence(axis.labels[stop], left, settings.attack), left)

    pgd, worst = curve(points["pgd"], axis.values), curve(points["worst"], axis.values)
    between = [*pgd["x"], *worst["x"][::-1]], [*pgd["y"], *worst["y"][::-1]]
    traces = {
        "gap": plots.area(
            palette.ADVERSARIAL, "", *between, fillcolor=palette.tint(palette.ADVERSARIAL, 0.1)
        ),
        "now": NOW,
        "pgd": plots.line(palette.CLEAN, "PGD", **pgd, given=True),
        "worst": plots.line(palette.INK, "Worst case", **worst, width=2, dash="dot"),
        "other": plots.line(
            palette.ADVERSARIAL, name, **curve(points[settings.attack], axis.values), dash="dash"
        ),
    }
    return Scene(
        axis,
        {
            "curves": plots.plot("Accuracy under attack", eps_axis(axis), SHARE, traces),
            "loss": _loss_plot(settings.defence, settings.digit),
            "signs": Lines("Warning signs"),
        },
        singly(frame),
        grid=("curves loss", "curves signs"),
        rows=(1.45, 1),
        note=f"The curves are stored runs on the first {count} MNIST test digits. The loss is computed now.",
    )


def _sentence(eps: str, left: dict[str, float], attack: str) -> str:
    pgd, other, worst = (percent(left[key]) for key in ("pgd", attack, "worst"))
    excess = round(100 * (left["pgd"] - left["worst"]))
    verdict = (
        f"PGD overstates the accuracy by **{excess} percentage points**."
        if excess >= 100 * GAP
        else "Here PGD is close to the worst case."
    )
    return (
        f"At ε = {eps}, PGD leaves **{pgd}** of the digits right, {suspects.PHRASES[attack]} {other}, and all "
        f"attacks together **{worst}**. {verdict}"
    )


def _checklist(key: str, left: dict[str, float], at_the_end: float) -> list[Line]:
    flat, is_random = _symptoms(key)
    pgd = percent(left["pgd"])
    lines = [
        (flat > GAP, f"The gradient is zero for {percent(flat)} of the digits."),
        (
            is_random,
            f"The same digit gives {'different outputs' if is_random else 'the same output'} each time.",
        ),
        *(
            (
                left[name] <= left["pgd"] - GAP + 1e-9,
                f"{words} leaves {percent(left[name])}; PGD leaves {pgd}.",
            )
            for name, words in (("transfer", "A transfer attack"), ("queries", "A query-only attack"))
        ),
        (at_the_end > GAP, f"At the largest ε, PGD leaves {percent(at_the_end)}."),
    ]
    return [Line(text, "fail" if found else "ok") for found, text in lines]


@lru_cache
def _symptoms(key: str) -> tuple[float, bool]:
    """The share of the digits at which PGD's own loss has no gradient, and whether the model is random."""
    model, (x, y) = DEFENCES[key].model(), digits.data("test", slice(100))
    slope = attacks.gradient(lambda images: cross_entropy(model(images), y, reduction="none"), x)
    return int((slope.flatten(1) == 0).all(1).sum()) / len(x), Signs.of(model, x[:8], y[:8]).is_random


@lru_cache(maxsize=256)
def _loss_plot(key: str, digit: int) -> Plot:
    """The loss on two straight lines from the digit: where PGD goes, and where the better attack goes."""
    defence, (x, y) = DEFENCES[key], digits.data("test", slice(digit, digit + 1))
    model, axis = defence.model(), cases.axis(defence.norm)
    sizes, eps = torch.linspace(0, axis.values[-1], 161), torch.tensor([0.75 * axis.values[-1]])
    trial = Trial(model, x, y, eps, defence.norm, is_random=_symptoms(key)[1])
    for _ in abandonable(suspects.attack(defence.answer)(trial)):
        if not len(trial.standing):
            break
    ends = {"pgd": suspects.textbook_pgd(model, x, y, eps, defence.norm), "other": trial.adversarial}
    styles = {"pgd": (palette.CLEAN, "PGD", "solid"), "other": (palette.ADVERSARIAL, "Better attack", "dash")}
    traces, wrong = {"now": NOW}, []
    for name, end in ends.items():
        length = attacks.NORMS[defence.norm].size(end - x)
        logits = model((x + sizes.view(-1, 1, 1, 1) * (end - x) / length.clamp(min=1e-9)).clamp(0, 1))
        loss = attacks.loss(logits.double(), y).clamp(*LOSSES)
        colour, label, dash = styles[name]
        label += "" if length else " (does not move)"
        traces[name] = plots.line(colour, label, sizes.numpy(), loss.numpy(), dash=dash, width=2.5)
        wrong.append(_first(torch.stack([sizes, loss], 1), (logits.argmax(1) != y) & (not trial.is_random)))
    traces["wrong"] = plots.points(palette.INK, "Fooled", *np.concatenate(wrong).T, symbol="x", size=11)
    ticks = {"tickvals": [1e-12, 1e-6, 1], "ticktext": ["≈ 0", "10⁻⁶", "1"]}
    scale = plots.axis("", LOSSES[0] / 5, LOSSES[1] * 5, log=True, **ticks)
    return plots.plot(f"The loss along each attack's direction, digit {digit}", eps_axis(axis), scale, traces)


def _first(rows: Tensor, chosen: Tensor) -> np.ndarray:
    return rows[chosen][:1].numpy()
