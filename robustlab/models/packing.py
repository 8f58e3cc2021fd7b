"""Convolutions whose weights never change, stored in the order in which the processor reads them.

torch rearranges a convolution's weights at every call. For one photograph, that is a sixth of ResNet-18's time.
These operators are the ones that torch's compiler uses to avoid that. They may round differently.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import torch
from torch import Tensor, nn
from torch.autograd.function import once_differentiable

WIDE = 256
"""Narrower layers have too few weights to gain."""
Map = Callable[[Tensor], Tensor]


def pack(model: nn.Sequential) -> nn.Sequential:
    """Replace the wide convolutions of a float32 model on the CPU, which nobody may change afterwards.

    Each must be padded by half its kernel, as ResNet's are.
    """
    if not torch.backends.mkldnn.is_available():
        return model
    for name, layer in list(model.named_modules()):
        if isinstance(layer, nn.Conv2d) and layer.out_channels >= WIDE:
            model.set_submodule(name, Packed(layer).eval())
    return model


class Packed(nn.Module):
    def __init__(self, conv: nn.Conv2d) -> None:
        super().__init__()
        self.conv = conv

    def forward(self, x: Tensor) -> Tensor:
        return _Affine.apply(x, *_maps(self.conv, x.shape)) if len(x) == 1 else self.conv(x)


@lru_cache(32)
def _maps(conv: nn.Conv2d, shape: torch.Size) -> tuple[Map, Map]:
    """The convolution and its transpose. The best order for the weights depends on the input's shape."""
    ops, pad, rest = torch.ops.mkldnn, conv.padding, (conv.stride, conv.dilation, conv.groups)
    out = conv(torch.zeros(shape)).shape
    unreached = [(size - 1) % step for size, step in zip(shape[2:], conv.stride, strict=True)]
    there = ops._reorder_convolution_weight(conv.weight, pad, *rest, shape)
    back = ops._reorder_convolution_transpose_weight(conv.weight, pad, unreached, *rest, out)
    return (
        lambda x: ops._convolution_pointwise(x, there, conv.bias, pad, *rest, "none", [], ""),
        lambda y: ops._convolution_transpose_pointwise(y, back, None, pad, unreached, *rest, "none", [], ""),
    )


class _Affine(torch.autograd.Function):
    """An affine map, whose gradient comes back through its transpose."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, forwards: Map, transpose: Map) -> Tensor:
        ctx.transpose = transpose
        return forwards(x)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, slope: Tensor) -> tuple[Tensor, None, None]:
        return ctx.transpose(slope), None, None
