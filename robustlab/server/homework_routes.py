"""What the homework panel asks of the server. Every request carries all it needs, and nothing is kept."""

from collections.abc import Callable

import msgspec
from anyio import to_thread
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from robustlab.errors import InputError
from robustlab.homework import assignment_file, assignment_form, link, report, sheet
from robustlab.homework.work import Short, Work
from robustlab.stage.text import html


class Asked(msgspec.Struct):
    assignment: str
    student: Short = ""
    key: str = ""
    given: str = ""


class Order(msgspec.Struct):
    work: Work
    site: str


def outline(body: bytes) -> object:
    return sheet.outline(link.read(msgspec.json.decode(body, type=Asked).assignment))


def card(body: bytes) -> object:
    asked = msgspec.json.decode(body, type=Asked)
    return sheet.card(link.read(asked.assignment), asked.student, asked.key, asked.given)


def write(body: bytes) -> object:
    order = msgspec.json.decode(body, type=Order)
    return report.write(order.work, order.site)


def restore(body: bytes) -> object:
    work = report.read(body)
    return {"work": work, "outline": sheet.outline(link.read(work.assignment))}


def publish(body: bytes) -> object:
    """The instructor's form as a link's code and as a file, with each question as students will see it."""
    draft = msgspec.json.decode(body, type=assignment_form.Draft)
    texts = [question.text for question in draft.questions]
    previews = list(map(html, texts)) if sum(map(len, texts)) <= link.LONGEST_JSON else []
    try:
        assignment = assignment_form.read(draft)
    except InputError as error:
        return {"previews": previews, "fault": str(error), "code": "", "file": ""}
    return {
        "previews": previews,
        "fault": "",
        "code": link.code(assignment),
        "file": assignment_file.write(assignment),
    }


def load_file(body: bytes) -> object:
    return assignment_form.write(assignment_file.read(body))


def load_link(body: bytes) -> object:
    return assignment_form.write(link.read(msgspec.json.decode(body, type=Asked).assignment))


def _route(name: str, answer: Callable[[bytes], object]) -> Route:
    async def endpoint(request: Request) -> Response:
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > report.MOST_BYTES:
                return JSONResponse({"problem": report.TOO_LARGE}, 413)
        try:
            result = await to_thread.run_sync(answer, bytes(body))
        except (InputError, msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            return JSONResponse({"problem": str(error)}, 422)
        return Response(msgspec.json.encode(result), media_type="application/json")

    return Route(f"/api/homework/{name}", endpoint, methods=["POST"])


ROUTES = [
    _route("outline", outline),
    _route("card", card),
    _route("report", write),
    _route("restore", restore),
    _route("publish", publish),
    _route("load-file", load_file),
    _route("load-link", load_link),
]
