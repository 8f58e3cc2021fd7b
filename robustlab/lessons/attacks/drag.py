"""Drag ε: original + perturbation = adversarial image, and what the network makes of it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import torch
from torch import Tensor

from robustlab import attacks, models
from robustlab.errors import InputError
from robustlab.functions import result_of
from robustlab.lessons.attacks.settings import METHODS, Settings
from robustlab.lessons.attacks.subject import Budget, Subject, budget, in_eight_bits, picture, signed
from robustlab.stage import (
    Bars,
    Frame,
    Gradual,
    Picture,
    Plot,
    Scene,
    Sign,
    Updates,
    abandonable,
    palette,
    plots,
)
from robustlab.stage.additions import Addition
from robustlab.stage.scene import Download
from robustlab.stage.text import percent


def scene(settings: Settings) -> Scene:
    subject, target = Subject.load(settings.source), settings.target
    stops = budget(subject.is_photo, settings.attack.norm)
    attacker = "random noise" if settings.attack.method == "noise" else METHODS[settings.attack.method]
    attacker = settings.own.name if settings.own else attacker

    def by_user(own: Addition, indices: Sequence[int]) -> list[Frame]:
        source = settings.source
        plain = subject if source.own else replace(subject, model=models.shared(source.model))
        made = [_by_user(own, plain, stops, stops.radii[k], target) for k in abandonable(indices)]
        return results(indices, torch.cat(made))

    def run(indices: Sequence[int]) -> Iterator[attacks.Iterate]:
        radii = [stops.radii[index] for index in indices]
        return settings.at(radii).iterates(subject.model, subject.x, subject.y, radii)

    def results(indices: Sequence[int], adversarial: Tensor) -> list[Frame]:
        p = subject.probabilities(adversarial)
        saved, p_saved = subject.rounding(adversarial, p)
        return [frame(*parts) for parts in zip(indices, adversarial, p, saved, p_saved, strict=True)]

    def frame(index: int, x: Tensor, p: Tensor, saved: Tensor, p_saved: Tensor) -> Frame:
        eps, size = stops.radii[index], _distance(subject, x, stops)
        nothing = f"With ε = 0 the image is unchanged, and the network says {subject.says(p)}."
        verdict = f"At ε = {stops.text(eps)} {subject.verdict(p, target, attacker)}"
        file_note = _about_file(subject, stops, eps, saved, p_saved)
        rounding = subject.after_rounding(p, p_saved)
        return Frame(
            {
                "delta": delta(x),
                "result": {"image": picture(x), "caption": subject.caption(p, p_saved)},
                "bars": bars(p) | ({"title": "Before rounding"} if rounding else {}),
                "curve": {"now": {"x": [index], "y": [float(p[subject.y])]}},
            },
            verdict + rounding if eps or subject.misclassified else nothing,
            {
                "distance": size,
                "answer": subject.names[int(p.argmax())],
                "p(y)": float(p[subject.y]),
                "fooled": subject.fooled(p, target),
            }
            | ({} if target is None else {"p(target)": float(p[target])}),
            Download("result", "↓ Attacked PNG", f"adversarial-eps-{eps:.3g}.png", file_note),
        )

    def unfinished(index: int, iterate: attacks.Iterate, taken: int) -> Frame:
        at, steps = f"At ε = {stops.text(stops.radii[index])}", settings.attack.steps
        x, p = iterate.x[0], subject.probabilities(in_eight_bits(iterate.x))[0]
        result = {"image": picture(x), "caption": subject.says(p), "title": f"After {taken} of {steps} steps"}
        return Frame(
            {"delta": delta(x), "result": result, "bars": bars(p) | {"title": "So far"}},
            f"{at} {attacker} is **still running**. After {taken} of {steps} steps, the network says "
            f"{subject.says(p)} for the picture shown.",
        )

    def delta(x: Tensor) -> dict[str, str]:
        caption = f"{stops.symbol} = {stops.text(_distance(subject, x, stops))}"
        return _magnified(x - subject.x[0], subject.is_photo) | {"caption": caption}

    def bars(p: Tensor) -> dict[str, Any]:
        return {"bars": subject.bars(p, subject.leading(p, 6, target) if len(p) > 10 else range(len(p)))}

    loops = settings.attack.method in ("pgd", "pgm")
    drafts = unfinished if loops and subject.is_photo else None
    ours = Gradual(run, settings.attack.steps, lambda indices, last: results(indices, last.x), drafts)
    return Scene(
        stops.axis(),
        {
            "original": Picture("Original x", given=True, colour=palette.CLEAN),
            "plus": Sign("+"),
            "delta": Picture("Perturbation Δx", given=True),
            "equals": Sign("="),
            "result": Picture("Adversarial x + Δx", given=True, colour=palette.ADVERSARIAL),
            "bars": Bars("What the network says"),
            "curve": _curve(subject, stops, target),
        },
        partial(by_user, settings.own) if settings.own else ours,
        batch=(1 if loops else 4) if subject.is_photo else 41,
        constant={"original": {"image": picture(subject.x[0]), "caption": subject.says(subject.clean)}},
        overview=lambda numbers: _overview(numbers, stops, target),
        grid=("original plus delta equals result bars", "curve curve curve curve curve bars"),
        columns=(1, 0, 1, 0, 1, 1.35),
        rows=(1.3, 1),
        note=subject.note,
    )


def _by_user(own: Addition, subject: Subject, stops: Budget, eps: float, target: int | None) -> Tensor:
    """The image from attack(model, x, y, eps). One that breaks the rules would prove nothing, so it is refused."""
    who, goal = (
        f"At ε = {stops.text(eps)}, {own.name}",
        {} if target is None else {"target": torch.tensor([target])},
    )
    call = partial(own.thing, subject.model, subject.x.clone(), torch.tensor([subject.y]), eps, **goal)
    x = torch.tensor(result_of(call, who, tuple(subject.x.shape))).float()
    if (size := _distance(subject, x, stops)) > eps + 1e-5:
        raise InputError(
            f"{who} makes a change of {stops.symbol} = {stops.text(size)}, which is more than ε."
        )
    if x.min() < 0 or x.max() > 1:
        raise InputError(f"{who} returns pixels outside [0, 1].")
    return x


def _distance(subject: Subject, x: Tensor, stops: Budget) -> float:
    return float(attacks.NORMS[stops.norm].size(x - subject.x))


def _magnified(delta: Tensor, is_photo: bool) -> dict[str, str]:
    """Scaled by a whole number to fill the range, up to a cap, so that a small change still looks small."""
    room, cap = 0.5 if len(delta) == 3 else 1, 128 if is_photo else 5
    gain = max(1, min(cap, math.floor(room / max(float(delta.abs().max()), 1e-9) + 1e-3)))
    return {"image": signed(gain * delta / room), "title": f"Δx, magnified {gain}×"}


def _about_file(subject: Subject, stops: Budget, eps: float, saved: Tensor, p: Tensor) -> str:
    size = _distance(subject, saved, stops)
    note = f"In the saved file: {subject.says(p).replace('**', '')}, {stops.symbol} = {stops.text(size)}"
    return note + (f", which is {percent(size / eps - 1)} more than ε." if size > eps * 1.001 > 0 else ".")


def _curve(subject: Subject, stops: Budget, target: int | None) -> Plot:
    """The axis runs over the stops, as the slider does. For photographs they are not evenly spaced."""
    ticks = range(0, len(stops.stops), 2 if subject.is_photo else 5)
    unit = f" in 1/{stops.per}" if stops.per > 1 else ""
    x = plots.axis(
        f"ε{unit}, unevenly spaced" if subject.is_photo else "ε",
        -0.3,
        len(stops.stops) - 0.7,
        tickvals=list(ticks),
        ticktext=[f"{stops.stops[tick]:g}" for tick in ticks],
    )
    y = plots.axis("", -0.08, 1.08, tickvals=[0, 0.5, 1], tickformat=".0%")
    kind = "its first answer" if subject.truth is None else "the true class"
    traces = {
        "flip": plots.line(palette.ADVERSARIAL, width=2, dash="dot"),
        "flip_label": plots.labels(palette.ADVERSARIAL, position="middle right"),
        "p(y)": plots.line(
            palette.CLEAN, f"Probability of {kind}, {subject.names[subject.y]}", **plots.DOTTED
        ),
        "now": plots.points(palette.INK, size=15, symbol="circle-open"),
    }
    traces["now"]["marker"]["line"] = {"width": 2.5}
    if target is not None:
        traces["p(target)"] = plots.line(palette.ADVERSARIAL, f"Target, {subject.names[target]}", dash="dash")
    return plots.plot("", x, y, traces)


def _overview(numbers: Mapping[int, Mapping[str, Any]], stops: Budget, target: int | None) -> Updates:
    indices = list(range(len(stops.stops)))
    curve = plots.series(indices, numbers, ["p(y)"] if target is None else ["p(y)", "p(target)"])
    # A flip is known to be the first only once every smaller ε has been tried.
    first = next((index for index in indices if index not in numbers or numbers[index]["fooled"]), None)
    if first is not None and first in numbers:
        words = f"  first {'flip' if target is None else 'hit'}: ε = {stops.text(stops.radii[first])}  "
        side = "middle right" if first < 0.7 * len(indices) else "middle left"
        curve["flip"] = {"x": [first, first], "y": [-0.08, 1.08]}
        curve["flip_label"] = {
            "x": [first],
            "y": [0.72 if "right" in side else 0.25],
            "text": [words],
            "textposition": side,
        }
    return {"curve": curve}
