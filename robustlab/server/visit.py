"""One browser tab's dealings with the server: a memory for each lesson, kept in step with the address.

The address is read on arrival, and again whenever the stage reports that it has changed. From then on the
memory is the truth, and the stage writes it back to the address without adding to the history.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from secrets import token_hex

import streamlit as st

from robustlab.stage import Lesson
from robustlab.stage.memory import Memory


@dataclass
class Visit:
    id: str = field(default_factory=token_hex)
    """Tells the stage when the server has lost this tab's state."""
    memories: dict[str, Memory] = field(default_factory=lambda: defaultdict(Memory))
    path: str | None = None
    """The page that is open."""
    heard: dict[str, str] = field(default_factory=dict)
    """The id of the stage's last report of each kind, which tells it that the memory has caught up."""

    def follow(self, lesson: Lesson, link: Mapping[str, str]) -> None:
        self.memories[lesson.topic.path].follow(lesson.view(link.get("view")).key, link)


def current() -> Visit:
    if "visit" not in st.session_state:
        st.session_state.visit = Visit()
    return st.session_state.visit
