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
from robustlab.lessons.attacks.subject import Source
from robustlab.lessons.defences import cases, suspects
from robustlab.lessons.defences.drawing import NOW, SHARE, curve, eps_axis, upright
from robustlab.lessons.defences.suspects import DEFENCES, NAMES
from robustlab.models import digits
from robustlab.stage import (
    Axis,
    Frame,
    Line,
    Lines,
    Plot,
    Scene,
    Updates,
    abandonable,
    palette,
    plots,
    singly,
)
from robustlab.stage.text import percent

GAP = 0.05
"""A smaller difference between two accuracies is not called a warning sign."""
LOSSES = 1e-12, 1e4


@dataclass(frozen=True)
class Settings:
    defence: str
    attack: str
    digit: int = 0


@dataclass(frozen=True)
class OwnSettings:
    """For a user's model, which has no surrogate and so no transfer attack."""

    source: Source
    attack: str
    norm: str
    count: int


@dataclass(frozen=True)
class Evidence:
    axis: Axis
    points: dict[str, Tensor]
    symptoms: tuple[float, bool]
    loss: Plot
    thing: str
    note: str


@lru_cache(maxsize=256)
def _stored(key: str, digit: int) -> Evidence:
    defence, points, example = (
        DEFENCES[key],
        cases.stored(f"defence-{key}"),
        digits.data("test", slice(digit, digit + 1)),
    )
    axis, symptoms = cases.axis(defence.norm), _symptoms(defence.model(), *digits.data("test", slice(100)))
    trial = Trial(
        defence.model(), *example, torch.tensor([0.75 * axis.values[-1]]), defence.norm, is_random=symptoms[1]
    )
    note = f"The curves are stored runs on the first {len(points['pgd'])} MNIST test digits. The loss is computed now."
    loss = _loss_plot(trial, defence.answer, axis, f"digit {digit}")
    return Evidence(
        replace(axis, default=axis.locate(defence.start) or 0), points, symptoms, loss, "digit", note
    )


def _computed(settings: OwnSettings) -> Evidence:
    assert settings.source.own
    case, k = cases.Case.of(settings.source.own, settings.count), settings.source.digit
    model, axis, symptoms = case.model, case.axis(settings.norm), _symptoms(case.model, *case.data)
    points = suspects.breaking_points(model, *case.data, axis.values, settings.norm, suspects.UNAIDED)
    x, y = model.examples(1, k)
    trial = Trial(model, x, y, torch.tensor([0.75 * axis.values[-1]]), settings.norm, is_random=symptoms[1])
    return Evidence(
        axis,
        points,
        symptoms,
        _loss_plot(trial, settings.attack, axis, f"image {k}", "Second attack"),
        "image",
        case.note,
    )


def scene(settings: Settings | OwnSettings) -> Scene:
    found = (
        _computed(settings)
        if isinstance(settings, OwnSettings)
        else _stored(settings.defence, settings.digit)
    )
    axis, points, name = found.axis, found.points, NAMES[settings.attack]

    def frame(stop: int) -> Frame:
        eps = axis.values[stop]
        left = {key: curves.accuracy(row, eps) for key, row in points.items()}
        signs = _checklist(found, left, curves.accuracy(points["pgd"], axis.values[-1]))
        panels: Updates = {
            "curves": {"now": upright(eps)},
            "loss": {"now": upright(eps, *LOSSES)},
            "signs": {"lines": signs},
        }
        return Frame(panels, _sentence(axis.labels[stop], left, settings.attack, found.thing), left)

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
            "loss": found.loss,
            "signs": Lines("Warning signs"),
        },
        singly(frame),
        grid=("curves loss", "curves signs"),
        rows=(1.45, 1),
        note=found.note,
    )


def _sentence(eps: str, left: dict[str, float], attack: str, thing: str) -> str:
    pgd, other, worst = (percent(left[key]) for key in ("pgd", attack, "worst"))
    excess = round(100 * (left["pgd"] - left["worst"]))
    verdict = (
        f"PGD overstates the accuracy by **{excess} percentage points**."
        if excess >= 100 * GAP
        else "Here PGD is close to the worst case."
    )
    return (
        f"At ε = {eps}, PGD leaves **{pgd}** of the {thing}s right, {suspects.PHRASES[attack]} {other}, and all "
        f"attacks together **{worst}**. {verdict}"
    )


def _checklist(found: Evidence, left: dict[str, float], at_the_end: float) -> list[Line]:
    flat, is_random = found.symptoms
    pgd = percent(left["pgd"])
    lines = [
        (flat > GAP, f"The gradient is zero for {percent(flat)} of the {found.thing}s."),
        (
            is_random,
            f"The same {found.thing} gives {'different outputs' if is_random else 'the same output'} each time.",
        ),
        *(
            (
                left[name] <= left["pgd"] - GAP + 1e-9,
                f"{words} leaves {percent(left[name])}; PGD leaves {pgd}.",
            )
            for name, words in (("transfer", "A transfer attack"), ("queries", "A query-only attack"))
            if name in left
        ),
        (at_the_end > GAP, f"At the largest ε, PGD leaves {percent(at_the_end)}."),
    ]
    return [Line(text, "fail" if seen else "ok") for seen, text in lines]


def _symptoms(model: attacks.Model, x: Tensor, y: Tensor) -> tuple[float, bool]:
    """The share of the examples at which PGD's own loss has no gradient, and whether the model is random."""
    slope = attacks.gradient(lambda images: cross_entropy(model(images), y, reduction="none"), x)
    return int((slope.flatten(1) == 0).all(1).sum()) / len(x), Signs.of(model, x[:8], y[:8]).is_random


def _loss_plot(trial: Trial, better: str, axis: Axis, example: str, words: str = "Better attack") -> Plot:
    """The loss on two straight lines from the example: where PGD goes, and where the better attack goes."""
    model, x, y = trial.model, trial.x, trial.y
    sizes = torch.linspace(0, axis.values[-1], 161 if x.numel() < 10_000 else 21)
    for _ in abandonable(suspects.attack(better)(trial)):
        if not len(trial.standing):
            break
    ends = {"pgd": suspects.textbook_pgd(model, x, y, trial.eps, trial.norm), "other": trial.adversarial}
    styles = {"pgd": (palette.CLEAN, "PGD", "solid"), "other": (palette.ADVERSARIAL, words, "dash")}
    traces, wrong = {"now": NOW}, []
    for name, end in ends.items():
        length = attacks.NORMS[trial.norm].size(end - x)
        logits = model((x + sizes.view(-1, 1, 1, 1) * (end - x) / length.clamp(min=1e-9)).clamp(0, 1))
        loss = attacks.loss(logits.double(), y).clamp(*LOSSES)
        colour, label, dash = styles[name]
        label += "" if length else " (does not move)"
        traces[name] = plots.line(colour, label, sizes.numpy(), loss.numpy(), dash=dash, width=2.5)
        wrong.append(_first(torch.stack([sizes, loss], 1), (logits.argmax(1) != y) & (not trial.is_random)))
    traces["wrong"] = plots.points(palette.INK, "Fooled", *np.concatenate(wrong).T, symbol="x", size=11)
    ticks = {"tickvals": [1e-12, 1e-6, 1], "ticktext": ["≈ 0", "10⁻⁶", "1"]}
    scale = plots.axis("", LOSSES[0] / 5, LOSSES[1] * 5, log=True, **ticks)
    return plots.plot(f"The loss along each attack's direction, {example}", eps_axis(axis), scale, traces)


def _first(rows: Tensor, chosen: Tensor) -> np.ndarray:
    return rows[chosen][:1].numpy()
