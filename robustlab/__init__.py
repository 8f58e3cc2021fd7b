"""Robustness in machine learning: the mathematics behind the dashboard.

Import a topic by name (``from robustlab import attacks``). Nothing is loaded here,
so that a topic that needs no torch does not pay for it. `show` draws any view in a notebook,
and `add` puts your own model or function in the app.
"""

from importlib import import_module
from typing import Any

from robustlab.errors import InputError

__all__ = ["InputError", "add", "show"]
_HOMES = {"show": "robustlab.publish.notebook", "add": "robustlab.publish.course"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'robustlab' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*globals(), *_HOMES]
