"""Exercises that are handed in as a view. The view's own picture is the oracle for their marks."""

import re
from urllib.parse import parse_qsl, urlencode

import numpy as np
import pytest
from pytest import approx

from robustlab.homework.exercises import ALL
from robustlab.lessons import catalogue
from robustlab.stage import Controls

each = pytest.mark.parametrize("key", [key for key in ALL if ALL[key].form == "view"])


def pose(key, seed=0):
    return ALL[key].pose(np.random.default_rng(seed))


def opened(address):
    """The link that the page would write for this address, and the numbers under its picture."""
    path, _, query = address.partition("?")
    values = dict(parse_qsl(query))
    view, controls = catalogue.lesson(path).view(values["view"]), Controls(values)
    scene = view.scene(view.controls(controls))
    stop = scene.axis.locate(float(values[scene.axis.key]))
    assert scene.axis.values[stop] == approx(float(values[scene.axis.key])), "It must be a stop."
    return f"{path}?{urlencode({'view': view.key} | controls.address())}", scene.frames([stop])[0].numbers


def asked(problem):
    """The numbers that the question has in bold."""
    return [float(text) for text in re.findall(r"\*\*(-?[\d.]+)\*\*", problem.question)]


@each
def test_the_link_that_the_page_writes_gets_the_same_mark(key):
    for seed in range(3):
        problem = pose(key, seed)
        assert problem.mark(opened(problem.answer)[0] + "&hide=1").correct
        assert not problem.mark(opened(ALL[key].lesson + problem.explore)[0]).correct


AGREES = {
    "attacks.target": lambda shown, goals: shown["fooled"],
    "training.turn": lambda shown, goals: [shown["shift"], shown["exact"]] == approx(goals, abs=0.006),
    "defences.loose": lambda shown, goals: shown["bound"] <= 0 < goals[0] <= shown["least"],
    "hashing.crop": lambda shown, goals: round(96 * shown["neural"]) <= goals[0],
    "losses.two": lambda shown, goals: [shown["squared: coefficient of x"]] == approx(goals, abs=0.006),
    "lasso.defend": lambda shown, goals: 0.99 * goals[0] < shown["worst error"] <= goals[0],
    "boosting.counter": lambda shown, goals: shown["error"] > 0,
    "gan.skew": lambda shown, goals: [shown["chosen f reverses below"]] == approx(goals, abs=0.006),
    "stableopt.safe": lambda shown, goals: shown["your regret"] <= goals[0],
}


@each
def test_the_view_shows_that_a_right_answer_is_right(key):
    for seed in range(3):
        problem = pose(key, seed)
        assert AGREES[key](shown := opened(problem.answer)[1], asked(problem)), (problem.question, shown)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("&view=steps", "handed in from the view"),
        ("&digit=1", "must stay"),
        ("&norm=l2", "must stay"),
        ("&image=photo", "must stay"),
        ("&attack=pgd&steps=100", "must stay"),
        ("&eps=", "main slider"),
        ("&eps=1e9", "main slider"),
    ],
)
def test_a_view_with_other_settings_is_refused_and_not_computed(change, cause):
    problem = pose("attacks.target")
    verdict = problem.mark(problem.answer + change)
    assert not verdict.readable and not verdict.correct and cause in verdict.hint


@each
def test_nonsense_in_any_parameter_is_marked_without_an_error(key):
    problem = pose(key)
    assert not problem.mark(problem.answer.replace("?", "s?")).readable
    for name, _ in parse_qsl(problem.answer.partition("?")[2]):
        for text in "", "nan", "-1e308", "1e308_1e308~" * 7, "1_1_r99999~2_2_m99999", "1e30 1e30 1e30":
            assert isinstance(problem.mark(f"{problem.answer}&{name}={text}").hint, str)


def test_a_view_whose_main_slider_was_to_stay_is_refused_once_it_has_moved():
    problem = pose("gan.skew")
    assert "main slider back" in problem.mark(problem.answer + "&p=0.01").hint
