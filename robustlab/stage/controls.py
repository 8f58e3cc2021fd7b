"""A view's controls, read from the parameters of a link or from a visitor's memory.

`Controls` needs no browser, so a link gives the same settings to the page, to a test and to an export.
The page uses a subclass that also draws each control. A value that is missing or bad takes the default.
"""

import builtins
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from robustlab.errors import InputError
from robustlab.functions import formula
from robustlab.stage import clicks, numerals, strokes
from robustlab.stage.additions import EVERYWHERE, Addition, Typed
from robustlab.stage.clicks import Click
from robustlab.stage.memory import Memory, Own, Passing
from robustlab.stage.numerals import write
from robustlab.stage.strokes import Strokes
from robustlab.stage.uploads import Upload

T = TypeVar("T")
ASK_FOR_FILE = "Choose a file in the settings. A file does not travel with a link, or outlast a restart."


class Controls:
    def __init__(self, given: Mapping[str, str] | Memory, additions: Sequence[Addition] = ()) -> None:
        if isinstance(given, Memory):
            self.memory = given
        else:
            self.memory = Memory()
            self.memory.follow("", given)
        self.view = self.memory.view
        self.scopes: dict[str, Hashable] = {}
        self.texts: dict[str, str] = {}
        """Each control that was read, with its value as a link writes it."""
        self.defaults: dict[str, str] = {}
        self.extremes: dict[str, list[str]] = {}
        """The ends of each control's range, for tests to visit."""
        self.summary: list[str] = []
        """The settings in words, for where the controls are out of sight. Folded ones count once changed."""
        self.heavy = False
        """Set this if the view will compute for seconds, so that the server lets light views go first."""
        self.additions = [*EVERYWHERE, *additions]
        self.taken: builtins.set[Addition] = set()
        """Those additions that a selector has chosen."""
        self._folded = False

    @property
    def link(self) -> dict[str, str | None]:
        """Each control's text, or None at its default."""
        return {key: None if text == self.defaults[key] else text for key, text in self.texts.items()}

    def scope(self, key: str, scope: Hashable = None) -> None:
        """Say what a key's value depends on, before it is read. Each scope keeps a value of its own.

        For the main slider's key, this shares the position with every view that gives the same scope.
        A control's scope is None unless this is called.
        """
        if key not in self.scopes:
            self.scopes[key] = scope
            self.memory.claim(key, scope)

    def restart(self, key: str, when: Hashable) -> None:
        """A scope that keeps nothing: the key goes back to its default each time that `when` changes."""
        self.scope(key, Passing(self.view, when))
        self.memory.forget(key, but=Passing(self.view, when))

    def set(self, key: str, text: str) -> None:
        """Record the visitor's change to a control or to the main slider."""
        self.memory.values[key, self.scopes.get(key, Own(self.view))] = text
        if self.memory.linked is not None:
            self.memory.linked.add(key)

    def varied(self, link: Mapping[str, str]) -> "Controls":
        """Fresh controls on a copy of the memory, with whatever this link has changed since these were read."""
        memory, before = self.memory.copy(), self.address()
        for key, text in link.items():
            if text != before.get(key):
                memory.values[key, self.scopes.get(key, Own(self.view))] = text
        return Controls(memory)

    def address(self, *, unread: bool = False) -> dict[str, str]:
        """The parameters of a link to this view as it stands.

        With `unread`, also the settings that a problem, such as a missing file, kept from being read.
        """
        kept = {
            key: text
            for (key, scope), text in self.memory.values.items()
            if scope == self.scopes.get(key, Own(self.view)) or (unread and scope is None)
        }
        return {key: text for key, text in (self.link | kept | self.link).items() if text is not None}

    def choice(
        self, key: str, label: str, options: Mapping[str, str], *, help: str, default: str | None = None
    ) -> str:
        """One of the options' keys, which go in the URL. Their labels can be reworded freely."""
        value = self._one_of(key, list(options), default)
        self.draw("choice", key, label, help, value, options=options)
        return value

    def offered(self, kind: str) -> list[Addition]:
        return [addition for addition in self.additions if addition.kind == kind]

    def selector(
        self,
        key: str,
        label: str,
        options: Mapping[str, str],
        additions: Sequence[Addition],
        *,
        help: str,
        default: str | None = None,
        typed: Typed | None = None,
    ) -> str | Addition:
        """A `choice` that the user's things join, such as `c.offered("loss")`, and a formula if it is `typed`."""
        own = {addition.key: addition for addition in additions}
        labels = {**options, **{name: addition.name for name, addition in own.items()}}
        default = next((name for name, addition in own.items() if addition.preferred), default)
        chosen = self.choice(
            key, label, labels | ({"formula": "Your formula"} if typed else {}), help=help, default=default
        )
        if typed and chosen == "formula":
            self.scope("formula", typed.variables)
            label = f"{typed.symbol}({', '.join(typed.variables)})"
            # One character more than a formula may have, so that a longer one is refused and not cut short.
            text = self.text(
                "formula", label, default=typed.example, help=formula.HELP, limit=formula.LONGEST + 1
            )
            return Addition("formula", "Your formula", formula.Formula(text, typed.variables), stamp=text)
        if chosen in own:
            self.taken.add(own[chosen])
        return own.get(chosen, chosen)

    def extra(self, kind: str, label: str, *, help: str) -> Addition | None:
        """A user's thing to draw beside ours. The selector appears only if there is one of this kind."""
        if not (offered := self.offered(kind)):
            return None
        chosen = self.selector(kind, label, {"none": "None"}, offered, help=help)
        return None if isinstance(chosen, str) else chosen

    def gallery(self, key: str, label: str, pictures: Mapping[str, Path], *, help: str, default: str) -> str:
        """A choice between thumbnails."""
        value = self._one_of(key, list(pictures), default)
        self.draw("gallery", key, label, help, value, pictures=pictures)
        return value

    def several(
        self, key: str, label: str, options: Mapping[str, str], *, help: str, default: Sequence[str]
    ) -> tuple[str, ...]:
        """At least one of the options' keys, in the options' order. Keys must hold no comma."""
        asked = self._text(key).split(",")
        usual = tuple(option for option in options if option in default)
        value = tuple(option for option in options if option in asked) or usual
        self._keep(key, ",".join(value), ",".join(usual), [next(iter(options)), ",".join(options)])
        self.draw("several", key, label, help, list(value), options=options)
        return value

    def toggle(self, key: str, label: str, *, help: str, default: bool = False) -> bool:
        value = self._one_of(key, ["0", "1"], str(int(default))) == "1"
        self.draw("toggle", key, label, help, value)
        return value

    def slider(
        self,
        key: str,
        label: str,
        low: float,
        high: float,
        *,
        step: float,
        default: float,
        help: str,
        slow: bool = False,
    ) -> float:
        """A slider redraws the picture while it is held. A `slow` one starts training, so it acts on release."""
        value = self._number(key, low, high, default)
        stops = [round(low + i * step, 10) for i in range(round((high - low) / step) + 1)]
        self.draw("slider", key, label, help, value, stops=stops, text="{:g}".format, slow=slow)
        return value

    def integer(
        self, key: str, label: str, low: int, high: int, *, default: int, help: str, slow: bool = False
    ) -> int:
        """A slider or, over a long range such as a seed's, a box to type in."""
        value = int(self._number(key, low, high, default, whole=True))
        if high - low > 500:
            self.draw("box", key, label, help, value, span=(low, high))
        else:
            self.draw("slider", key, label, help, value, stops=range(low, high + 1), text=str, slow=slow)
        return value

    def seed(self, *, help: str) -> int:
        return self.integer("seed", "Seed", 0, 9999, default=0, help=help)

    def scale(
        self,
        key: str,
        label: str,
        stops: Sequence[float],
        *,
        default: float,
        help: str,
        text: Callable[[float], str] = "{:g}".format,
        slow: bool = False,
    ) -> float:
        """A slider over rising stops that need not be evenly spaced."""
        asked = self._number(key, stops[0], stops[-1], default)
        value = min(stops, key=lambda stop: abs(stop - asked))
        self.texts[key] = write(value)
        self.draw("slider", key, label, help, value, stops=stops, text=text, slow=slow)
        return value

    def text(self, key: str, label: str, *, help: str, default: str = "", limit: int = 200) -> str:
        value = self._text(key, default)[:limit]
        self._keep(key, value, default, ["", "<b>?</b>"])
        self.draw("text", key, label, help, value, limit=limit)
        return value

    def clicks(
        self, key: str, label: str, *, help: str, scope: Hashable = None, only_x: bool = False
    ) -> tuple[Click, ...]:
        """Clicks on the Plots that name this key, oldest first. With `only_x`, one typed number is a place."""
        self.scope(key, scope)
        made = clicks.decode(self._text(key))
        self._keep(key, clicks.encode(made), "", ["0_0~0_0~1_1"])
        self.draw("clicks", key, label, help, made, only_x=only_x)
        return made

    def sketch(self, key: str, label: str, *, help: str, default: Strokes = ()) -> Strokes:
        """A pad to draw on. Points lie in the unit square, with y running down. It may be empty."""
        usual = strokes.encode(default)
        drawn = strokes.decode(self._text(key, usual))
        code = usual if drawn is None else strokes.encode(drawn)
        self._keep(key, code, usual, ["", "gg"])
        self.draw("sketch", key, label, help, code)
        return strokes.decode(code) or ()

    def upload(self, key: str, label: str, *, help: str, megabytes: int = 50) -> Upload:
        """The visitor's file. Without one, an InputError asks for it."""
        self.draw("upload", key, label, help, None, megabytes=megabytes)
        if key not in self.memory.files:
            raise InputError(ASK_FOR_FILE)
        return self.memory.files[key]

    def read(self, file: Upload, reader: Callable[..., T], **options: Hashable) -> T:
        """`reader(the file's bytes, **options)`, which runs once and waits its turn among all visitors' files."""
        content = file.read(reader, options).result()
        if isinstance(content, InputError):
            raise InputError(str(content))
        return content

    def fetch(self, label: str, job: Callable[[Callable[[float], object] | None], object]) -> None:
        """Run a download that reports the fraction done."""
        job(None)

    def caption(self, text: str) -> None:
        """A line of plain text among the controls."""

    @contextmanager
    def more(self, label: str = "More settings") -> Iterator[None]:
        """Fold secondary controls away."""
        self._folded = True
        try:
            yield
        finally:
            self._folded = False

    def draw(self, kind: str, key: str, label: str, help: str, value: Any, **details: Any) -> None:
        """Show a control. Here that only adds it to the summary."""
        if self._folded and self.link.get(key) is None:
            return
        match kind:
            case "choice":
                self.summary.append(f"{label}: {details['options'][value]}")
            case "slider":
                self.summary.append(f"{label} = {details['text'](value)}")
            case "box" | "text" if self.link[key] is not None or key == "formula":
                self.summary.append(f"{label}: {value}")
            case "toggle" if self.link[key] is not None:
                self.summary.append(f"{label}: {'on' if value else 'off'}")

    def _text(self, key: str, default: str = "") -> str:
        self.scope(key)
        return self.memory.values.get((key, self.scopes[key]), default)

    def _keep(self, key: str, text: str, default: str, extremes: list[str]) -> None:
        self.texts[key], self.defaults[key] = text, default
        self.extremes[key] = extremes

    def _one_of(self, key: str, options: list[str], default: str | None) -> str:
        default = options[0] if default is None else default
        value = self._text(key) if self._text(key) in options else default
        self._keep(key, value, default, options if len(options) <= 12 else [options[0], options[-1]])
        return value

    def _number(self, key: str, low: float, high: float, default: float, whole: bool = False) -> float:
        value = numerals.parse(self._text(key))
        slack = 1e-9 * (high - low)
        if value is None or not low - slack <= value <= high + slack or (whole and value % 1):
            value = default
        value = min(max(value, low), high)
        self._keep(key, write(value), write(default), [write(low), write(high)])
        return value
