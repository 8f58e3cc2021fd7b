"""Accuracy against ε on test digits, for noise and the three attacks."""

from collections.abc import Mapping
from typing import Any

import torch

from robustlab import attacks, models
from robustlab.lessons.attacks.settings import METHODS, Settings
from robustlab.lessons.attacks.subject import budget, describe, picture
from robustlab.models import digits
from robustlab.stage import Bar, Bars, Frame, Picture, Scene, Updates, abandonable, palette, plots, singly
from robustlab.stage.text import percent

STYLES = {
    "noise": (palette.MUTED, "dot"),
    "pgm": (palette.VIOLET, "dashdot"),
    "fgsm": (palette.GOLD, "dash"),
    "pgd": (palette.ADVERSARIAL, "solid"),
}


def scene(settings: Settings) -> Scene:
    model, axis = models.shared(settings.source.model), budget(False, settings.attack.norm).axis(every=2)
    x, y = digits.data("test", slice(settings.count))

    def frame(index: int) -> Frame:
        eps, scores, panels = axis.values[index], {}, dict[str, Any]()
        for method in STYLES:
            attack = settings.at(eps, method)
            shown = attacks.last(abandonable(attack.iterates(model, x, y, eps))) if eps else x
            answers = model(shown).argmax(1)
            scores[method] = int(torch.sum(answers == y)) / len(y)
            mark = "✓" if answers[0] == y[0] else "✗"
            panels[method] = {"image": picture(shown[0]), "caption": f"**{int(answers[0])}** {mark}"}
        bars = [Bar(METHODS[name], score, percent(score), STYLES[name][0]) for name, score in scores.items()]
        panels["bars"] = {"bars": bars}
        panels["curves"] = {"now": {"x": [eps, eps], "y": [-0.03, 1.03]}}
        noise, pgm, fgsm, pgd = (f"**{bar.text}**" for bar in bars)
        sentence = (
            f"At ε = {axis.labels[index]} the network gets {noise} of {len(y)} digits right under random noise, "
            f"{pgm} under PGM, {fgsm} under FGSM and {pgd} under PGD."
        )
        return Frame(panels, sentence, scores)

    def overview(numbers: Mapping[int, Mapping[str, Any]]) -> Updates:
        return {"curves": plots.series(axis.values, numbers, STYLES)}

    traces = {"now": plots.line(palette.INK, width=1.5, given=True)} | {
        name: plots.line(colour, METHODS[name], dash=dash, **plots.DOTTED)
        for name, (colour, dash) in STYLES.items()
    }
    curves = plots.plot(
        "Accuracy under attack",
        plots.axis("ε", -0.01 * axis.values[-1], 1.01 * axis.values[-1]),
        plots.axis("", -0.03, 1.03, tickformat=".0%"),
        traces,
    )
    examples = {
        name: Picture(METHODS[name], given=True, colour=colour) for name, (colour, _) in STYLES.items()
    }
    return Scene(
        axis,
        {"curves": curves, "bars": Bars("Digits still right"), **examples},
        singly(frame),
        batch=1,
        overview=overview,
        grid=("curves bars bars", "curves noise pgm", "curves fgsm pgd"),
        columns=(4.4, 1, 1),
        rows=(0.9, 1, 1),
        note=f"The first {len(y)} MNIST test digits; the pictures show digit 0. {describe(settings.source.model)}",
    )
