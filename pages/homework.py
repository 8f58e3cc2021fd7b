"""Every exercise, the student's notebook and report, and the instructor's form."""

import streamlit as st

from robustlab.server import homework

st.title("Homework", anchor=False)
mine, instructor = st.tabs(["My work", "Set an assignment"])
with mine:
    homework.panel()
with instructor:
    homework.assignment_form()
