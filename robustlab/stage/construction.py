"""Problems that are solved in a view. The answer is the view's address, and marking computes it again."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any
from urllib.parse import parse_qsl, urlencode

from robustlab.errors import InputError
from robustlab.stage import numerals
from robustlab.stage.controls import Controls
from robustlab.stage.exercise import Problem, Verdict
from robustlab.stage.lesson import Lesson

State = Mapping[str, Any]
"""Each control's value, and the main slider's, by its name in links. "settings" holds the view's settings."""
AGAIN = "Open the exercise's link again."


class _Reading(Controls):
    def __init__(self, link: Mapping[str, str]) -> None:
        super().__init__(link)
        self.state: dict[str, Any] = {}
        self.labels: dict[str, str] = {}

    def draw(self, kind: str, key: str, label: str, help: str, value: Any, **details: Any) -> None:
        self.state[key], self.labels[key] = value, label


def constructed(
    question: str,
    lesson: Lesson,
    start: State,
    judge: Callable[[State], Verdict],
    *,
    example: State,
    wrong: Sequence[State],
) -> Problem:
    """The student opens the link `start`, and may change only the parameters that `example` names.

    `example` is a right answer. If it names the main slider, that slider's range must lie within 0 to 1.
    Nothing else of the student's link is used, so that link cannot ask for a large computation or a download.
    """
    view, opening = lesson.view(start["view"]), {key: str(value) for key, value in start.items()}
    fixed = {key: text for key, text in opening.items() if key not in example}

    def read(address: str) -> State:
        path, _, query = address.strip().partition("?")
        link = dict(parse_qsl(query, keep_blank_values=True))
        if path != lesson.topic.path or lesson.view(link.get("view")) is not view:
            raise InputError(f"This exercise is handed in from the view “{view.label}”. {AGAIN}")
        controls = _Reading(fixed | {key: link[key] for key in example if key in link})
        controls.state["settings"] = view.controls(controls)
        for key, text in controls.link.items():
            if key not in example and link.get(key) not in (text, fixed.get(key, text)):
                raise InputError(f"“{controls.labels[key]}” must stay as the exercise sets it. {AGAIN}")
        # The one parameter that no control reads is the main slider's.
        for key in opening.keys() - controls.link.keys() - {"view"}:
            position = numerals.parse(link.get(key, "" if key in example else opening[key]))
            if key not in example and (position is None or not math.isclose(position, float(opening[key]))):
                raise InputError(
                    "Put the main slider back where the exercise sets it, and hand the view in again."
                )
            if key in example and (position is None or not 0 <= position <= 1):
                raise InputError("Move the main slider to your answer, and hand the view in again.")
            controls.state[key] = position
        return controls.state

    def address(changes: State) -> str:
        return f"{lesson.topic.path}?{urlencode({**opening, **changes})}"

    return Problem(
        question,
        f"?{urlencode(opening)}",
        address(example),
        lambda given: judge(read(given)),
        [address(changes) for changes in wrong],
    )
