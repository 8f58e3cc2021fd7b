"""The labs as notebooks: writing them out, and reading a student's functions back."""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from robustlab.stage.scripts import Cell, notebook


class Lab(NamedTuple):
    number: int
    topic: str
    """The name of its text, and of the module with its checkers."""
    tasks: tuple[str, ...]
    """The functions that the student writes."""

    @property
    def file(self) -> str:
        return f"lab-{self.number}-{self.topic}.ipynb"

    @property
    def cells(self) -> list[Cell]:
        """Each block of Python in its text is a cell of code."""
        text = (Path(__file__).parent / "texts" / f"{self.topic}.md").read_text("utf-8")
        parts = enumerate(re.split(r"```python\n(.*?)```", text, flags=re.S))
        return [("code" if k % 2 else "markdown", part.strip()) for k, part in parts if part.strip()]


LABS = (
    Lab(1, "attacks", ("fgsm", "pgd")),
    Lab(2, "huber", ("huber",)),
    Lab(3, "lasso", ("worst_case",)),
    Lab(4, "gan", ("transform", "flipped_loss")),
    Lab(5, "stableopt", ("select",)),
)


def write(folder: str | Path) -> list[str]:
    """Write the notebooks that are not in the folder yet. Returns a line about each."""
    folder, said = Path(folder).expanduser(), []
    folder.mkdir(parents=True, exist_ok=True)
    for lab in LABS:
        content = notebook(lab.cells)
        try:
            with (folder / lab.file).open("x", encoding="utf-8") as file:
                file.write(content)
            said.append(f"Wrote {folder / lab.file}")
        except FileExistsError:
            said.append(f"Kept {folder / lab.file}, which is already there")
    return said


def definitions(file: Path) -> dict[str, Any]:
    """Run a notebook's imports, definitions and assignments. This runs the student's code.

    One that fails is passed over, so that an unfinished function or experiment costs no other task.
    """
    names: dict[str, Any] = {"__name__": "notebook"}
    kinds = ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef, ast.Assign, ast.AnnAssign
    for statement in _statements(file):
        if isinstance(statement, kinds):
            with suppress(Exception):
                exec(compile(ast.Module([statement], []), f"<{file.name}>", "exec"), names)
    return names


def _statements(file: Path) -> Iterator[ast.stmt]:
    for cell in json.loads(file.read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            source = re.sub(r"(?m)^[%!].*", "", "".join(cell["source"]))  # Jupyter's commands are not Python.
            with suppress(SyntaxError):
                yield from ast.parse(source).body
