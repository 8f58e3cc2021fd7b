"""Checking that a link gives what it says. The page itself falls back to defaults, in silence."""

import math
from collections.abc import Callable, Mapping, Sequence

from robustlab.errors import InputError
from robustlab.stage import clicks, numerals
from robustlab.stage.additions import Addition
from robustlab.stage.controls import Controls
from robustlab.stage.lesson import Lesson
from robustlab.stage.scene import Scene

SWITCHES = "hide", "unfold"
"""Parameters that any view takes, as 0 or 1."""


def faults(
    lesson: Lesson,
    link: Mapping[str, str],
    additions: Sequence[Addition] = (),
    scene: Callable[[], Scene] | None = None,
) -> list[str]:
    """A sentence for each parameter that the view does not know, or whose value it would not take.

    The main slider is checked on the link's scene. A caller who needs that too gives a `scene` that keeps it.
    """
    view, controls = lesson.view(link.get("view")), Controls(link, additions)
    if link.get("view", view.key) != view.key:
        return [
            f"There is no view “{link['view']}”. Choose from {', '.join(each.key for each in lesson.views)}."
        ]
    try:
        settings = view.controls(controls)
        unread = set(link) - {*controls.texts, *SWITCHES, "view"}
        axis = (scene() if scene else view.scene(settings)).axis if unread else None
    except InputError as error:
        return [str(error)]
    found = [f"{key} must be 0 or 1." for key in SWITCHES if link.get(key, "0") not in ("0", "1")]
    for key, text in link.items():
        if key in controls.texts and not _same(text, controls.texts[key]):
            found.append(
                f"{key} cannot be “{text}” here. Try values such as {', '.join(controls.extremes[key])}."
            )
        elif axis and key == axis.key and axis.linked(link) is None:
            found.append(
                f"{key} must lie between {min(axis.values):g} and {max(axis.values):g}, not “{text}”."
            )
        elif axis and key != axis.key and key in unread:
            found.append(f"“{key}” is no setting here. These are: {', '.join([axis.key, *controls.texts])}.")
    return found


def _same(asked: str, taken: str) -> bool:
    a, b = numerals.parse(asked), numerals.parse(taken)
    if a is not None and b is not None:
        return math.isclose(a, b, rel_tol=1e-5)
    as_clicks = clicks.decode(asked)
    if as_clicks and len(as_clicks) == asked.count("~") + 1:
        asked = clicks.encode(as_clicks)
    return set(asked.split(",")) == set(taken.split(","))
