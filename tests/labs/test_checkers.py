"""Each checker accepts right solutions, and names each usual mistake when it is made in one of them."""

import math
import runpy
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
import torch

from robustlab import InputError, attacks, gan, labs, lasso, regression
from robustlab.labs.gan import CONDITIONS

FILE = Path(__file__).with_name("solutions.py")
SOLUTIONS = runpy.run_path(str(FILE))
SLIPS = {
    "fgsm": {
        "descent": ("loss = cross_entropy", "loss = -cross_entropy"),
        "targeted sign": ("else -cross_entropy", "else cross_entropy"),
        "target ignored": (" if target is None else -cross_entropy(model(x), target)", ""),
        "raw gradient": ("x.grad.sign()", "x.grad"),
        "raw gradient of the sum": ("x.grad.sign()", "len(x) * x.grad"),
        "predicted label": ("model(x), y)", "model(x), model(x).argmax(1))"),
        "softmax twice": ("cross_entropy(model(x),", "cross_entropy(model(x).softmax(1),"),
        "no clamp": ("torch.clip(x + eps * x.grad.sign(), 0, 1)", "x + eps * x.grad.sign()"),
    },
    "pgd": {
        "descent": ("goal = -log_p", "goal = log_p"),
        "targeted sign": ("else log_p", "else -log_p"),
        "target ignored": (" if target is None else log_p[range(len(x)), target]", ""),
        "raw gradient": ("delta.grad.sign()", "delta.grad / len(x)"),
        "raw gradient of the sum": ("delta.grad.sign()", "delta.grad"),
        "late clamp": ("(x + moved).clamp(0, 1) - x", "moved"),
        "predicted label": ("range(len(x)), y]", "range(len(x)), model(x).argmax(1)]"),
        "softmax twice": (".log_softmax(1)", ".softmax(1).log_softmax(1)"),
        "no clamp": (".clamp(0, 1)", ""),
        "last iterate": ("moved.clamp(-eps, eps)", "moved.clamp(delta.data - eps, delta.data + eps)"),
        "no projection": ("moved.clamp(-eps, eps)", "moved"),
        "late projection": ("moved.clamp(-eps, eps)", "moved if _ < steps - 1 else moved.clamp(-eps, eps)"),
        "stale gradient": ("model(x + delta)", "model(x + delta - delta.data)"),
        "summed gradients": ("delta.grad.zero_()", "pass"),
        "step of eps": ("+ step_size *", "+ eps *"),
    },
    "huber": {
        "no reweighting": ("range(51)", "range(1)"),
        "one round": ("range(51)", "range(2)"),
        "squared weights": (
            "np.linalg.solve(X.T @ (v[:, None] * X), X.T @ (v * y))",
            "np.linalg.lstsq(v[:, None] * X, v * y)[0]",
        ),
        "root weights": ("v = eta / np.maximum(r, eta)", "v = np.sqrt(eta / np.maximum(r, eta))"),
        "no cap": ("np.maximum(r, eta)", "(r + 1e-8)"),
        "signed residual": ("np.abs(y - X @ w)", "y - X @ w"),
        "hard cut": ("eta / np.maximum(r, eta)", "1.0 * (r <= eta)"),
        "eta left out": ("eta / np.maximum(r, eta)", "np.where(r <= eta, 1, 1 / r)"),
    },
    "worst_case": {
        "wrong sign": ("X @ w - y", "y - X @ w"),
        "long residual": (
            "miss / np.sqrt(miss @ miss) if miss.any() else np.ones(len(y)) / np.sqrt(len(y))",
            "miss",
        ),
        "entry signs": (
            "miss / np.sqrt(miss @ miss) if miss.any() else np.ones(len(y)) / np.sqrt(len(y))",
            "np.sign(miss)",
        ),
        "weights for signs": ("np.where(w >= 0, 1, -1)", "w"),
        "frobenius": ("np.where(w >= 0, 1, -1)", "w / np.sqrt(w @ w)"),
        "no signs": ("lam * sign * u", "lam * u"),
        "no budget": ("lam * sign * u", "sign * u"),
        "exact fit": (" if miss.any() else np.ones(len(y)) / np.sqrt(len(y))", ""),
    },
    "transform": {
        "decreasing": ("2 * a - 1", "1 - 2 * a"),
        "flat": ("np.arctan(2 * a - 1)", "(2 * a - 1) ** 3 - (2 * a - 1) / 2"),
        "kink": ("np.arctan(2 * a - 1)", "a - 0.5 + np.clip(a - 0.5, -0.2, 0.2)"),
        "shifted": ("np.arctan(2 * a - 1)", "1 / (1 + np.exp(0.5 - a))"),
        "wrong centre": ("np.arctan(2 * a - 1)", "np.tanh(a)"),
        "asymmetric": ("np.arctan(2 * a - 1)", "np.log(a)"),
    },
    "flipped_loss": {
        "swapped": ("[1 - p, p]", "[p, 1 - p]"),
        "no flip": ("[1 - p, p]", "[1, 0]"),
        "negated": ("f(D)]", "-f(1 - D)]"),
        "inside": (
            "np.average([f(1 - D), f(D)], weights=[1 - p, p])",
            "f(np.average([1 - D, D], weights=[1 - p, p]))",
        ),
        "non-saturating": ("[f(1 - D), f(D)]", "[-f(D), -f(1 - D)]"),
        "sign": ("total += ", "total -= "),
        "sum": ("total / len(scores)", "total"),
    },
    "select": {
        "ucb for lcb": ("lcb[j]", "ucb[j]"),
        "lcb for ucb": ("ucb[balls[i]]", "lcb[balls[i]]"),
        "no ball": ("ucb[balls[i]].min()", "ucb[i]"),
        "best of ball": ("ucb[balls[i]].min()", "ucb[balls[i]].max()"),
        "worst candidate": ("candidate = max(", "candidate = min("),
        "kind adversary": ("query = min(", "query = max("),
        "no perturbation": ("return candidate, query", "return candidate, candidate"),
        "whole domain": ("min(balls[candidate],", "min(range(len(lcb)),"),
        "place in ball": ("min(balls[candidate], key=lambda j: lcb[j])", "lcb[balls[candidate]].argmin()"),
    },
}


def edited(task, *slips):
    source, names = FILE.read_text("utf-8"), {}
    for right, wrong in slips:
        assert right in source
        source = source.replace(right, wrong)
    exec(source, names)
    return names[task]


def refusal(task, function):
    with pytest.raises(labs.Mistake) as caught:
        labs.check(task, function)
    return caught.value


def advice(task):
    checker = import_module(f"robustlab.labs.{labs.TASKS[task].topic}").CHECKERS[task]
    return CONDITIONS if task == "transform" else checker.advice


def huber_by_library(X, y, eta):
    fit = regression.fit(X[:, 1:], y, threshold=eta)
    return np.r_[fit.intercept, fit.coef]


@pytest.mark.parametrize(
    ("task", "function"),
    [
        *((task, SOLUTIONS[task]) for task in labs.TASKS),
        ("fgsm", lambda model, x, y, eps, target: attacks.fgsm(model, x, y, eps, target=target).adversarial),
        (
            "pgd",
            lambda model, x, y, eps, steps, size, target: (
                attacks.pgd(model, x, y, eps, steps=steps, step_size=size, target=target).adversarial
            ),
        ),
        ("huber", huber_by_library),
        ("worst_case", lasso.worst_case),
        *(("transform", gan.TRANSFORMS[name].f) for name in gan.SYMMETRIC),
        ("transform", lambda a: math.log(a / (1 - a))),
        ("transform", lambda a: (a - 0.5) ** 3),
        ("transform", lambda a: torch.tanh(4 * a - 2)),
    ],
)
def test_a_right_solution_passes(task, function, capsys):
    labs.check(task, function)
    assert capsys.readouterr().out == f"{task} passes every check.\n"


@pytest.mark.parametrize(("task", "name"), [(task, name) for task in labs.TASKS for name in advice(task)])
def test_each_usual_mistake_is_named(task, name):
    mistake = refusal(task, edited(task, SLIPS[task][name]))
    assert mistake.names == {name} and advice(task)[name] in str(mistake)


@pytest.mark.parametrize(
    ("task", "names"),
    [("pgd", {"last iterate", "targeted sign"}), ("select", {"ucb for lcb", "no ball"})],
)
def test_two_mistakes_at_once_are_both_named(task, names):
    assert refusal(task, edited(task, *(SLIPS[task][name] for name in names))).names == names


def unwritten(*_):
    raise NotImplementedError


def broken(X, y, eta):
    return X @ y


@pytest.mark.parametrize(
    ("task", "function", "words"),
    [
        *((task, unwritten, "not written yet") for task in labs.TASKS),
        *((task, lambda *_: None, "gives None") for task in labs.TASKS),
        ("huber", broken, "in the line `return X @ y`.\nValueError"),
        ("huber", lambda X, y, eta: "w", "must return numbers"),
        ("huber", lambda X, y, eta: X[0] * np.nan, "NaN"),
        ("huber", edited("huber", ("range(51)", "range(4)")), "the minimum is"),
        ("worst_case", lambda X, y, w, lam: X.T, "shape (3, 8), not (8, 3)"),
        ("worst_case", lambda X, y, w, lam: 2 * lasso.worst_case(X, y, w, lam), "more than λ"),
        ("fgsm", lambda model, x, y, eps, target: 1 - x, "more than ε"),
        ("transform", lambda a: np.log(a - 0.5), "NaN"),
    ],
)
def test_any_other_fault_is_described_and_given_no_name(task, function, words):
    mistake = refusal(task, function)
    assert words in str(mistake) and not mistake.names


def test_a_wrong_call_says_how_to_call():
    with pytest.raises(InputError, match="Choose from fgsm, pgd"):
        labs.check("FGSM", unwritten)
    with pytest.raises(InputError, match="without brackets"):
        labs.check("huber", np.ones(2))
