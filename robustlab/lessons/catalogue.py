"""The lessons, in teaching order. Listing them loads none of their mathematics."""

import base64
import runpy
from functools import cache
from importlib import import_module
from pathlib import Path

from robustlab.paths import SITE
from robustlab.stage import Lesson, Topic

ORDER = "attacks", "training", "defences", "hashing", "losses", "lasso", "boosting", "gan", "stableopt"

TITLE = "Robustness in machine learning"
TAGLINE = "What breaks a learning algorithm, and what makes it hold? Pick a question and drag the slider."
TOPICS: dict[str, Topic] = {path: import_module(f"robustlab.lessons.{path}").TOPIC for path in ORDER}


@cache
def lesson(path: str) -> Lesson:
    """What the lesson's page declares."""
    return runpy.run_path(str(SITE / "pages" / f"{path}.py"))["LESSON"]


def preview(path: str, theme: str) -> Path:
    """The lesson's picture for the front page. `python -m tools.previews` makes it."""
    return Path(__file__).parent / path / f"preview-{theme}.webp"


@cache
def picture(path: str, theme: str) -> str:
    """The preview as HTML."""
    if not preview(path, theme).exists():
        return '<div class="preview"></div>'
    content = base64.b64encode(preview(path, theme).read_bytes()).decode()
    return f'<img class="preview" alt="" src="data:image/webp;base64,{content}">'
