"""Python source for a student to run: filling in a template, and saving the result as a notebook."""

import ast
import json
from collections.abc import Iterable
from inspect import cleandoc
from pprint import pformat
from string import Template
from textwrap import indent
from typing import Literal

WIDTH = 88
Cell = tuple[Literal["markdown", "code"], str]


class Code(str):
    """Our own source. Any other text is written as a string literal, so a user's text never becomes code."""


def literal(value: object) -> Code:
    """A value as Python writes it. A long list gets lines of its own."""
    if isinstance(value, Code):
        return value
    text = repr(int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e9 else value)
    if isinstance(value, list | dict) and len(text) > WIDTH / 2:
        lines = pformat(value, width=WIDTH - 4, compact=True, sort_dicts=False)
        text = f"{text[0]}\n{indent(' ' + lines[1:-1], '   ')}\n{text[-1]}"
    # Without a double quote in it, every single quote starts or ends a string.
    return Code(text if '"' in text else text.replace("'", '"'))


def fill(template: str, /, **values: object) -> Code:
    """The template with each `$name` replaced. A line that holds only an empty piece of code is left out."""
    empty = {f"${name}" for name, value in values.items() if isinstance(value, Code) and not value}
    lines = [line for line in cleandoc(template).splitlines() if line.strip() not in empty]
    return Code(Template("\n".join(lines)).substitute({name: literal(each) for name, each in values.items()}))


def only(condition: object, template: str, /, **values: object) -> Code:
    """A piece that some settings need and others do not."""
    return fill(template, **values) if condition else Code()


def call(function: str, /, *arguments: object, **keywords: object) -> Code:
    """A call, without the keywords that are None."""
    parts = [*map(literal, arguments)]
    parts += [Code(f"{name}={literal(value)}") for name, value in keywords.items() if value is not None]
    joined = ", ".join(parts)
    return Code(
        f"{function}({joined})" if len(function + joined) < WIDTH - 12 else f"{function}(\n    {joined}\n)"
    )


def needed(imports: str, body: str) -> str:
    """Those of the imports that the body uses."""
    names = [node for node in ast.walk(ast.parse(body)) if isinstance(node, ast.Name)]
    free = {name.id for name in names} - {name.id for name in names if isinstance(name.ctx, ast.Store)}
    kept = []
    for statement in ast.parse(cleandoc(imports)).body:
        assert isinstance(statement, ast.Import | ast.ImportFrom)
        statement.names = [alias for alias in statement.names if (alias.asname or alias.name) in free]
        kept += [ast.unparse(statement)] * bool(statement.names)
    return "\n".join(kept)


def notebook(cells: Iterable[Cell]) -> str:
    """The text of an .ipynb file, in format 4.5."""
    content: list[dict[str, object]] = [
        {"cell_type": kind, "id": f"cell-{place}", "metadata": {}, "source": text.splitlines(keepends=True)}
        | ({"execution_count": None, "outputs": []} if kind == "code" else {})
        for place, (kind, text) in enumerate(cells)
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    whole = {"cells": content, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(whole, indent=1, ensure_ascii=False) + "\n"
