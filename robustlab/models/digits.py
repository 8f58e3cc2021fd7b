"""The small convolutional network for MNIST, and its data as tensors."""

from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d, pad, pixel_unshuffle

from robustlab.models import datasets

MEMBERS = 2
"""So many networks are averaged in `mnist-certified`."""


class FirstConv(nn.Conv2d):
    """A 4 × 4 convolution with stride 2. Its gradient in a one-channel image is most of an attack's time.

    With frozen weights it runs as the equal 2 × 2 convolution over four interleaved quarter-images,
    for which torch has a far quicker backward pass.
    """

    def forward(self, x: Tensor) -> Tensor:
        if self.weight.requires_grad:
            return super().forward(x)
        kernel = pixel_unshuffle(self.weight, 2).contiguous(memory_format=torch.channels_last)
        return conv2d(pixel_unshuffle(pad(x, (1, 1, 1, 1)), 2), kernel, self.bias)


def network(seed: int = 0, *, hidden: int = 100, outputs: int = 10) -> nn.Sequential:
    """An untrained network from (N, 1, 28, 28) to logits. The seed alone decides its weights."""
    with torch.device("meta"):
        layers = nn.Sequential(
            FirstConv(1, 16, 4, stride=2, padding=1),
            nn.ReLU(),
            nn.Conv2d(16, 32, 4, stride=2, padding=1),
            nn.ReLU(),
            nn.Flatten(),
            nn.Linear(32 * 7 * 7, hidden),
            nn.ReLU(),
            nn.Linear(hidden, outputs),
        )
    return initialised(layers, seed)


def initialised(layers: nn.Sequential, seed: int) -> nn.Sequential:
    """Give layers made on the meta device torch's usual starting weights, from a generator of their own."""
    generator = torch.Generator().manual_seed(seed)
    for layer in layers.to_empty(device="cpu"):
        if isinstance(layer, nn.Conv2d | nn.Linear):
            bound = layer.weight[0].numel() ** -0.5
            for parameter in layer.parameters():
                nn.init.uniform_(parameter, -bound, bound, generator=generator)
    return layers


def as_input(pixels: np.ndarray) -> Tensor:
    """8-bit images, (N, H, W) or (N, H, W, 3), as every model takes them: NCHW in [0, 1]."""
    return (
        torch.tensor(pixels[:, None] if pixels.ndim == 3 else pixels.transpose(0, 3, 1, 2)).contiguous() / 255
    )


def data(split: Literal["train", "test"], rows: slice | np.ndarray = slice(None)) -> tuple[Tensor, Tensor]:
    """Pixels in [0, 1] of shape (N, 1, 28, 28), and labels (N,)."""
    images, labels = datasets.mnist(split)
    return as_input(images[rows]), torch.tensor(labels[rows]).long()


def certifiable(members: int = MEMBERS) -> nn.Sequential:
    """The layers of `mnist-certified`, without weights. Proofs need more of them than predictions do.

    Several networks stand side by side, each a group of channels. They share the first two layers and the last.
    """
    n = members
    with torch.device("meta"):
        # A convolution as large as its image is a dense layer for each group. Linear is the quicker to train.
        dense = (
            (nn.Conv2d(64 * n, 256 * n, 7, groups=n), nn.ReLU(), nn.Flatten())
            if n > 1
            else (nn.Flatten(), nn.Linear(64 * 7 * 7, 256), nn.ReLU())
        )
        return nn.Sequential(
            nn.Conv2d(1, 3, 1),
            nn.ReLU(),
            nn.Conv2d(3, 3, 1),
            nn.ReLU(),
            nn.Conv2d(3, 32 * n, 4, stride=2, padding=1),
            nn.ReLU(),
            nn.Conv2d(32 * n, 64 * n, 4, stride=2, padding=1, groups=n),
            nn.ReLU(),
            nn.Conv2d(64 * n, 64 * n, 3, padding=1, groups=n),
            nn.ReLU(),
            *dense,
            nn.Linear(256 * n, 10),
        )
