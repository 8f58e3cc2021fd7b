import os
import shutil

import pytest

from robustlab import InputError
from robustlab.models import weights

# Some mirrors ask for a timeout of decades, which overflows when the hub's client opens a connection.
os.environ["HF_HUB_ETAG_TIMEOUT"] = str(min(int(os.environ.get("HF_HUB_ETAG_TIMEOUT", 10)), 86_400))


@pytest.fixture(scope="session")
def resnet_weights():
    """Make ResNet-18's weights available to this process and to the servers that it starts."""
    try:
        return weights.find() or weights.download()
    except InputError:
        from huggingface_hub import hf_hub_download

        try:  # Some mirrors of the hub carry only this other set of ImageNet weights.
            path = hf_hub_download("timm/resnet18.a1_in1k", weights.FILE)
        except Exception:
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(
                "ResNet-18 cannot be downloaded."
            )
        os.environ[weights.FOLDER_VARIABLE] = os.path.dirname(path)  # noqa: PTH120
        return weights.find()


@pytest.fixture(scope="session")
def program():
    """Find a program that a test needs. Without it, the test is skipped, but fails in CI."""

    def find(name):
        if path := shutil.which(name) or shutil.which(name, path="/usr/sbin"):
            return path
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{name} is not installed.")

    return find
