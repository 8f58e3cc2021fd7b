"""The scripts and styles that the browser needs, all from installed packages."""

import base64
import json
import re
from functools import cache
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path

from robustlab.stage import palette

STATIC = Path(__file__).parent / "static"
IMPORT = re.compile(r'(?m)^import \{[^}]*\} from "(.+)";\n')


@cache
def plotly() -> str:
    """Plotly's core, which has scatter traces. Starting its other kinds would add a third to the load."""
    whole = files("plotly").joinpath("package_data/plotly.min.js").read_text(encoding="utf-8")
    return re.sub(r"\.register\(\[([\w$]+\(\),?){40,}\]\)", ".register([])", whole)


@cache
def joined(entry: Path) -> str:
    """A module with all that it imports, as one script, since a page opened from disk may import nothing.

    The modules' top-level names must all differ, and an import cannot rename.
    """
    modules: dict[Path, str] = {}

    def add(path: Path) -> None:
        source = path.read_text(encoding="utf-8")
        for name in IMPORT.findall(source):
            if (other := (path.parent / name).resolve()) not in modules:
                add(other)
        modules[path] = re.sub(r"(?m)^export (?!default)", "", IMPORT.sub("", source))

    add(entry)
    return "\n".join(modules.values())


@cache
def script() -> str:
    """The stage, as a classic script that sets `window.robustlab`."""
    body = joined(STATIC / "index.js").replace("export default", "window.robustlab =")
    return f'((DARK) => {{\n"use strict";\n{body}\n}})({json.dumps(palette.swaps())});'


def streamlit_files() -> Path:
    """Streamlit's scripts, styles and fonts, found without importing it."""
    return Path(str(distribution("streamlit").locate_file("streamlit/static/static")))


@cache
def typeface(*, inline: bool = True) -> str:
    """Streamlit's typeface as CSS. The app's own pages have the file already, so they only name it."""
    font = next(streamlit_files().glob("media/SourceSansVF-Upright*.woff2"))
    source = f"../../static/media/{font.name}"
    if inline:
        source = f"data:font/woff2;base64,{base64.b64encode(font.read_bytes()).decode()}"
    return f"@font-face {{ font-family: 'Stage Sans'; font-weight: 200 900; src: url({source}) }}"


@cache
def style(*, inline: bool = True) -> str:
    return f"{typeface(inline=inline)}\n{(STATIC / 'stage.css').read_text(encoding='utf-8')}"
