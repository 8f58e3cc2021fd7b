"""Scripts and styles, compressed once and kept: the stage's own, and Streamlit's, which it would send whole."""

import gzip
import hashlib
from collections.abc import Callable
from functools import cache, partial

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from robustlab.stage import bundle

OURS: dict[str, Callable[[], str]] = {
    "plotly.js": bundle.plotly,
    "stage.js": bundle.script,
    "stage.css": partial(bundle.style, inline=False),
}
TYPES = {"js": "text/javascript", "css": "text/css"}
HINT = b"link", b"<api/files/plotly.js>; rel=prefetch; as=script"


@cache
def _streamlits() -> dict[str, Callable[[], str]]:
    files = (file for kind in TYPES for file in bundle.streamlit_files().glob(f"{kind}/*.{kind}"))
    return {file.name: partial(file.read_text, encoding="utf-8") for file in files}


@cache
def _packed(text: Callable[[], str]) -> tuple[bytes, str]:
    content = gzip.compress(text().encode(), compresslevel=6, mtime=0)
    return content, f'"{hashlib.sha256(content).hexdigest()[:16]}"'


def _send(request: Request, text: Callable[[], str] | None, keep: str) -> Response:
    if text is None:
        return Response(status_code=404)
    content, tag = _packed(text)
    headers, kind = {"ETag": tag, "Cache-Control": keep}, TYPES[request.url.path.rpartition(".")[2]]
    if request.headers.get("If-None-Match") == tag:
        return Response(status_code=304, headers=headers)
    return Response(content, media_type=kind, headers=headers | {"Content-Encoding": "gzip"})


def ours(request: Request) -> Response:
    return _send(request, OURS.get(request.path_params["name"]), "no-cache")


def streamlits(request: Request) -> Response:
    """Each name holds a hash of its content, so a browser may keep the file."""
    return _send(
        request, _streamlits().get(request.path_params["name"]), "public, immutable, max-age=31536000"
    )


class PlotlyAhead:
    """Plotly is half of a first visit's bytes. With a hint on each page, it loads while Streamlit is starting."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def hinted(message: Message) -> None:
            headers = message.get("headers", [])
            if Headers(raw=headers).get("content-type", "").startswith("text/html"):
                message["headers"] = [*headers, HINT]
            await send(message)

        await self.app(scope, receive, hinted)
