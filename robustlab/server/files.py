"""The stage's own scripts and styles."""

import gzip
import hashlib
from collections.abc import Callable
from functools import cache

from starlette.requests import Request
from starlette.responses import Response

from robustlab.stage import bundle

FILES: dict[str, tuple[Callable[[], str], str]] = {
    "plotly.js": (bundle.plotly, "text/javascript"),
    "stage.js": (bundle.script, "text/javascript"),
    "stage.css": (bundle.style, "text/css"),
}


@cache
def _packed(name: str) -> tuple[bytes, str]:
    content = gzip.compress(FILES[name][0]().encode(), compresslevel=6, mtime=0)
    return content, f'"{hashlib.sha256(content).hexdigest()[:16]}"'


def file(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in FILES:
        return Response(status_code=404)
    content, tag = _packed(name)
    headers = {"ETag": tag, "Cache-Control": "no-cache"}
    if request.headers.get("If-None-Match") == tag:
        return Response(status_code=304, headers=headers)
    return Response(content, media_type=FILES[name][1], headers=headers | {"Content-Encoding": "gzip"})
