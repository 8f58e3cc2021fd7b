"""Sweeps computed ahead by `robustlab prepare`, kept on disk.

A file's name is a hash of the request and of all that could change its result: the code, the assets,
the weights and the libraries' versions. Anything else that is running looks for other names.
"""

import gzip
import hashlib
import io
import os
import pickle
import re
import sys
import zlib
from collections.abc import Callable, Iterator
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
from robustlab.stage import Scene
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
def fingerprint() -> bytes:
    digest = hashlib.sha256(repr([sys.version, *map(metadata.version, LIBRARIES)]).encode())
    for path in sorted([*PACKAGE.rglob("*.py"), *ASSETS.rglob("*.*")]):
        digest.update(path.name.encode() + path.read_bytes())
    if path_to_weights := weights.find():
        digest.update(repr([path_to_weights, path_to_weights.stat().st_mtime_ns]).encode())
    return digest.digest()


def _file(scene: SceneFunction, settings: Any) -> Path:
    return folder() / f"{hashlib.sha256(fingerprint() + identity(scene, settings)).hexdigest()}.json.gz"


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


def prepare() -> Iterator[str]:
    """Store each view's default and its "try this" links, yielding their addresses. Stale files go."""
    folder().mkdir(parents=True, exist_ok=True)
    kept = set()
    for path in catalogue.TOPICS:
        lesson = catalogue.lesson(path)
        defaults = [f"?view={view.key}" for view in lesson.views]
        for query in [*defaults, *(query for view in lesson.views for query in view.tries.values())]:
            values = dict(parse_qsl(query[1:]))
            view = lesson.view(values["view"])
            try:
                settings = view.settings(values)
                news = finished(view.scene, settings).news()
            except InputError as error:
                yield f"{path}{query} was left out. {error}"
                continue
            kept.add(file := _file(view.scene, settings))
            file.write_bytes(gzip.compress(news, compresslevel=3))
            yield path + query
    for file in set(folder().iterdir()) - kept:
        if re.fullmatch(r"[0-9a-f]{64}\.json\.gz", file.name):
            file.unlink()
