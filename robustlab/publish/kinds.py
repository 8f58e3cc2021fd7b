"""The keywords of `robustlab.show` and `robustlab.add`: what a user may bring, and how each is checked.

A new kind is a line in KINDS, and a `Controls.selector` in each view that can draw it.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from robustlab.errors import InputError
from robustlab.stage.additions import Addition


def function(thing: Any) -> Any:
    if not callable(thing):
        raise InputError(f"Pass a function, not {thing!r:.40}. To choose one of ours, name it in the link.")
    return thing


def _model(thing: Any, **details: Any) -> Any:
    from robustlab.lessons.attacks.classifier import Classifier

    return Classifier.of(thing, **details)


def _images(thing: Any) -> Any:
    from robustlab.files.batches import as_batch

    return as_batch(thing)


def _loss(thing: Any) -> Any:
    from robustlab.regression import Loss, tabulated

    return thing if isinstance(thing, Loss) else tabulated.tabulate(function(thing))


def _table(thing: Any) -> Any:
    import pandas as pd

    if not isinstance(thing, pd.DataFrame):
        raise InputError(f"data must be a pandas DataFrame, not {type(thing).__name__}.")
    table = thing.convert_dtypes().set_axis([str(name) for name in thing.columns], axis=1)
    if table.columns.has_duplicates:
        raise InputError(
            f"Two columns are named “{table.columns[table.columns.duplicated()][0]}”. Rename one."
        )
    table.attrs = {"notes": thing.attrs.get("notes", [])}
    return table


class Kind(NamedTuple):
    unnamed: str
    """What it is called when it has no name of its own."""
    check: Callable[..., Any] = function
    """From what the user gave to what the views use."""
    details: tuple[str, ...] = ()
    """Further keywords that go to `check`."""


KINDS = {
    "model": Kind("Your model", _model, ("images", "labels", "classes", "normalize")),
    "images": Kind("Your images", _images),
    "loss": Kind("Your loss", _loss),
    "transform": Kind("Your f"),
    "function": Kind("Your f"),
    "data": Kind("Your data", _table),
    "attack": Kind("Your attack"),
    "fit": Kind("Your fit"),
    "perturbation": Kind("Your Z"),
    "rule": Kind("Your rule"),
}


def additions(given: Mapping[str, Any], name: str | None, *, preferred: bool) -> list[Addition]:
    """The checked things behind these keywords. Without a `name`, a function goes by its own."""
    left, found = {key: value for key, value in given.items() if value is not None}, []
    for key, kind in KINDS.items():
        if key in left:
            thing = left.pop(key)
            details = {detail: left.pop(detail) for detail in kind.details if detail in left}
            own_name = getattr(thing, "__name__", "")
            called = str(name or (own_name if own_name.isidentifier() else kind.unnamed))
            found.append(Addition(key, called, kind.check(thing, **details), preferred=preferred))
    for key in left:
        owners = [f"{owner}=" for owner, kind in KINDS.items() if key in kind.details]
        raise InputError(
            f"{key}= goes with {' or '.join(owners)}."
            if owners
            else f"There is no keyword {key}=. You can bring {', '.join(KINDS)}. Settings go in the link."
        )
    return found
