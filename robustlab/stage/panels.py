"""The kinds of panel that the stage can show. All their text is plain text.

When the lecturer hides the result, only what is marked `given` stays on show.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from robustlab.stage import palette

Trace = dict[str, Any]


@dataclass(frozen=True)
class Plot:
    """A Plotly figure; build one with `plots.plot`.

    A frame gives parts of scatter traces by name, {"fit": {"x": ..., "y": ...}}, and may give an
    "image" that fills the axes behind them. A trace that a frame leaves out goes back to its first x and y.
    """

    title: str
    traces: Mapping[str, Trace]
    layout: Mapping[str, Any]
    clicks: str = ""
    """The key of the `Controls.clicks` control that a click on the axes adds to."""
    kind: str = field(default="plot", kw_only=True)


@dataclass(frozen=True)
class Picture:
    """A frame gives its "image" (see `images.png`) and "caption". A caption always counts as result."""

    title: str
    given: bool = False
    colour: str = palette.INK
    kind: str = field(default="picture", kw_only=True)


@dataclass(frozen=True)
class Sign:
    """A large + or = between two pictures."""

    title: str
    kind: str = field(default="sign", kw_only=True)


@dataclass(frozen=True)
class Bar:
    label: str
    share: float
    """Its length, from 0 to 1."""
    text: str
    colour: str = palette.MUTED
    bold: bool = False


@dataclass(frozen=True)
class Bars:
    """A frame gives its "bars", a list of Bar."""

    title: str
    given: bool = False
    kind: str = field(default="bars", kw_only=True)


@dataclass(frozen=True)
class Line:
    text: str
    """Plain text in which **this** is bold."""
    state: Literal["", "current", "ok", "fail", "later"] = ""
    detail: str = ""
    """A smaller line below."""
    math: str = ""
    """A formula after the text, from `text.mathml`. Never put a user's words in it."""


@dataclass(frozen=True)
class Lines:
    """A proof, an algorithm or a checklist. A frame gives its "lines", a list of Line."""

    title: str
    given: bool = False
    kind: str = field(default="lines", kw_only=True)


Panel = Plot | Picture | Sign | Bars | Lines
