"""The frame that every lesson shares: title, views, controls, the stage, and the words below it."""

import inspect
from typing import Any
from urllib.parse import parse_qsl

import streamlit as st

from robustlab.errors import InputError
from robustlab.server import components, homework, registry, visit
from robustlab.server.widgets import Widgets, shown
from robustlab.stage import Lesson, View


def show(lesson: Lesson) -> None:
    memory = visit.current().memories[lesson.topic.path]
    view = lesson.view(memory.view)
    memory.view = view.key
    controls = Widgets(memory)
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
    token, problem = None, ""
    with st.sidebar:
        try:
            if view.proof and homework.proofs_are_folded():
                help = "Your assignment asks you to try the proof yourself first."
                if not controls.toggle("unfold", "Unfold the worked proof", help=help):
                    raise InputError(
                        "This worked proof is folded away. Try it yourself, then unfold it in the settings."
                    )
            settings = view.controls(controls)
            token = registry.register(view.scene, settings, heavy=controls.heavy)
        except InputError as error:
            problem = str(error)
    memory.linked = None
    _stage(lesson, view, controls, token, problem)
    _words(lesson, view)


def _stage(lesson: Lesson, view: View, controls: Widgets, token: str | None, problem: str) -> None:
    here = visit.current()

    def heard(kind: str) -> dict[str, Any]:
        report = st.session_state.stage[kind]
        here.heard[kind] = report["id"]
        return report

    def changed() -> None:
        if (report := heard("changes"))["view"] == view.key:
            for key, text in report["changes"].items():
                controls.set(str(key), str(text))

    here.shown = view, controls
    components.component("mount")(
        key="stage",
        data={
            "token": token,
            "problem": problem,
            "link": {"view": view.key} | controls.address(unread=bool(problem)),
            "settings": controls.summary,
            "files": [file.id for file in controls.memory.files.values()],
            "page": here.path,
            "path": lesson.topic.path,
            "title": f"{lesson.topic.name}, {view.label}",
            "visit": here.id,
            "heard": here.heard,
        },
        on_changes_change=changed,
        on_address_change=lambda: here.follow(
            lesson, dict(parse_qsl(heard("address")["query"], keep_blank_values=True))
        ),
    )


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
