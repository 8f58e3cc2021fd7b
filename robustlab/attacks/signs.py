"""Signs of gradient masking: a model that defeats the attack's gradient while adversarial examples remain."""

from collections.abc import Mapping
from dataclasses import dataclass

import torch
from torch import Tensor

from robustlab.attacks.loop import gradient
from robustlab.attacks.objectives import log_odds
from robustlab.attacks.outputs import Model, logits_of
from robustlab.errors import InputError

TELLING = {
    "straight-through": "Straight-through gradients",
    "noise-averaged": "Noise-averaged gradients",
    "transfer": "A transfer attack",
    "query-only": "A gradient-free attack",
}
"""If the model's own gradient were a good guide, these attacks would find almost nothing after PGD."""
NOTABLE = 0.02


@dataclass(frozen=True)
class Signs:
    is_random: bool
    is_differentiable: bool
    """False if the model cannot even be called on a tensor that needs a gradient, as with NumPy."""
    flat: float
    """The share of the examples at which the gradient is zero."""

    @classmethod
    def of(cls, model: Model, x: Tensor, y: Tensor) -> "Signs":
        with torch.no_grad():
            is_random = not torch.allclose(logits_of(model, x), logits_of(model, x), atol=1e-4)
        try:
            slope = gradient(lambda inputs: log_odds(logits_of(model, inputs), y), x)
        except (InputError, RuntimeError):
            return cls(is_random, False, 1.0)
        return cls(is_random, True, int((slope.flatten(1) == 0).all(1).sum()) / len(x))

    def findings(self, by_attack: Mapping[str, int], count: int) -> tuple[str, ...]:
        found = []
        if self.flat:
            found.append(
                f"Zero gradients: for {self.flat:.0%} of the examples PGD has no direction to follow."
            )
        if self.is_random:
            found.append("The model is random: one input gives different outputs, so one gradient misleads.")
        found += [
            f"{words} broke {by_attack[name]} of the {count} examples after plain gradients had failed on "
            "them. This is a sign of gradient masking."
            for name, words in TELLING.items()
            if by_attack.get(name, 0) >= max(2, NOTABLE * count)
        ]
        return tuple(found)
