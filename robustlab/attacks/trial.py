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
    standing: Tensor = field(init=False)
    """The rows that no input has fooled so far."""
    adversarial: Tensor = field(init=False)

    def __post_init__(self) -> None:
        self.standing, self.adversarial = torch.arange(len(self.x), device=self.x.device), self.x.clone()

    def wrongness(self, logits: Tensor, rows: Tensor) -> Tensor:
        """The usual score: minus the margin."""
        return -margin(logits, self.y[rows])

    def submit(self, x: Tensor, score: Score | None = None) -> Tensor:
        """Show the model inputs that lie in their balls, and keep those that fool it. Broken rows score 0."""
        rows = self.standing
        if not len(rows):
            return x.new_zeros(len(x))
        logits = logits_of(self.model, x[rows])
        wrong = logits.argmax(1) != self.y[rows]
        if wrong.any():
            if self.is_random:
                wrong[wrong.clone()] = self._outvoted(x, rows[wrong])
            self.adversarial[rows[wrong]], self.standing = x.detach()[rows[wrong]], rows[~wrong]
        return x.new_zeros(len(x)).index_put((rows,), (score or self.wrongness)(logits, rows).to(x))

    def probe(self, model: Model, x: Tensor, score: Score | None = None) -> Tensor:
        """The total score of the standing rows, at inputs or on a model that cannot count as a success."""
        return (score or self.wrongness)(logits_of(model, x[self.standing]), self.standing).sum()

    @torch.no_grad()
    def _outvoted(self, x: Tensor, rows: Tensor) -> Tensor:
        answers = [
            logits_of(self.model, example.expand(VOTES, *example.shape).clone()) for example in x[rows]
        ]
        return (torch.stack(answers).argmax(2) != self.y[rows, None]).sum(1) > VOTES / 2
