"""The slides' plot: how often each GAN succeeds, against the clipping threshold or against p."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from robustlab import gan
from robustlab.gan import store
from robustlab.gan.settings import CRITIC_CLIP
from robustlab.lessons.gan.style import LABELS, STYLES, clipping
from robustlab.stage import Axis, Bar, Bars, Frame, Scene, palette, plots, singly
from robustlab.stage.panels import Trace
from robustlab.stage.text import percent


@dataclass(frozen=True)
class Settings:
    against: str = "clip"  # or "p"
    transforms: tuple[str, ...] = ("log", *gan.SYMMETRIC)


def _wins(runs: Sequence[store.Outcome]) -> int:
    return sum(run.success for run in runs)


def _trace(name: str, runs: dict[int, list[store.Outcome]], shift: float) -> Trace:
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
        LABELS[name],
        x,
        rate,
        dash=dash,
        width=2.5,
        mode="lines+markers",
        marker=marker,
        error_y=interval,
    )


def _sentence(flip: float, clip: float | None, runs: dict[str, list[store.Outcome]]) -> str:
    said = {LABELS[name]: str(_wins(at)) for name, at in runs.items() if name not in gan.SYMMETRIC}
    if wins := sorted({_wins(at) for name, at in runs.items() if name in gan.SYMMETRIC}):
        names = [LABELS[name] for name in runs if name in gan.SYMMETRIC]
        span = f"{wins[0]} to {wins[-1]}" if len(wins) > 1 else str(wins[0])
        said[names[0] if len(names) == 1 else "the symmetric GANs"] = span
    setting = f"At p = {flip:g} with {clipping(clip)}"
    if not said:
        return f"{setting} there is no Wasserstein GAN: its critic is always clipped."
    counts = "; ".join(f"{who} **{count}**" for who, count in said.items())
    return f"{setting}, of {len(next(iter(runs.values())))} runs each, this many cover all 8 modes: {counts}."


def scene(settings: Settings) -> Scene:
    by_clip, names = settings.against == "clip", settings.transforms
    points: list[tuple[float, float | None]]
    if by_clip:
        points, values = [(store.FLIP, clip) for clip in store.CLIPS], [clip or 0 for clip in store.CLIPS]
        axis = Axis.over("clip", "clip", values, start=0, text=lambda clip: f"{clip:g}" if clip else "none")
        title, across = f"Success rate at p = {store.FLIP}", "clipping threshold: stricter →"
    else:
        points, axis = (
            [(flip, None) for flip in store.FLIPS],
            Axis.over("p", "p", store.FLIPS, start=store.FLIP),
        )
        title, across = "Success rate without clipping", "flip probability p"
    runs = {name: {stop: store.outcomes(name, *point) for stop, point in enumerate(points)} for name in names}
    critic = ""
    if "wasserstein" in runs and by_clip:
        del runs["wasserstein"][0]
    elif "wasserstein" in runs:
        critic = f" Wasserstein is clipped at {CRITIC_CLIP}."

    def frame(stop: int) -> Frame:
        here = {name: runs[name][stop] for name in names if stop in runs[name]}
        bars, numbers = [], dict[str, float]()
        for name, at in here.items():
            quality, lost = float(np.mean([run.quality for run in at])), sum(run.diverged for run in at)
            text = "diverged" if lost == len(at) else percent(quality) + f", {lost} diverged" * (lost > 0)
            bars.append(Bar(LABELS[name], quality, text, STYLES[name].colour))
            low, high = store.wilson(_wins(at), len(at))
            found = {"successes": _wins(at), "low": low, "high": high, "quality": quality, "diverged": lost}
            numbers |= {f"{name} {what}": value for what, value in found.items()}
        band = {"x": stop + np.array([-0.4, 0.4, 0.4, -0.4]), "y": [-1, -1, 2, 2]}
        return Frame(
            {"rate": {"band": band}, "quality": {"bars": bars}}, _sentence(*points[stop], here), numbers
        )

    traces = {"band": plots.area(palette.MUTED, given=True, fillcolor=palette.tint(palette.MUTED, 0.12))}
    traces |= {
        name: _trace(name, runs[name], 0.085 * (k - (len(names) - 1) / 2)) for k, name in enumerate(names)
    }
    x = plots.axis(across, -0.5, len(points) - 0.5, tickvals=[*range(len(points))], ticktext=axis.labels)
    y = plots.axis("runs with all 8 modes", -0.05, 1.05, tickformat=".0%")
    made = store.read("ring").settings
    return Scene(
        axis,
        {
            "rate": plots.plot(title, x | {"showgrid": False}, y, traces),
            "quality": Bars("Good samples, on average"),
        },
        frames=singly(frame),
        columns=(2, 1),
        note=f"Stored runs, with our logit penalty: {len(made['seeds'])} seeds a point. Whiskers: 95% intervals. "
        f"Success: each mode has over 2% of the samples within 3 sd.{critic}",
    )
