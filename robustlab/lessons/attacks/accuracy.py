"""Accuracy against ε on test digits, for noise and the three attacks, beside the worst case over all our attacks."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import torch
from torch import Tensor

from robustlab import attacks
from robustlab.attacks import Model, curves
from robustlab.lessons.attacks.settings import METHODS, Settings
from robustlab.lessons.attacks.subject import describe, in_eight_bits, picture
from robustlab.lessons.defences import cases
from robustlab.lessons.defences.drawing import NOW, SHARE, eps_axis, upright
from robustlab.models import digits
from robustlab.stage import Bar, Bars, Frame, Picture, Scene, Updates, abandonable, palette, plots, singly
from robustlab.stage.text import percent

STYLES = {
    "noise": (palette.MUTED, "dot"),
    "pgm": (palette.VIOLET, "dashdot"),
    "fgsm": (palette.GOLD, "dash"),
    "pgd": (palette.ADVERSARIAL, "solid"),
}


def lost_to(
    settings: Settings,
    model: Model,
    x: Tensor,
    y: Tensor,
    method: str | None = None,
    judge: Model | None = None,
) -> curves.Lost:
    """Which examples an attack on `model` fools at each stop. A `judge` makes it a transfer attack."""

    def attack(x: Tensor, y: Tensor, eps: Tensor) -> Tensor:
        return attacks.last(abandonable(settings.at(eps.tolist(), method).iterates(model, x, y, eps)))

    radii = cases.axis(settings.attack.norm, settings.source.is_photo).values
    return curves.lost_to(attack, model if judge is None else judge, x, y, radii)


def accuracies(lost: Mapping[str, Tensor], worst: Tensor, eps: float) -> dict[str, float]:
    """The share that each attack leaves. The "worst" case adds `evaluate`'s breaking points, as far as they go."""
    rows = [worst <= eps + 1e-6, *lost.values()]
    lost = {**lost, "worst": torch.stack([row[: min(map(len, rows))] for row in rows]).any(0)}
    return {name: int((~row).sum()) / len(row) for name, row in lost.items()}


def counted(count: int) -> str:
    """Small print on what the curves count."""
    fewer = f" on the first {cases.COUNT}" if count > cases.COUNT else ""
    return f"The first {count} MNIST test digits. The worst case is a stored run of attacks.evaluate{fewer}."


def scene(settings: Settings) -> Scene:
    source = settings.source
    case = cases.Case.of(source.own, settings.count) if source.own else cases.Case(source.model)
    axis, things = case.axis(settings.attack.norm), "images" if source.own else "digits"
    model, radii, norm = case.model, list(axis.values), settings.attack.norm
    x, y = case.examples or digits.data("test", slice(settings.count))

    lost = {method: lost_to(settings, model, x, y, method) for method in STYLES}
    worst_points = cache(case.worst)

    @cache
    def examples(method: str) -> Tensor:
        return settings.at(radii, method).sweep(model, x[:1], y[:1], radii).adversarial

    def frame(stop: int) -> Frame:
        scores = accuracies({name: at(stop) for name, at in lost.items()}, worst_points(norm), radii[stop])
        panels: dict[str, Any] = {"curves": {"now": upright(radii[stop])}}
        for method in STYLES:
            shown = in_eight_bits(examples(method)[stop])
            answer = int(attacks.logits_of(model, shown[None]).argmax())
            panels[method] = {
                "image": picture(shown),
                "caption": f"**{source.names[answer]}** {'✓' if answer == y[0] else '✗'}",
            }
        bars = [Bar(METHODS[name], scores[name], percent(scores[name]), STYLES[name][0]) for name in STYLES]
        bars.append(Bar("Worst case", scores["worst"], percent(scores["worst"]), palette.INK, bold=True))
        noise, pgm, fgsm, pgd, worst = (bar.text for bar in bars)
        sentence = (
            f"At ε = {axis.labels[stop]} the network gets {noise} of the {things} right under random noise, {pgm} "
            f"under PGM, {fgsm} under FGSM, {pgd} under PGD, and **{worst}** in the worst case over all our attacks."
        )
        return Frame(panels | {"bars": {"bars": bars}}, sentence, scores)

    def overview(numbers: Mapping[int, Mapping[str, Any]]) -> Updates:
        return {"curves": plots.series(radii, numbers, [*STYLES, "worst"])}

    traces = {
        name: plots.line(colour, METHODS[name], dash=dash, **plots.DOTTED)
        for name, (colour, dash) in STYLES.items()
    }
    traces = {"now": NOW, **traces, "worst": plots.line(palette.INK, "Worst case", width=2, **plots.DOTTED)}
    pictures = {
        name: Picture(METHODS[name], given=True, colour=colour) for name, (colour, _) in STYLES.items()
    }
    return Scene(
        axis,
        {
            "curves": plots.plot("Accuracy under attack", eps_axis(axis), SHARE, traces),
            "bars": Bars(f"{things.title()} still right"),
            **pictures,
        },
        singly(frame),
        batch=4,
        overview=overview,
        grid=("curves bars bars", "curves noise pgm", "curves fgsm pgd"),
        columns=(4.4, 1, 1),
        rows=(1.1, 1, 1),
        note=case.note or f"{counted(len(y))} The pictures show digit 0. {describe(settings.source.model)}",
    )
