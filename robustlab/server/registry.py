"""The sweeps that pages have asked for, by token.

A token is a keyed hash of the scene and its settings. It cannot be guessed, so an upload is seen only by
whoever holds the file; and it is the same for the same request, which is therefore computed once.
"""

import asyncio
import hmac
import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

from cachetools import LRUCache

from robustlab.publish import prepared
from robustlab.server.queue import Account
from robustlab.stage import Controls, Scene
from robustlab.stage.scene import Abandoned
from robustlab.stage.sweep import Recording, Sweep

MOST_BYTES = 600_000_000
OVERHEAD = 200_000
"""The least that a job counts for, which also bounds their number."""
AT_WORK = 5_000_000
"""Allowed for what an unfinished scene holds besides its data and frames. A finished one is let go."""
LARGE_SETTINGS = 2_000_000
"""Settings of more bytes hold a large table, which makes the job heavy."""
GLIMPSE_BYTES = 50_000_000

_key = secrets.token_bytes(32)
_lock = threading.Lock()


@dataclass
class Job:
    token: str
    build: Callable[[], Recording]
    settings_size: int = 0
    account: Account = field(default_factory=Account)
    sweep: Recording | None = None
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def size(self) -> int:
        size = OVERHEAD + self.settings_size + (self.sweep.size if self.sweep else 0)
        if isinstance(self.sweep, Sweep):  # It keeps a working copy or two of its data.
            size += AT_WORK + 2 * self.settings_size + self.sweep.size
        return min(size, MOST_BYTES // 2)

    def advance(self, thumb: Callable[[], int]) -> None:
        """Do the next piece of work. `thumb` is asked once there is a sweep, and with it an axis."""
        try:
            if (sweep := self.sweep) is None:
                self.sweep = sweep = self.build()
            if isinstance(sweep, Sweep):
                sweep.advance(stop := thumb(), drafts=bool(self.account.lacking))
                self.account.has_draft = stop in sweep.drafts
                if sweep.done:
                    self.sweep = sweep.recording()
        except Abandoned:
            raise
        except Exception:
            self.sweep = None
            raise
        finally:
            self.keep()

    def keep(self) -> None:
        """Store the job at its present size, dropping the least recently used ones to make room."""
        with _lock:
            _jobs[self.token] = _alive[self.token] = self


_jobs: LRUCache[str, Job] = LRUCache(MOST_BYTES, getsizeof=lambda job: job.size)
_alive: WeakValueDictionary[str, Job] = WeakValueDictionary()
"""Also those that have left the cache, while a visit or a request holds them."""
_glimpses: LRUCache[str, bytes] = LRUCache(
    GLIMPSE_BYTES, getsizeof=lambda news: min(len(news), GLIMPSE_BYTES)
)


def _token(identity: bytes) -> str:
    return hmac.new(_key, identity, "sha256").hexdigest()[:32]


def register(scene: Callable[[Any], Scene], settings: Any, *, heavy: bool = False) -> str:
    """Note the request and return its token. Nothing is computed until the stage asks."""
    identity = prepared.identity(scene, settings)
    token, account = _token(identity), Account(heavy or len(identity) > LARGE_SETTINGS)
    if find(token) is None:
        Job(
            token, lambda: prepared.find(scene, settings) or Sweep(scene(settings)), len(identity), account
        ).keep()
    return token


def find(token: str) -> Job | None:
    with _lock:
        return _jobs.get(token) or _alive.get(token)


def glimpse(scene: Callable[[Any], Scene], settings: Any, controls: Controls, *, curves: bool) -> bytes:
    """The news of one frame, at the position that the controls hold. No job is kept for it.

    A curve over the stops shows this one alone, unless `curves` asks for them all.
    """
    token, link = _token(prepared.identity(scene, settings)), controls.address()
    with _lock:
        news = _glimpses.get(name := f"{token} {curves} {sorted(link.items())}")
    if news is None:
        job = find(token)
        sweep = job.sweep if job and job.sweep and job.sweep.done else Sweep(scene(settings))
        stop = sweep.axis.opening(link)
        partial = False
        if isinstance(sweep, Sweep):
            for each in [stop, *range(len(sweep.axis.values))] if curves else [stop]:
                sweep.reach(each)
            partial = (
                bool(sweep.scene.overview)
                and len(sweep.frames) < len(sweep.axis.values)
                and not controls.heavy
            )
        about: dict[str, Any] = {"token": token, "settings": controls.summary, "partial": partial}
        news = sweep.news(first=stop, most=0, start=stop, done=True, **about)
        with _lock:
            _glimpses[name] = news
    return news
