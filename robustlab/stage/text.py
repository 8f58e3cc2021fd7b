"""Numbers and formulas as the stage shows them."""

import re
from functools import cache, lru_cache
from html import escape, unescape
from textwrap import dedent
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import tostring

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

MACROS = re.compile(r"\\((re)?new(command|environment)|def(?![a-z])|DeclareMathOperator)")
"""A few nested macros can expand to gigabytes."""
UNSAFE_ATTRIBUTES = "href", "style", "class", "id", "src"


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
    """MathML, which browsers draw with no script or web font. LaTeX that cannot be converted is shown as it is."""
    from latex2mathml.converter import convert_to_element

    source = f"<code>{escape(latex)}</code>"
    if MACROS.search(latex):
        return source
    latex = re.sub(r"\\arg(?![a-z])", r"\\operatorname{arg}", latex)  # The converter lacks this operator.
    try:
        tree = convert_to_element(latex, display="block" if block else "inline")
    except Exception:  # The converter's errors have no common base.
        return source
    # The converter's own output is not escaped, so the HTML in \text{...} would run.
    for node in tree.iter():
        node.text = node.text and unescape(node.text)
        node.attrib = {name: text for name, text in node.attrib.items() if name not in UNSAFE_ATTRIBUTES}
    return tostring(tree, encoding="unicode", method="html")


@lru_cache(maxsize=256)
def html(markdown: str, *, inline: bool = False) -> str:
    """Markdown with $LaTeX$, from us or from a user. Nothing in the result runs or is fetched."""
    if inline:
        return _markdown().renderInline(markdown)
    # Streamlit lets a display formula interrupt a paragraph. This parser needs it set apart.
    return _markdown().render(re.sub(r"(?ms)^\$\$.*?\$\$$", r"\n\g<0>\n", dedent(markdown)))


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    def formula(latex: str, options: dict[str, Any]) -> str:
        return mathml(latex, block=options["display_mode"])

    options: dict[str, Any] = {"allow_labels": False, "allow_digits": False, "double_inline": True}
    return MarkdownIt("js-default").disable("image").use(dollarmath_plugin, **options, renderer=formula)
