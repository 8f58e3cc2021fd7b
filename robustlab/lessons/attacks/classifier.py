"""A user's classifier with its images, made to behave like one of ours."""

import copy
import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from robustlab import models
from robustlab.attacks import logits_of
from robustlab.errors import InputError
from robustlab.files.batches import MOST_IMAGES, as_batch
from robustlab.models import digits

_one_at_a_time = threading.RLock()
"""A model is in evaluation mode only during a call, so two visitors' calls must not overlap."""


@dataclass(frozen=True, eq=False)
class Classifier:
    """Call it with pixels in [0, 1] on the CPU. The user's model keeps its mode, gradients and device."""

    model: Any
    x: Tensor
    normalisation: Tensor | None
    """The mean and the standard deviation, as (2, channels, 1, 1)."""
    labels: Tensor | None = None
    names: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, model: Any, images: Any = None, labels: Any = None, classes: Any = None, normalize: Any = None
    ) -> "Classifier":
        """Without images, the model gets MNIST's test digits, and their labels if it has ten classes."""
        if not callable(model):
            raise InputError(f"model must be an nn.Module or a function, not {type(model).__name__}.")
        if images is None and labels is not None:
            raise InputError("labels= goes with images=.")
        if images is None:
            x, y = digits.data("test", slice(MOST_IMAGES))
            found = cls.of(model, x, None, classes, normalize)
            return replace(found, labels=y) if len(found.names) == 10 else found
        x = torch.from_numpy(as_batch(images))
        bare = cls(model, x, _normalisation(model, normalize, x.shape[1]))
        names = _names(model, classes, bare(x[:1]).shape[1])
        count = len(images) if len(x) > 1 else 1
        return replace(
            bare, names=names, labels=None if labels is None else _labels(labels, names, count)[: len(x)]
        )

    def __call__(self, x: Tensor) -> Tensor:
        held = (
            chain(self.model.parameters(), self.model.buffers()) if isinstance(self.model, nn.Module) else ()
        )
        like = next((tensor for tensor in held if tensor.is_floating_point()), x)
        with _one_at_a_time, torch.set_grad_enabled(x.requires_grad and torch.is_grad_enabled()):
            return logits_of(self.model, self._normalised(x).to(like)).float().cpu()

    @property
    def is_photo(self) -> bool:
        """Small grey images get a digit's range of ε, and all others a photograph's."""
        return self.x.shape[1] == 3 or max(self.x.shape[2:]) > 32

    @property
    def note(self) -> str:
        if self.normalisation is None:
            return "It gets pixels from 0 to 1, with no normalisation added."
        mean, std = (", ".join(f"{value:.3g}" for value in row.flatten()) for row in self.normalisation)
        return f"Its input is normalised with mean {mean} and sd {std}."

    @property
    def has_layers(self) -> bool:
        return type(self.model) is nn.Sequential and len(self.model) >= 4

    def layers(self) -> list[nn.Module]:
        """A copy of a Sequential model on the CPU, cut into four parts, after a ReLU where that is possible."""
        whole = copy.deepcopy(self.model).float().cpu().eval().requires_grad_(False)
        if isinstance(whole[-1], nn.Softmax | nn.LogSoftmax) and len(whole) > 4:
            del whole[-1]
        for layer in whole.modules():
            if getattr(layer, "inplace", False):
                layer.inplace = False
        ends = [k for k, layer in enumerate(whole[:-1], 1) if isinstance(layer, nn.ReLU)]
        ends = ends if len(ends) >= 3 else list(range(1, len(whole)))
        parts = [whole[a:b] for a, b in pairwise([0, ends[0], ends[len(ends) // 2], ends[-1], len(whole)])]
        parts[0].register_forward_pre_hook(lambda _, inputs: self._normalised(*inputs))
        if not torch.allclose(nn.Sequential(*parts)(self.x[:1]), self(self.x[:1]), rtol=0.05, atol=0.05):
            raise InputError("This view needs a model whose last layer gives one logit for each class.")
        return parts

    def provable(self) -> nn.Module:
        """A copy for `certify`, on the CPU. The normalisation becomes a batch norm, which it can bound."""
        first: nn.Module = nn.Identity()
        if not isinstance(self.model, nn.Sequential):
            raise InputError(f"A proof needs an nn.Sequential, not a {type(self.model).__name__}.")
        if self.normalisation is not None:
            first = nn.BatchNorm2d(self.x.shape[1], eps=1e-12, affine=False)
            mean, std = self.normalisation.flatten(1)
            first.running_mean, first.running_var = mean, std**2
        return nn.Sequential(first, copy.deepcopy(self.model).float().cpu())

    def _normalised(self, x: Tensor) -> Tensor:
        return x if self.normalisation is None else (x - self.normalisation[0]) / self.normalisation[1]

    def examples(self, count: int, first: int = 0) -> tuple[Tensor, Tensor]:
        """Some images and their labels. Without labels, the model's own answers stand in."""
        x = self.x[first : first + count]
        if self.labels is None:
            return x, torch.cat([self(part).argmax(1) for part in x.split(16)])
        return x, self.labels[first : first + count]


def _normalisation(model: Any, given: Any, channels: int) -> Tensor | None:
    """A timm model that still has its own classes says what it needs. Other published models are asked about."""
    timm = getattr(model, "pretrained_cfg", None)
    if given is None and timm and timm.get("num_classes") == getattr(model, "num_classes", None):
        given = timm["mean"], timm["std"]
    elif given is None and (timm or getattr(model, "name_or_path", "")):
        usual = (timm["mean"], timm["std"]) if timm else "processor, with the model's image processor"
        raise InputError(
            f"Such a model usually needs normalised pixels. Pass normalize={usual}, "
            "or normalize=False if it was trained on pixels from 0 to 1."
        )
    if given is None or given is False:
        return None
    if hasattr(given, "image_mean"):
        given = given.image_mean, given.image_std
    try:
        mean, std = (torch.as_tensor(part).float().cpu().flatten().expand(channels) for part in given)
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"normalize must be (mean, std), for images with {channels} channel(s).") from error
    if not (std > 0).all():
        raise InputError("In normalize=(mean, std), std must be above 0.")
    return torch.stack([mean, std])[..., None, None]


def _names(model: Any, classes: Any, count: int) -> tuple[str, ...]:
    if classes is None and count == 1000 == getattr(model, "pretrained_cfg", {}).get("num_classes"):
        classes = models.class_names("resnet18")  # A timm model for ImageNet.
    if classes is None:
        classes = getattr(getattr(model, "config", None), "id2label", None) or range(count)
    if isinstance(classes, Mapping):  # From index to name, or the other way round as in `class_to_idx`.
        pairs = [(name, key) if isinstance(name, int) else (int(key), name) for key, name in classes.items()]
        classes = [name for _, name in sorted(pairs)]
    if len(classes) != count:
        raise InputError(f"The model has {count} classes, but classes= names {len(classes)}.")
    return tuple(map(str, classes))


def _labels(labels: Any, names: tuple[str, ...], count: int) -> Tensor:
    values = np.ravel(labels.tolist() if isinstance(labels, Tensor) else labels).tolist()
    if len(values) != count:
        raise InputError(f"There are {len(values):,} labels for {count:,} image(s). Give one class for each.")
    index: dict[Any, int] = {key: k for k, name in enumerate(names) for key in (k, name)}
    for value in values:
        if value not in index:
            raise InputError(
                f"The label {value!r} is neither a class from 0 to {len(names) - 1} nor a class's name."
            )
    return torch.tensor([index[value] for value in values])
