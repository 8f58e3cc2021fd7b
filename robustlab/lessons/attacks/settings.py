"""An attack as the page sets it up. Its step is a share of ε, because ε is what the slider moves."""

from dataclasses import dataclass, replace

import torch
from torch import Tensor

from robustlab.attacks import Attack
from robustlab.lessons.attacks.subject import Source
from robustlab.stage.additions import Addition

METHODS = {"fgsm": "FGSM", "pgd": "PGD", "pgm": "PGM", "noise": "Noise"}


@dataclass(frozen=True)
class Settings:
    source: Source
    attack: Attack
    reach: float = 2.5
    """How many times ε all of PGD's steps add up to."""
    eta: float = 1.0
    """PGM's η."""
    eps: float = 0.0
    """For the views whose slider is something else."""
    count: int = 200
    """For the views that attack many test digits."""
    own: Addition | None = None
    """A user's attack, which runs in place of ours. It keeps the norm and the target."""

    def at(self, eps: float | list[float], method: str | None = None) -> Attack:
        """The attack with its step size for this ε, or for each of these."""
        attack = replace(self.attack, method=method or self.attack.method)
        step: Tensor = torch.tensor(eps) * self.reach / attack.steps
        return replace(attack, step_size=self.eta if attack.method == "pgm" else step)

    @property
    def target(self) -> int | None:
        return self.attack.target if isinstance(self.attack.target, int) else None
