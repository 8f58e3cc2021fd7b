"""Finding reports in what the instructor names: files, folders, patterns and a course site's ZIP."""

import glob
import io
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from pathlib import Path, PurePath
from typing import IO, Any, NamedTuple

from robustlab.errors import InputError
from robustlab.homework import report
from robustlab.homework.work import Work

Opener = Callable[[], IO[Any]]
FAULTS = InputError, OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error
DEEPEST = 2
"""A course site's ZIP may hold a student's own."""


class Found(NamedTuple):
    name: str
    work: Work | None = None
    fault: str = ""
    """Why it cannot be read. With neither this nor work, it is another kind of file among the reports."""


def collect(names: Iterable[str], ours: Collection[Path] = ()) -> Iterator[Found]:
    """Each file once. `ours` are the command's other files, which may lie in the same folder."""
    seen = {path.resolve() for path in ours}
    for name in names:
        # Windows shells leave patterns to the program. A name that exists is no pattern, even with [ ] in it.
        paths = [name] if Path(name).exists() else sorted(glob.glob(name, recursive=True))  # noqa: PTH207
        if not paths:
            yield Found(name, fault="No file has this name.")
        for path in map(Path, paths):
            inside = sorted(file for file in path.rglob("*") if not _is_litter(file.relative_to(path)))
            for file in inside if path.is_dir() else [path]:
                if not file.is_dir() and file.resolve() not in seen:
                    seen.add(file.resolve())
                    yield from _read(str(file), partial(file.open, "rb"), named=file == path)


def _is_litter(path: PurePath) -> bool:
    return any(part.startswith((".", "__MACOSX")) for part in path.parts)


def _read(name: str, opener: Opener, *, named: bool, depth: int = 0) -> Iterator[Found]:
    suffix = PurePath(name).suffix.lower()
    try:
        with opener() as file:
            if suffix == ".zip" and depth < DEEPEST:
                yield from _unzip(name, io.BytesIO(file.read(report.MOST_BYTES)) if depth else file, depth)
                return
            content = file.read(report.MOST_BYTES + 1)
        expected = named or suffix in (".html", ".htm") or report.DATA.search(content)
        yield Found(name, report.read(content) if expected else None)
    except FAULTS as error:
        yield Found(name, fault=str(getattr(error, "strerror", None) or error))


def _unzip(name: str, file: IO[bytes], depth: int) -> Iterator[Found]:
    with zipfile.ZipFile(file) as archive:
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            if not member.is_dir() and not _is_litter(PurePath(member.filename)):
                opener = partial(archive.open, member)
                yield from _read(f"{name}/{member.filename}", opener, named=False, depth=depth + 1)
