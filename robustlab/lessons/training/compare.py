"""The ordinary and the adversarially trained network under the same attack, and under each other's."""

from collections.abc import Mapping
from typing import Any

import torch

from robustlab import attacks, models
from robustlab.lessons.attacks.settings import METHODS, Settings
from robustlab.lessons.attacks.subject import Source, Subject, budget, picture, signed
from robustlab.models import digits
from robustlab.stage import Frame, Picture, Scene, Updates, abandonable, palette, plots, singly
from robustlab.stage.text import percent

NETWORKS = {"ordinary": ("mnist", palette.BASELINE), "robust": ("mnist-robust", palette.ROBUST)}
OTHER = {"ordinary": "robust", "robust": "ordinary"}


def scene(settings: Settings) -> Scene:
    axis, trained_at = (
        budget(False, settings.attack.norm).axis(every=2),
        models.record("mnist-robust")["recipe"]["eps"],
    )
    subjects = {key: Subject.load(Source(name, settings.source.digit)) for key, (name, _) in NETWORKS.items()}
    shown, (x, y) = subjects["robust"], digits.data("test", slice(settings.count))
    x, y = (
        torch.cat([shown.x, x]),
        torch.cat([torch.tensor([shown.y]), y]),
    )  # The digit on show is not counted.

    def frame(stop: int) -> Frame:
        eps, scores, panels = axis.values[stop], {}, dict[str, Any]()
        for key, subject in subjects.items():
            made = attacks.last(abandonable(settings.at(eps).iterates(subject.model, x, y, eps)))
            own, across = (subjects[judge].probabilities(made) for judge in (key, OTHER[key]))
            for name, p in (key, own), (f"{OTHER[key]} transfer", across):
                scores[name] = int((p.argmax(1) == y)[1:].sum()) / settings.count
            panels[key] = {"image": picture(made[0]), "caption": subject.says(own[0])}
        panels["curves"] = {"now": {"x": [eps, eps], "y": [-0.03, 1.03]}}
        sentence = (
            f"Under {METHODS[settings.attack.method]} at ε = {axis.labels[stop]} the ordinary network keeps "
            f"**{percent(scores['ordinary'])}** and the robust one **{percent(scores['robust'])}**; on each other's "
            f"examples, {percent(scores['ordinary transfer'])} and {percent(scores['robust transfer'])}. "
            "An attack's failure is no proof of robustness."
        )
        return Frame(panels, sentence, scores)

    def overview(numbers: Mapping[int, Mapping[str, Any]]) -> Updates:
        return {"curves": plots.series(axis.values, numbers, next(iter(numbers.values())))}

    traces, pictures = {"now": plots.line(palette.INK, width=1.5, given=True)}, {}
    if settings.attack.norm == "linf":
        past = [trained_at, 1, 1, trained_at], [-1, -1, 2, 2]
        traces["past"] = plots.area(palette.MUTED, f"Past its training ε, {trained_at:g}", *past, given=True)
    for key, (_, colour) in NETWORKS.items():
        traces[key] = plots.line(colour, key.title(), **plots.DOTTED)
        traces[f"{key} transfer"] = plots.line(
            colour, f"{key.title()}, on the other's examples", dash="dot", width=2
        )
        pictures[key] = Picture(f"{key.title()}, attacked", True, colour)
        pictures[f"{key}-slope"] = Picture("Its gradient", colour=colour)
    axes = plots.axis("ε", 0, 1.01 * axis.values[-1]), plots.axis("", -0.03, 1.03, tickformat=".0%")
    return Scene(
        axis,
        {**pictures, "curves": plots.plot("Accuracy under attack", *axes, traces)},
        singly(frame),
        batch=1,
        constant={f"{key}-slope": _slope(subject) for key, subject in subjects.items()},
        overview=overview,
        grid=("ordinary ordinary-slope curves", "robust robust-slope curves"),
        columns=(1, 1, 3.3),
        note=f"Stored networks of one architecture. Curves count the first {settings.count} MNIST test digits.",
    )


def _slope(subject: Subject) -> dict[str, str]:
    slope = attacks.gradient(lambda x: attacks.log_odds(subject.model(x), subject.y), subject.x)[0]
    shades = slope.sign() * (slope.abs() / (float(slope.abs().max()) or 1)).sqrt()  # Faint values show too.
    return {"image": signed(shades), "caption": "at the clean digit"}
