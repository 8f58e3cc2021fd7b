"""What a visitor gave a lesson stays, and follows between views only where it means the same."""

import threading

import pytest

from robustlab import InputError
from robustlab.lessons import catalogue
from robustlab.stage import Controls, uploads
from robustlab.stage.memory import Memory
from robustlab.stage.uploads import Upload


class Visitor:
    """Does what the page does, without Streamlit."""

    def __init__(self, path, view, **link):
        self.lesson, self.memory = catalogue.lesson(path), Memory()
        self.follow(view, **link)

    def follow(self, view, **link):
        self.memory.follow(view, link)
        return self.open(view)

    def open(self, view):
        self.memory.view = view
        self.controls = Controls(self.memory)
        self.settings = self.lesson.view(view).controls(self.controls)
        self.memory.linked = None
        return self.controls.address()

    def set(self, key, text):
        self.controls.set(key, text)
        return self.open(self.memory.view)


def test_eps_follows_where_it_means_the_same_and_a_step_does_not():
    visitor = Visitor("attacks", "drag", eps="0.13")
    assert visitor.open("steps") == {"eps": "0.13"} and visitor.settings.eps == 0.13
    visitor.set("t", "3")
    visitor.set("eps", "0.31")
    assert visitor.open("gradient") == visitor.open("drag") == {"eps": "0.31"}
    assert visitor.set("norm", "l2") == {"norm": "l2"}
    assert visitor.set("norm", "linf") == {"eps": "0.31"}
    assert visitor.open("steps")["t"] == "3"


def test_a_link_resets_what_it_leaves_out_of_its_own_view_and_nothing_else():
    visitor = Visitor("attacks", "rotation", move="zoom", digit="5", zoom="0.8")
    assert visitor.follow("drag", attack="noise") == {"attack": "noise"}
    assert visitor.open("rotation") == {"move": "zoom", "zoom": "0.8"}


def test_a_link_keeps_its_settings_until_their_controls_appear():
    visitor = Visitor("attacks", "drag", steps="50")
    visitor.set("attack", "pgd")
    assert visitor.settings.attack.steps == 50


def test_a_restarted_key_forgets_its_value_each_time():
    memory = Memory("view")

    def read(claim):
        controls = Controls(memory)
        controls.restart("line", claim)
        return controls

    read("first").set("line", "7")
    assert read("first").address() == {"line": "7"}
    assert read("second").address() == read("first").address() == {}


def test_break_it_opens_on_its_own_line_and_the_proof_keeps_its_own():
    visitor = Visitor("lasso", "proof", line="11")
    assert "line" not in visitor.open("break") and "line" in visitor.set("line", "2")
    assert "line" not in visitor.set("change", "squared")
    assert visitor.open("proof")["line"] == "11"


def test_dragging_a_control_changes_nothing_in_the_memory():
    visitor = Visitor("attacks", "steps", eps="0.1")
    held = visitor.controls.varied({"eps": "0.3"})
    assert visitor.lesson.view("steps").controls(held).eps == 0.3
    assert visitor.open("steps") == {"eps": "0.1"}


def test_a_file_is_read_once_for_each_way_of_reading_it_and_so_is_a_bad_one():
    calls, controls, file = [], Controls({}), Upload("t.csv", b"data")

    def reader(data, mark):
        calls.append((data, mark))
        if mark == ",":
            raise InputError("Ambiguous.")
        return len(data)

    for _ in range(2):
        with pytest.raises(InputError, match="Ambiguous"):
            controls.read(file, reader, mark=",")
    assert [controls.read(file, reader, mark=".") for _ in range(2)] == [4, 4]
    assert calls == [(b"data", ","), (b"data", ".")]


def test_only_two_files_are_read_at_once():
    release, started = threading.Event(), threading.Semaphore(0)
    readings = [Upload("", b"").read(lambda _: started.release() or release.wait(), {}) for _ in range(10)]
    try:
        assert started.acquire(timeout=60) and started.acquire(timeout=60)
        assert sum(reading.running() for reading in readings) == 2 == len(uploads.READERS._threads)
    finally:
        release.set()
    assert all(reading.result() for reading in readings)
