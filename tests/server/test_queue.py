import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from robustlab.server import queue
from robustlab.stage import abandonable
from robustlab.stage.scene import Abandoned


@pytest.fixture(autouse=True)
def _one_heavy_place(monkeypatch):
    monkeypatch.setattr(queue, "HEAVY", queue.Lane(1))
    monkeypatch.setattr(queue, "PATIENCE", 60)


def play(story):
    with ThreadPoolExecutor() as pool:  # Playwright may hold this thread's event loop.
        pool.submit(asyncio.run, asyncio.wait_for(story(), 60)).result()


async def start(piece, *, wanted=True, gone=None, account=None):
    """A heavy piece, once it is running or waiting."""
    before = len(queue.HEAVY.running | queue.HEAVY.waiting)
    account = account or queue.Account(heavy=True)
    task = asyncio.create_task(queue.run(account, piece, wanted=wanted, gone=gone or asyncio.Future()))
    while len(queue.HEAVY.running | queue.HEAVY.waiting) == before:
        await asyncio.sleep(0.001)
    return task


def test_light_jobs_pass_and_wanted_stops_go_before_other_stops_in_order_of_arrival():
    release, ran = threading.Event(), []

    async def story():
        tasks = [await start(release.wait)]
        for name, wanted in ("filling", False), ("first", True), ("second", True):
            tasks.append(await start(lambda name=name: ran.append(name), wanted=wanted))
        await queue.run(queue.Account(), lambda: ran.append("light"), wanted=False, gone=asyncio.Future())
        release.set()
        await asyncio.gather(*tasks)

    play(story)
    assert ran == ["light", "first", "second", "filling"]


def test_a_long_loop_steps_aside_for_a_wanted_stop_and_ends_when_its_visitor_leaves():
    async def story():
        gone = asyncio.Future()
        endless = await start(lambda: any(abandonable(iter(int, 1))), wanted=False, gone=gone)
        wanted = queue.run(queue.Account(heavy=True), lambda: "done", wanted=True, gone=asyncio.Future())
        assert await wanted == "done" and not endless.done()
        gone.set_result(None)
        with pytest.raises(Abandoned):
            await endless

    play(story)
    assert not queue.HEAVY.running | queue.HEAVY.waiting


def test_a_visitor_who_waits_is_told_their_place_and_keeps_it(monkeypatch):
    release, ran, early = threading.Event(), [], queue.Account(heavy=True)

    async def story():
        tasks = [await start(release.wait)]
        with monkeypatch.context() as patch, pytest.raises(queue.Waiting) as told:
            patch.setattr(queue, "PATIENCE", 0)
            await queue.run(early, list, wanted=True, gone=asyncio.Future())
        tasks.append(await start(lambda: ran.append("late")))
        tasks.append(await start(lambda: ran.append("early"), account=early))
        monkeypatch.setattr(queue, "MOST_WAITING", 2)
        with pytest.raises(queue.Full):
            await queue.run(queue.Account(seconds=9), list, wanted=True, gone=asyncio.Future())
        release.set()
        await asyncio.gather(*tasks)
        assert told.value.ahead == 1

    play(story)
    assert ran == ["early", "late"]
