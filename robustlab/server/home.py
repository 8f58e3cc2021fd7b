"""The front page's cards."""

import streamlit as st

from robustlab.lessons import catalogue
from robustlab.server import site


def show() -> None:
    st.title(catalogue.TITLE, anchor=False)
    st.markdown(catalogue.TAGLINE)
    with st.container(key="cards"):
        for topic in catalogue.TOPICS.values():
            with st.container(border=True, key=f"card-{topic.path}", gap="xsmall"):
                st.html(catalogue.picture(topic.path, st.context.theme.type or "light"))
                st.page_link(site.lesson_page(topic), label=f"**{topic.question}**")
                st.caption(topic.summary)
    st.caption("The previews are stored pictures of each lesson. Lecturers can [open the lecture](lecture).")
