"""The lecture's page: the stage over the whole window, with the open slide's controls behind Settings."""

from collections.abc import Mapping
from contextlib import suppress

import streamlit as st

from robustlab.errors import InputError
from robustlab.publish import lecture
from robustlab.publish.lecture import Slide
from robustlab.server import registry, staging, visit
from robustlab.stage import Controls, numerals

PATH = "lecture"
_slides: list[Slide] = []


def give(file: str, *, check: bool = True) -> None:
    """Make this the server's lecture."""
    _slides[:] = lecture.load(file, check=check).slides


def slides() -> list[Slide]:
    if not _slides:
        give(lecture.USUAL, check=False)  # The tests check it.
    return _slides


def follow(link: Mapping[str, str]) -> None:
    here = visit.current()
    here.slide = min(max(0, int(numerals.parse(link.get("slide", "")) or 0)), len(slides()) - 1)
    if (slide := slides()[here.slide]).path:
        here.follow(slide.lesson, link if "view" in link else slide.link)


def show() -> None:
    index = visit.current().slide
    slide = slides()[index]
    if slide.path:
        data = staging.controls(slide.lesson, slide.view)
    else:
        data = staging.NO_VIEW
        st.sidebar.caption("This slide has no settings.")
    near = {}
    for other in {index - 1, index + 1} & set(range(len(slides()))):
        if (neighbour := slides()[other]).path:
            with suppress(InputError):  # Its slide will say so.
                settings = neighbour.view.controls(controls := Controls(neighbour.link))
                token = registry.register(neighbour.view.scene, settings, heavy=controls.heavy)
                near[other] = {"token": token, "settings": controls.summary}
    deck = {"slides": [each.data(notes=True) for each in slides()], "near": near}
    staging.stage(data | {"deck": deck}, follow)
