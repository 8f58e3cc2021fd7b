"""Sharing the processor between a class.

Work comes in pieces, and a piece runs while fewer pieces than there are cores rank before it. The stop that
somebody is looking at ranks before anybody's other stops. After that, the job that has used less processor
time goes first, so a light picture never waits behind a photograph or somebody's training. A piece that
loses its rank pauses at its next checkpoint.
"""

import asyncio
import bisect
import itertools
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from anyio import CapacityLimiter, to_thread
from joblib import cpu_count

from robustlab.stage.scene import CHECKPOINT, Abandoned

T = TypeVar("T")
LEVELS = 0.05, 0.4, 2.0, 6.0
"""A job drops a level at each of these processor times. Within a level, pieces go in order of arrival."""
HEAVY = 2
"""The first level that counts as heavy."""
CORES = cpu_count()  # Unlike os.cpu_count, this heeds a container's quota.
MOST_PIECES = 400
THREADS = CapacityLimiter(MOST_PIECES)


class Full(Exception):
    """The queue has no room. The stage asks again in a moment."""


class Waiting(Exception):
    """The piece has not started yet. Its job keeps its place."""

    def __init__(self, ahead: int) -> None:
        self.ahead = ahead


@dataclass
class Account:
    """What the queue knows of one job."""

    heavy: bool = False
    """It is known to be heavy before it has used any time."""
    seconds: float = 0
    ticket: int | None = None
    """Its place, from its first try for a turn until it has had one."""
    lacking: int = 0
    """How many visitors lack the frame that they are looking at."""
    has_draft: bool = False
    """Those visitors have something to look at, which costs the job one level."""

    @property
    def level(self) -> int:
        return max(bisect.bisect(LEVELS, self.seconds), HEAVY * self.heavy)


@dataclass(eq=False)
class Turn:
    account: Account
    ticket: int
    ahead: int = 0
    given_up: bool = False
    allowed: threading.Event = field(default_factory=threading.Event)

    @property
    def rank(self) -> tuple[bool, int, bool, int]:
        account = self.account
        return not account.lacking, account.level + account.has_draft, account.has_draft, self.ticket


_turns: set[Turn] = set()
_tickets = itertools.count()
_lock = threading.Lock()


def _rank() -> None:
    """Decide again which turns may run. Whatever changes a rank calls this."""
    with _lock:
        light = 0
        ranked = sorted(_turns.copy(), key=lambda turn: turn.rank)
        for place, turn in enumerate(ranked):
            # A light sweep fills in beside heavy pictures, or its slider could not be dragged for minutes.
            is_light = turn.account.level < HEAVY
            turn.ahead, light = light if is_light else place, light + is_light
            if turn.ahead < CORES or turn.given_up:
                turn.allowed.set()
            elif turn.allowed.is_set():
                turn.allowed.clear()


@contextmanager
def lacking(account: Account, is_lacking: bool = True) -> Iterator[None]:
    """Meanwhile a visitor has no picture. That lifts the job's pieces, even those that another visitor began."""
    account.lacking += is_lacking
    _rank()
    try:
        yield
    finally:
        account.lacking -= is_lacking
        _rank()


def spare_cores() -> int:
    return max(0, CORES - len(_turns))


async def run(
    account: Account, piece: Callable[[], T], *, gone: asyncio.Future[None], patience: float | None = None
) -> T:
    """Do a piece of a job on a worker thread, or raise Waiting if it has not started within `patience` seconds.

    Once `gone` is done, nobody wants the result, and the piece ends at its next checkpoint.
    """
    if len(_turns) >= MOST_PIECES:
        raise Full
    account.ticket = next(_tickets) if account.ticket is None else account.ticket
    turn = Turn(account, account.ticket)

    def give_up(_: object) -> None:
        turn.given_up = True
        _rank()

    def work() -> T:
        counted = time.thread_time()

        def checkpoint(patience: float | None = None) -> None:
            nonlocal counted
            level, before, counted = account.level, counted, time.thread_time()
            account.seconds += counted - before
            if account.level != level:
                _rank()
            if not turn.allowed.wait(patience):
                raise Waiting(turn.ahead)
            if turn.given_up:
                raise Abandoned

        checkpoint(patience)
        account.ticket = None
        CHECKPOINT.set(checkpoint)
        try:
            return piece()
        finally:
            account.seconds += time.thread_time() - counted

    _turns.add(turn)
    _rank()
    gone.add_done_callback(give_up)
    try:
        return await to_thread.run_sync(work, limiter=THREADS)
    finally:
        gone.remove_done_callback(give_up)
        _turns.remove(turn)
        _rank()
