"""A whole class on one server on this machine, with photographs, tables, homework and every slider."""

import asyncio
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator

import psutil

from benchmarks import samples
from benchmarks.student import Student
from benchmarks.timing import Row
from robustlab.homework.exercises import ALL
from robustlab.lessons import catalogue
from tools import driving

STUDENTS, SECONDS = 150, 300
SLOW = {
    ("gan", "race"),
    ("training", "own"),
    ("attacks", "accuracy"),
    ("training", "boundary"),
    ("training", "mnist"),
    ("stableopt", "regret"),
}
"""Views whose sweeps take seconds. All the others count as light, but for photographs."""
DEEDS = {"view": 25, "drag": 55, "homework": 12, "photograph": 4, "table": 4}
"""What a student does next, in per cent."""
WAITS = {
    "light": "A light view's first frame, after opening it or changing a setting",
    "light, held": "A light view's frame while a slider is held, if it was not fetched ahead",
    "slow": "A slow view's first frame",
    "photograph, draft": "A photograph's first picture, which may be a draft",
    "photograph, uploaded": "Its finished frame after an upload, with 10 steps",
    "photograph": "Its finished frame after a drag, with up to 100 steps",
}


def views() -> list[tuple[str, str]]:
    return [(path, view.key) for path in catalogue.TOPICS for view in catalogue.lesson(path).views]


async def attend(student: Student, waits: dict[str, list[float]]) -> None:
    """Do something every 10 to 30 seconds."""
    end, kind, chance = time.monotonic() + SECONDS, "", student.random

    def note(wait: float, detail: str = "") -> None:
        waits[kind + detail].append(wait)
        if kind == "photograph":
            waits["photograph, draft"].append(student.sooner(wait))

    await asyncio.sleep(chance.uniform(0, 30))
    while time.monotonic() < end:
        (deed,) = chance.choices(list(DEEDS), list(DEEDS.values()))
        if deed == "drag" and student.sliders:
            held, released = await student.drag(chance.choice(student.sliders))
            waits[f"{kind}, held"] += held
            note(released)
        elif deed == "homework":
            await student.homework(chance.choice(list(ALL)))
        elif deed == "photograph":
            await student.open("attacks", "view=drag&image=upload&shows=photo&attack=pgd")
            kind = deed
            note(await student.upload("photo.jpg", samples.photograph(chance.randrange(30))), ", uploaded")
        elif deed == "table":
            await student.open("losses", "view=contamination&data=upload")
            waits[kind := "light"].append(
                await student.upload("table.csv", samples.table(chance.randrange(10**6)))
            )
        else:
            view = chance.choice(views())
            waits[kind := "slow" if view in SLOW else "light"].append(
                await student.open(view[0], f"view={view[1]}")
            )
        await asyncio.sleep(min(chance.uniform(10, 30), max(0, end - time.monotonic())))


async def lecture(server: driving.Server) -> list[Row]:
    process, memory = psutil.Process(server.process.pid), []

    async def watch() -> None:
        while True:
            memory.append(process.memory_info().rss / 1e9)
            await asyncio.sleep(1)

    students = [Student(server.url, seed) for seed in range(STUDENTS)]
    for path, view in views():  # The lecturer has been through the lessons, so the imports are done.
        await students[0].open(path, f"view={view}")
    await students[0].open("attacks", "image=photo")
    for seed in range(30):
        samples.photograph(seed)
    waits, watching = defaultdict[str, list[float]](list), asyncio.create_task(watch())
    await asyncio.gather(*(attend(student, waits) for student in students))
    await asyncio.gather(*(student.close() for student in students))
    await asyncio.sleep(5)
    watching.cancel()
    busy, errors = process.cpu_percent(2), [error for student in students for error in student.errors]
    who = f"{STUDENTS} students for {SECONDS // 60} minutes"
    rows = [Row(f"{who}: errors", "; ".join([str(len(errors)), *sorted(set(errors))]), "0", not errors)]
    for kind, job in WAITS.items():
        cuts = statistics.quantiles(waits[kind], n=20)
        goal = ("95% within 1 s", cuts[-1] <= 1) if kind.startswith("light") else ("", None)
        measured = f"median {cuts[9]:.2f} s, 95% within {cuts[-1]:.2f} s"
        rows.append(Row(f"{job} ({len(waits[kind]):,} frames)", measured, *goal))
    return [
        *rows,
        Row("The server's peak memory", f"{max(memory):.2f} GB", "under 4 GB", max(memory) < 4),
        Row("Processor use once the tabs are closed", f"{busy:.0f}%", "under 5%", busy < 5),
    ]


def rows() -> Iterator[Row]:
    with driving.server() as server:
        yield from asyncio.run(asyncio.wait_for(lecture(server), timeout=900))
