"""Rebuild a shipped digit network: ``python -m robustlab.training NAME``."""

import argparse
import json
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import asdict
from typing import Any

from safetensors.torch import save_file
from torch import Tensor, nn
from tqdm import tqdm

from robustlab import certify, models
from robustlab.attacks import Attack
from robustlab.models import digits
from robustlab.training import certified
from robustlab.training.digits import HELD_OUT, Recipe, accuracy, updates

RECIPES: dict[str, Recipe | certified.CertifiedRecipe] = {
    "mnist": Recipe(batches=9000, shift=2),
    "mnist-robust": Recipe(eps=0.33, batches=10_000),
    "mnist-surrogate": Recipe(batches=2000, shift=2, seed=1),
    "mnist-certified": certified.CertifiedRecipe(),
}
EPS = 0.3
PGD = Attack("pgd", steps=100, step_size=0.01, random_start=True)


def late(training: Iterator[float], batches: int, copy: Callable[[], nn.Module]) -> Iterator[nn.Module]:
    """Five checkpoints from the last fifth of training."""
    for done, _ in enumerate(tqdm(training, total=batches, mininterval=5), 1):
        if done >= 0.8 * batches and done % (batches // 20) == 0:
            yield copy()


def share_proven(model: nn.Module, x: Tensor, y: Tensor) -> float:
    return int(certify.proven(model, x, y, EPS).sum()) / len(x)


def checkpoints(recipe: Recipe | certified.CertifiedRecipe) -> Iterator[nn.Module]:
    if isinstance(recipe, Recipe):
        model = digits.network(recipe.seed)
        return late(updates(model, recipe), recipe.batches, lambda: deepcopy(model).eval())
    model = certified.network(recipe.seed)
    return late(certified.updates(model, recipe), recipe.batches, lambda: certified.finished(model))


def store(name: str, candidates: list[nn.Module]) -> dict[str, Any]:
    """Keep the checkpoint that is best on the held-out digits, with its recipe and its results on the test set."""
    recipe, held_out, test = RECIPES[name], digits.data("train", HELD_OUT), digits.data("test")
    if isinstance(recipe, Recipe):
        model = max(candidates[::-1], key=lambda m: accuracy(m, *held_out, PGD if recipe.eps else None, EPS))
        results = {"attack": asdict(PGD) | {"eps": EPS}, "attacked": accuracy(model, *test, PGD, EPS)}
    else:
        model = max(candidates[::-1], key=lambda m: share_proven(m, *held_out))
        results = {"eps": EPS, "proven": share_proven(model, *test)}
    record = {"recipe": asdict(recipe), "clean": accuracy(model, *test), **results}
    save_file(model.state_dict(), models.path(name), {"record": json.dumps(record)})
    return record


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=RECIPES)
    name = parser.parse_args().name
    print(json.dumps(store(name, list(checkpoints(RECIPES[name]))), indent=2))


if __name__ == "__main__":
    main()
