"""`attacks.evaluate` against torchattacks' standard AutoAttack, on the same networks and digits."""

import time
from collections.abc import Iterator

import torchattacks

from benchmarks.timing import Row
from robustlab import attacks, models
from robustlab.models import digits

COUNT = 150
CASES = ("mnist-robust", "linf", 0.3), ("mnist-robust", "l2", 2), ("mnist", "linf", 0.1), ("mnist", "l2", 1.5)


def rows() -> Iterator[Row]:
    x, y = digits.data("test", slice(COUNT))
    for name, norm, eps in CASES:
        model, start = models.load(name), time.process_time()
        ours = attacks.evaluate(model, x, y, eps, norm=norm, progress=False).accuracy
        between = time.process_time()
        shown = torchattacks.AutoAttack(model, norm.title(), eps, seed=0)(x, y)
        mine, peer = between - start, time.process_time() - between
        theirs = int((model(shown).argmax(1) == y).sum()) / COUNT
        job = f"`{name}`, {norm} ε = {eps}, the first {COUNT} test digits"
        left = f"{ours:.1%} left; AutoAttack leaves {theirs:.1%}"
        yield Row(job, left, "at most 1 point more", ours <= theirs + 0.01)
        speed = f"{peer / mine:.2f}× AutoAttack ({mine:.3g} s against {peer:.3g} s)"
        yield Row("The same, in processor time", speed, "2×", peer >= 2 * mine)
