"""What the homework panel asks of the server. Every request carries all it needs, and nothing is kept."""

from collections.abc import Callable

import msgspec
from anyio import to_thread
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from robustlab.errors import InputError
from robustlab.homework import assignment, report, sheet
from robustlab.homework.work import Long, Short, Work


class Question(msgspec.Struct):
    assignment: str
    student: Short = ""
    key: str = ""
    given: Long = ""


class Order(msgspec.Struct):
    work: Work
    site: str


def outline(body: bytes) -> object:
    return sheet.outline(assignment.read(msgspec.json.decode(body, type=Question).assignment))


def card(body: bytes) -> object:
    asked = msgspec.json.decode(body, type=Question)
    given = assignment.read(asked.assignment)
    if asked.key not in given.exercises:
        raise InputError("That exercise is not part of this assignment.")
    return sheet.card(given, asked.student, asked.key, asked.given)


def write(body: bytes) -> object:
    order = msgspec.json.decode(body, type=Order)
    return report.write(order.work, order.site)


def restore(body: bytes) -> object:
    work = report.read(body)
    return {"work": work, "id": assignment.read(work.assignment).id}


def _route(name: str, answer: Callable[[bytes], object]) -> Route:
    async def endpoint(request: Request) -> Response:
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > report.MOST_BYTES:
                return JSONResponse({"problem": report.TOO_LARGE}, 413)
        try:
            result = await to_thread.run_sync(answer, bytes(body))
        except (InputError, msgspec.DecodeError) as error:
            return JSONResponse({"problem": str(error)}, 422)
        return Response(msgspec.json.encode(result), media_type="application/json")

    return Route(f"/api/homework/{name}", endpoint, methods=["POST"])


ROUTES = [
    _route("outline", outline),
    _route("card", card),
    _route("report", write),
    _route("restore", restore),
]
