"""The hashes. A neural hash is the signs of a network's 96 scores."""

import hashlib
from functools import cache

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from robustlab import models
from robustlab.errors import InputError
from robustlab.models import digits
from robustlab.models.digits import as_input

BITS = 96
DIGIT_WEIGHTS = "mnist-hash"


class Projections(nn.Module):
    """Fixed random projections of features that are centred on their own mean. Nothing here is learned."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.directions = (
            torch.randn(features, BITS, generator=torch.Generator().manual_seed(0)) / features**0.5
        )

    def forward(self, features: Tensor) -> Tensor:
        return nn.functional.layer_norm(features, features.shape[1:]) @ self.directions


def digit_network(seed: int = 0) -> nn.Sequential:
    return digits.network(seed, hidden=300, outputs=BITS)


@cache
def load(kind: str) -> nn.Module:
    """The network for "digits" or "photos": NCHW pixels in [0, 1] to scores of about unit size.

    It is shared, and that for photographs has first derivatives only.
    """
    if kind == "photos":
        return nn.Sequential(*list(models.quick("resnet18"))[:-1], Projections(512)).eval()
    if kind != "digits":
        raise InputError(f'kind must be "digits" or "photos", not {kind!r}.')
    network = digit_network()
    network.load_state_dict(load_file(models.path(DIGIT_WEIGHTS)))
    return network.eval().requires_grad_(False)


def bits(network: nn.Module, pixels: np.ndarray) -> np.ndarray:
    """The hashes (N, 96) of 8-bit images, (N, H, W) or (N, H, W, 3)."""
    return (network(as_input(pixels)) > 0).numpy()


def md5(pixels: np.ndarray) -> np.ndarray:
    """The 128 bits of the MD5 of one image's pixels."""
    digest = hashlib.md5(pixels.tobytes(), usedforsecurity=False).digest()
    return np.unpackbits(np.frombuffer(digest, np.uint8)).astype(bool)


def hexadecimal(code: np.ndarray) -> str:
    return np.packbits(code).tobytes().hex()
