"""Sweeps computed ahead by `robustlab prepare`, kept on disk.

A file's name starts with a hash of all that could change its result: the code, the assets, the weights and
the libraries' versions. Anything else that is running looks for other names. A hash of the request follows.
"""

import gzip
import hashlib
import io
import os
import pickle
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from platformdirs import user_cache_path

from robustlab.errors import InputError
from robustlab.lessons import catalogue
from robustlab.models import weights
from robustlab.paths import ASSETS, PACKAGE
from robustlab.stage import Lesson, Scene
from robustlab.stage.sweep import Recording, Sweep

FOLDER_VARIABLE = "ROBUSTLAB_CACHE"
LIBRARIES = "torch", "torchvision", "numpy", "scipy", "scikit-learn", "pandas", "pillow", "latex2mathml"
SceneFunction = Callable[[Any], Scene]


def identity(scene: SceneFunction, settings: Any) -> bytes:
    """The same bytes for the same request. They are only ever hashed, never loaded."""
    file = io.BytesIO()
    pickler = pickle.Pickler(file)
    pickler.fast = True  # Otherwise the bytes would tell equal values from identical ones.
    pickler.dump((scene, settings))
    return file.getvalue()


def folder() -> Path:
    return Path(os.environ.get(FOLDER_VARIABLE) or user_cache_path("robustlab")) / "sweeps"


@cache
def fingerprint() -> str:
    digest = hashlib.sha256(repr([sys.version, *map(metadata.version, LIBRARIES)]).encode())
    for path in sorted([*PACKAGE.rglob("*.py"), *ASSETS.rglob("*.*")]):
        digest.update(path.name.encode() + path.read_bytes())
    digest.update(weights.version().encode())
    return digest.hexdigest()[:24]


def _file(scene: SceneFunction, settings: Any) -> Path:
    return folder() / f"{fingerprint()}{hashlib.sha256(identity(scene, settings)).hexdigest()[:40]}.json.gz"


def find(scene: SceneFunction, settings: Any) -> Recording | None:
    if not folder().is_dir():
        return None
    try:
        return Recording.of(gzip.decompress(_file(scene, settings).read_bytes()))
    except (OSError, EOFError, zlib.error, InputError):
        return None  # Missing or damaged: it will be computed.


def finished(scene: SceneFunction, settings: Any) -> Recording:
    """A whole sweep, for showing later."""
    if found := find(scene, settings):
        return found
    built = scene(settings)
    return Sweep(replace(built, note=f"{built.note} Computed ahead and stored.".strip())).finish()


def queries(lesson: Lesson) -> list[str]:
    """Each view's default, and then its "try this" links."""
    return [f"?view={view.key}" for view in lesson.views] + [
        query for view in lesson.views for query in view.tries.values()
    ]


def prepare(addresses: Iterable[str] | None = None) -> Iterator[str]:
    """Store these views, or those of every lesson, yielding each address. What other code prepared goes."""
    folder().mkdir(parents=True, exist_ok=True)
    for file in folder().iterdir():
        if re.fullmatch(r"[0-9a-f]{64}\.json\.gz", file.name) and not file.name.startswith(fingerprint()):
            file.unlink()
    if addresses is None:
        addresses = (path + query for path in catalogue.TOPICS for query in queries(catalogue.lesson(path)))
    for address in addresses:
        path, _, query = address.partition("?")
        link = dict(parse_qsl(query, keep_blank_values=True))
        view = catalogue.lesson(path).view(link.get("view"))
        try:
            settings = view.settings(link)
            news = finished(view.scene, settings).news()
        except InputError as error:
            yield f"{address} was left out. {error}"
            continue
        _file(view.scene, settings).write_bytes(gzip.compress(news, compresslevel=3))
        yield address
