"""Stages as HTML files that work from disk, with no server and no network."""

import base64
import gzip
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from html import escape
from typing import Any

from robustlab import templates
from robustlab.stage import bundle
from robustlab.stage.lesson import Lesson, View
from robustlab.stage.sweep import Recording
from robustlab.stage.text import html


@dataclass(frozen=True)
class Saved:
    """A view as somebody left it, with its finished sweep."""

    lesson: Lesson
    view: View
    sweep: Recording
    settings: Sequence[str] = ()
    """The controls' values, in words."""
    start: int | None = None
    hidden: bool = False
    script: str = ""
    """Python that prints the numbers at the opening stop."""

    @property
    def data(self) -> dict[str, Any]:
        """What static/alone.js shows."""
        return {
            "name": f"{self.lesson.topic.path}-{self.view.key}",
            "news": self.sweep.news(start=self.start).decode(),
            "settings": self.settings,
            "hidden": self.hidden,
        }


def scripts(shared: bool) -> dict[str, Any]:
    """What templates/scripts.html needs. Pages that share the scripts expect them as files beside them."""
    return {"shared": shared, "plotly": bundle.plotly(), "script": bundle.script(), "style": bundle.style()}


def _packed(script: str) -> str:
    return base64.b64encode(gzip.compress(script.encode(), compresslevel=4, mtime=0)).decode()


@cache
def _packed_scripts() -> list[str]:
    return [_packed(bundle.plotly()), _packed(bundle.script())]


def iframe(saved: Saved) -> str:
    """The stage alone, as a notebook's output. Each output carries its own scripts, so they are compressed."""
    start = f'robustlab.showAlone(document.getElementById("stage"), {json.dumps(saved.data)});'
    title, packed = saved.lesson.topic.question, [*_packed_scripts(), _packed(start)]
    inner = templates.render("notebook.html", title=title, style=bundle.style(), packed=packed)
    size = "width: 100%; aspect-ratio: 16 / 9; min-height: 520px; max-height: 720px; border: 0"
    return f'<iframe title="{escape(title)}" style="{size}" allow="fullscreen" srcdoc="{escape(inner)}"></iframe>'


def page(saved: Saved, links: Mapping[str, str] | None = None, tries: Mapping[str, str] | None = None) -> str:
    """A page with `links` to other files is part of a site. Any other stands alone."""
    lesson, view = saved.lesson, saved.view
    return templates.render(
        "stage.html",
        **scripts(shared=bool(links)),
        title=lesson.topic.question,
        data=saved.data,
        links=links or {},
        tries=tries or {},
        idea=re.sub(r'<a href="(?!http)[^"]*">(.*?)</a>', r"\1", html(view.idea)),  # Such links need the app.
        maths=html(view.maths),
        notation=html(lesson.notation_list),
        references=html(lesson.reference_list),
        stored=html(view.stored),
        code=view.source,
        python=saved.script,
    )
