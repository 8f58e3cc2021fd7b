"""What a page declares: a lesson and its views."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from robustlab.stage.controls import Controls
from robustlab.stage.scene import Scene


@dataclass(frozen=True)
class View:
    """Words are Markdown with $LaTeX$."""

    key: str
    """Its name in `?view=`. Links sit in people's slides, so keys never change."""
    label: str
    controls: Callable[[Controls], Any]
    """Reads the controls and returns the settings: plain data that determine the scene."""
    scene: Callable[[Any], Scene]
    idea: str
    maths: str
    code: Sequence[Callable[..., Any]]
    """Functions whose source is shown."""
    tries: Mapping[str, str]
    """Link text to a query such as "?view=drag&eps=0.1". One should lead to where the method breaks."""
    proof: bool = False
    """The view is a worked proof, which an assignment may fold away."""
    stored: str = ""
    """Empty if all of `code` runs for the picture. Otherwise the page says this: which part ran ahead, and how."""
    in_app: str = ""
    """A paragraph after `idea` that is true only in the app, such as one on clicking. Exports leave it out."""
    exportable: bool = True
    """False if the view is nothing without a server to answer its clicks."""

    @property
    def source(self) -> str:
        return "\n\n\n".join(map(_source, self.code))

    def settings(self, values: Mapping[str, str]) -> Any:
        """The settings that a link's parameters give, without a page."""
        return self.controls(Controls(values))


@cache
def _source(function: Callable[..., Any]) -> str:
    return inspect.cleandoc("\n" + inspect.getsource(function))


@dataclass(frozen=True)
class Topic:
    """What the menu and the front page say of a lesson."""

    path: str
    """Its address, and the name of its page and its folder."""
    name: str
    question: str
    summary: str


@dataclass(frozen=True)
class Lesson:
    topic: Topic
    views: Sequence[View]
    notation: Mapping[str, str]
    """Each symbol in LaTeX, and what it stands for."""
    references: Sequence[str]

    def view(self, key: str | None) -> View:
        return next((view for view in self.views if view.key == key), self.views[0])

    @property
    def notation_list(self) -> str:
        return "\n".join(f"- ${symbol}$: {meaning}" for symbol, meaning in self.notation.items())

    @property
    def reference_list(self) -> str:
        return "\n".join(f"- {reference}" for reference in self.references)
