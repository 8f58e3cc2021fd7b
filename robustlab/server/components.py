"""Our own Streamlit components, whose scripts are in static/."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from robustlab.stage import bundle

STATIC = Path(__file__).parent / "static"


def read(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


@cache
def component(name: str, *helpers: str) -> Callable[..., Any]:
    """The Streamlit component in static/<name>.js, which may use dom.js and the helpers that it names."""
    js = "\n".join([bundle.read("dom.js"), *(read(f"{part}.js") for part in (*helpers, name))])
    return st.components.v2.component(f"robustlab_{name}", js=js, isolate_styles=False)
