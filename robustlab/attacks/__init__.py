"""Adversarial attacks on any classifier. The named ones are all the one loop `ascend`.

To report how robust a model is, use `evaluate`. An attack leaves the model's weights, gradients and mode as it
found them.
"""

from robustlab.attacks.evaluation import Evaluation, evaluate
from robustlab.attacks.loop import Iterate, ascend, gradient
from robustlab.attacks.methods import Attack, Result, fgsm, last, noise, pgd, pgm
from robustlab.attacks.norms import NORMS
from robustlab.attacks.objectives import log_odds, loss, margin
from robustlab.attacks.outputs import Model, logits_of
from robustlab.attacks.queries import random_search

__all__ = [
    "NORMS",
    "Attack",
    "Evaluation",
    "Iterate",
    "Model",
    "Result",
    "ascend",
    "evaluate",
    "fgsm",
    "gradient",
    "last",
    "log_odds",
    "logits_of",
    "loss",
    "margin",
    "noise",
    "pgd",
    "pgm",
    "random_search",
]
