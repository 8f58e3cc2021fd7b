"""An instructor's Markdown as HTML. Anyone can make a link, so nothing in it may run or be fetched."""

import html
import re
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

MACROS = re.compile(r"\\((re)?new(command|environment)|def(?![a-z])|DeclareMathOperator)")
"""A few nested macros can expand to gigabytes."""
UNSAFE_ATTRIBUTES = "href", "style", "class", "id", "src"


def _formula(latex: str, options: dict[str, Any]) -> str:
    """MathML or, for LaTeX that cannot be converted, its source."""
    source = f"<code>{html.escape(latex)}</code>"
    if MACROS.search(latex):
        return source
    latex = re.sub(r"\\arg(?![a-z])", r"\\operatorname{arg}", latex)  # The converter lacks this operator.
    try:
        tree = convert_to_element(latex, display="block" if options["display_mode"] else "inline")
    except Exception:  # The converter's errors have no common base.
        return source
    # The converter's own output is not escaped, so the HTML in \text{...} would run.
    for node in tree.iter():
        node.text = node.text and html.unescape(node.text)
        node.attrib = {name: text for name, text in node.attrib.items() if name not in UNSAFE_ATTRIBUTES}
    return tostring(tree, encoding="unicode", method="html")


_MARKDOWN = (
    MarkdownIt("js-default")
    .disable("image")
    .use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True, renderer=_formula)
)


@lru_cache(maxsize=64)
def render(markdown: str, *, inline: bool = False) -> str:
    return (_MARKDOWN.renderInline if inline else _MARKDOWN.render)(markdown)
