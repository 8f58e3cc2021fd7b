"""The attacks against torchattacks and Foolbox, which get our tuned models unless a row says otherwise."""

from collections.abc import Iterator
from functools import partial

import foolbox
import torch
import torchattacks
from safetensors.torch import load_file
from torch import Tensor, nn
from torchvision.models import resnet18
from torchvision.transforms import Normalize

from benchmarks.timing import Row, race
from robustlab import attacks, models
from robustlab.attacks import Attack
from robustlab.lessons.attacks.subject import Source, Subject, budget
from robustlab.models import digits, weights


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
    peers = {
        "torchattacks": partial(their_pgd, model, *many, 0.1, 20),
        "Foolbox": partial(foolbox_pgd, model, *many, [0.1], 20),
    }
    yield race(
        "20-step PGD on 1,000 digits", partial(attacks.pgd, model, *many, 0.1), peers, target=1, repeats=7
    )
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
    ours, theirs = (
        partial(attacks.pgd, model, x, y, 2 / 255, steps=10),
        partial(their_pgd, model, x, y, 2 / 255, 10),
    )
    yield race("10-step PGD on a photograph", ours, {"torchattacks": theirs}, target=1, repeats=15)
    stock = resnet18().eval()
    stock.load_state_dict(load_file(weights.find() or weights.download()))
    whole = nn.Sequential(Normalize([0.485, 0.456, 0.406], [0.229, 0.224, 0.225]), stock)
    peers = {"torchattacks": partial(their_pgd, whole, x, y, 2 / 255, 10)}
    yield race("The same, the peer on ResNet-18 as torchvision builds it", ours, peers, target=1, repeats=9)


def rows() -> Iterator[Row]:
    yield from digit_rows()
    yield from photo_rows()
