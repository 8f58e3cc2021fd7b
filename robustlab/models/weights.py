"""Finding and verifying ResNet-18's weights: in a folder that the user names, or on the Hugging Face hub."""

import errno
import hashlib
import logging
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from robustlab.errors import InputError

REPOSITORY = "timm/resnet18.tv_in1k"
FILE = "model.safetensors"
FOLDER_VARIABLE = "ROBUSTLAB_WEIGHTS"
CHECKSUMS = {
    REPOSITORY: "694f673df6520a3158624e8a89af086f59923ee4cd7436fe5bc3bc71d295ad81",
    "timm/resnet18.a1_in1k": "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612",
}
"""The SHA-256 of each published file that we accept. Some mirrors of the hub carry only the second."""
FROM_A_FOLDER = (
    f"put {FILE} from huggingface.co/{REPOSITORY} in a folder and start with `robustlab --weights FOLDER`"
)


def find(folder: str | Path | None = None) -> Path | None:
    """The weights file, if this machine has it undamaged. Never uses the network."""
    if folder := folder or os.environ.get(FOLDER_VARIABLE):
        path = Path(folder).expanduser() / FILE
        if not path.is_file():
            raise InputError(f"The weights folder has no {FILE}. Get it from huggingface.co/{REPOSITORY}.")
        if not _is_whole(path):
            raise InputError(
                f"{path} is damaged, or holds other weights. Replace it with {FILE} from "
                f"huggingface.co/{REPOSITORY}."
            )
        return path
    return cached if (cached := _cached()) and _is_whole(cached) else None


def origin() -> str:
    """Where the weights come from, in words for the page."""
    return "a local folder" if os.environ.get(FOLDER_VARIABLE) else REPOSITORY


def version() -> str:
    """Which weights the photographs get. While there are none, the ones that a download would bring."""
    with suppress(InputError):
        if path := find():
            return f"{origin()} {_checksum_of(path)}"
    return f"{REPOSITORY} {CHECKSUMS[REPOSITORY]}"


def download(progress: Callable[[float], object] | None = None) -> Path:
    """Fetch the weights into the hub's cache, in place of a damaged copy if there is one.

    `progress` gets the fraction done, from any thread. The default is a bar in the terminal.
    """
    from huggingface_hub import hf_hub_download

    damaged = f"{cached} is damaged. " if (cached := _cached()) and not _is_whole(cached) else ""
    if damaged:
        logging.getLogger(__name__).warning("%sDownloading it again.", damaged)
    try:
        bar = _reporter(progress) if progress else None
        path = Path(hf_hub_download(REPOSITORY, FILE, force_download=bool(damaged), tqdm_class=bar))
    except TypeError:  # This is a fault in our call, and the network is not to blame.
        raise
    except Exception as error:  # The hub's client raises a different class for each way to be offline.
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EACCES, errno.EROFS):
            raise InputError(
                f"ResNet-18's weights could not be saved: {error}. Set HF_HOME to a folder with 50 MB free."
            ) from error
        raise InputError(
            f"{damaged}Photographs need ResNet-18's weights, and they could not be downloaded. Connect to "
            f"the internet and run `robustlab prepare`, or {FROM_A_FOLDER}. Digits work without a network."
        ) from error
    if not _is_whole(path):
        raise InputError(f"{path} arrived damaged. Run `robustlab prepare` to try again, or {FROM_A_FOLDER}.")
    return path


def _cached() -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    cached = try_to_load_from_cache(REPOSITORY, FILE)
    return Path(cached) if isinstance(cached, str) else None


def _is_whole(path: Path) -> bool:
    return _checksum_of(path) in CHECKSUMS.values()


def _checksum_of(path: Path) -> str:
    status = path.stat()
    return _checksum(path, (status.st_size, status.st_ctime_ns, status.st_mtime_ns))


@cache
def _checksum(path: Path, stamp: tuple[int, ...]) -> str:
    """Every run of a page asks, so the file is read again only when its `stamp` changes."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _reporter(progress: Callable[[float], object]) -> Any:
    """A class of silent bars. The hub may use two at once, so the one that is further counts."""
    from tqdm import tqdm

    furthest = 0.0

    class Reporter(tqdm):
        def __init__(self, *, total: int | None = None, initial: int = 0, **_: Any) -> None:
            super().__init__(total=total, initial=initial, disable=True)

        def update(self, n: float | None = 1) -> None:
            nonlocal furthest
            self.n += n or 0
            if self.total:
                progress(furthest := max(furthest, min(self.n / self.total, 1)))

    return Reporter
