"""The attacks that `evaluate` runs. Each answers one way in which plain PGD can fail."""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from robustlab.attacks import norms
from robustlab.attacks.loop import Objective, ascend
from robustlab.attacks.objectives import log_odds
from robustlab.attacks.outputs import Model, logits_of
from robustlab.attacks.queries import random_search
from robustlab.attacks.trial import Trial

Steps = Iterator[object]
"""An attack under way. It yields after each step, and its results are in the trial."""


def climb(trial: Trial, objective: Objective, steps: int, *, restart: int = 0) -> Steps:
    """PGD with momentum and a shrinking step. A `restart` above 0 begins at a random point of the ball."""
    ball, x, velocity = norms.named(trial.norm), trial.x, torch.zeros_like(trial.x)

    def direction(slope: Tensor) -> Tensor:
        nonlocal velocity
        if trial.bounds:  # Spend none of the step on pushing a pixel past black or white.
            slope = slope.where(torch.where(slope > 0, x < trial.bounds[1], x > trial.bounds[0]), 0)
        velocity = 0.5 * velocity + norms.NORMS["l2"].direction(slope)
        return ball.direction(velocity)

    start = {"random_start": restart > 0, "seed": trial.seed + restart}
    how: dict[str, Any] = {"norm": trial.norm, "bounds": trial.bounds, "direction": direction, **start}
    for iterate in ascend(objective, x, trial.eps, steps=steps, step_size=trial.eps / 2, anneal=True, **how):
        x = iterate.x
        yield iterate
    trial.submit(x)


def plain(trial: Trial) -> Steps:
    """PGD on the log-odds."""
    return climb(trial, lambda x: trial.submit(x, lambda logits, rows: log_odds(logits, trial.y[rows])), 30)


def targeted(trial: Trial) -> Steps:
    """One run towards each of the nine likeliest wrong classes. The nearest is not always the easiest."""
    logits = logits_of(trial.model, trial.x).detach().scatter(1, trial.y[:, None], -torch.inf)
    for run, target in enumerate(logits.topk(min(2 if trial.brief else 9, logits.shape[1] - 1)).indices.T, 1):

        def lead(logits: Tensor, rows: Tensor, target: Tensor = target) -> Tensor:
            return logits.gather(1, torch.stack([trial.y, target], 1)[rows]).diff()[:, 0]

        yield from climb(trial, lambda x: trial.submit(x, lead), 25, restart=run)


def restarts(trial: Trial) -> Steps:
    """PGD from several random starts, since one run can end on a local maximum."""
    for run in range(10, 11 if trial.brief else 13):
        yield from climb(trial, trial.submit, 25, restart=run)


class StraightThrough(TorchFunctionMode):
    """While it is active, rounding works as usual but passes a gradient back as if it were the identity."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **kwargs or {})
        if args and getattr(func, "__name__", "") in ("round", "floor", "ceil", "trunc", "sign"):
            return result.detach() + (args[0] - args[0].detach())
        return result


def straight_through(trial: Trial) -> Steps:
    """PGD with straight-through gradients, for a model whose rounding hides the true ones."""

    def objective(x: Tensor) -> Tensor:
        with StraightThrough():
            return trial.submit(x)

    for run in range(1 if trial.brief else 3):
        yield from climb(trial, objective, 40, restart=run)


def averaged(trial: Trial) -> Steps:
    """PGD on the mean over noisy copies. That averages out a model's own noise, and looks past flat ground."""
    generator = torch.Generator().manual_seed(trial.seed)
    span = trial.bounds[1] - trial.bounds[0] if trial.bounds else float(trial.eps.max())
    runs = [(0.0, 40, 12)] if trial.is_random else []
    runs += [(0.2, 30, 1)] if trial.brief else [(0.1, 60, 2), (0.2, 100, 2), (0.4, 60, 2)]
    for deviation, steps, copies in runs:

        def objective(x: Tensor, deviation: float = deviation, copies: int = copies) -> Tensor:
            noises = span * deviation * torch.randn(copies, *x.shape[1:], generator=generator).to(x)
            total = sum(trial.probe(trial.model, x + noise) for noise in noises)
            trial.submit(x.detach())
            return torch.as_tensor(total)

        yield from climb(trial, objective, steps)


def transfer(trial: Trial, surrogate: Model) -> Steps:
    """A transfer attack: follow another model's gradient, and try each iterate on the real one."""

    def objective(x: Tensor) -> Tensor:
        total = trial.probe(surrogate, x, lambda logits, rows: log_odds(logits, trial.y[rows]))
        trial.submit(x.detach())
        return total

    return climb(trial, objective, 40)


def queries(trial: Trial, at_once: int = 1) -> Steps:
    """A query-only attack, which reads the model's scores and nothing else."""
    objective = torch.no_grad()(trial.submit)
    how: dict[str, Any] = {"at_once": at_once, "norm": trial.norm, "seed": trial.seed, "bounds": trial.bounds}
    return random_search(objective, trial.x, trial.eps, queries=200 if trial.brief else 3000, **how)
