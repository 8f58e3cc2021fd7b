"""What an attack on a classifier maximises."""

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from robustlab.attacks import checks
from robustlab.attacks.checks import Labels


def log_odds(logits: Tensor, y: Labels, target: Labels | None = None) -> Tensor:
    """log((1 − p_y) / p_y) or, with a target ỹ, log(p_ỹ / (1 − p_ỹ)).

    The slides' objective rises with this, so both gradients point the same way. This one does not
    round to zero when the network is sure, so the attacks that need only a direction follow it.
    """
    index = checks.labels("y", y, logits) if target is None else checks.labels("target", target, logits)
    against = logits.scatter(1, index, -torch.inf).logsumexp(1) - logits.gather(1, index)[:, 0]
    return against if target is None else -against


def loss(logits: Tensor, y: Labels, target: Labels | None = None) -> Tensor:
    """The slides' f: −log p_y or, with a target ỹ, log p_ỹ."""
    odds = log_odds(logits, y, target)
    return -logsigmoid(-odds) if target is None else logsigmoid(odds)


def margin(logits: Tensor, y: Labels) -> Tensor:
    """The true class's logit minus the largest other one. The answer is wrong where this is negative."""
    index = checks.labels("y", y, logits)
    return logits.gather(1, index)[:, 0] - logits.scatter(1, index, -torch.inf).amax(1)
