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


def read(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


@cache
def plotly() -> str:
    """Plotly's core, which has scatter traces. Starting its other kinds would add a third to the load."""
    whole = files("plotly").joinpath("package_data/plotly.min.js").read_text(encoding="utf-8")
    return re.sub(r"\.register\(\[([\w$]+\(\),?){40,}\]\)", ".register([])", whole)


@cache
def script() -> str:
    """The stage, as one classic script that defines `RobustStage`. Plotly must be loaded before it."""
    parts = "\n".join(
        read(f"{name}.js") for name in ("dom", "pictures", "plot", "panels", "snapshot", "keys", "stage")
    )
    scope = f"(Plotly, DARK) => {{\n{parts}\nreturn Stage;\n}}"
    return f"window.RobustStage = ({scope})(Plotly, {json.dumps(palette.swaps())});"


@cache
def typeface() -> str:
    """Streamlit's typeface as CSS, so that saved pictures and pages keep it."""
    media = Path(str(distribution("streamlit").locate_file("streamlit/static/static/media")))
    font = next(media.glob("SourceSansVF-Upright*.woff2"))
    source = base64.b64encode(font.read_bytes()).decode()
    face = f"font-family: 'Stage Sans'; font-weight: 200 900; src: url(data:font/woff2;base64,{source})"
    return f"@font-face {{ {face} }}"


@cache
def style() -> str:
    return f"{typeface()}\n{read('stage.css')}"
