"""A lecture: one Markdown file, in which `#` is the title and each `##` is a slide."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token

from robustlab.errors import InputError
from robustlab.lessons import catalogue
from robustlab.paths import ASSETS
from robustlab.stage import Lesson, View, links
from robustlab.stage.text import html

SHIPPED = ASSETS / "lectures"
USUAL = "robustness"
MOST_BYTES = 1_000_000
LINK = re.compile(
    r"""(?<!!)\[(?P<words>[^\]]*)\]\(<?(?P<named>[^\s)>]+)[^)]*\)        # [words](address)
    | (?<![\w/(])[`<]?(?P<bare>(?:https?://|/?\w+\?\w+=)[^\s<>`]*[^\s<>`.,;:)])[`>]?""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Slide:
    line: int
    heading: str
    words: str
    """HTML, as the heading is. On a slide with a view these are the speaker's notes."""
    path: str = ""
    """Its view's lesson, if it has a view."""
    link: dict[str, str] = field(default_factory=dict)
    to: str | None = None
    """Where a clicker stops stepping. Without it, at the slider's end."""

    @property
    def lesson(self) -> Lesson:
        return catalogue.lesson(self.path)

    @property
    def view(self) -> View:
        return self.lesson.view(self.link.get("view"))

    @property
    def address(self) -> str:
        return f"{self.path}?{urlencode(self.link)}"

    def faults(self) -> list[str]:
        if found := links.faults(self.lesson, self.link):
            return found
        if self.to is not None:
            axis = self.view.scene(self.view.settings(self.link)).axis
            if axis.linked({axis.key: self.to}) is None:
                return [f"to must be a value of the slider {axis.key}, not “{self.to}”."]
        return []

    def data(self, *, notes: bool) -> dict[str, Any]:
        """What static/deck.js shows."""
        if not self.path:
            return {"heading": self.heading, "text": self.words, "notes": "", "link": None, "to": None}
        shown = {
            "heading": self.heading,
            "text": "",
            "link": {"view": self.view.key} | self.link,
            "to": self.to,
        }
        return shown | {"notes": self.words if notes else ""}


@dataclass(frozen=True)
class Lecture:
    title: str
    slides: tuple[Slide, ...]
    """The first is the title's."""


def load(name: str | Path = USUAL, *, check: bool = True) -> Lecture:
    """The lecture in a file, or a shipped one by name. With `check`, every link must give what it says."""
    shipped = {file.stem: file for file in SHIPPED.glob("*.md")}
    file = Path(name) if Path(name).is_file() or str(name) not in shipped else shipped[str(name)]
    if not file.is_file():
        raise InputError(
            f"There is no file {file}. The shipped lectures are {' and '.join(sorted(shipped))}."
        )
    if file.stat().st_size > MOST_BYTES:
        raise InputError(f"{file} is over {MOST_BYTES // 10**6} MB, which is more than any lecture.")
    try:
        lecture = parse(file.read_text(encoding="utf-8-sig"), file.stem)
    except UnicodeDecodeError as error:
        raise InputError(f"{file} is not UTF-8 text. Save it again with that encoding.") from error
    except InputError as error:
        raise InputError(f"{file}, {error}") from error
    viewed = [slide for slide in lecture.slides if slide.path and check]
    if faults := [f"{file}, line {slide.line}: {fault}" for slide in viewed for fault in slide.faults()]:
        raise InputError("\n".join(faults))
    return lecture


def parse(markdown: str, untitled: str = "Lecture") -> Lecture:
    markdown = re.sub(r"(?s)\A---\n.*?\n---\n|<!--.*?-->", lambda cut: "\n" * cut[0].count("\n"), markdown)
    lines, tokens = markdown.split("\n"), MarkdownIt("js-default").parse(markdown)
    texts = [(token, before) for before, token in pairwise(tokens) if token.type == "inline" and token.map]
    titles, headings = (
        [token for token, before in texts if (before.tag, before.level) == (tag, 0)] for tag in ("h1", "h2")
    )
    if not headings:
        raise InputError("line 1: there is no slide. Start each with a line such as “## Your question”.")
    ends = {_span(token)[0]: _span(before)[1] for token, before in texts if before.type == "heading_open"}
    starts = [*(_span(token)[0] for token in headings), len(lines)]
    title = next((token for token in titles if _span(token)[0] < starts[0]), None)
    name, below = (title.content, ends[_span(title)[0]]) if title else (untitled, 0)
    slides = [_text_slide(1, name, lines[below : starts[0]])]
    for heading, (start, end) in zip(headings, pairwise(starts), strict=True):
        within = [token for token, _ in texts if ends[start] <= _span(token)[0] < end]
        slides.append(_slide(start + 1, heading.content, lines[ends[start] : end], within))
    return Lecture(name, tuple(slides))


def _span(token: Token) -> list[int]:
    return token.map or [0, 0]


def _text_slide(line: int, heading: str, body: list[str]) -> Slide:
    return Slide(line, html(heading, inline=True), html("\n".join(body)))


def _slide(line: int, heading: str, body: list[str], paragraphs: list[Token]) -> Slide:
    for token in paragraphs:
        for found in LINK.finditer(token.content):
            address = urlsplit((found["named"] or found["bare"]).replace("&amp;", "&"))
            link, path = (
                dict(parse_qsl(address.query, keep_blank_values=True)),
                address.path.strip("/").rpartition("/")[2],
            )
            is_local = address.hostname in ("localhost", "127.0.0.1") or not (address.scheme or "." in path)
            if not (is_local and path) and "view" not in link:
                continue  # A link to a paper, say.
            at = _span(token)[0] + token.content.count("\n", 0, found.start()) + 1
            if path not in catalogue.TOPICS:
                raise InputError(
                    f"line {at}: there is no lesson “{path}”. Choose from {', '.join(catalogue.TOPICS)}."
                )
            alone = re.compile(rf"^\W*?{re.escape(found[0])}\s*$")
            notes = [
                "" if alone.match(text) else text.replace(found[0], found["words"] or "") for text in body
            ]
            text, to = _text_slide(line, heading, notes), link.pop("to", None)
            link.pop("embed", None)
            return Slide(at, text.heading, text.words, path, link, to)
    return _text_slide(line, heading, body)
