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
def component(name: str) -> Callable[..., Any]:
    """The Streamlit component that static/<name>.js exports."""
    js = bundle.joined(STATIC / f"{name}.js")
    return st.components.v2.component(f"robustlab_{name}", js=js, isolate_styles=False)
