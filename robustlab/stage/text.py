"""Numbers and formulas as the stage shows them."""

import re
from functools import cache, lru_cache
from inspect import cleandoc
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


def percent(share: float) -> str:
    """Never rounds an open question to 0% or 100%."""
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.999 < share < 1:
        return ">99.9%"
    return f"{share:.1%}" if 0 < share < 0.00995 or 0.99 < share < 1 else f"{share:.0%}"


def number(value: float, digits: int = 3) -> str:
    """To so many significant digits, with a real minus sign."""
    return (
        f"{value + 0.0:.{digits}g}".replace("e-0", "e-")
        .replace("e+0", "e")
        .replace("e+", "e")
        .replace("-", "−")
    )


@lru_cache(maxsize=1024)
def mathml(latex: str, *, block: bool = False) -> str:
    """MathML, which browsers draw with no script or web font."""
    from latex2mathml.converter import convert

    latex = re.sub(r"\\arg(?![a-z])", r"\\operatorname{arg}", latex)  # The converter lacks this operator.
    return convert(latex, display="block" if block else "inline")


def html(markdown: str) -> str:
    """Our own Markdown, with its $LaTeX$ as MathML."""
    # Streamlit lets a display formula interrupt a paragraph. This parser needs it set apart.
    return _markdown().render(re.sub(r"(?ms)^\$\$.*?\$\$$", r"\n\g<0>\n", cleandoc(markdown)))


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    def formula(latex: str, options: dict[str, Any]) -> str:
        return mathml(latex, block=options["display_mode"])

    return MarkdownIt("js-default").use(dollarmath_plugin, double_inline=True, renderer=formula)
