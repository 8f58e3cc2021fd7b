"""Heavy work beside light work: other students' photographs, and other programs on the same machine."""

import asyncio
import statistics
import subprocess
import sys
import time
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager

from benchmarks import samples
from benchmarks.student import Student
from benchmarks.timing import Row
from robustlab.models import datasets
from tools import driving

PGD = "view=drag&attack=pgd"


async def light_waits(url: str, until: Awaitable[object]) -> list[float]:
    """One student changes a light view to settings that nobody has seen, twice a second."""
    student, waits, others = Student(url, 0), [], asyncio.ensure_future(until)
    await student.open("losses", "view=contamination")
    while not others.done():
        waits.append(await student.change("seed", str(student.random.randrange(9999))))
        await asyncio.sleep(0.5)
    await student.close()
    assert not student.errors, student.errors
    return waits


def light_row(job: str, waits: list[float], goal: float) -> Row:
    measured = f"median {statistics.median(waits):.2f} s, longest {max(waits):.2f} s, of {len(waits)}"
    return Row(job, measured, f"{goal:g} s", max(waits) <= goal)


async def photographs(url: str) -> list[Row]:
    four = [Student(url, seed) for seed in range(4)]
    await four[0].open("attacks", "image=photo")
    await four[0].open("losses", "view=contamination")
    links = [f"{PGD}&steps=100&image=photo&photo={name}" for name in datasets.photo_credits()]
    opening = asyncio.gather(*(each.open("attacks", link) for each, link in zip(four, links, strict=False)))
    beside_four = await light_waits(url, opening)
    await asyncio.gather(*(student.close() for student in four))

    thirty, files = (
        [Student(url, seed) for seed in range(30)],
        [samples.photograph(seed) for seed in range(30)],
    )
    await asyncio.gather(*(student.open("attacks", f"{PGD}&image=upload&shows=photo") for student in thirty))
    uploading = asyncio.gather(
        *(each.upload("photo.jpg", file) for each, file in zip(thirty, files, strict=True))
    )
    beside_thirty, firsts = await light_waits(url, uploading), await uploading
    await asyncio.gather(*(student.close() for student in thirty))
    assert not any(student.errors for student in four + thirty)
    median, told = statistics.median(firsts), sum(student.was_told_place for student in thirty)
    drafts = [student.sooner(wait) for student, wait in zip(thirty, firsts, strict=True)]
    return [
        light_row("A light view's frame while four others run 100-step PGD on photographs", beside_four, 0.5),
        light_row("The same while 30 upload a 12-megapixel photograph and run PGD", beside_thirty, 1),
        Row(
            "Those 30: first picture, a draft after PGD's first step",
            f"median {statistics.median(drafts):.1f} s, last {max(drafts):.1f} s",
            "median 8 s",
            statistics.median(drafts) <= 8,
        ),
        Row(
            "Those 30: all ten steps",
            f"median {median:.1f} s, last {max(firsts):.1f} s; {told} were told their place",
            "median 8 s",
            median <= 8,
        ),
    ]


@contextmanager
def busy(count: int) -> Iterator[None]:
    others = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(count)]
    try:
        yield
    finally:
        for process in others:
            process.kill()
            process.wait()


async def whole_sweep(url: str, path: str, query: str) -> float:
    student, start = Student(url, 0), time.perf_counter()
    await student.open(path, query)
    assert student.filling
    await student.filling
    await student.close()
    assert not student.errors, student.errors
    return time.perf_counter() - start


def rows() -> Iterator[Row]:
    with driving.server() as server:
        yield from asyncio.run(photographs(server.url))
        asyncio.run(whole_sweep(server.url, "training", "view=own&batches=200"))  # For the imports.
        for job, path, query, values, count, goal in (
            ("training/own with one other busy process", "training", "view=own&seed=", "12", 1, 1.5),
            (
                "A photograph's PGD sweep with two",
                "attacks",
                f"{PGD}&image=photo&photo=",
                ("cat", "alp"),
                2,
                2.5,
            ),
        ):
            idle = asyncio.run(whole_sweep(server.url, path, query + values[0]))
            with busy(count):
                loaded = asyncio.run(whole_sweep(server.url, path, query + values[1]))
            measured = f"{loaded / idle:.2f}× the idle time ({loaded:.1f} s against {idle:.1f} s)"
            yield Row(job, measured, f"{goal:g}×", loaded <= goal * idle)
