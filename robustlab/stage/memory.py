"""What one visitor has given one lesson. It outlasts changes of view, of data and of page.

A value is kept under its key and its *scope*, which says what the value means: ε for a digit under ℓ∞ is
another value than ε for a photograph. Controls with the same key and scope share a value, in any view.
A position of the main slider is its view's own, unless the view gives that key a scope too.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from robustlab.stage.uploads import Upload


class Own(NamedTuple):
    """The scope of one view's positions, and of those parameters of its link that no control has read yet."""

    view: str


class Passing(NamedTuple):
    """A scope of one view that is forgotten as soon as the view has another."""

    view: str
    when: Hashable


@dataclass
class Memory:
    view: str = ""
    values: dict[tuple[str, Hashable], str] = field(default_factory=dict)
    """Only what the visitor chose. A default or a guess is never written here."""
    files: dict[str, Upload] = field(default_factory=dict)
    linked: set[str] | None = None
    """While a link is being taken up, its keys. The settings that it leaves out go back to their defaults."""

    def follow(self, view: str, link: Mapping[str, str]) -> None:
        """Take up a link. Files, and the settings that its view does not use, stay."""
        self.view, self.linked = view, set(link)
        self.values = {name: text for name, text in self.values.items() if name[1] != Own(view)}
        self.values |= {
            (key, Own(view)): text for key, text in link.items() if key not in ("view", "hide", "slide")
        }

    def claim(self, key: str, scope: Hashable) -> None:
        """File what the link says of this key under the scope that it turns out to have."""
        if (key, Own(self.view)) in self.values:
            self.values[key, scope] = self.values.pop((key, Own(self.view)))
        elif self.linked is not None and key not in self.linked:
            self.values.pop((key, scope), None)

    def forget(self, key: str, but: Passing) -> None:
        def has_passed(scope: Hashable) -> bool:
            return isinstance(scope, Passing) and scope.view == but.view and scope != but

        self.values = {
            name: text for name, text in self.values.items() if name[0] != key or not has_passed(name[1])
        }

    def copy(self) -> "Memory":
        return Memory(self.view, dict(self.values), dict(self.files))
