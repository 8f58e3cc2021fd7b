"""Five programming labs: their notebooks, and a checker for each function that a student writes.

>>> labs.check("pgd", pgd)
"""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from robustlab.errors import InputError, check_choice
from robustlab.labs.checking import Mistake
from robustlab.labs.notebooks import LABS, write

__all__ = ["Mistake", "check", "write"]
TASKS = {task: lab for lab in LABS for task in lab.tasks}


def check(task: str, function: Callable[..., Any]) -> None:
    """Try a function on the task's seeded cases. A wrong one raises a `Mistake` that says what is wrong."""
    __tracebackhide__ = True
    check_choice("task", task, TASKS)
    if not callable(function):
        raise InputError(f'Pass the function itself, without brackets: labs.check("{task}", {task}).')
    import_module(f"robustlab.labs.{TASKS[task].topic}").CHECKERS[task](function)
    print(f"{task} passes every check.")
