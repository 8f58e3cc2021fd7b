"""One test for each task, on the notebooks in the present folder: `pytest --pyargs robustlab.labs.autograder`."""

from pathlib import Path

import pytest

from robustlab import labs
from robustlab.labs.notebooks import definitions


@pytest.mark.parametrize("task", labs.TASKS, ids=lambda task: f"lab{labs.TASKS[task].number}-{task}")
def test(task: str) -> None:
    file = Path(labs.TASKS[task].file)
    if not file.is_file():
        pytest.fail(f"There is no {file} in {Path.cwd()}.", pytrace=False)
    if not callable(function := definitions(file).get(task)):
        pytest.fail(f"{file} defines no function {task}. Does its cell have a syntax error?", pytrace=False)
    try:
        labs.check(task, function)
    except labs.Mistake as mistake:
        raise pytest.fail.Exception(str(mistake), pytrace=False) from None
