"""The report: one HTML file to read or print, with the work embedded so that it can be restored and marked."""

import re

import msgspec

from robustlab import templates
from robustlab.errors import InputError
from robustlab.homework import link, sheet
from robustlab.homework.work import Answer, Work, decode

MOST_BYTES = 25_000_000
TOO_LARGE = f"A report can have up to {MOST_BYTES // 10**6} MB, and this is more."
DATA = re.compile(rb'<script id="robustlab-work" type="application/json">([^<]*)</script>')


def write(work: Work, site: str) -> str:
    """`site` is the app's address, ending in a slash, for the links back to each state."""
    if not re.match(r"https?://", site):
        raise InputError("The app's address must start with http:// or https://.")
    if not work.student.strip():
        raise InputError("Type your name or ID first. Without it, the report cannot be marked.")
    assignment = link.read(work.assignment)
    outline, others = sheet.outline(assignment), dict(work.answers)
    tasks = []
    for task in outline["tasks"]:
        answer = others.pop(task["key"], Answer())
        if work.assignment or answer != Answer():  # Practice lists only what was tried.
            card = sheet.card(assignment, work.student, task["key"], answer.given)
            tasks.append(task | card | {"answer": answer})
    data = templates.in_script(msgspec.json.encode(work).decode())
    page = templates.render(
        "report.html", **outline | {"tasks": tasks}, others=others, work=work, site=site, data=data
    )
    if len(page.encode()) > MOST_BYTES:
        raise InputError(f"{TOO_LARGE} Remove some pins.")
    return page


def read(file: bytes) -> Work:
    """The work in a report. Only the embedded data counts, not what the page shows."""
    if len(file) > MOST_BYTES:
        raise InputError(TOO_LARGE)
    if not (found := DATA.search(file)):
        raise InputError("This is not a robustlab report, or it has been cut short.")
    work = decode(found[1])
    link.read(work.assignment)
    return work
