"""Sites that need no server: every lesson, or one lecture as a deck."""

import json
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qsl

from robustlab import templates
from robustlab.errors import InputError
from robustlab.lessons import catalogue
from robustlab.lessons.scripts import exported
from robustlab.paths import ASSETS
from robustlab.publish import prepared
from robustlab.publish.lecture import Lecture
from robustlab.stage import Controls, Lesson, bundle, export
from robustlab.stage.export import Saved
from robustlab.stage.text import html

Files = Iterator[tuple[str, str]]
"""Each file's name and text."""
NEEDS_APP = "<p>This view answers your clicks, so it works only in the robustlab app.</p>"


def write(folder: Path, files: Files, report: Callable[[str], object] = print) -> None:
    """Put the files in the folder once all of them are ready, so that an interruption leaves it as it was."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as draft:
        for name, text in files:
            (Path(draft) / name).write_text(text, encoding="utf-8")
            report(str(folder / name))
        shutil.copytree(draft, folder, dirs_exist_ok=True, copy_function=shutil.move)
        folder.chmod(0o755)  # copytree gives it the draft's private mode.


def lessons(report: Callable[[str], object] = print) -> Files:
    """Every view with its "try this" links, and an index."""
    yield from _scripts()
    cards = []
    for path, topic in catalogue.TOPICS.items():
        lesson = catalogue.lesson(path)
        tabs = {f"{path}-{view.key}.html": view.label for view in lesson.views if view.exportable}
        yield from _pages(lesson, {"index.html": "← All lessons"} | tabs, report)
        pictures = {theme: catalogue.picture(path, theme) for theme in ("light", "dark")}
        cards.append({"question": topic.question, "links": tabs, **pictures})
    credits = html((ASSETS / "CREDITS.md").read_text(encoding="utf-8").removeprefix("# Credits"))
    words = {"title": catalogue.TITLE, "tagline": catalogue.TAGLINE, "credits": credits}
    yield "index.html", templates.render("index.html", **words, lessons=cards, typeface=bundle.typeface())


def deck(lecture: Lecture, *, notes: bool) -> Files:
    """`index.html`, which opens on the title, and a script with each view's frames."""
    yield from _scripts()
    slides = []
    for index, slide in enumerate(lecture.slides):
        if slide.path and not slide.view.exportable:
            slide = replace(slide, path="", words=NEEDS_APP)
        if slide.path:
            data = json.dumps(_saved(slide.lesson, slide.link).data)
            yield f"slide-{index}.js", f"document.currentScript.view = {data};"
        slides.append(slide.data(notes=notes))
    yield (
        "index.html",
        templates.render("deck.html", **export.scripts(shared=True), title=lecture.title, slides=slides),
    )


def _scripts() -> Files:
    yield "plotly.js", bundle.plotly()
    yield "stage.js", bundle.script()


def _saved(lesson: Lesson, link: Mapping[str, str]) -> Saved:
    view, controls = lesson.view(link.get("view")), Controls(link)
    sweep = prepared.finished(view.scene, view.controls(controls))
    python = exported(lesson, view, Controls(link), sweep.axis)
    return Saved(lesson, view, sweep, controls.summary, sweep.axis.linked(link), script=python)


def _pages(lesson: Lesson, tabs: Mapping[str, str], report: Callable[[str], object]) -> Files:
    """Links that differ only in the slider's position share a file, which reads that from its address."""
    pages: dict[str, Saved] = {}
    names: dict[bytes, str] = {}
    addresses: dict[str, str] = {}
    for query in prepared.queries(lesson):
        link = dict(parse_qsl(query[1:]))
        view = lesson.view(link["view"])
        if not view.exportable:
            continue
        try:
            request = prepared.identity(view.scene, (view.key, view.settings(link)))
            if request not in names:
                others = sum(saved.view is view for saved in pages.values())
                name = f"{lesson.topic.path}-{view.key}{f'-{others}' if others else ''}.html"
                pages[name], names[request] = replace(_saved(lesson, link), start=None), name
            addresses[query] = names[request] + query
        except InputError as error:
            report(f"{lesson.topic.path}{query} was left out. {error}")
    for name, saved in pages.items():
        tries = {words: addresses[query] for words, query in saved.view.tries.items() if query in addresses}
        yield name, export.page(saved, tabs, tries)
