"""Marking a large class with the command."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import Row, seconds
from robustlab.homework import report
from robustlab.homework.assignment import PRACTICE
from robustlab.homework.work import FORMAT, Answer, Work


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder) / f"{number}.html" for number in range(200)]
        for file in files:
            answers = {task.key: Answer(PRACTICE.pose(task.key, file.stem).answer) for task in PRACTICE.tasks}
            file.write_text(report.write(Work(FORMAT, file.stem, "", answers), "http://localhost/"), "utf-8")
        command = [sys.executable, "-m", "robustlab", "check", folder]
        took = seconds(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL), repeats=1)
    job = f"`robustlab check` on 200 reports of all {len(PRACTICE.exercises)} exercises"
    yield Row(job, f"{took:.0f} s", "60 s", took < 60)
