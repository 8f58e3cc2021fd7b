import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from robustlab.server import queue
from robustlab.server.registry import Job
from robustlab.stage.scene import Abandoned


def test_heavy_jobs_wait_in_a_bounded_queue_that_quick_ones_pass():
    release, given_up, ran = threading.Event(), threading.Event(), []

    def heavy():
        return Job(list, 0, seconds=9)

    async def lecture():
        count = queue.HEAVY.total_tokens + queue.MOST_WAITING - 1
        waiting = [asyncio.create_task(queue.run(heavy(), release.wait)) for _ in range(count)]
        left = asyncio.create_task(queue.run(heavy(), lambda: ran.append("left"), given_up=given_up))
        try:
            assert await queue.run(Job(list, 0), lambda: "quick") == "quick"
            assert queue.ahead_of(heavy()) == queue.MOST_WAITING
            with pytest.raises(queue.Full):
                await queue.run(heavy(), list)
        finally:
            given_up.set()
            release.set()
        assert all(await asyncio.gather(*waiting))
        with pytest.raises(Abandoned):
            await left

    with ThreadPoolExecutor() as pool:  # Playwright may hold this thread's event loop.
        pool.submit(asyncio.run, lecture()).result()
    assert not ran
