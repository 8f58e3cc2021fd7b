"""`robustlab.show`, as the first call of a notebook that has imported torch."""

import subprocess
import sys
from collections.abc import Iterator

from benchmarks.timing import Row
from robustlab.lessons import catalogue

SCRIPT = """
import time, torch, robustlab
{setup}
start = time.perf_counter()
size = len(robustlab.show({arguments})._repr_html_())
print(time.perf_counter() - start, size / 1e6)
"""
RESNET = """
import PIL.Image, torchvision
from robustlab.models.datasets import PHOTOS
net, photo = torchvision.models.resnet50(), PIL.Image.open(PHOTOS / "cat.png")
"""


def row(job: str, arguments: str, setup: str = "", target: float | None = None) -> Row:
    command = [sys.executable, "-c", SCRIPT.format(setup=setup, arguments=arguments)]
    took, megabytes = map(float, subprocess.run(command, check=True, capture_output=True).stdout.split())
    measured = f"{took:.1f} s, {megabytes:.1f} MB"
    return Row(job, measured) if target is None else Row(job, measured, f"{target:g} s", took < target)


def rows() -> Iterator[Row]:
    for view in catalogue.lesson("attacks").views:
        link = f"attacks?view={view.key}"
        yield row(f"`{link}`, on digits", repr(link), target=2)
    for path in list(catalogue.TOPICS)[1:]:
        yield row(f"`{path}`", repr(path))
    yield row("`losses` with `loss=`", "'losses', loss=lambda t: abs(t) ** 1.5")
    yield row(
        "`attacks` with an untrained ResNet-50 on a photograph", "'attacks', model=net, images=photo", RESNET
    )
