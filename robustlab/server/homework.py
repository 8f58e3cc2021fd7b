"""The homework panel, under each lesson and on its own page, and the form that sets an assignment."""

import streamlit as st

from robustlab.errors import InputError
from robustlab.homework import assignment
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
    st.markdown("Choose the exercises and share the link. Each student gets different numbers.")
    help = "Students' numbers depend on it, so a new title each term gives new numbers."
    title = st.text_input("Title", "Homework 1", max_chars=assignment.TITLE_LENGTH, help=help)
    chosen: list[str] = []
    for path, entry in catalogue.TOPICS.items():
        keys = [key for key, exercise in ALL.items() if exercise.lesson == path]
        chosen += st.pills(
            entry.name,
            keys,
            format_func=lambda key: ALL[key].title,
            selection_mode="multi",
            help=entry.question,
            wrap=True,
        )
    help = f"Up to {assignment.MOST_QUESTIONS}. Students answer in free text, which is not marked."
    lines = st.text_area("Your own questions, one per line", help=help).splitlines()
    questions = tuple(line.strip() for line in lines if line.strip())
    help = "The maths under each view, and the views that are worked proofs, start closed. Students can open them."
    fold = st.toggle("Fold the worked proofs away", help=help)
    try:
        if not chosen and not questions:
            raise InputError("Choose an exercise, or write a question, to get a link.")
        if len(questions) > assignment.MOST_QUESTIONS:
            raise InputError(f"An assignment has at most {assignment.MOST_QUESTIONS} questions of your own.")
        code = assignment.Assignment(title, tuple(key for key in ALL if key in chosen), questions, fold).code
    except InputError as error:
        st.info(str(error))
        return
    st.code(f"{st.context.url}?assignment={code}", language=None, wrap_lines=True)
    st.markdown("To mark the reports: `robustlab check --assignment 'LINK' reports/*.html > grades.csv`")
