"""One step of training in plain torch, to lay beside the slide.

`training.Game` takes the same step for a stack of GANs, several times as fast, and is tested against this one.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # The page shows this code without the seconds that importing torch takes.
    from torch import Tensor
    from torch.nn import Module
    from torch.optim import Optimizer


def discriminator_step(
    D: Module, adam: Optimizer, f: Callable[[Tensor], Tensor], real: Tensor, fake: Tensor, penalty: float
) -> None:
    """The discriminator is honest. It climbs V = E f(D(x)) + E f(1 − D(G(z))), less our penalty."""
    on_real, on_fake = D(real), D(fake.detach())  # logits
    V = f(on_real.sigmoid()).mean() + f(1 - on_fake.sigmoid()).mean()
    adam.zero_grad()
    (penalty * (on_real**2 + on_fake**2).mean() / 2 - V).backward()
    adam.step()


def clip_weights(D: Module, threshold: float) -> None:
    """With weight clipping, this follows each step of the discriminator."""
    for weight in D.parameters():
        weight.data.clamp_(-threshold, threshold)


def generator_step(
    D: Module, adam: Optimizer, f: Callable[[Tensor], Tensor], fake: Tensor, flipped: Tensor, minimax: bool
) -> None:
    """The generator descends V, but where `flipped` is true it sees 1 − D in place of D."""
    score = D(fake).sigmoid()[:, 0]
    seen = (1 - score).where(flipped, score)
    loss = f(1 - seen) if minimax else -f(seen)  # The second is the non-saturating loss.
    adam.zero_grad()
    loss.mean().backward(inputs=adam.param_groups[0]["params"])
    adam.step()
