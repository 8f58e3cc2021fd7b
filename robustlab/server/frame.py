"""The frame that every lesson shares: title, views, controls, the stage, and the words below it."""

import inspect
from functools import partial

import streamlit as st

from robustlab.errors import InputError
from robustlab.lessons import scripts
from robustlab.server import homework, registry, staging, visit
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
    data = staging.controls(lesson, view)
    staging.stage(data, partial(here.follow, lesson))
    if not st.context.is_embedded:
        _words(lesson, view, data["problem"], data["token"])


def _words(lesson: Lesson, view: View, problem: str, token: str | None) -> None:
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
    if (python := st.expander("Copy as Python", on_change="rerun")).open:
        with python:
            _python(lesson, view, problem, token)
    if (code := st.expander("The code that is running", on_change="rerun")).open:
        code.markdown("These are parts of robustlab, to read. For a script to run, open **Copy as Python**.")
        if view.stored:
            code.markdown(view.stored)
        code.code(view.source)
    with st.expander("References"):
        st.markdown(lesson.reference_list)
    st.header("Exercises", anchor=False)
    homework.panel(lesson.topic.path)


@st.fragment(run_every=1)
def _until_built(job: registry.Job) -> None:
    if job.sweep:
        st.rerun()
    st.text("The script comes with the picture.")


def _python(lesson: Lesson, view: View, problem: str, token: str | None) -> None:
    """The script for the present settings, and for where the main slider was last released."""
    on_stage, job = visit.current().shown, registry.find(token or "")
    if job and job.sweep is None and job.account.heavy:  # Building its scene here would jump the queue.
        _until_built(job)
        return
    try:
        if problem or on_stage is None:
            raise InputError(problem)
        script = scripts.script(
            lesson, view, on_stage[1].varied({}), job.sweep.axis if job and job.sweep else None
        )
    except InputError as error:
        st.text(f"There is no script for these settings. {error}")
        return
    name = f"{lesson.topic.path}-{view.key}"
    st.markdown("With robustlab installed, this script prints the numbers in the sentence under the picture.")
    st.code(script.text)
    with st.container(horizontal=True):
        st.download_button("Download the script", script.text, f"{name}.py", on_click="ignore")
        st.download_button("Download as a notebook", script.notebook, f"{name}.ipynb", on_click="ignore")
