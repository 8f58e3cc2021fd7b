"""ResNet-18's weights are verified, and downloaded under a moving bar. The hub is a stand-in on this machine."""

import hashlib
import os
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from robustlab import InputError, cli, models
from robustlab.models import weights
from tools import driving

DAMAGES = {
    "truncated": lambda content: content[: len(content) // 2],
    "zeroed": lambda content: content[:20_000_000] + bytes(4096) + content[20_004_096:],
}


class Hub(BaseHTTPRequestHandler):
    """It sends half of its file, and the rest once `may_finish` is set."""

    def do_HEAD(self):
        self.send_response(200 if self.path.endswith(weights.FILE) else 404)
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("ETag", self.server.tag)
        self.send_header("Content-Length", len(self.server.content))
        self.end_headers()

    def do_GET(self):
        if not self.path.endswith(weights.FILE):
            return self.send_error(404)
        self.do_HEAD()
        self.server.downloads += 1
        half = len(self.server.content) // 2
        self.wfile.write(self.server.content[:half])
        self.server.may_finish.wait(120)
        self.wfile.write(self.server.content[half:])

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(resnet_weights, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        hub.content, hub.downloads, hub.may_finish = resnet_weights.read_bytes(), 0, threading.Event()
        hub.tag = hashlib.sha256(hub.content).hexdigest()
        hub.env = {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HOME": str(tmp_path),
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_HUB_DOWNLOAD_TIMEOUT": "120",
            "HF_HUB_OFFLINE": "0",
            weights.FOLDER_VARIABLE: "",
        }
        threading.Thread(target=hub.serve_forever, args=(0.05,)).start()
        yield hub
        hub.may_finish.set()
        hub.shutdown()


@pytest.mark.parametrize("damage", DAMAGES.values(), ids=DAMAGES)
def test_a_damaged_file_in_a_folder_is_named_with_its_remedy(resnet_weights, tmp_path, damage):
    (file := tmp_path / weights.FILE).write_bytes(resnet_weights.read_bytes())
    assert weights.find(tmp_path) == file
    file.write_bytes(damage(file.read_bytes()))
    message = f"{re.escape(str(file))} is damaged.*Replace it with .*{weights.REPOSITORY}"
    with pytest.raises(InputError, match=message):
        models.load("resnet18", folder=tmp_path)
    with pytest.raises(SystemExit, match=message):
        cli.main(["--weights", str(tmp_path), "prepare", "--weights-only"])


def test_prepare_calls_only_a_whole_file_ready_and_replaces_a_damaged_one(hub, tmp_path):
    def prepare(**more):
        command = sys.executable, "-m", "robustlab", "prepare", "--weights-only"
        return subprocess.run(command, env=os.environ | hub.env | more, capture_output=True, text=True)

    hub.may_finish.set()
    whole, hub.content = hub.content, DAMAGES["zeroed"](hub.content)
    spoilt, offline = prepare(), prepare(HF_HUB_OFFLINE="1")
    (file,) = tmp_path.rglob(weights.FILE)
    for run, said in (spoilt, f"{file} arrived damaged"), (offline, f"robustlab: {file} is damaged"):
        assert run.returncode == 1 and not run.stdout
        assert said in run.stderr and "`robustlab prepare`" in run.stderr
    hub.content = whole
    assert f"ready: {file}" in prepare().stdout and file.read_bytes() == whole


def test_the_bar_moves_and_a_second_visitor_joins_the_download(hub, page, capfd):
    with driving.server(env=hub.env) as server:
        for tab in page, page.context.new_page():
            tab.goto(f"{server.url}/attacks?view=gradient&image=photo")
            bar = tab.get_by_test_id("stProgress").get_by_role("progressbar")
            expect(bar).to_have_attribute("aria-valuenow", re.compile(r"^[1-4]\d"))
        hub.may_finish.set()
        expect(bar).to_have_count(0)
        driving.drawn(tab)
    assert hub.downloads == 1 and "Traceback" not in capfd.readouterr().err
