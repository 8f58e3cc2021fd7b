"""The accuracy that a careful researcher would report: the worst case per example, over many attacks."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

import torch
from torch import Tensor
from tqdm import tqdm

from robustlab.attacks import adaptive, checks, norms
from robustlab.attacks.checks import Amount, Bounds, Labels
from robustlab.attacks.outputs import Model, logits_of
from robustlab.attacks.signs import Signs
from robustlab.attacks.trial import Trial

Attacks = Mapping[str, Callable[[Trial], adaptive.Steps]]
MISCLASSIFIED = "no attack"
SHORT = "PGD", "transfer"
"""These have no brief form."""
GROUPS, FEW, WORTHWHILE = 6, 16, 0.25
"""A group is a sixth of the examples left, and at least 16. The next is tried if a quarter of it was fooled."""
NUMBERS_AT_ONCE = 200_000
"""About 250 digits. Larger batches are attacked in parts, to bound the memory."""


@dataclass(frozen=True)
class Evaluation:
    adversarial: Tensor
    """For each example an input that fools the model, or the example itself if none was found."""
    broken_by: tuple[str | None, ...]
    """For each example the first attack that fooled the model, or None."""
    attacks: tuple[str, ...]
    """The attacks that were run, in order. "no attack" comes first: it counts the model's own mistakes."""
    findings: tuple[str, ...] = ()
    """The signs of gradient masking that were found, as sentences."""

    @property
    def robust(self) -> Tensor:
        """For each example, whether it withstood every attack."""
        return torch.tensor([name is None for name in self.broken_by])

    @property
    def accuracy(self) -> float:
        """An upper bound on the true robust accuracy."""
        return self.broken_by.count(None) / len(self.broken_by)

    @property
    def by_attack(self) -> dict[str, int]:
        """How many examples each attack broke, of those that the attacks before it had left."""
        return {name: self.broken_by.count(name) for name in self.attacks}

    def __repr__(self) -> str:
        return (
            f"Evaluation(accuracy={self.accuracy:.4g}, by_attack={self.by_attack}, findings={self.findings})"
        )


def evaluate(
    model: Model,
    x: Tensor,
    y: Labels,
    eps: Amount,
    *,
    norm: str = "linf",
    seed: int = 0,
    bounds: Bounds = (0, 1),
    surrogate: Model | None = None,
    thorough: bool = False,
    progress: bool = True,
) -> Evaluation:
    """Attack in every way that we know. An example is robust only if all of them fail.

    Every example meets a brief form of each attack. The full form goes to those that have come nearest to
    being fooled, one group after another, while it keeps succeeding. With `thorough`, it goes to all.
    With a `surrogate`, another model for the same classes, a transfer attack is tried too.
    """
    shown = "{desc}{n_fmt} steps, {elapsed}"
    with tqdm(bar_format=shown, delay=1, leave=False, disable=not progress) as bar:
        for result in evaluating(
            model, x, y, eps, norm=norm, seed=seed, bounds=bounds, surrogate=surrogate, thorough=thorough
        ):
            bar.set_description(f"{result.accuracy:.1%} left, trying {result.attacks[-1]}", refresh=False)
            bar.update()
    return result


def evaluating(
    model: Model,
    x: Tensor,
    y: Labels,
    eps: Amount,
    *,
    norm: str = "linf",
    seed: int = 0,
    bounds: Bounds = (0, 1),
    surrogate: Model | None = None,
    thorough: bool = False,
    attacks: Attacks | None = None,
) -> Iterator[Evaluation]:
    """`evaluate`, one step at a time: it yields the result so far. `attacks` replaces the usual ones."""
    norms.named(norm)
    x = checks.batch(x, bounds)
    size = max(8, NUMBERS_AT_ONCE // x[0].numel())
    with torch.no_grad():
        y = checks.labels("y", y, torch.cat([logits_of(model, part) for part in x.split(size)]))[:, 0]
    radius = checks.amounts("eps", eps, x, len(x)).flatten().expand(len(x))
    signs = Signs.of(model, x[:size], y[:size])
    usual = suited(signs, surrogate, thorough) if attacks is None else attacks
    result = Evaluation(x.clone(), (None,) * len(x), (MISCLASSIFIED,))

    nearest = x.new_full((len(x),), torch.inf)

    def standing() -> Tensor:
        return (result.robust.to(x.device) & (radius > 0)).nonzero()[:, 0]

    def run(
        attack: Callable[[Trial], adaptive.Steps], left: Tensor, brief: bool = False
    ) -> Iterator[Evaluation]:
        nonlocal result
        for rows in left.split(size) if len(left) else ():
            trial = Trial(model, x[rows], y[rows], radius[rows], norm, bounds, seed, signs.is_random, brief)
            for _ in attack(trial):
                if not len(trial.standing):
                    break
                yield result
            result, nearest[rows] = _merged(result, rows, trial), nearest[rows].minimum(trial.nearest)

    yield from run(_unchanged, torch.arange(len(x), device=x.device))
    for name, attack in usual.items():
        if not len(left := standing()):
            break
        result = replace(result, attacks=(*result.attacks, name))
        if thorough or len(left) <= FEW or name in SHORT:
            yield from run(attack, left)
            continue
        yield from run(attack, left, brief=True)
        left = standing()
        for rows in left[nearest[left].argsort()].split(max(FEW, len(left) // GROUPS)):
            yield from run(attack, rows)
            if result.robust[rows.cpu()].float().mean() > 1 - WORTHWHILE:
                break
    yield replace(result, findings=signs.findings(result.by_attack, len(x)))


def suited(signs: Signs, surrogate: Model | None = None, thorough: bool = True) -> Attacks:
    """The attacks for this model. Plain gradients come first, so that what the others add can be seen."""
    attacks: dict[str, Callable[[Trial], adaptive.Steps]] = {}
    if signs.is_differentiable:
        attacks |= {"PGD": adaptive.plain, "targeted": adaptive.targeted, "restarts": adaptive.restarts}
        if signs.flat:
            attacks["straight-through"] = adaptive.straight_through
        attacks["noise-averaged"] = adaptive.averaged
    if surrogate is not None:
        attacks["transfer"] = partial(adaptive.transfer, surrogate=surrogate)
    return attacks | {"query-only": partial(adaptive.queries, at_once=1 if thorough else 4)}


def _unchanged(trial: Trial) -> adaptive.Steps:
    with torch.no_grad():
        return iter([trial.submit(trial.x)])


def _merged(result: Evaluation, rows: Tensor, trial: Trial) -> Evaluation:
    broken = set(rows.tolist()) - set(rows[trial.standing].tolist())
    names = tuple(result.attacks[-1] if row in broken else name for row, name in enumerate(result.broken_by))
    result.adversarial[rows] = trial.adversarial
    return replace(result, broken_by=names)
