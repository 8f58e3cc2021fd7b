"""The shipped networks on all test digits: under an attack that we did not write, and under our proof."""

from collections.abc import Iterator

import torchattacks

from benchmarks.timing import Row
from robustlab import certify, models
from robustlab.models import digits


def rows() -> Iterator[Row]:
    model, (x, y), right = models.load("mnist-robust"), digits.data("test"), 0
    attack = torchattacks.APGD(model, "Linf", eps=0.3, steps=100, n_restarts=1, seed=0, loss="ce")
    for images, labels in zip(x.split(500), y.split(500), strict=True):
        right += int((model(attack(images, labels)).argmax(1) == labels).sum())
    job = "`mnist-robust` under torchattacks' 100-step APGD alone, ε = 0.3, all 10,000 test digits"
    yield Row(job, f"{right / len(x):.2%} right")
    share = int(certify.proven(models.load("mnist-certified"), x, y, 0.3).sum()) / len(x)
    job = "`mnist-certified` under `certify.proven`, ε = 0.3, all 10,000 test digits"
    yield Row(job, f"{share:.2%} proven", "92.5%", share >= 0.925)
