"""The checkers of FGSM and PGD."""

from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from robustlab import attacks
from robustlab.labs.checking import Case, Checker
from robustlab.models.digits import initialised

ONE_STEP = {
    "descent": "Without a target, the step lowers the loss of y. An attack raises it: add the step.",
    "targeted sign": "The targeted sign is wrong. With a target, lower the loss of the target: subtract the step.",
    "target ignored": "The target is not used. With a target, take the loss of the target in place of that of y.",
    "raw gradient": "The step follows the raw gradient. Under ℓ∞, take the gradient's sign.",
    "raw gradient of the sum": "The step follows the raw gradient of the total loss. Take the gradient's sign.",
    "predicted label": "The loss is that of the model's own answer. Use the label y.",
    "softmax twice": "The softmax is applied twice. Give cross_entropy the logits as they are.",
    "no clamp": "Pixels leave [0, 1]. Clamp them to that range after each step.",
}
MANY_STEPS = {
    "last iterate": "The projection is around the last iterate, so the steps add up to more than ε. "
    "Project onto the ball around the original x.",
    "no projection": "The steps add up to more than ε. After each step, project onto the ball around x.",
    "late projection": "The projection comes only at the end. Project after every step.",
    "late clamp": "Pixels are clamped to [0, 1] only at the end. Clamp them after every step.",
    "stale gradient": "The gradient is always taken at the original x. Take it at the present iterate.",
    "summed gradients": "The gradients of all steps are added up, as backward() does. Clear .grad after each step.",
    "step of eps": "Each step has the length ε. Use step_size.",
}


def pgd(
    wrong: set[str],
    model: nn.Module,
    x: Tensor,
    y: Tensor,
    eps: float,
    steps: int,
    step_size: float,
    target: Tensor | None,
) -> Tensor:
    if target is None or "target ignored" in wrong:
        labels = model(x).argmax(1) if "predicted label" in wrong else y
        way = -1 if "descent" in wrong else 1
    else:
        labels, way = target, 1 if "targeted sign" in wrong else -1

    def loss(images: Tensor) -> Tensor:
        return cross_entropy(model(images).softmax(1) if "softmax twice" in wrong else model(images), labels)

    now, slope = x, torch.zeros_like(x)
    for t in range(steps):
        slope = attacks.gradient(loss, x if "stale gradient" in wrong else now) + slope * (
            "summed gradients" in wrong
        )
        heading = slope if "raw gradient" in wrong else slope.sign()
        heading = len(x) * slope if "raw gradient of the sum" in wrong else heading
        centre = now if "last iterate" in wrong else x
        now = now + way * (eps if "step of eps" in wrong else step_size) * heading
        if "no projection" not in wrong and (t == steps - 1 or "late projection" not in wrong):
            now = now.clamp(centre - eps, centre + eps)
        if "no clamp" not in wrong and (t == steps - 1 or "late clamp" not in wrong):
            now = now.clamp(0, 1)
    return now


def fgsm(
    wrong: set[str], model: nn.Module, x: Tensor, y: Tensor, eps: float, target: Tensor | None
) -> Tensor:
    return pgd(wrong | {"no projection"}, model, x, y, eps, 1, eps, target)


def cases(*settings: dict[str, float]) -> list[Case]:
    """A small smooth network, on images that have black and white pixels. The labels are random."""
    found: list[Case] = []
    for seed, more in enumerate(settings):
        with torch.device("meta"):
            layers = nn.Sequential(nn.Flatten(), nn.Linear(36, 24), nn.Tanh(), nn.Linear(24, 10))
        model, generator = initialised(layers, seed).eval(), torch.Generator().manual_seed(seed)
        for parameter in model.parameters():
            parameter.data *= 4
        x = (1.4 * torch.rand(8, 1, 6, 6, generator=generator) - 0.2).clamp(0, 1)
        y = torch.randint(10, (len(x),), generator=generator)
        found += [
            {"model": model, "x": x, "y": y, **more, "target": target} for target in (None, (y + 3) % 10)
        ]
    return found


def hint(result: np.ndarray, right: np.ndarray, case: Case) -> str:
    change = np.abs(result - case["x"].numpy()).max()
    if change > case["eps"] + 1e-5:
        return f"A pixel changes by {change:.3g}, which is more than ε."
    if not change:
        return "No pixel changes."
    return f"{np.mean(np.abs(result - right) > 1e-5):.0%} of the pixels differ from the expected ones."


ONE = {"eps": 0.1}, {"eps": 0.3}, {"eps": 0.0}
MANY = (
    {"eps": 0.2, "steps": 8, "step_size": 0.07},
    {"eps": 0.3, "steps": 3, "step_size": 0.05},
    {"eps": 0.1, "steps": 3, "step_size": 0.15},
    {"eps": 0.3, "steps": 10, "step_size": 0.11},
)
# Rounding can turn the sign of a gradient that is nearly 0, so a few pixels may differ.
CHECKERS = {
    "fgsm": Checker(partial(cases, *ONE), fgsm, ONE_STEP, hint, 1e-5, slack=0.01),
    "pgd": Checker(partial(cases, *MANY), pgd, ONE_STEP | MANY_STEPS, hint, 1e-5, slack=0.01),
}
