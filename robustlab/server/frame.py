"""The frame that every lesson shares: title, views, controls, the stage, and the words below it."""

import inspect
from functools import partial

import streamlit as st

from robustlab.server import homework, staging, visit
from robustlab.server.widgets import shown
from robustlab.stage import Lesson, View


def show(lesson: Lesson) -> None:
    here = visit.current()
    memory = here.memories[lesson.topic.path]
    view = lesson.view(memory.view)
    st.title(lesson.topic.question, anchor=False)
    labels = {each.key: each.label for each in lesson.views}
    with st.container(key="views"):
        st.segmented_control(
            "View",
            list(labels),
            format_func=labels.__getitem__,
            required=True,
            label_visibility="collapsed",
            **shown(f"view-{lesson.topic.path}", view.key, lambda key: setattr(memory, "view", key)),
        )
    staging.stage(staging.controls(lesson, view), partial(here.follow, lesson))
    if not st.context.is_embedded:
        _words(lesson, view)


def _words(lesson: Lesson, view: View) -> None:
    left, right = st.columns(2, gap="large")
    left.header("The idea", anchor=False)
    left.markdown(inspect.cleandoc(view.idea))
    if view.in_app:
        left.markdown(inspect.cleandoc(view.in_app))
    left.header("Try this", anchor=False)
    left.markdown("\n".join(f"- [{text}]({query})" for text, query in view.tries.items()))
    right.header("The maths", anchor=False)
    maths = right.expander("Folded away by your assignment") if homework.proofs_are_folded() else right
    maths.markdown(inspect.cleandoc(view.maths))
    # These are sent only once opened: typesetting and highlighting them would delay the first picture.
    if (notation := st.expander("Notation", on_change="rerun")).open:
        notation.markdown(lesson.notation_list)
    if (code := st.expander("The code that is running", on_change="rerun")).open:
        if view.stored:
            code.markdown(view.stored)
        code.code(view.source)
    with st.expander("References"):
        st.markdown(lesson.reference_list)
    st.header("Exercises", anchor=False)
    homework.panel(lesson.topic.path)
