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

from cachetools import LRUCache

from robustlab.publish import prepared
from robustlab.stage import Scene
from robustlab.stage.sweep import Recording, Sweep

MOST_BYTES = 400_000_000
OVERHEAD = 1_000_000
"""The least that a job counts for, which also bounds their number."""
AT_WORK = 10_000_000
"""Allowed for what an unfinished scene holds besides its data and frames. A finished one is let go."""


@dataclass
class Job:
    build: Callable[[], Recording]
    settings_size: int
    sweep: Recording | None = None
    seconds: float = 0
    """The processor time that it has had."""
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    @property
    def size(self) -> int:
        size = OVERHEAD + self.settings_size + (self.sweep.size if self.sweep else 0)
        if isinstance(self.sweep, Sweep):  # It keeps a working copy or two of its data.
            size += AT_WORK + 2 * self.settings_size + self.sweep.size
        return min(size, MOST_BYTES // 2)


_key = secrets.token_bytes(32)
_jobs: LRUCache[str, Job] = LRUCache(MOST_BYTES, getsizeof=lambda job: job.size)
_lock = threading.Lock()


def register(scene: Callable[[Any], Scene], settings: Any) -> str:
    """Note the request and return its token. Nothing is computed until the stage asks."""
    identity = prepared.identity(scene, settings)
    token = hmac.new(_key, identity, "sha256").hexdigest()[:32]
    if find(token) is None:
        keep(token, Job(lambda: prepared.find(scene, settings) or Sweep(scene(settings)), len(identity)))
    return token


def find(token: str) -> Job | None:
    with _lock:
        return _jobs.get(token)


def keep(token: str, job: Job) -> None:
    """Store a job at its present size, dropping the least recently used ones to make room."""
    if isinstance(job.sweep, Sweep) and job.sweep.done:
        job.sweep = job.sweep.recording()
    with _lock:
        _jobs[token] = job
