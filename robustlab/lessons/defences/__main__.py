"""Recompute the stored breaking points: ``python -m robustlab.lessons.defences [NAME ...]``."""

import argparse
import json
import math
from collections import deque
from functools import partial
from typing import Any

from torch import Tensor

from robustlab.attacks import Model, curves
from robustlab.lessons.defences import cases, suspects
from robustlab.models import digits

SEED = 0
DEFENDED = 100
"""How many test digits each defence is tried on."""


def attacked(model: Model, count: int, norm: str, **options: Any) -> Tensor:
    x, y = digits.data("test", slice(count))
    return deque(curves.descending(model, x, y, cases.axis(norm).values, norm=norm, seed=SEED, **options), 1)[
        0
    ]


def network(name: str, norm: str) -> dict[str, Tensor]:
    case = cases.Case(name)
    if norm == "l2":
        return {"worst": attacked(case.model, len(case.data[0]), norm)}
    safe = cases.unproven(case.model, *case.data, cases.axis(norm).values)
    return {"worst": attacked(case.model, len(case.data[0]), norm, safe=safe), "unproven": safe}


def defence(key: str) -> dict[str, Tensor]:
    chosen, (x, y) = suspects.DEFENCES[key], digits.data("test", slice(DEFENDED))
    radii = cases.axis(chosen.norm).values
    return suspects.breaking_points(chosen.model(), x, y, radii, chosen.norm, suspects.NAMES, SEED)


JOBS = {
    **{f"{name}-linf": partial(network, name, "linf") for name in cases.NETWORKS},
    **{f"{name}-l2": partial(network, name, "l2") for name in ("mnist", "mnist-robust")},
    **{f"defence-{key}": partial(defence, key) for key in suspects.DEFENCES},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"default: all of {', '.join(JOBS)}")
    names = parser.parse_args().names or list(JOBS)
    if unknown := set(names) - set(JOBS):
        parser.error(f"there is no run {unknown.pop()}")
    for name in names:
        points = {
            key: [round(p, 4) if math.isfinite(p) else None for p in row.tolist()]
            for key, row in JOBS[name]().items()
        }
        command = f"python -m robustlab.lessons.defences {name}"
        record = json.dumps({"command": command, "seed": SEED, "points": points}, separators=(",", ":"))
        (curves.FOLDER / f"{name}.json").write_text(record + "\n", "utf-8")
        print(name, flush=True)


if __name__ == "__main__":
    main()
