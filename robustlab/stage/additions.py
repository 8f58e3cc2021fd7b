"""Things of the user's that join a view's selectors: a model, a loss, a table.

They come from `robustlab.show`, from a course file or, as a formula, from a link. A view offers them with
`Controls.selector`, and its settings hold the chosen one.
"""

import re
import secrets
from dataclasses import dataclass, field
from typing import Any, NamedTuple


@dataclass(frozen=True)
class Addition:
    kind: str
    """Its keyword in `show`, such as "loss"."""
    name: str
    thing: Any = field(compare=False, repr=False)
    stamp: str = field(default_factory=secrets.token_hex)
    """Two additions with one name and one stamp give the same pictures."""
    preferred: bool = False
    """Selectors open on it."""

    @property
    def key(self) -> str:
        """Its value in a link."""
        return "own-" + re.sub(r"\W+", "-", self.name.lower()).strip("-")

    def __getstate__(self) -> tuple[str, ...]:
        """Settings are pickled only to name their sweep. The stamp stands for the thing."""
        return self.kind, self.name, self.stamp


class Typed(NamedTuple):
    """Lets a selector take a formula, such as Typed("ρ", "t", "log(1 + t^2)")."""

    symbol: str
    variables: str
    """One letter each."""
    example: str


EVERYWHERE: list[Addition] = []
"""What `robustlab.add` has given to every view of this process. `show` never writes here."""
