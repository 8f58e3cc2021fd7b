"""Copy as Python: a view at its present settings, as a script that needs only the public mathematics.

Each lesson's `scripts.py` holds SCRIPTS, with a function for each view's key, and IMPORTS, from which a script
takes those that it uses. A function gets the view's settings, the main slider's value, and the controls.
"""

from dataclasses import dataclass
from importlib import import_module

from robustlab.errors import InputError
from robustlab.lessons.own_table import MARKS
from robustlab.stage import Axis, Controls, Lesson, View
from robustlab.stage.additions import Addition
from robustlab.stage.scripts import Code, call, fill, literal, needed, notebook


@dataclass(frozen=True)
class Script:
    title: str
    imports: str
    body: str

    @property
    def text(self) -> str:
        return f"# {self.title}\n{self.imports}\n\n{self.body}\n"

    @property
    def notebook(self) -> str:
        return notebook([("markdown", f"# {self.title}"), ("code", self.imports), ("code", self.body)])


def script(lesson: Lesson, view: View, controls: Controls, axis: Axis | None = None) -> Script:
    """The script for controls that have not been read yet. A known `axis` saves building the scene."""
    settings = view.controls(controls)
    for addition in controls.taken:
        raise InputError(f"“{addition.name}” is not part of robustlab. Choose one of ours to get a script.")
    axis = axis or view.scene(settings).axis
    position = axis.values[axis.opening(controls.address())]
    module = import_module(f"robustlab.lessons.{lesson.topic.path}.scripts")
    body = module.SCRIPTS[view.key](settings, position, controls)
    return Script(f"{lesson.topic.name}: {view.label}", needed(module.IMPORTS, body), body)


def exported(lesson: Lesson, view: View, controls: Controls, axis: Axis) -> str:
    """The script's text for a saved page, or nothing if there is no script."""
    try:
        return script(lesson, view, controls, axis).text
    except InputError:
        return ""


def typed(choice: str | Addition) -> Code:
    """A selector's choice: one of our names, or a typed formula."""
    if isinstance(choice, str):
        return literal(choice)
    return call("Formula", choice.thing.text, "".join(choice.thing.variables))


def own_file(c: Controls, key: str) -> Code:
    """The line that reads an uploaded file."""
    return fill("content = Path($name).read_bytes()  # Give your file's path.", name=c.memory.files[key].name)


def own_columns(c: Controls, predictors: tuple[str, ...], response: str) -> Code:
    """The lines that make `data` from an uploaded table, as `own_table` does."""
    *names, last = (name.removesuffix(" (days since 1970)") for name in (*predictors, response))
    mark, page = MARKS[c.texts["decimal"]], c.link["alphabet"]
    return fill(
        """
        $file
        rows = $table
        data = $columns
        """,
        file=own_file(c, "table"),
        table=call("files.read_table", Code("content"), decimal=mark, code_page=page),
        columns=fill("select(rows, $names, $last)", names=names, last=last),
    )
