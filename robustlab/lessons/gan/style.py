"""How the lesson names and draws each GAN, and the chart of its scores over training."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from robustlab import gan
from robustlab.stage import Plot, palette, plots
from robustlab.stage.additions import Addition
from robustlab.stage.panels import Trace
from robustlab.stage.scene import Numbers


class Style(NamedTuple):
    colour: str
    dash: str
    symbol: str


STYLES = {
    "log": Style(palette.BASELINE, "dash", "x"),
    "linear": Style(palette.ROBUST, "solid", "circle"),
    "tanh": Style(palette.TEAL, "dot", "square"),
    "erf": Style(palette.VIOLET, "dashdot", "diamond"),
    "piece": Style(palette.GOLD, "longdash", "triangle-up"),
    "piece2": Style(palette.CLEAN, "longdashdot", "triangle-down"),
    "wasserstein": Style(palette.INK, "solid", "star"),
    "nonsaturating": Style(palette.MUTED, "dot", "circle-open"),
    "own": Style(palette.VIOLET, "solid", "diamond"),
}
LABELS = {name: transform.label for name, transform in gan.TRANSFORMS.items()}


def family_colour(name: str) -> str:
    """For samples, and wherever only two GANs are compared: standard, robust, or neither."""
    others = {"log": palette.BASELINE, "nonsaturating": palette.GOLD, "own": palette.VIOLET}
    return others.get(name, palette.ROBUST)


def named(choice: str | Addition) -> tuple[str, gan.Transform]:
    """The key in STYLES and the transform for a choice of f."""
    if isinstance(choice, str):
        return choice, gan.TRANSFORMS[choice]
    given = choice.thing
    return "own", given if isinstance(given, gan.Transform) else gan.Transform(choice.name, given)


def verdict(f: gan.Transform) -> str:
    """A sentence on which of the theorem's conditions f meets."""
    found = gan.conditions(f)
    met = {
        "strictly increasing": found.increasing,
        "differentiable": found.differentiable,
        "symmetric": found.symmetric,
    }
    if found.robust:
        return f"{f.label} meets the theorem's three conditions."
    failed = " and not ".join(name for name in met if not met[name])
    return f"{f.label} is not {failed}, so the theorem does not cover it."


def clipping(clip: float | None) -> str:
    return f"clipping at {clip:g}" if clip else "no clipping"


def history_plot(lines: Mapping[str, Trace], modes: int, steps: Sequence[int], titles: Sequence[str]) -> Plot:
    """Modes covered above sample quality. Fill it with `history`."""
    traces = {}
    for key, line in lines.items():
        traces[f"{key}-quality"] = line
        traces[f"{key}-covered"] = line | {"yaxis": "y2", "meta": {}}
    ticks = {"tickvals": [10, 100, 1000, 10_000], "ticktext": ["10", "100", "1k", "10k"]}
    return plots.plot(
        "",
        plots.axis("step", 0.9 * steps[1], 1.1 * steps[-1], log=True, **ticks),
        plots.axis(titles[1], -0.05, 1.05, domain=[0, 0.46], tickformat=".0%", dtick=0.5),
        traces,
        yaxis2=plots.axis(titles[0], -0.4, modes + 0.4, domain=[0.54, 1], tickvals=[0, modes // 2, modes]),
    )


def history(keys: Sequence[str], steps: Sequence[int], numbers: Sequence[Numbers]) -> dict[str, Any]:
    """The curves up to a stop, from its numbers and the earlier stops'. Step 0 has no place on a log axis."""
    x = steps[1 : len(numbers)]
    return {
        f"{key}-{what}": {"x": x, "y": np.array([each[f"{key} {what}"] for each in numbers[1:]], np.float32)}
        for key in keys
        for what in ("covered", "quality")
    }
