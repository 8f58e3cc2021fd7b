"""Starting the server from any folder, with the project's own settings."""

import runpy
import socket
import sys
import threading
import time
import tomllib
import webbrowser
from collections.abc import Iterator, Mapping
from typing import Any

from robustlab.paths import SITE


def run(host: str, port: int, *, base_path: str = "", open_at: str | None = "") -> None:
    """Serve until interrupted. A browser opens at the page `open_at`, unless that is None."""
    options = dict(_flat(tomllib.loads((SITE / ".streamlit" / "config.toml").read_text(encoding="utf-8"))))
    base = base_path.strip("/")
    options |= {
        "server.address": host,
        "server.port": port,
        "server.baseUrlPath": base,
        "server.headless": True,
    }
    local = "localhost" if host in ("0.0.0.0", "::") else host
    if open_at is not None:
        page = f"{base}/{open_at}".lstrip("/")
        threading.Thread(target=_open_when_listening, args=(local, port, page), daemon=True).start()
    if sys.platform != "win32":  # A class opens more connections than the usual limit of 256 or 1,024 files.
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 10_000)), hard))
    runpy.run_path(str(SITE / "app.py"))["app"].run(config=options)


def _flat(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        yield from _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]


def _open_when_listening(host: str, port: int, page: str) -> None:
    for _ in range(300):
        time.sleep(0.2)
        try:
            socket.create_connection((host, port)).close()
        except OSError:
            continue
        webbrowser.open(f"http://{host}:{port}/{page}")
        return
