"""One browser tab's dealings with the server: a memory for each lesson, kept in step with the address.

The address is read on arrival, and again whenever the stage reports that it has changed. From then on the
memory is the truth, and the stage writes it back to the address without adding to the history.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from secrets import token_hex
from weakref import WeakValueDictionary

import streamlit as st

from robustlab.server.registry import Job
from robustlab.stage import Controls, Lesson, View
from robustlab.stage.memory import Memory


@dataclass
class Visit:
    id: str = field(default_factory=token_hex)
    """Known only to this tab. Another tells the stage that the server has lost the tab's state."""
    memories: dict[str, Memory] = field(default_factory=lambda: defaultdict(Memory))
    path: str | None = None
    """The page that is open."""
    slide: int = 0
    heard: dict[str, str] = field(default_factory=dict)
    """The id of the stage's last report of each kind, which tells it that the memory has caught up."""
    shown: tuple[View, Controls] | None = None
    """The open view and its controls, from which a dragged control's frames are computed."""
    job: Job | None = None
    """The open view's job. Holding it keeps it, however full the cache is."""

    def follow(self, lesson: Lesson, link: Mapping[str, str]) -> None:
        self.memories[lesson.topic.path].follow(lesson.view(link.get("view")).key, link)


_visits: WeakValueDictionary[str, Visit] = WeakValueDictionary()


def current() -> Visit:
    if "visit" not in st.session_state:
        st.session_state.visit = visit = Visit()
        _visits[visit.id] = visit
    return st.session_state.visit


def find(id: str) -> Visit | None:
    return _visits.get(id)
