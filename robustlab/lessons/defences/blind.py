"""Two attacks that never see the network's gradient: one asks for its scores, the other uses another network."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from robustlab import attacks
from robustlab.attacks import Iterate
from robustlab.lessons.attacks.subject import Source, Subject, picture, signed
from robustlab.lessons.defences.cases import Case
from robustlab.lessons.defences.suspects import SURROGATE
from robustlab.stage import Axis, Bars, Frame, Picture, Scene, Updates, abandonable, palette, plots, singly
from robustlab.stage.text import number

QUERIES = (*range(20), *range(20, 100, 5), *range(100, 300, 20), *range(300, 1001, 100))
STEPS = 20


@dataclass(frozen=True)
class Settings:
    source: Source
    method: str
    norm: str
    eps: float
    seed: int = 0
    surrogate: Any = SURROGATE
    """The attacker's own network: the name of one of ours, or a model."""


def scene(settings: Settings) -> Scene:
    subject = Subject.load(settings.source)
    return (_queries if settings.method == "queries" else _transfer)(settings, subject)


def _margin(model: attacks.Model, x: Tensor, y: int) -> Tensor:
    with torch.no_grad():
        return attacks.margin(attacks.logits_of(model, x), y)


def _queries(settings: Settings, subject: Subject) -> Scene:
    axis, asked = Axis.over("t", "query", QUERIES, start=0), list[float]()
    seen, margins = list[Iterate](), list[float]()

    def ask(x: Tensor) -> Tensor:
        asked.append(float(margin := _margin(subject.model, x, subject.y)))
        return -margin

    options: dict[str, Any] = {"norm": settings.norm, "queries": QUERIES[-1], "seed": settings.seed}
    search: Iterator[Iterate] = attacks.random_search(ask, subject.x, settings.eps, **options)

    def reach(query: int) -> int:
        """Run on to this query, or to the first one that fools the network."""
        for _ in abandonable(range(len(seen), query + 1)):
            if margins and margins[-1] < 0:
                break
            seen.append(next(search))
            margins.append(min(asked))
        return min(query, len(seen) - 1)

    reach(0)
    size = abs(margins[0]) or 1

    def frame(stop: int) -> Frame:
        t = reach(QUERIES[stop])
        kept, counts = t > 0 and asked[t] <= margins[t - 1], list(range(1, t + 1))
        shown, verdict = _outcome(subject, seen[t].x, "the attack")
        tried = {"x": counts[-30:], "y": [max(m, -0.4 * size) for m in asked[1 : t + 1][-30:]]}
        panels: Updates = {
            "change": {
                "image": _change(seen[t].proposed - seen[max(t - 1, 0)].x),
                "caption": "" if not t else "kept" if kept else "undone",
            },
            **shown,
            "margin": {
                "best": {"x": counts, "y": [max(m, -0.4 * size) for m in margins[1 : t + 1]]},
                "tried": tried,
            },
        }
        if subject.misclassified:
            sentence = f"Before any query, {verdict}"
        elif margins[t] < 0:
            sentence = f"After **{t}** {'query' if t == 1 else 'queries'} {verdict} The search stops."
        elif not t:
            sentence = (
                f"The network says {subject.says(subject.clean)}, with a margin of {number(margins[0])}. "
                "The attacker sees only the scores, and wants a margin below 0."
            )
        else:
            effect = f"gives a margin of {number(asked[t])}, so it is {'kept' if kept else 'undone'}"
            end = " The attack has no queries left, and it fails." if t == QUERIES[-1] else ""
            sentence = f"The change in query {t} {effect}. The lowest margin so far is **{number(margins[t])}**.{end}"
        return Frame(panels, sentence, {"queries": t, "margin": margins[t]})

    traces = {
        "tried": plots.points(palette.MUTED, "The last 30 queries", size=6),
        "best": plots.line(palette.ADVERSARIAL, "Lowest so far", mode="lines+markers", marker={"size": 1}),
    }
    across = plots.axis("query", 0.9, 1.1 * QUERIES[-1], log=True, tickvals=[1, 10, 100, 1000])
    panels = _panels(subject, "This query's change", across, -0.45 * size, 1.25 * size, traces)
    return _scene(axis, panels, singly(frame), subject)


def _transfer(settings: Settings, subject: Subject) -> Scene:
    surrogate, axis = Case(settings.surrogate).model, Axis.over("t", "step", range(STEPS + 1), start=0)
    attack = attacks.Attack("pgd", settings.norm, STEPS)
    path = torch.cat(
        [iterate.x for iterate in attack.iterates(surrogate, subject.x, subject.y, settings.eps)]
    )
    own, other = (_margin(model, path, subject.y).tolist() for model in (surrogate, subject.model))

    def frame(t: int) -> Frame:
        shown, verdict = _outcome(subject, path[t, None], "the transfer attack")
        panels: Updates = {
            "change": {"image": _change(path[t] - subject.x), "caption": "made on the surrogate"},
            **shown,
            "margin": {
                name: {"x": axis.values[: t + 1], "y": margins[: t + 1]}
                for name, margins in (("own", own), ("other", other))
            },
        }
        sentence = (
            f"After step {t} of PGD the surrogate is {'fooled' if own[t] < 0 else 'still right'}. Given the same "
            f"image, {verdict}"
            if t
            else f"The network says {subject.says(subject.clean)}. The attacker cannot see inside it, and will run PGD "
            "on a surrogate: another network that has learned the same task."
        )
        return Frame(panels, sentence, {"surrogate's margin": own[t], "margin": other[t]})

    traces = {
        "own": plots.line(palette.GOLD, "Surrogate", dash="dash", **plots.DOTTED),
        "other": plots.line(palette.ADVERSARIAL, "Network under attack", **plots.DOTTED),
    }
    low, high = min(*own, *other, -1), max(*own, *other, 1)
    across = plots.axis("step", -0.3, STEPS + 0.3)
    panels = _panels(subject, "The change so far", across, 1.15 * low - 1, 1.15 * high, traces)
    return _scene(axis, panels, singly(frame), subject)


def _outcome(subject: Subject, x: Tensor, attacker: str) -> tuple[Updates, str]:
    """The panels that show an attacked image, and the end of a sentence about it."""
    exact = subject.probabilities(x)
    p, p_shown = exact[0], subject.rounding(x, exact)[1][0]
    panels: Updates = {
        "result": {"image": picture(x[0]), "caption": subject.caption(p, p_shown)},
        "scores": {"bars": subject.bars(p, subject.leading(p, 3))},
    }
    return panels, subject.verdict(p, None, attacker) + subject.after_rounding(p, p_shown)


def _change(delta: Tensor) -> str:
    return signed(delta[0] / (float(delta.abs().max()) or 1))


def _panels(
    subject: Subject, change: str, across: Any, low: float, high: float, traces: Any
) -> dict[str, Any]:
    wrong = plots.area(
        palette.ADVERSARIAL, "Wrong answer", [1e-3, 1e4, 1e4, 1e-3], [0, 0, low, low], given=True
    )
    title = f"Margin: the logit of {subject.names[subject.y]} minus the largest other"
    return {
        "change": Picture(change, True),
        "result": Picture("The attacked image", True, palette.ADVERSARIAL),
        "scores": Bars("The network's probabilities"),
        "margin": plots.plot(title, across, plots.axis("", low, high), {"wrong": wrong, **traces}),
    }


def _scene(axis: Axis, panels: dict[str, Any], frames: Any, subject: Subject) -> Scene:
    grid = "change result margin", "scores scores margin"
    return Scene(
        axis, panels, frames, batch=8, grid=grid, columns=(1, 1, 2.2), rows=(2.3, 1), note=subject.note
    )
