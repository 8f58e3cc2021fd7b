"""A batch under attack, which remembers each example's first adversarial input and then leaves it alone."""

from collections.abc import Callable
from dataclasses import dataclass, field

import torch
from torch import Tensor

from robustlab.attacks.checks import Bounds
from robustlab.attacks.objectives import margin
from robustlab.attacks.outputs import Model, logits_of

VOTES = 25
"""A random model is judged by the majority of this many answers, so that one unlucky answer breaks nothing."""

Score = Callable[[Tensor, Tensor], Tensor]
"""Logits, and the rows of the batch that they belong to, to one value each."""


@dataclass
class Trial:
    model: Model
    x: Tensor
    y: Tensor
    eps: Tensor
    """One per example."""
    norm: str = "linf"
    bounds: Bounds = (0, 1)
    seed: int = 0
    is_random: bool = False
    brief: bool = False
    """Each attack makes only its first runs, which show how near it comes."""
    standing: Tensor = field(init=False)
    """The rows that no input has fooled so far."""
    adversarial: Tensor = field(init=False)
    nearest: Tensor = field(init=False)
    """Each row's least margin so far."""

    def __post_init__(self) -> None:
        self.standing, self.adversarial = torch.arange(len(self.x), device=self.x.device), self.x.clone()
        self.nearest = self.x.new_full((len(self.x),), torch.inf)

    def wrongness(self, logits: Tensor, rows: Tensor) -> Tensor:
        """The usual score: minus the margin."""
        return -margin(logits, self.y[rows])

    def submit(self, x: Tensor, score: Score | None = None) -> Tensor:
        """Show the model inputs that lie in their balls, and keep those that fool it. Broken rows score 0.

        x may hold several batches, one after another.
        """
        if not len(self.standing):
            return x.new_zeros(len(x))
        places = (torch.arange(0, len(x), len(self.x), device=x.device)[:, None] + self.standing).flatten()
        shown, rows = x[places], places % len(self.x)
        logits = logits_of(self.model, shown)
        wrongness, wrong = self.wrongness(logits, rows).to(x), logits.argmax(1) != self.y[rows]
        self.nearest.scatter_reduce_(0, rows, -wrongness.detach(), "amin")
        if wrong.any():
            if self.is_random:
                wrong[wrong.clone()] = self._outvoted(shown[wrong], rows[wrong])
            for row, example in zip(rows[wrong].tolist(), shown.detach()[wrong], strict=True):
                self.adversarial[row] = example
            self.standing = self.standing[~torch.isin(self.standing, rows[wrong])]
        return x.new_zeros(len(x)).index_put((places,), score(logits, rows).to(x) if score else wrongness)

    def probe(self, model: Model, x: Tensor, score: Score | None = None) -> Tensor:
        """The total score of the standing rows, at inputs or on a model that cannot count as a success."""
        return (score or self.wrongness)(logits_of(model, x[self.standing]), self.standing).sum()

    @torch.no_grad()
    def _outvoted(self, x: Tensor, rows: Tensor) -> Tensor:
        answers = [logits_of(self.model, example.expand(VOTES, *example.shape).clone()) for example in x]
        return (torch.stack(answers).argmax(2) != self.y[rows, None]).sum(1) > VOTES / 2
