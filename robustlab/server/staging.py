"""A view on a Streamlit page: its controls in the sidebar, and the stage that static/mount.js puts up."""

from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import parse_qsl

import streamlit as st

from robustlab.errors import InputError
from robustlab.server import components, homework, registry, visit
from robustlab.server.widgets import Widgets
from robustlab.stage import Lesson, View

NO_VIEW: dict[str, Any] = {"token": None, "problem": "", "link": {}, "settings": [], "files": [], "path": ""}


def controls(lesson: Lesson, view: View) -> dict[str, Any]:
    """Draw the view's controls and register its sweep. Returns what the stage needs to know of it."""
    here = visit.current()
    memory = here.memories[lesson.topic.path]
    memory.view = view.key
    widgets, token, problem = Widgets(memory), None, ""
    with st.sidebar:
        try:
            if view.proof and homework.proofs_are_folded():
                help = "Your assignment asks you to try the proof yourself first."
                if not widgets.toggle("unfold", "Unfold the worked proof", help=help):
                    raise InputError(
                        "This worked proof is folded away. Try it yourself, then unfold it in the settings."
                    )
            settings = view.controls(widgets)
            token = registry.register(view.scene, settings, heavy=widgets.heavy)
        except InputError as error:
            problem = str(error)
    memory.linked = None
    here.shown, here.job = (view, widgets), registry.find(token or "")
    return {
        "token": token,
        "problem": problem,
        "link": {"view": view.key} | widgets.address(unread=bool(problem)),
        "settings": widgets.summary,
        "files": [file.id for file in memory.files.values()],
        "path": lesson.topic.path,
        "title": f"{lesson.topic.name}, {view.label}",
        "question": lesson.topic.question,
        "exportable": view.exportable,
    }


def stage(data: Mapping[str, Any], follow: Callable[[dict[str, str]], object]) -> None:
    """`follow` takes up an address that the browser has gone to."""
    here = visit.current()
    shown = here.shown

    def heard(kind: str) -> dict[str, Any]:
        report = st.session_state.stage[kind]
        here.heard[kind] = report["id"]
        return report

    def changed() -> None:
        report = heard("changes")
        if shown and report["view"] == shown[0].key:
            for key, text in report["changes"].items():
                shown[1].set(str(key), str(text))

    components.component("mount")(
        key="stage",
        data={**data, "page": here.path, "visit": here.id, "heard": here.heard},
        on_changes_change=changed,
        on_address_change=lambda: follow(dict(parse_qsl(heard("address")["query"], keep_blank_values=True))),
    )
