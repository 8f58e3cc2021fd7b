"""The routes that compute: a registered sweep piece by piece, and single frames while a control is held."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial, wraps
from urllib.parse import parse_qsl

from anyio import to_thread
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from robustlab.errors import InputError
from robustlab.lessons import catalogue, scripts
from robustlab.server import queue, registry, visit
from robustlab.stage import export, numerals
from robustlab.stage.scene import Abandoned
from robustlab.stage.sweep import Sweep
from robustlab.stage.table import table

FAULT = "Something went wrong in computing this picture. The server's log has the details."
REPLY_BYTES = 500_000
"""A larger sweep goes in several replies, so that a slow network shows the first picture early."""
PATIENCE, PATIENCE_WITH_A_PICTURE = 1.0, 5.0
"""After so many seconds without a turn, the visitor is told their place."""
Gone = asyncio.Future[None]


def _whole(request: Request, name: str) -> int:
    return int(numerals.parse(request.query_params.get(name, "")) or 0)


def _link(request: Request) -> dict[str, str]:
    return dict(parse_qsl(request.query_params.get("link", ""), keep_blank_values=True))


def _news(content: bytes) -> Response:
    return Response(content, media_type="application/json", headers={"Cache-Control": "no-store"})


def computing(
    route: Callable[[Request, Gone], Awaitable[Response]],
) -> Callable[[Request], Awaitable[Response]]:
    """Tell a route when its visitor has gone, and tell the stage what came of the work."""

    async def disconnect(request: Request) -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass

    @wraps(route)
    async def endpoint(request: Request) -> Response:
        gone = asyncio.create_task(disconnect(request))
        try:
            return await route(request, gone)
        except queue.Waiting as waiting:
            return JSONResponse({"version": _whole(request, "since"), "ahead": waiting.ahead})
        except queue.Full:
            return Response(status_code=503)
        except Abandoned:
            return Response(status_code=204)
        except InputError as error:
            return JSONResponse({"problem": str(error)})
        except Exception:
            logging.getLogger(__name__).exception("A scene failed")
            return JSONResponse({"problem": FAULT})
        finally:
            gone.cancel()

    return endpoint


async def _advance(
    job: registry.Job, thumb: Callable[[], int], gone: Gone, patience: float | None = None
) -> None:
    """One piece of the job or, to fill a heavy one in on an idle machine, one for each core."""
    account = job.account
    divides = isinstance(job.sweep, Sweep) and job.sweep.divides and account.level >= queue.HEAVY
    count = max(1, queue.spare_cores()) if divides and not account.lacking else 1
    pieces = (
        queue.run(account, partial(job.advance, thumb), gone=gone, patience=patience) for _ in range(count)
    )
    for outcome in await asyncio.gather(*pieces, return_exceptions=True):
        if outcome:
            raise outcome


@computing
async def frames(request: Request, gone: Gone) -> Response:
    """What is new since the reader's version. If nothing is, the next piece of work is done first."""
    since, lacks = _whole(request, "since"), bool(_whole(request, "lacks"))
    job = registry.find(request.path_params["token"])
    if job is None or (job.sweep is None and since):  # What this reader has came from a sweep that is gone.
        return Response(status_code=404)

    def thumb() -> int:
        assert job.sweep
        return _whole(request, "stop") if since else job.sweep.axis.opening(_link(request))

    def has_news() -> bool:
        return job.sweep is not None and (job.sweep.done or job.sweep.version > since)

    if not has_news():
        with queue.lacking(job.account, lacks):
            async with job.lock:
                if not has_news():
                    await _advance(job, thumb, gone, PATIENCE if lacks else PATIENCE_WITH_A_PICTURE)
    assert job.sweep
    start = {} if since else {"start": job.sweep.axis.linked(_link(request))}
    return _news(job.sweep.news(since, first=thumb() if lacks else None, most=REPLY_BYTES, ahead=0, **start))


@computing
async def glimpse(request: Request, gone: Gone) -> Response:
    """One frame of a visitor's open view, with other settings. Their memory of the lesson is not changed."""
    here, link = visit.find(request.path_params["visit"]), _link(request)
    if here is None or here.shown is None or here.shown[0].key != link.pop("view", None):
        return Response(status_code=404)
    (view, shown), curves = here.shown, bool(link.pop("curves", ""))

    def piece() -> bytes:
        controls = shown.varied(link)
        return registry.glimpse(view.scene, view.controls(controls), controls, curves=curves)

    account = queue.Account(shown.heavy or curves, lacking=bool(_whole(request, "lacks")))
    return _news(await queue.run(account, piece, gone=gone))


async def numbers(request: Request) -> Response:
    job, stop = registry.find(request.path_params["token"]), _whole(request, "stop")
    if job is None or job.sweep is None or stop not in job.sweep.frames:
        return Response(status_code=404)
    text = await to_thread.run_sync(table, job.sweep, stop)
    return Response(text.encode("utf-8-sig"), media_type="text/csv")  # The mark lets Excel read ε.


@computing
async def page(request: Request, gone: Gone) -> Response:
    """The stage as one HTML file, once every stop has been computed."""
    job, asked = registry.find(request.path_params["token"]), request.query_params
    if job is None or job.sweep is None or asked.get("path") not in catalogue.TOPICS:
        return Response(status_code=404)
    while isinstance(job.sweep, Sweep):
        async with job.lock:
            await _advance(job, lambda: 0, gone)
    lesson = await to_thread.run_sync(catalogue.lesson, asked["path"])
    start = stop if (stop := _whole(request, "stop")) in job.sweep.frames else None
    hidden = bool(_whole(request, "hide"))
    view, axis, python = lesson.view(asked.get("view")), job.sweep.axis, ""
    here = visit.find(asked.get("visit", ""))
    if here and here.shown and (here.path, here.shown[0].key) == (asked["path"], view.key):
        position = {} if start is None else {axis.key: numerals.write(axis.values[start])}
        python = await to_thread.run_sync(
            scripts.exported, lesson, view, here.shown[1].varied(position), axis
        )
    saved = export.Saved(lesson, view, job.sweep, asked.getlist("setting"), start, hidden, python)
    return HTMLResponse(await to_thread.run_sync(export.page, saved))
