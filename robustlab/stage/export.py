"""Stages as HTML files that work from disk, with no server and no network."""

import re
from collections.abc import Mapping

from robustlab import templates
from robustlab.stage import bundle
from robustlab.stage.lesson import Lesson, View
from robustlab.stage.sweep import Recording
from robustlab.stage.text import html


def page(
    lesson: Lesson,
    view: View,
    sweep: Recording,
    start: int | None = None,
    links: Mapping[str, str] | None = None,
) -> str:
    """One finished sweep. A page with `links` is part of a site and shares its scripts; any other stands alone."""
    return templates.render(
        "stage.html",
        title=lesson.topic.question,
        name=f"{lesson.topic.path}-{view.key}",
        links=links or {},
        shared=bool(links),
        plotly=bundle.plotly(),
        script=bundle.script(),
        style=bundle.style(),
        frames=templates.in_script(sweep.news(start=start).decode()),
        idea=re.sub(r'<a href="(?!http)[^"]*">(.*?)</a>', r"\1", html(view.idea)),  # Such links need the app.
        maths=html(view.maths),
        notation=html(lesson.notation_list),
        references=html(lesson.reference_list),
        code=view.source,
    )
