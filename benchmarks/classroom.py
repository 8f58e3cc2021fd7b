"""A whole class on one server on this machine: how long students wait, and whether memory stays flat."""

import asyncio
import statistics
import time
from collections.abc import Iterator

import psutil

from benchmarks.student import Student
from benchmarks.timing import Row
from robustlab.lessons import catalogue
from tools import driving

STUDENTS, SECONDS, SETTINGS = 50, 100, 1000
TRAINING = [("gan", "race")] * 3 + [("training", "own")] * 2
SLOW = {
    *TRAINING,
    ("attacks", "accuracy"),
    ("training", "boundary"),
    ("training", "mnist"),
    ("stableopt", "regret"),
}
"""Views whose sweeps take seconds. All the others count as light."""


def views() -> list[tuple[str, str]]:
    return [(path, view.key) for path in catalogue.TOPICS for view in catalogue.lesson(path).views]


async def attend(student: Student, choices: list[tuple[str, str]], waits: dict[bool, list[float]]) -> None:
    """Every ten seconds or so change a control or, one time in four, go to another view."""
    end, view = time.monotonic() + SECONDS, None
    await asyncio.sleep(student.random.uniform(0, 10))
    while time.monotonic() < end:
        if view is None or not student.widgets or student.random.random() < 0.25:
            view = student.random.choice(choices)
            seed = f"&seed={student.random.randrange(1000)}" if view in TRAINING else ""
            waited = await student.open(view[0], f"view={view[1]}{seed}")
        else:
            waited = await student.change()
        waits[view not in SLOW].append(waited)
        await asyncio.sleep(student.random.uniform(5, 15) * (3 if view in TRAINING else 1))


async def explore(student: Student, choices: list[tuple[str, str]], seen: set[str], count: int) -> None:
    """Go through settings that nobody has asked for, leaving each after a moment to fill in."""
    for _ in range(count):
        path, view = student.random.choice(choices)
        await student.open(path, f"view={view}")
        for _ in range(10 if student.widgets else 0):
            if len(seen) >= count:
                return
            await student.change()
            if student.filling:
                await asyncio.wait([student.filling], timeout=0.2)
            seen.add(student.token)


async def lecture(server: driving.Server) -> list[Row]:
    def gigabytes() -> float:
        return psutil.Process(server.process.pid).memory_info().rss / 1e9

    students = [Student(server.url, seed) for seed in range(STUDENTS)]
    for path, view in views():  # The lecturer has been through the lessons, so the imports are done.
        await students[0].open(path, f"view={view}")
    waits: dict[bool, list[float]] = {True: [], False: []}
    plans = [[view] for view in TRAINING] + [sorted(set(views()) - set(TRAINING))] * (
        STUDENTS - len(TRAINING)
    )
    await asyncio.gather(
        *(attend(student, plan, waits) for student, plan in zip(students, plans, strict=True))
    )
    print(f"The class is over, after {sum(map(len, waits.values()))} requests.", flush=True)
    memory, seen = [gigabytes()], set[str]()
    await asyncio.gather(*(student.close() for student in students))
    explorers = [Student(server.url, seed) for seed in range(100, 103)]
    for count in SETTINGS // 2, 3 * SETTINGS // 4, SETTINGS:
        await asyncio.gather(*(explore(each, sorted(set(views()) - SLOW), seen, count) for each in explorers))
        memory.append(gigabytes())
    await asyncio.gather(*(student.close() for student in explorers))
    await asyncio.sleep(5)
    memory.append(gigabytes())
    busy = psutil.Process(server.process.pid).cpu_percent(2)

    errors = [error for student in students + explorers for error in student.errors]
    light, slow = (statistics.quantiles(waits[kind], n=20) for kind in (True, False))
    who = f"{STUDENTS} students for {SECONDS} s, {len(TRAINING)} of them training"
    return [
        Row(f"{who}: errors", "; ".join([str(len(errors)), *sorted(set(errors))]), "0", not errors),
        Row(
            f"First frame of a light view ({len(waits[True])} requests)",
            f"median {light[9]:.2f} s, 95% within {light[-1]:.2f} s",
            "95% within 1 s",
            light[-1] <= 1,
        ),
        Row(
            f"First frame of a slow view ({len(waits[False])})",
            f"median {slow[9]:.2f} s, 95% within {slow[-1]:.2f} s",
        ),
        Row(
            f"Memory after the class; after 500, 750 and {len(seen):,} more settings; with the tabs closed",
            ", ".join(f"{size:.2f}" for size in memory) + " GB",
            "under 3 GB, last three within 5%",
            max(memory) < 3 and max(memory[2:]) < 1.05 * memory[2],
        ),
        Row("Processor use once the tabs are closed", f"{busy:.0f}%", "under 5%", busy < 5),
    ]


def rows() -> Iterator[Row]:
    with driving.server() as server:
        yield from asyncio.run(asyncio.wait_for(lecture(server), timeout=900))
