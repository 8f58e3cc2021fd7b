"""The ordinary and the adversarially trained network under one attack, a transfer attack, and the worst case."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from torch import Tensor

from robustlab import attacks, models
from robustlab.lessons.attacks.accuracy import accuracies, counted, lost_to
from robustlab.lessons.attacks.settings import METHODS, Settings
from robustlab.lessons.attacks.subject import Source, Subject, picture, signed
from robustlab.lessons.defences import cases
from robustlab.lessons.defences.drawing import NOW, SHARE, eps_axis, upright
from robustlab.models import digits
from robustlab.stage import Frame, Picture, Scene, Updates, palette, plots, singly
from robustlab.stage.text import percent

NETWORKS = {"ordinary": ("mnist", palette.BASELINE), "robust": ("mnist-robust", palette.ROBUST)}
OTHER = {"ordinary": "robust", "robust": "ordinary"}
KINDS = {" worst": ("solid", 3.5), "": ("dash", 2), " transfer": ("dot", 2)}
"""The ending of a curve's name, with its dash and width."""


def scene(settings: Settings) -> Scene:
    norm, method = settings.attack.norm, METHODS[settings.attack.method]
    axis, (x, y) = cases.axis(norm), digits.data("test", slice(settings.count))
    subjects = {key: Subject.load(Source(name, settings.source.digit)) for key, (name, _) in NETWORKS.items()}
    radii = list(axis.values)

    worst = {key: cases.Case(name).worst(norm) for key, (name, _) in NETWORKS.items()}
    lost = {
        (key, source): lost_to(settings, subjects[source].model, x, y, judge=subjects[key].model)
        for key in NETWORKS
        for source in NETWORKS
    }

    @cache
    def examples(key: str) -> Tensor:
        return (
            settings.at(radii).sweep(subjects[key].model, subjects[key].x, subjects[key].y, radii).adversarial
        )

    def frame(stop: int) -> Frame:
        scores: dict[str, float] = {}
        for key in NETWORKS:
            attacked = {"own": lost[key, key](stop), "transfer": lost[key, OTHER[key]](stop)}
            left = accuracies(attacked, worst[key], radii[stop])
            scores |= {f"{key} worst": left["worst"], key: left["own"], f"{key} transfer": left["transfer"]}
        panels: dict[str, Any] = {"curves": {"now": upright(radii[stop])}}
        for key, subject in subjects.items():
            shown = examples(key)[stop, None]
            p = subject.probabilities(shown)
            caption = subject.caption(p[0], subject.rounding(shown, p)[1][0])
            panels[key] = {"image": picture(shown[0]), "caption": caption}
        return Frame(panels, _sentence(axis.labels[stop], method, scores), scores)

    def overview(numbers: Mapping[int, Mapping[str, Any]]) -> Updates:
        return {"curves": plots.series(radii, numbers, next(iter(numbers.values())))}

    traces, pictures = {"now": NOW}, {}
    if norm == "linf":
        trained_at = models.record("mnist-robust")["recipe"]["eps"]
        past = [trained_at, 1, 1, trained_at], [-1, -1, 2, 2]
        traces["past"] = plots.area(palette.MUTED, f"Above the training ε, {trained_at:g}", *past, given=True)
    for key, (_, colour) in NETWORKS.items():
        names = f"{key.title()}: worst case", method, "transfer attack"
        for name, (kind, (dash, width)) in zip(names, KINDS.items(), strict=True):
            traces[key + kind] = plots.line(colour, name, dash=dash, width=width, **plots.DOTTED)
            traces[key + kind]["marker"] = {"size": width}
        pictures[key] = Picture(f"{key.title()}, {method}", True, colour)
        pictures[f"{key}-slope"] = Picture("Its gradient", colour=colour)
    return Scene(
        axis,
        {**pictures, "curves": plots.plot("Accuracy under attack", eps_axis(axis), SHARE, traces)},
        singly(frame),
        constant={f"{key}-slope": _slope(subject) for key, subject in subjects.items()},
        batch=4,
        overview=overview,
        grid=("ordinary ordinary-slope curves", "robust robust-slope curves"),
        columns=(1, 1, 3.3),
        note=f"Stored networks of one architecture. {counted(settings.count)}",
    )


def _sentence(eps: str, method: str, scores: Mapping[str, float]) -> str:
    said = {name: percent(score) for name, score in scores.items()}
    misled = ", so it misleads here" if scores["robust"] - scores["robust worst"] >= 0.1 else ""
    return (
        f"At ε = {eps}, in the worst case over all our attacks, the ordinary network keeps "
        f"**{said['ordinary worst']}** of the digits right and the robust one **{said['robust worst']}**. "
        f"{method} alone leaves {said['ordinary']} and {said['robust']}{misled}."
    )


def _slope(subject: Subject) -> dict[str, str]:
    slope = attacks.gradient(lambda x: attacks.log_odds(subject.model(x), subject.y), subject.x)[0]
    shades = slope.sign() * (slope.abs() / (float(slope.abs().max()) or 1)).sqrt()  # Faint values show too.
    return {"image": signed(shades), "caption": "at the clean digit"}
