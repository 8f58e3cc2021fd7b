"""The trained classifiers. Each maps NCHW pixels in [0, 1] to logits.

torch is imported only when one is loaded, so that `datasets` and `weights` are cheap to use.
"""

import json
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from safetensors import safe_open

from robustlab.errors import InputError
from robustlab.models import weights
from robustlab.paths import ASSETS

if TYPE_CHECKING:
    from torch import nn

NAMES = ("mnist", "mnist-robust", "mnist-certified", "mnist-surrogate", "resnet18")


def path(name: str) -> Path:
    """Where the weights of a network that we train are kept."""
    return ASSETS / "models" / f"{name}.safetensors"


def load(name: str, *, folder: str | Path | None = None) -> "nn.Sequential":
    """A copy of a trained model that is yours alone, in evaluation mode, with frozen weights.

    "resnet18" is read from `folder` if one is given, and is otherwise downloaded once.
    """
    if name not in NAMES:
        raise InputError(f"There is no model {name!r}. Choose from {', '.join(NAMES)}.")
    if name == "resnet18":
        from robustlab.models import resnet

        model = resnet.network(weights.find(folder) or weights.download())
    else:
        from safetensors.torch import load_file

        from robustlab.models import digits

        model = digits.certifiable().to_empty(device="cpu") if name == "mnist-certified" else digits.network()
        model.load_state_dict(load_file(path(name)))
    return model.eval().requires_grad_(False)


@cache
def shared(name: str) -> "nn.Sequential":
    """The one copy that all visitors use. Never train it or change its mode."""
    return load(name)


@cache
def quick(name: str) -> "nn.Sequential":
    """As `shared`, and quicker on one photograph. It has first derivatives only."""
    from robustlab.models import packing

    return packing.pack(load(name)) if name == "resnet18" else shared(name)


def class_names(name: str) -> tuple[str, ...]:
    if name == "resnet18":
        from robustlab.models import resnet

        return resnet.CLASSES
    return tuple("0123456789")


def record(name: str) -> dict[str, Any]:
    """The settings, seed and test results that were stored with a network that we train."""
    with safe_open(path(name), "pt") as file:
        return json.loads(file.metadata()["record"])
