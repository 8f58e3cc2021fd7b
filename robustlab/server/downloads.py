"""Downloads that go on while pages run again, and that a whole class waits for together."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

Job = Callable[[Callable[[float], object]], object]
"""It reports the fraction done, from any thread."""

_pool = ThreadPoolExecutor()
_lock = threading.Lock()


class Download:
    def __init__(self, job: Job) -> None:
        self.fraction = 0.0
        self.outcome = _pool.submit(job, lambda fraction: setattr(self, "fraction", fraction))

    def ends_within(self, seconds: float) -> bool:
        return bool(wait([self.outcome], seconds).done)


_latest: dict[Job, Download] = {}


def join(job: Job) -> Download:
    """The job's running download, or else a new one."""
    with _lock:
        if job not in _latest or _latest[job].outcome.done():
            _latest[job] = Download(job)
        return _latest[job]
