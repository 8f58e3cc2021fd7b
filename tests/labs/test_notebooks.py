"""The notebooks are written safely, run with right solutions, draw them, and can be graded."""

import inspect
import json
import os
import runpy
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pytest

import robustlab
from robustlab import InputError, cli, labs
from robustlab.labs.notebooks import LABS
from robustlab.paths import SITE

SOLUTIONS = runpy.run_path(str(Path(__file__).with_name("solutions.py")))


def solved(file, tasks):
    """Put solutions in place of a notebook's empty functions. Returns its cells of code."""
    notebook = nbformat.read(file, 4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for task in tasks:
        (cell,) = (cell for cell in cells if cell.source.startswith(f"def {task}("))
        source = inspect.getsource(SOLUTIONS[task])
        assert source.splitlines()[0] == cell.source.splitlines()[0]
        cell.source = source
    nbformat.write(notebook, file)
    return [cell.source for cell in cells]


def test_the_command_writes_five_notebooks_and_never_overwrites(tmp_path, capsys):
    folder = tmp_path / "week 3" / "labs"
    cli.main(["labs", str(folder)])
    first, second, *_ = files = sorted(folder.iterdir())
    assert len(files) == 5
    for file in files:
        nbformat.validate(json.loads(file.read_bytes()))
    first.write_text("my work")
    second.unlink()
    capsys.readouterr()
    cli.main(["labs", str(folder)])
    assert first.read_text() == "my work" and second.exists()
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == [
        "Kept",
        "Wrote",
        *["Kept"] * 3,
    ]


@pytest.mark.parametrize("lab", LABS, ids=lambda lab: lab.topic)
def test_a_solved_notebook_runs_and_ends_on_the_stage(lab, tmp_path, capsys):
    labs.write(tmp_path)
    *cells, last = solved(tmp_path / lab.file, lab.tasks)
    *before, show = last.splitlines()
    names = {}
    for cell in *cells, "\n".join(before):
        exec(cell, names)
    shown = eval(show, names)
    assert capsys.readouterr().out.count("passes every check") == len(lab.tasks)
    numbers = shown.numbers
    assert "<iframe" in shown._repr_html_() and numbers.sentence.str.contains("(?i)your ").iloc[-1]
    match lab.topic:  # A right solution draws what ours does.
        case "attacks":
            ours = robustlab.show("attacks?view=drag&attack=pgd").numbers
            assert (numbers.fooled == ours.fooled).all() and numbers.fooled.any()
        case "huber":
            assert numbers["distance from your fit"].loc[1:].max() < 1e-3
        case "lasso":
            assert np.allclose(numbers["your Z"], numbers["worst error"])
        case "gan":
            assert numbers["own covered"].iloc[-1] > numbers["log covered"].iloc[-1]
        case "stableopt":
            assert numbers.regret.equals(robustlab.show("stableopt?view=plane&rounds=60").numbers.regret)


def test_the_stage_shows_a_wrong_solution_as_it_is():
    numbers = robustlab.show("lasso", perturbation=lambda *case: -SOLUTIONS["worst_case"](*case)).numbers
    pushed = numbers["worst error"] - numbers["nominal error"]
    assert np.allclose(numbers["Your Z"], abs(numbers["nominal error"] - pushed))
    over = robustlab.show("lasso", perturbation=lambda X, y, w, lam: lam + 0 * X).numbers.sentence
    assert "more than λ" in over.iloc[-1] and "more than λ" not in over.iloc[0]
    targeted = robustlab.show(
        "attacks?target=3", attack=lambda *case, target: SOLUTIONS["pgd"](*case, 10, 0.05, target)
    )
    assert targeted.numbers.answer.iloc[-1] == "3"


@pytest.mark.parametrize(
    ("link", "thing", "words"),
    [
        ("attacks", {"attack": lambda model, x, y, eps: 1 - x}, "At ε = 0.2, Your attack makes a change of"),
        ("attacks", {"attack": lambda model, x, y, eps: x - eps}, "outside"),
        ("attacks", {"attack": lambda model, x, y, eps: x[0]}, r"shape \(1, 28, 28\), not \(1, 1, 28, 28\)"),
        ("losses", {"fit": lambda X, y, eta: [np.nan, 1]}, "At η = .*, Your fit returns NaN"),
        ("lasso", {"perturbation": lambda X, y, w, lam: None}, "At λ = 0.2, Your Z must return numbers"),
        ("stableopt", {"rule": lambda ucb, lcb, balls: (0, -1)}, "In round 1, .* two indices"),
        ("stableopt", {"rule": lambda ucb, lcb, balls: 1 / 0}, "fails with ZeroDivisionError"),
        ("stableopt?eps=5", {"rule": lambda ucb, lcb, balls: (0, 0)}, "Lower ε"),
    ],
)
def test_a_result_that_cannot_be_drawn_says_at_which_input(link, thing, words):
    with pytest.raises(InputError, match=words):
        robustlab.show(link, **thing)


def test_the_autograder_marks_each_task_by_itself(tmp_path):
    labs.write(tmp_path)
    solved(tmp_path / "lab-3-lasso.ipynb", ["worst_case"])
    solved(file := tmp_path / "lab-4-gan.ipynb", ["flipped_loss"])
    notebook = nbformat.read(file, 4)
    untidy = "%matplotlib inline\nvalue = transform(0.5)", "this is not Python", "while True: pass"
    notebook.cells[1:1] = map(nbformat.v4.new_code_cell, untidy)
    nbformat.write(notebook, file)
    (tmp_path / "lab-2-huber.ipynb").unlink()
    command = [
        sys.executable,
        "-m",
        "pytest",
        "--pyargs",
        "robustlab.labs.autograder",
        "-v",
        "-k",
        "not lab1",
    ]
    environment = os.environ | {"PYTHONPATH": str(SITE)}
    output = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True).stdout
    for words in "worst_case] PASSED", "flipped_loss] PASSED", "transform] FAILED", "3 failed, 2 passed":
        assert words in output
    assert "There is no lab-2-huber.ipynb" in output and "not written yet" in output
