"""Setting up: `make` takes torch's small CPU build if its index answers, which here is a local stand-in."""

import os
import re
import socket
import subprocess
import sys
import threading
import tomllib
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from robustlab.paths import SITE

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only on Linux is the usual build large.")
FALLBACK = "The small CPU build of torch cannot be fetched"


def make(program, *words, **more):
    """With none of this machine's settings for pip, so that only the stand-in is asked."""
    env = {"PATH": os.environ["PATH"], "PIP_CONFIG_FILE": os.devnull, "PIP_NO_CACHE_DIR": "1"} | more
    command = program("make"), f"PYTHON={sys.executable}", *words
    return subprocess.run(command, cwd=SITE, env=env, check=True, capture_output=True, text=True).stdout


def publish(index, name):
    (index / name).mkdir(parents=True)
    with zipfile.ZipFile(index / name / f"{name}-99+cpu-py3-none-any.whl", "w") as wheel:
        about = f"{name}-99+cpu.dist-info"
        wheel.writestr(f"{about}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 99+cpu\n")
        wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{about}/RECORD", "")


def test_without_the_index_the_setup_says_so_and_with_it_the_small_build_is_installed(program, tmp_path):
    venv, index = tmp_path / "venv", tmp_path / "index"
    stamp = venv / "torch.stamp"

    def set_up(port):
        return make(program, f"VENV={venv}", f"TORCH_INDEX=http://127.0.0.1:{port}", stamp)

    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        assert set_up(refusing.getsockname()[1]).count(FALLBACK) == 1
    stamp.unlink()
    for name in "torch", "torchvision":
        publish(index, name)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=index)) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        said = set_up(server.server_port)
        server.shutdown()
    assert FALLBACK not in said and len([*venv.glob("lib/*/site-packages/torch*-99+cpu.dist-info")]) == 2


@pytest.mark.parametrize(("env", "tries"), [({}, True), ({"CI": "true"}, False)])
def test_the_index_comes_before_the_app_and_ci_does_not_try_it(program, tmp_path, env, tries):
    plan = make(program, "--dry-run", f"VENV={tmp_path}", "run", **env)
    assert ("/whl/cpu" in plan.partition("pip install -e .")[0]) == tries


def test_the_docker_image_gets_all_that_the_package_is_built_from():
    project = tomllib.loads((SITE / "pyproject.toml").read_text("utf-8"))
    wheel, about = project["tool"]["hatch"]["build"]["targets"]["wheel"], project["project"]
    needed = {*wheel["packages"], *wheel["force-include"], *about["license-files"], about["readme"]}
    allowed = re.findall("^!([^/\n]+)", (SITE / ".dockerignore").read_text("utf-8"), re.M)
    assert {path.partition("/")[0] for path in needed} <= set(allowed)
