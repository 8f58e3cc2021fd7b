"""The attacks against torchattacks and Foolbox, which get the same models."""

from collections.abc import Iterator

import foolbox
import torch
import torchattacks
from torch import Tensor, nn

from benchmarks.timing import Row, race
from robustlab import attacks, models
from robustlab.attacks import Attack
from robustlab.lessons.attacks.subject import Source, Subject, budget
from robustlab.models import digits


def their_pgd(model: nn.Module, x: Tensor, y: Tensor, eps: float, steps: int, norm: str = "linf") -> Tensor:
    kind = torchattacks.PGD if norm == "linf" else torchattacks.PGDL2
    return kind(model, eps, 2.5 * eps / steps, steps, random_start=False)(x, y)


def foolbox_pgd(
    model: nn.Module, x: Tensor, y: Tensor, radii: list[float], steps: int, norm: str = "linf"
) -> Tensor:
    kind = foolbox.attacks.LinfPGD if norm == "linf" else foolbox.attacks.L2PGD
    attack = kind(rel_stepsize=2.5 / steps, steps=steps, random_start=False)
    return torch.cat(attack(foolbox.PyTorchModel(model, (0, 1)), x, y, epsilons=radii)[1])


def digit_rows() -> Iterator[Row]:
    model, radii = models.load("mnist"), budget(False, "linf").radii
    x, y = digits.data("test", slice(5000, 5001))
    yield race(
        "A digit's 20-step PGD sweep, 41 stops",
        lambda: Attack("pgd").sweep(model, x, y, radii),
        {
            "torchattacks": lambda: [their_pgd(model, x, y, eps, 20) for eps in radii],
            "Foolbox": lambda: foolbox_pgd(model, x, y, radii, 20),
        },
        target=10,
        repeats=7,
    )
    many = digits.data("test", slice(5000, 6000))
    for norm, eps in ("linf", 0.08), ("l2", 1.2):
        results = (
            attacks.pgd(model, *many, eps, norm=norm).adversarial,
            their_pgd(model, *many, eps, 20, norm),
            foolbox_pgd(model, *many, [eps], 20, norm),
        )
        ours, *theirs = (int((model(images).argmax(1) != many[1]).sum()) for images in results)
        measured = f"{ours} fooled; torchattacks {theirs[0]}, Foolbox {theirs[1]}"
        yield Row(
            f"Strength: 20-step {norm} PGD, ε = {eps}, 1,000 digits",
            measured,
            "no fewer",
            ours >= max(theirs),
        )


def photo_rows() -> Iterator[Row]:
    subject, radii = Subject.load(Source("resnet18", photo="drum")), budget(True, "linf").radii
    model, x, y = subject.model, subject.x, torch.tensor([subject.y])
    yield race(
        "A photograph's FGSM sweep, 17 stops, with each stop's prediction",
        lambda: subject.probabilities(Attack("fgsm").sweep(model, x, y, radii).adversarial),
        {"torchattacks": lambda: [model(torchattacks.FGSM(model, eps)(x, y)) for eps in radii]},
        target=3,
        repeats=5,
    )


def rows() -> Iterator[Row]:
    yield from digit_rows()
    yield from photo_rows()
