"""Rebuild a shipped digit network: ``python -m robustlab.training NAME``."""

import argparse
import json
from collections import deque
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import asdict, replace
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


def late(
    training: Iterator[float], batches: int, copy: Callable[[], nn.Sequential]
) -> Iterator[nn.Sequential]:
    """Five checkpoints from the last fifth of training."""
    for done, _ in enumerate(tqdm(training, total=batches, mininterval=5), 1):
        if done >= 0.8 * batches and done % (batches // 20) == 0:
            yield copy()


def share_proven(model: nn.Module, x: Tensor, y: Tensor) -> float:
    return int(certify.proven(model, x, y, EPS).sum()) / len(x)


def attacked_network(recipe: Recipe) -> tuple[nn.Module, dict[str, Any]]:
    """The checkpoint that is best on the held-out digits, and its accuracy under PGD."""
    model, held_out = digits.network(recipe.seed), digits.data("train", HELD_OUT)
    candidates = list(late(updates(model, recipe), recipe.batches, lambda: deepcopy(model).eval()))
    best = max(candidates[::-1], key=lambda m: accuracy(m, *held_out, PGD if recipe.eps else None, EPS))
    return best, {
        "attack": asdict(PGD) | {"eps": EPS},
        "attacked": accuracy(best, *digits.data("test"), PGD, EPS),
    }


def member(recipe: certified.CertifiedRecipe) -> nn.Sequential:
    """The checkpoint that proves most of the held-out digits."""
    model, held_out = certified.network(recipe.seed), digits.data("train", HELD_OUT)
    candidates = list(
        late(certified.updates(model, recipe), recipe.batches, lambda: certified.finished(model))
    )
    return max(candidates[::-1], key=lambda m: share_proven(m, *held_out))


def proven_network(recipe: certified.CertifiedRecipe) -> tuple[nn.Module, dict[str, Any]]:
    """The weights are rounded to half precision before the proof, since the file holds them so."""
    members = [member(replace(recipe, seed=recipe.seed + i)) for i in range(digits.MEMBERS)]
    deque(tqdm(certified.updates_together(members, recipe), total=recipe.batches_together, mininterval=5), 0)
    model = certified.averaged(members).half().float()
    return model, {"members": len(members), "eps": EPS, "proven": share_proven(model, *digits.data("test"))}


def rebuild(name: str) -> dict[str, Any]:
    """Train a network, and store it with its recipe and its results on the test set."""
    recipe = RECIPES[name]
    model, results = attacked_network(recipe) if isinstance(recipe, Recipe) else proven_network(recipe)
    record = {"recipe": asdict(recipe), "clean": accuracy(model, *digits.data("test")), **results}
    stored = model if isinstance(recipe, Recipe) else model.half()
    save_file(stored.state_dict(), models.path(name), {"record": json.dumps(record)})
    return record


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=RECIPES)
    name = parser.parse_args().name
    print(json.dumps(rebuild(name), indent=2))


if __name__ == "__main__":
    main()
