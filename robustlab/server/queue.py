"""Sharing the processor between a class.

Every job starts in the quick lane, so a first picture never waits behind somebody's training. A job that
turns out to be heavy moves to one bounded queue, where each takes its turn a piece at a time.
"""

import os
import time
from collections.abc import Callable
from threading import Event
from typing import TypeVar

from anyio import CapacityLimiter, to_thread

from robustlab.server.registry import Job
from robustlab.stage.scene import Abandoned

T = TypeVar("T")
HEAVY_SECONDS = 0.4
MOST_WAITING = 40
QUICK = CapacityLimiter(4)
HEAVY = CapacityLimiter(1 if (os.cpu_count() or 1) <= 4 else 2)


class Full(Exception):
    """The heavy queue has no room. The stage asks again in a moment."""


def ahead_of(job: Job) -> int:
    """How many jobs take a turn before this one's next."""
    return HEAVY.statistics().tasks_waiting if job.seconds > HEAVY_SECONDS else 0


async def run(
    job: Job, piece: Callable[[], T], is_computed: bool = False, given_up: Event | None = None
) -> T:
    """Do a piece of a job on a worker thread, unless it has been given up by the time that its turn comes."""

    def timed() -> T:
        if given_up and given_up.is_set():
            raise Abandoned
        start = time.thread_time()
        try:
            return piece()
        finally:
            job.seconds += time.thread_time() - start

    heavy = job.seconds > HEAVY_SECONDS and not is_computed
    if heavy and ahead_of(job) >= MOST_WAITING:
        raise Full
    return await to_thread.run_sync(timed, limiter=HEAVY if heavy else QUICK)
