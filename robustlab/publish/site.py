"""Every lesson as a site that needs no server."""

from collections.abc import Iterator
from pathlib import Path

from robustlab import templates
from robustlab.lessons import catalogue
from robustlab.paths import ASSETS
from robustlab.publish import prepared
from robustlab.stage import bundle
from robustlab.stage.export import Saved, page
from robustlab.stage.text import html


def write_all(folder: Path) -> Iterator[Path]:
    """Write every lesson's default views and an index, yielding each file once it is written."""

    def write(name: str, content: str) -> Path:
        (folder / name).write_text(content, encoding="utf-8")
        return folder / name

    folder.mkdir(parents=True, exist_ok=True)
    yield write("plotly.js", bundle.plotly())
    yield write("stage.js", bundle.script())
    cards = []
    for path, topic in catalogue.TOPICS.items():
        lesson = catalogue.lesson(path)
        links = {f"{path}-{view.key}.html": view.label for view in lesson.views}
        for name, view in zip(links, lesson.views, strict=True):
            sweep = prepared.finished(view.scene, view.settings({}))
            yield write(name, page(Saved(lesson, view, sweep), links={"index.html": "← All lessons"} | links))
        pictures = {theme: catalogue.picture(path, theme) for theme in ("light", "dark")}
        cards.append({"question": topic.question, "links": links, **pictures})
    credits = html((ASSETS / "CREDITS.md").read_text(encoding="utf-8").removeprefix("# Credits"))
    index = templates.render(
        "index.html",
        title=catalogue.TITLE,
        tagline=catalogue.TAGLINE,
        lessons=cards,
        credits=credits,
        typeface=bundle.typeface(),
    )
    yield write("index.html", index)
