"""Sharing the processor between a class.

Light and heavy jobs have a lane each, so a light picture never waits behind a photograph or somebody's
training. Within a lane, a stop that somebody is looking at comes before anybody's other stops, and a long
piece of work steps aside for it between two rounds of its loop.
"""

import asyncio
import itertools
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from anyio import CapacityLimiter, to_thread
from joblib import cpu_count

from robustlab.stage.scene import CHECKPOINT, Abandoned

T = TypeVar("T")
HEAVY_SECONDS = 0.4
"""A job that has used this much processor time is heavy from then on."""
PATIENCE = 1.0
"""After so many seconds without a turn, the visitor is told their place. They keep it."""
MOST_WAITING = 200
_tickets = itertools.count()


class Full(Exception):
    """The lane has no room. The stage asks again in a moment."""


class Waiting(Exception):
    """The piece has not started yet."""

    def __init__(self, ahead: int) -> None:
        self.ahead = ahead


@dataclass
class Account:
    """What the queue knows of one job."""

    heavy: bool = False
    seconds: float = 0
    ticket: int | None = None
    """Its place, from its first try for a turn until it has had one."""

    @property
    def lane(self) -> "Lane":
        return HEAVY if self.heavy or self.seconds > HEAVY_SECONDS else LIGHT


@dataclass(eq=False)
class Turn:
    rank: tuple[bool, int]
    """The least goes first."""
    given_up: bool = False
    woken: threading.Event = field(default_factory=threading.Event)


class Lane:
    def __init__(self, places: int) -> None:
        self.places = places
        self.running: set[Turn] = set()
        self.waiting: set[Turn] = set()
        self._lock = threading.Lock()

    def wait(self, turn: Turn, patience: float | None = None) -> None:
        """Return once it is this turn's time. One that is running steps aside if a better one waits."""
        with self._lock:
            turn.woken.clear()
            self.running.discard(turn)
            self.waiting.add(turn)
            self._admit()
        if not turn.given_up:
            turn.woken.wait(patience)
        with self._lock:
            if turn.given_up:
                raise Abandoned
            if turn not in self.running:
                raise Waiting(len(self.running) + sum(other.rank < turn.rank for other in self.waiting))

    def leave(self, turn: Turn) -> None:
        with self._lock:
            self.running.discard(turn)
            self.waiting.discard(turn)
            self._admit()

    def _admit(self) -> None:
        while self.waiting and len(self.running) < self.places:
            first = min(self.waiting, key=lambda turn: turn.rank)
            self.waiting.remove(first)
            self.running.add(first)
            first.woken.set()


CORES = cpu_count()  # Unlike os.cpu_count, this heeds a container's quota.
LIGHT, HEAVY = Lane(4), Lane(CORES)
THREADS = CapacityLimiter(2 * MOST_WAITING + LIGHT.places + HEAVY.places)


def spare(account: Account) -> int:
    """How many pieces this job may run side by side, without making anybody else wait."""
    return max(1, HEAVY.places - len(HEAVY.running)) if account.lane is HEAVY else 1


async def run(account: Account, piece: Callable[[], T], *, wanted: bool, gone: asyncio.Future[None]) -> T:
    """Do a piece of a job on a worker thread. `wanted` means that its visitor has no picture without it.

    Once `gone` is done, nobody wants the result, and the piece ends at its next checkpoint.
    """
    lane = account.lane
    if len(lane.waiting) >= MOST_WAITING:
        raise Full
    account.ticket = next(_tickets) if account.ticket is None else account.ticket
    turn = Turn((not wanted, account.ticket))

    def give_up(_: object) -> None:
        turn.given_up = True
        turn.woken.set()

    def work() -> T:
        start = time.thread_time()
        try:
            lane.wait(turn, PATIENCE)
            account.ticket = None
            CHECKPOINT.set(lambda: lane.wait(turn))
            return piece()
        finally:
            lane.leave(turn)
            account.seconds += time.thread_time() - start

    gone.add_done_callback(give_up)
    try:
        return await to_thread.run_sync(work, limiter=THREADS)
    finally:
        gone.remove_done_callback(give_up)
