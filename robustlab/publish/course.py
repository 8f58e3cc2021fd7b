"""A lecturer's own Python file, which adds things to the app's selectors at start-up."""

import hashlib
import pickle
import runpy
import secrets
import sys
import traceback
from dataclasses import replace
from pathlib import Path
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

from robustlab.errors import InputError
from robustlab.publish import kinds
from robustlab.stage.additions import EVERYWHERE


def add(name: str | None = None, **things: Any) -> None:
    """Offer a model, images, loss, transform, function or table in every view that can draw it.

    The keywords are those of `show`. Call this in the file that you give to `robustlab --with`.
    """
    added = kinds.additions(things, name, preferred=False)
    if not added:
        raise InputError("Say what to add, as in robustlab.add('My loss', loss=rho).")
    for addition in added:
        if any((other.kind, other.key) == (addition.kind, addition.key) for other in EVERYWHERE):
            raise InputError(
                f"There is already a {addition.kind} named “{addition.name}”. Give another name."
            )
    EVERYWHERE.extend(added)


def load(file: Path) -> None:
    """Run the file as Python runs a script, and stamp what it adds."""
    if not file.is_file():
        raise InputError(f"There is no file {file}.")
    file = file.resolve()
    sys.path.insert(0, str(file.parent))
    try:
        variables = runpy.run_path(str(file), run_name="__main__")
    except InputError as error:
        line = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(file)
        ]
        raise InputError(f"{file.name}, line {line[-1]}: {error}") from error
    if not EVERYWHERE:
        raise InputError(f"{file.name} adds nothing. Call robustlab.add in it.")
    own = {name: value for name, value in variables.items() if not name.startswith("__")}
    stamp = _digest([file.read_bytes(), own, [addition.thing for addition in EVERYWHERE]], file.parent)
    EVERYWHERE[:] = [replace(addition, stamp=stamp) for addition in EVERYWHERE]


class _Describer(pickle.Pickler):
    """Writes equal bytes in each run. Code goes by name, since its files are hashed. Nothing is ever loaded."""

    def persistent_id(self, thing: Any) -> Any:
        if isinstance(thing, FunctionType):
            cells = [cell.cell_contents for cell in thing.__closure__ or ()]
            return thing.__qualname__, thing.__defaults__, [each for each in cells if each is not thing]
        if isinstance(thing, type | ModuleType):
            return thing.__name__
        if isinstance(thing, set):
            return sorted(map(repr, thing))
        if "torch" in sys.modules and isinstance(thing, sys.modules["torch"].Tensor):
            return str(thing.dtype), thing.detach().cpu().double().numpy()
        return None


def _digest(values: Any, folder: Path) -> str:
    """A hash of these values, weights and tables included, and of the modules imported from the folder.

    What cannot be hashed gets a random stamp, so that no prepared sweep is ever taken for it.
    """
    digest = hashlib.sha256()
    describer = _Describer(SimpleNamespace(write=digest.update))
    describer.fast = True  # Otherwise the bytes would tell equal values from identical ones.
    for name, module in sorted(sys.modules.copy().items()):
        path = Path(getattr(module, "__dict__", {}).get("__file__") or "")
        if path.is_relative_to(folder) and path.relative_to(folder).parts[0].startswith(name.split(".")[0]):
            digest.update(path.read_bytes())
    try:
        describer.dump(values)
    except Exception:
        return secrets.token_hex()
    return digest.hexdigest()
