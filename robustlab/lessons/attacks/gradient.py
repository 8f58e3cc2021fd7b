"""Where the gradient comes from: the forward and the backward pass, a layer at a time."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from torch import Tensor
from torch.nn.functional import pad

from robustlab import attacks
from robustlab.attacks.backprop import backpropagate
from robustlab.lessons.attacks.settings import Settings
from robustlab.lessons.attacks.subject import Subject, budget, picture, signed
from robustlab.stage import Axis, Bars, Frame, Line, Lines, Picture, Scene, palette
from robustlab.stage.text import mathml, number

SUB = "₀₁₂₃"
DIGIT_LAYERS = {2: "a convolution and a ReLU", 4: "a second convolution", 7: "a dense layer", 8: ""}
PHOTO_LAYERS = {6: "the stem and first stage", 8: "two more residual stages", 9: "the last stage", 12: ""}
"""Where each layer of the picture ends in the model's sequence, and what it is."""


@dataclass(frozen=True)
class Step:
    panel: str
    shows: dict[str, Any]
    formula: str
    sentence: str
    largest: float


def scene(settings: Settings) -> Scene:
    subject = Subject.load(settings.source)
    steps = _steps(subject, settings.eps, settings.source.own is not None)

    def frame(index: int) -> Frame:
        step = steps[index]
        blank: dict[str, Any] = {"image": None, "caption": "", "bars": []}
        line = Line("", "current", math=mathml(r"\displaystyle " + step.formula))
        panels = {later.panel: blank for later in steps[index + 1 :]} | {"formula": {"lines": [line]}}
        return Frame(panels, step.sentence, {"largest absolute value": step.largest})

    forward = {f"h{k}": Picture(f"h{SUB[k]} →" if k else "x = h₀ →", k == 0, palette.CLEAN) for k in range(4)}
    backward = {f"g{k}": Picture(f"← ∂ℓ/∂h{SUB[k]}", colour=palette.ADVERSARIAL) for k in (3, 2, 1, 0)}
    return Scene(
        Axis.over("t", "step", range(len(steps)), start=0),
        {
            **forward,
            "out": Bars("p = softmax(ŷ) ↓"),
            "slope": Bars("← ∂ℓ/∂ŷ"),
            **backward,
            "sign": Picture("↑ its sign", colour=palette.ADVERSARIAL),
            "attacked": Picture("x + ε · sign"),
            "formula": Lines("", given=True),
        },
        lambda indices: [frame(index) for index in indices],
        constant={step.panel: step.shows for step in steps},
        grid=("attacked h0 h1 h2 h3 out", "sign g0 g1 g2 g3 slope", " ".join(["formula"] * 6)),
        columns=(1, 1, 1, 1, 1, 1.75),
        rows=(1, 1, 0.36),
        note=f"{subject.note} Orange is positive, blue negative; each picture has its own scale.",
    )


def _steps(subject: Subject, eps: float, own: bool) -> list[Step]:
    if own:
        parts = subject.model.layers()
        names = [
            ", ".join(type(layer).__name__ for layer in part[:4]) + ", …" * (len(part) > 4) for part in parts
        ]
    else:
        layers = PHOTO_LAYERS if subject.is_photo else DIGIT_LAYERS
        parts, names = [subject.model[a:b] for a, b in pairwise([0, *layers])], list(layers.values())
    h, slopes = backpropagate(parts, subject.x, subject.y)
    top, top_slope = ([float(value.abs().max()) for value in values] for values in (h, slopes))
    classes, name = subject.leading(subject.clean, 5), subject.names[subject.y]
    bars, loss = subject.bars(subject.clean, classes), float(attacks.loss(h[-1], subject.y))
    slope_bars = [
        replace(bar, share=abs(value) / (top_slope[-1] or 1), text=number(value, 2))
        for bar, value in zip(bars, slopes[-1][0, classes].tolist(), strict=True)
    ]
    attacked = attacks.fgsm(subject.model, subject.x, subject.y, eps).adversarial
    sign, (p,) = slopes[0][0].sign(), subject.probabilities(attacked)
    _, (p_shown,) = subject.rounding(attacked, p[None])

    def forward(k: int, what: str) -> Step:
        formula = rf"h_{k} = \sigma(W_{k} h_{k - 1} + b_{k})"
        if subject.is_photo or own:
            formula = rf"h_{k} = \text{{layers}}_{k}(h_{k - 1})"
        active = float((h[k] > 0).float().mean())
        said = f"Forward through {what}: {h[k].numel():,} values, {active:.0%} of them above zero."
        return Step(f"h{k}", {"image": _tiles(h[k]), "caption": _shape(h[k])}, formula, said, top[k])

    def backward(k: int) -> Step:
        upper = r"\hat{y}" if k == 3 else f"h_{k + 1}"
        jacobian = rf"W_{k + 1}^{{\top}}" + ("" if k == 3 else rf"\,\text{{diag}}(\sigma'(z_{k + 1}))")
        if subject.is_photo or own:
            jacobian = _partial(upper, f"h_{k}")
        formula = f"{_partial(ELL, f'h_{k}')} = {jacobian} \\cdot {_partial(ELL, upper)}"
        said = f"Backward by the chain rule: how the loss responds to each value of h{SUB[k]}."
        if k == 0:
            said = "Training stops before this step. The attack takes it: how the loss responds to **each pixel**."
        shows = {"image": _tiles(slopes[k]), "caption": f"up to {number(top_slope[k], 2)}"}
        return Step(f"g{k}", shows, formula, f"{said} The largest is {number(top_slope[k])}.", top_slope[k])

    return [
        Step(
            "h0",
            {"image": picture(subject.x[0]), "caption": _shape(h[0])},
            "h_0 = x",
            f"The image is the first layer: {subject.x.numel():,} numbers between 0 and 1.",
            top[0],
        ),
        *(forward(k, what) for k, what in enumerate(names[:3], 1)),
        Step(
            "out",
            {"bars": bars},
            r"p = \text{softmax}(\hat{y}), \quad \ell = -\log p_y",
            f"The network says {subject.says(subject.clean)}. The loss for {name} is ℓ = {number(loss)}.",
            top[-1],
        ),
        Step(
            "slope",
            {"bars": slope_bars},
            _partial(ELL, r"\hat{y}") + " = p - e_y",
            f"The backward pass starts here: the loss rises if the logit of {name} falls, or another one rises.",
            top_slope[-1],
        ),
        *(backward(k) for k in (3, 2, 1, 0)),
        Step(
            "sign",
            {"image": signed(sign), "caption": "±1"},
            rf"\text{{sign}}\left({_partial(ELL, 'h_0')}\right)",
            f"Only the sign is kept: {int((sign > 0).sum()):,} values go up and {int((sign < 0).sum()):,} down.",
            float(sign.abs().max()),
        ),
        Step(
            "attacked",
            {"image": picture(attacked[0]), "caption": subject.caption(p, p_shown)},
            rf"x \leftarrow P\left(x + \epsilon \cdot \text{{sign}}\left({_partial(ELL, 'h_0')}\right)\right)",
            f"After one step of ε = {budget(subject.is_photo, 'linf').text(eps)} {subject.verdict(p, None, 'FGSM')}"
            + subject.after_rounding(p, p_shown),
            float(attacked.max()),
        ),
    ]


ELL = r"\ell"


def _partial(top: str, bottom: str) -> str:
    return rf"\frac{{\partial {top}}}{{\partial {bottom}}}"


def _shape(values: Tensor) -> str:
    return "×".join(map(str, values.shape[1:]))


def _tiles(batch: Tensor) -> str:
    """A layer as one picture: a vector as a square, and up to 16 channels side by side."""
    values = batch[0]
    if values.ndim != 3:
        side = math.ceil(values.numel() ** 0.5)
        values = pad(values.flatten(), (0, side**2 - values.numel())).view(1, side, side)
    elif len(values) not in (1, 3):
        side = min(4, math.ceil(len(values) ** 0.5))
        tiles = pad(values[:16], (0, 1, 0, 1, 0, side**2 - len(values[:16])))
        values = tiles.unflatten(0, (side, side)).transpose(1, 2).reshape(1, side * tiles.shape[1], -1)
    # The few largest values would leave the rest black.
    scale = float(values.abs().flatten().quantile(0.995)) or 1
    return signed((values / scale).clamp(-1, 1))
