"""The slides' plot: how often each GAN succeeds, against the clipping threshold or against p."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import starmap
from typing import Any

import numpy as np

from robustlab import gan
from robustlab.gan import store
from robustlab.gan.settings import CRITIC_CLIP
from robustlab.lessons.gan.style import LABELS, STYLES, clipping
from robustlab.stage import Axis, Bar, Bars, Frame, Scene, palette, plots, singly
from robustlab.stage.panels import Panel, Trace
from robustlab.stage.text import percent

RECIPES = {"slides": "The slides' recipe", "ring": "With our logit penalty"}


@dataclass(frozen=True)
class Settings:
    against: str = "clip"  # or "p"
    transforms: tuple[str, ...] = ("log", *gan.SYMMETRIC)


def _wins(runs: Sequence[store.Outcome]) -> int:
    return sum(run.success for run in runs)


def _trace(name: str, runs: dict[int, list[store.Outcome]], shift: float, legend: bool) -> Trace:
    colour, dash, symbol = STYLES[name]
    rate = np.array([_wins(at) / len(at) for at in runs.values()])
    low, high = np.transpose([store.wilson(_wins(at), len(at)) for at in runs.values()])
    interval = {
        "array": high - rate,
        "arrayminus": rate - low,
        "color": colour,
        "thickness": 1,
        "width": 0,
    }
    marker = {"symbol": symbol, "size": 10, "color": colour}
    x = np.add(list(runs), shift)
    return plots.line(
        colour,
        LABELS[name] * legend,
        x,
        rate,
        dash=dash,
        width=2.5,
        mode="lines+markers",
        marker=marker,
        error_y=interval,
    )


def _counts(runs: dict[str, list[store.Outcome]]) -> dict[str, str]:
    """The successes of each GAN, with the symmetric ones together."""
    said = {LABELS[name]: str(_wins(at)) for name, at in runs.items() if name not in gan.SYMMETRIC}
    if wins := sorted({_wins(at) for name, at in runs.items() if name in gan.SYMMETRIC}):
        names = [LABELS[name] for name in runs if name in gan.SYMMETRIC]
        span = f"{wins[0]} to {wins[-1]}" if len(wins) > 1 else str(wins[0])
        said[names[0] if len(names) == 1 else "each symmetric GAN"] = span
    return said


def _sentence(flip: float, clip: float | None, slides: dict[str, str], ours: dict[str, str]) -> str:
    setting = f"At p = {flip:g} with {clipping(clip)}"
    if not ours:
        return f"{setting} there is no Wasserstein GAN, because its critic is always clipped."
    if not clip and LABELS["wasserstein"] in ours:
        setting += " except for Wasserstein"
    first, *others = ours
    plain = [f"{first} succeeds in **{slides[first]}** of {len(store.SEEDS)} runs"]
    plain += [f"{who} in **{slides[who]}**" for who in others]
    penalised = [f"**{count}**" for count in ours.values()]
    numbers = "numbers are" if others else "number is"
    return f"{setting}, {_and(plain)} under the slides' recipe. With our penalty, the {numbers} {_and(penalised)}."


def _and(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _bar(name: str, runs: list[store.Outcome]) -> Bar:
    quality, lost = (_numbers(runs)[what] for what in ("quality", "diverged"))
    text = "diverged" if lost == len(runs) else percent(quality) + f", {lost} diverged" * (lost > 0)
    return Bar(LABELS[name], quality, text, STYLES[name].colour)


def _numbers(runs: list[store.Outcome]) -> dict[str, float]:
    low, high = store.wilson(_wins(runs), len(runs))
    quality, lost = float(np.mean([run.quality for run in runs])), sum(run.diverged for run in runs)
    return {"successes": _wins(runs), "low": low, "high": high, "quality": quality, "diverged": lost}


def scene(settings: Settings) -> Scene:
    by_clip, names = settings.against == "clip", settings.transforms
    points: list[tuple[float, float | None]]
    if by_clip:
        points, values = [(store.FLIP, clip) for clip in store.CLIPS], [clip or 0 for clip in store.CLIPS]
        axis = Axis.over("clip", "clip", values, start=0, text=lambda clip: f"{clip:g}" if clip else "none")
        fixed, across = f"p = {store.FLIP}", "clipping threshold (stricter to the right)"
    else:
        points = [(flip, None) for flip in store.FLIPS]
        axis = Axis.over("p", "p", store.FLIPS, start=store.FLIP)
        fixed, across = "no clipping", "flip probability p"
    runs = {
        recipe: {
            name: {
                stop: store.outcomes(name, flip, clip, recipe)
                for stop, (flip, clip) in enumerate(points)
                if clip or not (by_clip and name == "wasserstein")
            }
            for name in names
        }
        for recipe in RECIPES
    }

    def frame(stop: int) -> Frame:
        band = {"x": stop + np.array([-0.4, 0.4, 0.4, -0.4]), "y": [-1, -1, 2, 2]}
        shown, numbers, counts = dict[str, Any](), dict[str, float](), []
        for recipe, curves in runs.items():
            here = {name: curve[stop] for name, curve in curves.items() if stop in curve}
            shown[recipe], shown[f"{recipe}-quality"] = (
                {"band": band},
                {"bars": list(starmap(_bar, here.items()))},
            )
            counts.append(_counts(here))
            suffix = " without our penalty" * (recipe == "slides")
            for name, at in here.items():
                numbers |= {f"{name} {what}{suffix}": value for what, value in _numbers(at).items()}
        return Frame(shown, _sentence(*points[stop], *counts), numbers)

    panels: dict[str, Panel] = {}
    for recipe, title in RECIPES.items():
        top = not panels  # The plots share the upper one's legend and the lower one's axis title.
        traces = {"band": plots.area(palette.MUTED, given=True, fillcolor=palette.tint(palette.MUTED, 0.12))}
        for k, name in enumerate(names):
            traces[name] = _trace(name, runs[recipe][name], 0.085 * (k - (len(names) - 1) / 2), legend=top)
        ticks: dict[str, Any] = {
            "tickvals": [*range(len(points))],
            "ticktext": axis.labels,
            "showgrid": False,
        }
        x = plots.axis("" if top else across, -0.5, len(points) - 0.5, **ticks)
        y = plots.axis("success", -0.08, 1.08, tickformat=".0%", dtick=0.5)
        panels[recipe] = plots.plot(f"{title} ({fixed})", x, y, traces)
        panels[f"{recipe}-quality"] = Bars("Good samples, on average")
    critic = f" Wasserstein is clipped at {CRITIC_CLIP}." * ("wasserstein" in names and not by_clip)
    return Scene(
        axis,
        panels,
        frames=singly(frame),
        grid=[f"{recipe} {recipe}-quality" for recipe in RECIPES],
        columns=(2, 1),
        note=f"Each point has {len(store.SEEDS)} stored runs, and a vertical line shows its 95% interval. "
        f"A run succeeds when it covers all 8 modes.{critic}",
    )
