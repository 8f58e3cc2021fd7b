"""Finding ResNet-18's weights: in a folder that the user names, or on the Hugging Face hub."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from robustlab.errors import InputError

REPOSITORY = "timm/resnet18.tv_in1k"
FILE = "model.safetensors"
FOLDER_VARIABLE = "ROBUSTLAB_WEIGHTS"


def find(folder: str | Path | None = None) -> Path | None:
    """The weights file if this machine has it. Never uses the network."""
    if folder := folder or os.environ.get(FOLDER_VARIABLE):
        path = Path(folder).expanduser() / FILE
        if not path.is_file():
            raise InputError(f"The weights folder has no {FILE}. Get it from huggingface.co/{REPOSITORY}.")
        return path
    from huggingface_hub import try_to_load_from_cache

    cached = try_to_load_from_cache(REPOSITORY, FILE)
    return Path(cached) if isinstance(cached, str) else None


def origin() -> str:
    """Where the weights come from, in words for the page."""
    return "a local folder" if os.environ.get(FOLDER_VARIABLE) else REPOSITORY


def download(progress: Callable[[float], object] | None = None) -> Path:
    """Fetch the weights into the hub's cache. `progress` gets the fraction done; the default is a bar."""
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    class Reporter(tqdm):
        def __init__(self, *, total: int | None = None, initial: int = 0, **_: Any) -> None:
            super().__init__(total=total, initial=initial, disable=progress is not None, unit_scale=True)
            self.received = initial

        def update(self, n: float | None = 1) -> None:
            super().update(n)
            self.received += int(n or 0)
            if progress and self.total:
                progress(min(self.received / self.total, 1))

    try:
        return Path(hf_hub_download(REPOSITORY, FILE, tqdm_class=Reporter))
    except Exception as error:  # The hub's client raises a different class for each way to be offline.
        raise InputError(
            "Photographs need ResNet-18's weights, and they could not be downloaded. Connect to the "
            f"internet and run `robustlab prepare`, or put {FILE} from huggingface.co/{REPOSITORY} in a "
            "folder and start with `robustlab --weights FOLDER`. Digits work without a network."
        ) from error
