"""What surrounds every page: the navigation and the app's styles."""

import streamlit as st

from robustlab.lessons import catalogue
from robustlab.paths import ASSETS, SITE
from robustlab.server import components, connection, frame, presenting, visit
from robustlab.stage import Topic


def lesson_page(topic: Topic) -> st.Page:
    return st.Page(lambda: frame.show(catalogue.lesson(topic.path)), title=topic.name, url_path=topic.path)


def navigate() -> None:
    pages = [st.Page(SITE / "pages" / "home.py", title="robustlab", default=True)]
    pages += map(lesson_page, catalogue.TOPICS.values())
    pages.append(st.Page(SITE / "pages" / "homework.py", title="Homework"))
    pages.append(st.Page(presenting.show, title="Lecture", url_path=presenting.PATH, visibility="hidden"))
    page = st.navigation(pages, position="top")
    title = f"{page.title} · robustlab" if page.url_path else page.title
    st.set_page_config(title, str(ASSETS / "icon.svg"), layout="wide", initial_sidebar_state=280)
    st.html(f"<style>{components.read('page.css')}{components.read('homework.css')}</style>")
    connection.notice()
    here = visit.current()
    if here.path != page.url_path:
        here.path = page.url_path
        if here.path == presenting.PATH:
            presenting.follow(st.query_params.to_dict())
        elif here.path in catalogue.TOPICS and st.query_params:  # The menu leads to a lesson as it was left.
            here.follow(catalogue.lesson(here.path), st.query_params.to_dict())
    page.run()
