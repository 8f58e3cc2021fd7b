"""The runs that take too long for a lecture: how they are made, kept and read.

    python -m robustlab.gan.store [ring | slides | mnist]

writes assets/runs/gan-<name>.npz, which holds plain arrays and its settings as JSON text. `slides` is the ring
without our logit penalty. The recipes were tuned on seeds from 1000 up, which are not used here.
"""

import argparse
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from robustlab.gan.settings import DIGITS, PLANE, Player, Recipe
from robustlab.gan.training import Gan, race
from robustlab.gan.transforms import TRANSFORMS
from robustlab.paths import ASSETS

FOLDER = ASSETS / "runs"
SEEDS = tuple(range(10))
FLIP = 0.3
CLIPS = (None, 10, 1, 0.3, 0.2, 0.1, 0.03, 0.01)  # swept at p = FLIP
FLIPS = (0, 0.1, 0.2, 0.3, 0.4, 0.45)  # swept without clipping
POINTS = tuple(dict.fromkeys([(FLIP, clip) for clip in CLIPS] + [(flip, None) for flip in FLIPS]))
RINGS = {"ring": PLANE, "slides": replace(PLANE, penalty=0)}
DIGIT_PLAYERS = (("log", 0), ("linear", 0), ("log", FLIP), ("linear", FLIP))
KEPT_POINTS, KEPT_PICTURES = 200, 40


@dataclass(frozen=True)
class Outcome:
    """How one run on the ring ended."""

    covered: int
    quality: float
    diverged: bool
    samples: NDArray[np.float16]

    @classmethod
    def of(cls, gan: Gan) -> "Outcome":
        score = gan.score()
        samples = np.nan_to_num(gan.sample(KEPT_POINTS), nan=1e4).clip(-1e4, 1e4).astype(np.float16)
        return cls(score.covered, score.quality, gan.diverged, samples)

    @property
    def success(self) -> bool:
        return self.covered == 8


@dataclass(frozen=True)
class Stored:
    """A stored file: the settings that made it, and its arrays."""

    settings: dict[str, Any]
    arrays: dict[str, NDArray[Any]]


def _save(path: Path, settings: dict[str, Any], records: Sequence[dict[str, Any]]) -> None:
    """Write one array per field, with the records along its first axis. A reader never sees half a file."""
    arrays: dict[str, Any] = {field: np.array([record[field] for record in records]) for field in records[0]}
    partial = path.with_suffix(".partial.npz")
    np.savez_compressed(partial, settings=json.dumps(settings), **arrays)
    partial.replace(path)


@cache
def read(name: str, folder: Path = FOLDER) -> Stored:
    """The stored runs named "ring", "slides" or "mnist"."""
    with np.load(folder / f"gan-{name}.npz") as file:
        arrays = dict(file)
    return Stored(json.loads(arrays.pop("settings").item()), arrays)


def outcomes(
    transform: str, flip: float, clip: float | None, name: str = "ring", folder: Path = FOLDER
) -> list[Outcome]:
    """The stored runs at one of the POINTS, one per seed."""
    stored = read(name, folder)
    at = stored.settings["points"].index([flip, clip]), stored.settings["transforms"].index(transform)
    runs = zip(*(stored.arrays[field][:, *at] for field in Outcome.__annotations__), strict=True)
    return [Outcome(int(covered), float(quality), bool(gone), x) for covered, quality, gone, x in runs]


def wilson(successes: int, runs: int, z: float = 1.96) -> tuple[float, float]:
    """Wilson's 95% interval for a success rate."""
    centre = (successes + z**2 / 2) / (runs + z**2)
    half = z * (successes * (runs - successes) / runs + z**2 / 4) ** 0.5 / (runs + z**2)
    return max(centre - half, 0), min(centre + half, 1)


def store_ring(name: str, recipe: Recipe, folder: Path = FOLDER, seeds: Sequence[int] = SEEDS) -> None:
    """Train every transform at every point. Arrays are (seed, point, transform), saved after each seed."""
    records = []
    for done, seed in enumerate(seeds, 1):
        table = []
        for flip, clip in POINTS:
            players = [Player(transform, flip, clip) for transform in TRANSFORMS]
            table.append(
                [Outcome.of(gan) for gan in next(race("ring", players, seed=seed, **asdict(recipe)))]
            )
        records.append(
            {f: [[getattr(run, f) for run in row] for row in table] for f in Outcome.__annotations__}
        )
        settings = {
            "recipe": asdict(recipe),
            "seeds": seeds[:done],
            "points": POINTS,
            "transforms": [*TRANSFORMS],
        }
        _save(folder / f"gan-{name}.npz", settings, records)
        print(f"{name}: {done} of {len(seeds)} seeds", flush=True)


def store_mnist(folder: Path = FOLDER, seed: int = 0, recipe: Recipe = DIGITS) -> None:
    """Train the DIGIT_PLAYERS. Arrays are (snapshot, player), saved after each snapshot."""
    players = [Player(*player) for player in DIGIT_PLAYERS]
    steps = np.unique(np.rint(np.linspace(0, 1, 25) ** 3 * recipe.steps)).astype(int)
    records = []
    for gans in race("mnist", players, at=steps, seed=seed, **asdict(recipe)):
        scores = [gan.score() for gan in gans]
        pictures = np.nan_to_num([gan.sample(KEPT_PICTURES) for gan in gans])
        records.append(
            {
                "step": gans[0].step,
                "pictures": np.rint(255 * pictures).astype(np.uint8),
                "counts": [score.counts for score in scores],
                "covered": [score.covered for score in scores],
                "quality": [score.quality for score in scores],
                "diverged": [gan.diverged for gan in gans],
            }
        )
        settings = {"recipe": asdict(recipe), "seed": seed, "players": DIGIT_PLAYERS}
        _save(folder / "gan-mnist.npz", settings, records)
        print(f"mnist: step {gans[0].step:,} of {recipe.steps:,}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the GAN lesson's stored runs again.")
    parser.add_argument("only", nargs="?", choices=[*RINGS, "mnist"], help="by default, all")
    only = parser.parse_args().only
    FOLDER.mkdir(exist_ok=True)
    with threadpool_limits(1):  # sums in a fixed order
        for name, recipe in RINGS.items():
            if only in (name, None):
                store_ring(name, recipe)
        if only in ("mnist", None):
            store_mnist()


if __name__ == "__main__":
    main()
