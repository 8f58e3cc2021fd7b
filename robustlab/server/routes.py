"""What the stage fetches: its own files, and the frames of a registered sweep."""

import asyncio
import gzip
import hashlib
import logging
import threading
from collections.abc import Callable
from functools import cache, partial
from urllib.parse import parse_qsl

from anyio import to_thread
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from robustlab.errors import InputError
from robustlab.lessons import catalogue
from robustlab.server import homework_routes, queue, registry
from robustlab.stage import bundle, export, numerals
from robustlab.stage.scene import GIVEN_UP, Abandoned
from robustlab.stage.sweep import Sweep
from robustlab.stage.table import table

FILES: dict[str, tuple[Callable[[], str], str]] = {
    "plotly.js": (bundle.plotly, "text/javascript"),
    "stage.js": (bundle.script, "text/javascript"),
    "stage.css": (bundle.style, "text/css"),
}
FAULT = "Something went wrong in computing this picture. The server's log has the details."


@cache
def _packed(name: str) -> tuple[bytes, str]:
    content = gzip.compress(FILES[name][0]().encode(), compresslevel=4, mtime=0)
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


def _whole(request: Request, name: str) -> int:
    return int(numerals.parse(request.query_params.get(name, "")) or 0)


def _has_news(job: registry.Job, request: Request) -> bool:
    return job.sweep is not None and (job.sweep.done or job.sweep.version > _whole(request, "since"))


def _pull(job: registry.Job, request: Request) -> bytes:
    """Work until there is something that this reader has not seen. The first pull also places the thumb."""
    job.sweep = sweep = job.sweep or job.build()
    since, thumb, start = _whole(request, "since"), _whole(request, "stop"), None
    if not since:
        link = dict(parse_qsl(request.query_params.get("link", "")))
        start = sweep.axis.locate(numerals.parse(link.get(sweep.axis.key, "")))
        thumb = sweep.axis.default if start is None else start
    if isinstance(sweep, Sweep) and not _has_news(job, request):
        sweep.advance(thumb)
    return sweep.news(since, start=start, ahead=queue.ahead_of(job))


async def _watch(request: Request, given_up: threading.Event) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
    given_up.set()


async def frames(request: Request) -> Response:
    token = request.path_params["token"]
    job = registry.find(token)
    if job is None:
        return Response(status_code=404)
    given_up = threading.Event()
    GIVEN_UP.set(given_up)
    watcher = asyncio.create_task(_watch(request, given_up))
    async with job.lock:
        try:
            if job.sweep is None and _whole(request, "since"):
                return Response(status_code=404)  # What this reader has came from a sweep that is gone.
            news = await queue.run(job, partial(_pull, job, request), _has_news(job, request), given_up)
            return Response(news, media_type="application/json", headers={"Cache-Control": "no-store"})
        except queue.Full:
            return Response(status_code=503)
        except Abandoned:
            return Response(status_code=204)
        except Exception as error:
            job.sweep = None
            if not isinstance(error, InputError):
                logging.getLogger(__name__).exception("A scene failed")
            return JSONResponse({"problem": str(error) if isinstance(error, InputError) else FAULT})
        finally:
            watcher.cancel()
            registry.keep(token, job)


async def numbers(request: Request) -> Response:
    job, stop = registry.find(request.path_params["token"]), _whole(request, "stop")
    if job is None or job.sweep is None or stop not in job.sweep.frames:
        return Response(status_code=404)
    text = await to_thread.run_sync(table, job.sweep, stop)
    return Response(text.encode("utf-8-sig"), media_type="text/csv")  # The mark lets Excel read ε.


async def page(request: Request) -> Response:
    """The stage as one HTML file, once every stop has been computed."""
    token, path = request.path_params["token"], request.query_params.get("path")
    job = registry.find(token)
    while job and isinstance(job.sweep, Sweep) and not job.sweep.done and not await request.is_disconnected():
        async with job.lock:
            try:
                if isinstance(job.sweep, Sweep) and not job.sweep.done:
                    await queue.run(job, partial(job.sweep.advance, 0))
                    registry.keep(token, job)
            except queue.Full:
                await asyncio.sleep(1)
    if not (job and job.sweep and job.sweep.done and path in catalogue.TOPICS):
        return Response(status_code=404)
    lesson = await to_thread.run_sync(catalogue.lesson, path)
    view, stop = lesson.view(request.query_params.get("view")), _whole(request, "stop")
    start = stop if stop in job.sweep.frames else None
    return HTMLResponse(await to_thread.run_sync(export.page, lesson, view, job.sweep, start))


ROUTES = [
    Route("/api/files/{name}", file),
    Route("/api/sweeps/{token}", frames),
    Route("/api/sweeps/{token}/numbers", numbers),
    Route("/api/sweeps/{token}/page", page),
    *homework_routes.ROUTES,
]
