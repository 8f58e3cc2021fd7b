"""The homework panel, under each lesson and on its own page, and the form that sets an assignment."""

import streamlit as st

from robustlab.homework.exercises import ALL
from robustlab.lessons import catalogue
from robustlab.server import components


def proofs_are_folded() -> bool:
    """What the assignment in this browser asks for, once the panel has reported it."""
    return st.session_state.get("fold", False)


def panel(lesson: str | None = None) -> None:
    """One lesson's exercises or, without a lesson, all of them and the notebook."""
    names = {path: entry.name for path, entry in catalogue.TOPICS.items()}
    components.component("homework")(
        key="homework",
        data={"lesson": lesson, "names": names, "fold": proofs_are_folded()},
        on_fold_change=lambda: st.session_state.update(fold=bool(st.session_state.homework.fold["on"])),
    )


def assignment_form() -> None:
    offered = [{"key": e.key, "title": e.title, "form": e.form, "lesson": e.lesson} for e in ALL.values()]
    lessons = [
        {"name": topic.name, "exercises": [each for each in offered if each["lesson"] == path]}
        for path, topic in catalogue.TOPICS.items()
    ]
    components.component("assignment_form")(key="assignment_form", data={"lessons": lessons})
