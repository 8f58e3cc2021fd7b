"""The image under attack, the network that looks at it, and the words for what the network says."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from robustlab import models
from robustlab.models import datasets, weights
from robustlab.models.digits import as_input
from robustlab.stage import Axis, Bar, images, palette
from robustlab.stage.additions import Addition
from robustlab.stage.text import number, percent

PHOTO_MODEL = "resnet18"


@dataclass(frozen=True)
class Source:
    """A network and one image for it: a test digit, a shipped photograph, strokes or an upload's pixels."""

    model: str = "mnist"
    digit: int = 0
    photo: str = ""
    strokes: Sequence[Sequence[tuple[float, float]]] | None = None
    pixels: np.ndarray | None = None
    own: Addition | None = None
    """The user's `Classifier`, which replaces all of these. `digit` is then the place of one of its images."""

    @property
    def is_photo(self) -> bool:
        return self.own.thing.is_photo if self.own else self.model == PHOTO_MODEL

    @property
    def names(self) -> tuple[str, ...]:
        return self.own.thing.names if self.own else models.class_names(self.model)


@dataclass(frozen=True)
class Subject:
    model: Any
    names: tuple[str, ...]
    x: Tensor
    """(1, C, H, W)."""
    truth: int | None
    clean: Tensor
    """The class probabilities of x."""
    note: str
    is_photo: bool

    @classmethod
    def load(cls, source: Source) -> "Subject":
        if source.own:
            model, k = source.own.thing, source.digit
            x, truth = model.x[k : k + 1], None if model.labels is None else int(model.labels[k])
            about, network = f"{source.own.name}, on image {k}.", model.note
        else:
            pixels, truth, about = image_of(source)
            x, model, network = as_input(pixels[None]), models.quick(source.model), describe(source.model)
        unlabelled = (
            ""
            if truth is not None or source.photo
            else " No true label: the answer for the original is used."
        )
        clean = model(x).double().softmax(1)[0]
        return cls(model, source.names, x, truth, clean, f"{about}{unlabelled} {network}", source.is_photo)

    @property
    def y(self) -> int:
        """The class that the attack moves away from: the true one or, without one, the network's answer."""
        return int(self.clean.argmax()) if self.truth is None else self.truth

    @property
    def misclassified(self) -> bool:
        return int(self.clean.argmax()) != self.y

    def probabilities(self, x: Tensor) -> Tensor:
        return torch.cat(
            [self.model(part).double().softmax(1) for part in x.split(4 if self.is_photo else 500)]
        )

    def rounding(self, x: Tensor, p: Tensor) -> tuple[Tensor, Tensor]:
        """A batch as its 8-bit pictures hold it, and the probabilities of those. `p` is for x itself."""
        shown = in_eight_bits(x)
        return shown, p if torch.allclose(shown, x, atol=1e-6) else self.probabilities(shown)

    def caption(self, p: Tensor, p_shown: Tensor) -> str:
        """What the network says of the picture above it."""
        return self.says(p) if p.argmax() == p_shown.argmax() else f"As shown: {self.says(p_shown)}"

    def after_rounding(self, p: Tensor, p_shown: Tensor) -> str:
        """A further sentence, where the picture gets another answer than the exact pixels."""
        if p.argmax() == p_shown.argmax():
            return ""
        effect = "undoes that" if p_shown.argmax() == self.clean.argmax() else "changes the answer"
        return f" But **rounding to 8 bits {effect}**: the picture shown gets {self.says(p_shown)}."

    def says(self, p: Tensor) -> str:
        return f"**{self.names[int(p.argmax())]}** ({percent(float(p.max()))})"

    def fooled(self, p: Tensor, target: int | None) -> bool:
        """Whether the attack has reached its goal. It earns nothing for an answer that was already so."""
        answer, before = int(p.argmax()), int(self.clean.argmax())
        return answer not in (self.y, before) and (
            not self.misclassified if target is None else answer == target
        )

    def verdict(self, p: Tensor, target: int | None, attacker: str = "the attack") -> str:
        """What the network says and what that means, as the end of a sentence."""
        says, name = f"the network says {self.says(p)}", self.names[self.y]
        if self.fooled(p, target):
            wrong = " It already misclassified this image." if self.misclassified else ""
            return (
                f"{says}, not {name}: {attacker} {'works' if target is None else 'hits its target'}.{wrong}"
            )
        if self.misclassified:
            before = self.names[int(self.clean.argmax())]
            return (
                f"{says}. This {name} is already misclassified as {before}, so that is no successful attack."
            )
        if target == self.y:
            return f"{says}. The target is the class that it already gives, so there is nothing to attack."
        if int(p.argmax()) != self.y:
            return f"{says}: no longer {name}, but {attacker} misses its target, {self.names[target or 0]}."
        return f"the network still says {self.says(p)}: {attacker} fails."

    def leading(self, p: Tensor, count: int, target: int | None = None) -> list[int]:
        """The classes worth showing: y, the target, then the likeliest others."""
        first = [self.y] if target is None else [self.y, target]
        return list(dict.fromkeys(first + p.topk(min(count, len(p))).indices.tolist()))[:count]

    def bars(self, p: Tensor, classes: Sequence[int]) -> list[Bar]:
        top, shares = int(p.argmax()), p[list(classes)].tolist()
        colours = {top: palette.ADVERSARIAL, self.y: palette.CLEAN}
        return [
            Bar(self.names[k], share, percent(share), colours.get(k, palette.MUTED), bold=k == top)
            for k, share in zip(classes, shares, strict=True)
        ]


def image_of(source: Source) -> tuple[np.ndarray, int | None, str]:
    """The 8-bit pixels, the true class if there is one, and a word on where they come from."""
    if source.photo:
        with Image.open(datasets.PHOTOS / f"{source.photo}.png") as picture:
            credit = datasets.photo_credits()[source.photo]
            return np.asarray(picture.convert("RGB")), None, f"Photo: {credit}."
    if source.strokes is None and source.pixels is None:
        pixels, labels = datasets.mnist("test")
        return pixels[source.digit], int(labels[source.digit]), f"MNIST test digit {source.digit}."
    from robustlab.files import framing

    if source.pixels is None:
        return framing.drawn(source.strokes or ()), None, "Your drawing."
    frame = framing.photo if source.is_photo else framing.digit
    return frame(source.pixels), None, "Your picture."


def describe(model: str) -> str:
    if model == PHOTO_MODEL:
        return f"Stored weights: {weights.origin()}."
    return f"Stored network ({models.record(model)['clean']:.1%} on the test set)."


def in_eight_bits(x: Tensor) -> Tensor:
    return torch.tensor(images.eight_bit(x.numpy())) / 255


def picture(x: Tensor) -> str:
    """One image (C, H, W) as a PNG."""
    return images.png(x.permute(1, 2, 0).squeeze(2).numpy())


def signed(values: Tensor) -> str:
    """(C, H, W) in [−1, 1] as a PNG: one channel in orange and blue on black, three as they are around grey."""
    if len(values) == 3:
        return picture(0.5 + values / 2)
    shades = images.shade(values[0].numpy(), palette.DARK[palette.ADVERSARIAL], palette.DARK[palette.CLEAN])
    return images.png(shades[..., :3] * shades[..., 3:])


@dataclass(frozen=True)
class Budget:
    """The stops of ε that suit a kind of image under a norm, in units of 1/`per`."""

    stops: Sequence[float]
    start: float
    norm: str
    per: int = 1

    @property
    def radii(self) -> list[float]:
        return [stop / self.per for stop in self.stops]

    @property
    def symbol(self) -> str:
        return "‖Δx‖∞" if self.norm == "linf" else "‖Δx‖₂"

    def text(self, eps: float) -> str:
        return f"{number(eps * self.per)}/{self.per}" if self.per > 1 and eps else number(eps)

    def axis(self, every: int = 1) -> Axis:
        return Axis.over("eps", "ε", self.radii[::every], start=self.start / self.per, text=self.text)


def budget(is_photo: bool, norm: str) -> Budget:
    if not is_photo:
        per = 100 if norm == "linf" else 10
        return Budget([stop / per for stop in range(41)], 20 / per, norm)
    if norm == "linf":
        return Budget([0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 0.75, 1, 1.5, 2, 3, 4, 6, 8, 12, 16], 2, norm, 255)
    return Budget([0, 0.02, 0.04, 0.06, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.75, 1, 1.5, 2, 3, 4], 1, norm)
