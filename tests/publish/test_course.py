import subprocess
import sys

import pytest

from robustlab import InputError, cli
from robustlab.lessons import catalogue
from robustlab.publish import course, prepared
from robustlab.stage import Controls
from robustlab.stage.additions import EVERYWHERE

COURSE = """
from pathlib import Path
import robustlab, torch
from course_helper import power

scale = float(Path(__file__).with_name("scale.txt").read_text())
robustlab.add("My f", transform=lambda a: scale * power(a))
net = torch.nn.Sequential(torch.nn.Flatten(), torch.nn.Linear(4, 2))
net.load_state_dict(torch.load(Path(__file__).with_name("net.pt")))
robustlab.add(model=net, images=torch.zeros(2, 2))
"""
LINK = {"view": "why", "f": "own-my-f"}


def save_weights(folder, value):
    import torch

    torch.save({"1.weight": torch.full((2, 4), value), "1.bias": torch.zeros(2)}, folder / "net.pt")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv(prepared.FOLDER_VARIABLE, str(tmp_path / "cache"))
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "course.py").write_text(COURSE)
    (tmp_path / "course_helper.py").write_text("def power(a): return a ** 3")
    (tmp_path / "scale.txt").write_text("2")
    (tmp_path / "talk.md").write_text("## Mine\n\n/gan?view=why&f=own-my-f\n")
    save_weights(tmp_path, 1.0)
    yield tmp_path
    EVERYWHERE.clear()
    sys.modules.pop("course_helper", None)


def is_prepared(folder):
    EVERYWHERE.clear()
    course.load(folder / "course.py")
    view = catalogue.lesson("gan").view("why")
    return prepared.find(view.scene, view.settings(LINK)) is not None


def test_a_prepared_view_is_served_only_while_the_course_and_what_it_loads_are_unchanged(folder):
    command = "prepare", "--with", folder / "course.py", "--lecture", folder / "talk.md"
    subprocess.run([sys.executable, "-m", "robustlab", *command], check=True)
    assert is_prepared(folder)
    for name, old, new in (
        ("course.py", "scale *", "scale +"),
        ("course_helper.py", "3", "5"),
        ("scale.txt", "2", "3"),
    ):
        text = (folder / name).read_text()
        (folder / name).write_text(text.replace(old, new))
        assert not is_prepared(folder), name
        (folder / name).write_text(text)
    assert is_prepared(folder)
    save_weights(folder, 2.0)
    assert not is_prepared(folder)


def test_a_course_is_exported_and_changes_no_default(folder):
    view = catalogue.lesson("gan").view("why")
    before = view.settings({})
    cli.main(
        [
            "--with",
            str(folder / "course.py"),
            "export",
            str(folder / "site"),
            "--lecture",
            str(folder / "talk.md"),
        ]
    )
    assert "With My f" in (folder / "site" / "slide-1.js").read_text("utf-8")
    assert view.controls(Controls({})) == before


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x = 1", "adds nothing"),
        ("import robustlab\nrobustlab.add(loss=lambda t: t)", "course.py, line 2: At t = "),
        ("import robustlab\nrobustlab.add(loss=abs)\nrobustlab.add(loss=abs)", "line 3: There is already"),
    ],
)
def test_a_mistake_in_a_course_is_named_at_start_up(folder, text, message):
    (folder / "course.py").write_text(text)
    with pytest.raises(InputError, match=message):
        course.load(folder / "course.py")
