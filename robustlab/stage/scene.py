"""A scene: one main parameter, the panels that show it, and a way to compute a frame for each stop."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

from robustlab.stage import numerals
from robustlab.stage.panels import Panel

T = TypeVar("T")
Updates = Mapping[str, Mapping[str, Any]]
"""Panel name to what it shows. Each kind of panel lists its keys; all of them take "title"."""
Numbers = Mapping[str, Any]


@dataclass(frozen=True)
class Axis:
    """The slider. `key` is its name in the URL and `default` is the index of the opening stop."""

    key: str
    label: str
    values: Sequence[float]
    labels: Sequence[str]
    default: int

    @classmethod
    def over(
        cls,
        key: str,
        label: str,
        values: Iterable[float],
        *,
        start: float,
        text: Callable[[float], str] = "{:g}".format,
    ) -> "Axis":
        """An axis that opens on the stop nearest `start`, with each value written by `text`."""
        stops = [float(value) for value in values]
        return cls(key, label, stops, [text(value) for value in stops], _nearest(stops, start))

    def locate(self, value: float | None) -> int | None:
        """The stop for a value from a link: the nearest, if the value is in range."""
        if value is None:
            return None
        index = _nearest(self.values, value)
        hit = abs(self.values[index] - value) <= 1e-7 * abs(self.values[index])
        return index if hit or min(self.values) <= value <= max(self.values) else None

    def linked(self, link: Mapping[str, str]) -> int | None:
        """The stop that a link's parameters name, if any."""
        return self.locate(numerals.parse(link.get(self.key, "")))

    def opening(self, link: Mapping[str, str]) -> int:
        """The stop that a link opens on."""
        return self.default if (stop := self.linked(link)) is None else stop


def _nearest(values: Sequence[float], value: float) -> int:
    return min(range(len(values)), key=lambda index: abs(values[index] - value))


@dataclass(frozen=True)
class Download:
    """Offers a Picture panel's PNG as a file, with a note beside the button."""

    panel: str
    label: str
    name: str
    note: str


@dataclass(frozen=True)
class Frame:
    """The picture at one stop. The sentence is plain text in which **this** is bold."""

    panels: Updates
    sentence: str
    numbers: Numbers = field(default_factory=dict)
    """Named values for the CSV download, and the input of the scene's `overview`."""
    download: Download | None = None
    prompt: str = ""
    """Asks for a click, after the sentence. An exported page, which takes no clicks, leaves it out."""


@dataclass(frozen=True)
class Batch:
    """What a stream yields: new or improved frames by stop, and a word on how far it has come."""

    frames: Mapping[int, Frame] = field(default_factory=dict)
    status: str = ""


@dataclass(frozen=True)
class Scene:
    """Give either `frames` or `stream`."""

    axis: Axis
    panels: Mapping[str, Panel]
    """By name, in reading order. Names are CSS identifiers."""
    frames: Callable[[Sequence[int]], Sequence[Frame]] | None = None
    """The frames at these stop indices. The selected stop comes alone, then `batch` at a time."""
    batch: int = 200
    stream: Callable[[], Iterator[Batch]] | None = None
    """For work that goes in order or refines itself. It runs only while somebody is watching."""
    follow: bool = False
    """The thumb follows the newest frame until the user takes it."""
    constant: Updates = field(default_factory=dict)
    """What every frame shows, sent once."""
    overview: Callable[[Mapping[int, Numbers]], Updates] | None = None
    """What every frame shows, from the `numbers` of the stops so far, in order: a curve that fills in."""
    grid: Sequence[str] = ()
    """Rows of panel names, as CSS grid areas: ("map loss", "map bars"). The default is one row."""
    columns: Sequence[float] = ()
    rows: Sequence[float] = ()
    """Relative sizes, equal by default. A size of 0 fits the content."""
    note: str = ""
    """Small print under the sentence: a credit, "stored runs", rows left out."""


def singly(frame: Callable[[int], Frame]) -> Callable[[Sequence[int]], list[Frame]]:
    """A scene's `frames`, for stops that gain nothing from being computed together."""
    return lambda stops: [frame(stop) for stop in stops]


class Abandoned(Exception):
    """Nobody is waiting for this result any more."""


CHECKPOINT: ContextVar[Callable[[], object]] = ContextVar("checkpoint", default=bool)
"""Called between the rounds of a slow loop. The server's may wait for a turn, or raise Abandoned."""


def abandonable(steps: Iterable[T]) -> Iterator[T]:
    """Wrap a slow loop in a scene, so that it ends when the user has moved on, and lets others go first."""
    for step in steps:
        CHECKPOINT.get()()
        yield step
