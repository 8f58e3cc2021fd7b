"""What must hold for every exercise, over many seeds."""

from collections import Counter
from urllib.parse import parse_qsl

import numpy as np
import pytest

from robustlab.homework.exercises import ALL
from robustlab.lessons import catalogue
from robustlab.stage import Controls

each_exercise = pytest.mark.parametrize("key", [key for key in ALL if ALL[key].form != "text"])


def pose(key, seed):
    return ALL[key].pose(np.random.default_rng(seed))


@pytest.mark.parametrize("path", catalogue.TOPICS)
def test_every_lesson_has_three_to_type_and_one_to_construct(path):
    forms = Counter(exercise.form for exercise in ALL.values() if exercise.lesson == path)
    assert forms["numbers"] >= 3 and forms["view"] >= 1


@each_exercise
def test_it_is_solvable_and_plausible_mistakes_fail_with_a_hint(key):
    is_typed = ALL[key].form == "numbers"
    problems = [pose(key, seed) for seed in range(60 if is_typed else 16)]
    for problem in problems:
        assert problem.mark(problem.answer).correct, problem.question
        assert not is_typed or problem.mark(problem.answer.replace(".", ",")).correct, problem.answer
        assert problem.wrong
        for wrong in problem.wrong:
            verdict = problem.mark(wrong)
            assert not verdict.correct and verdict.hint, (problem.question, wrong)
    assert len({(problem.question, problem.explore) for problem in problems}) > len(problems) / 2
    copied = Counter(problem.mark(problems[0].answer).correct for problem in problems[1:])
    assert copied[False] > copied[True], "A neighbour's answer should seldom fit."


@each_exercise
def test_the_same_seed_poses_the_same_problem_and_nonsense_is_just_wrong(key):
    problem = pose(key, 1)
    assert (problem.question, problem.answer) == (pose(key, 1).question, pose(key, 1).answer)
    count = len(problem.answer.split())
    for given in "", "nan", "1/0", "<b>", "1e308 " * count, "-1e308 " * count, "1 " * 99:
        assert not problem.mark(given).correct


@pytest.mark.parametrize("key", ALL)
def test_its_link_opens_a_view_with_the_settings_that_it_names(key):
    values = dict(parse_qsl(pose(key, 2).explore.removeprefix("?")))
    view = catalogue.lesson(ALL[key].lesson).view(values["view"])
    assert view.key == values.pop("view")
    controls = Controls(values)
    axis = view.scene(view.controls(controls)).axis
    assert axis.key not in values or axis.locate(float(values.pop(axis.key))) is not None
    assert set(values) <= set(controls.link)


def test_a_percentage_may_have_its_sign():
    problem = pose("boosting.weight", 0)
    assert problem.mark(f"{problem.answer}%").correct and problem.mark(f"{problem.answer} %").correct
    assert not pose("boosting.step", 0).mark("12%").readable
