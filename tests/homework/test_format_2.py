"""Graded reports of format 2, with a right answer to every exercise that the program marks.

A change that fails here would alter students' marks. It needs a migration, or a new key for the exercise.
"""

from pathlib import Path

import pytest

from robustlab.homework import grading, report


@pytest.mark.parametrize("name", ["zng.html", "00417.html"])
def test_a_graded_report_keeps_full_marks(name):
    work = report.read((Path(__file__).with_name("format_2") / name).read_bytes())
    marked = grading.mark(name, work)
    assert marked.assignment.graded
    assert [mark.task.key for mark in marked.marks if mark.correct] == list(work.answers)
