"""torchvision's ResNet-18, taking plain pixels. Importing this module imports torchvision, which is slow."""

from collections import OrderedDict
from itertools import pairwise
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.utils.fusion import fuse_conv_bn_eval
from torchvision.models import ResNet18_Weights, resnet18

from robustlab.errors import InputError

CLASSES: tuple[str, ...] = tuple(ResNet18_Weights.DEFAULT.meta["categories"])


class Normalise(nn.Module):
    """ImageNet's normalisation belongs inside the model, so that ε is measured in pixels."""

    def forward(self, x: Tensor) -> Tensor:
        if x.ndim != 4 or x.shape[1] != 3:
            raise InputError(f"ResNet-18 takes colour images of shape (N, 3, H, W), not {tuple(x.shape)}.")
        mean, deviation = x.new_tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]
        return ((x - mean) / deviation).contiguous(memory_format=torch.channels_last)


def network(weights: Path) -> nn.Sequential:
    """The trained network as a sequence of stages, arranged for speed on a CPU."""
    with torch.device("meta"):
        net = resnet18().eval()
    net.load_state_dict(load_file(weights), assign=True)
    for parent in list(net.modules()):
        _fold_batch_norms(parent)
    *body, head = net.named_children()
    stages = OrderedDict([("normalise", Normalise()), *body, ("flatten", nn.Flatten()), head])
    return nn.Sequential(stages).to(memory_format=torch.channels_last)


def _fold_batch_norms(parent: nn.Module) -> None:
    """A trained batch norm is an affine map, so it can join the convolution before it."""
    children = list(parent.named_children())
    for (conv_name, conv), (norm_name, norm) in pairwise(children):
        if isinstance(conv, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d):
            setattr(parent, conv_name, fuse_conv_bn_eval(conv, norm))
            setattr(parent, norm_name, nn.Identity())
