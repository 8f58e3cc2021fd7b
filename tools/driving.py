"""A real server and a real browser, for tests, benchmarks and screenshots."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from robustlab.paths import SITE

COMMAND = (sys.executable, "-m", "robustlab", "--no-browser", "--port")
STAGE = "[data-testid=stage]"
FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--disable-quic"]


@dataclass(frozen=True)
class Server:
    port: int
    process: subprocess.Popen[bytes]

    @property
    def url(self) -> str:
        return f"http://localhost:{self.port}"


def free_port() -> int:
    with socket.create_server(("localhost", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def server(
    command: Sequence[str] = COMMAND, *, port: int = 0, cwd: Path = SITE, env: Mapping[str, str] | None = None
) -> Iterator[Server]:
    """Run a command that ends in its port option, until the block ends."""
    port = port or free_port()
    environment = os.environ | {"ROBUSTLAB_CACHE": os.devnull} | dict(env or {})  # Nothing computed ahead.
    process = subprocess.Popen([*command, str(port)], cwd=cwd, env=environment, stdout=subprocess.DEVNULL)
    try:
        yield listening(process, port)
    finally:
        process.kill()
        process.wait()


def listening(process: subprocess.Popen[bytes], port: int) -> Server:
    """Wait until a process answers on its port."""
    for _ in range(1200):
        with socket.socket() as probe:
            if process.poll() is not None or probe.connect_ex(("127.0.0.1", port)) == 0:
                break
        time.sleep(0.05)
    if process.poll() is not None:
        raise RuntimeError(f"The server ended with status {process.returncode}.")
    return Server(port, process)


def chromium() -> str | None:
    """The browser named by $CHROMIUM, or one on the PATH."""
    names = os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome", "chrome"
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium(), args=FLAGS)


def new_page(
    browser: Browser, theme: str = "light", width: int = 1280, height: int = 720, **more: Any
) -> Page:
    more |= {"viewport": {"width": width, "height": height}, "color_scheme": theme}
    page = browser.new_context(**more).new_page()
    page.set_default_timeout(120_000)
    return page


def drawn(page: Page) -> None:
    """Wait for a picture."""
    page.wait_for_selector(f"{STAGE}[data-frame]")


def ready(page: Page) -> None:
    """Wait for all the stops, or for a message in their place."""
    page.wait_for_selector(f"{STAGE}[data-ready=true], {STAGE}.problem")


def follow(page: Page, query: str) -> None:
    """Go to "?view=..." within the open lesson, as a "try this" link does."""
    page.evaluate(
        """(href) => {
            const link = document.body.appendChild(Object.assign(document.createElement("a"), { href }));
            link.click();
            link.remove();
        }""",
        query,
    )
