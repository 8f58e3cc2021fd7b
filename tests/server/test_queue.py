import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from robustlab.server import queue
from robustlab.stage import abandonable
from robustlab.stage.scene import Abandoned


@pytest.fixture(autouse=True)
def _one_core(monkeypatch):
    monkeypatch.setattr(queue, "CORES", 1)


def play(story):
    with ThreadPoolExecutor() as pool:  # Playwright may hold this thread's event loop.
        pool.submit(asyncio.run, asyncio.wait_for(story(), 60)).result()


def heavy(lacking=1):
    return queue.Account(heavy=True, lacking=lacking)


async def start(piece, account, gone=None):
    """A piece, once it is in the queue."""
    task = asyncio.create_task(queue.run(account, piece, gone=gone or asyncio.Future()))
    await asyncio.sleep(0)
    return task


def endless():
    return any(abandonable(iter(int, 1)))


def test_light_jobs_pass_and_wanted_stops_go_before_other_stops_in_order_of_arrival():
    release, ran = threading.Event(), []

    async def story():
        tasks = [await start(release.wait, heavy())]
        for name, lacking in ("filling", 0), ("first", 1), ("second", 1):
            tasks.append(await start(lambda name=name: ran.append(name), heavy(lacking)))
        await (await start(lambda: ran.append("light"), queue.Account()))
        release.set()
        await asyncio.gather(*tasks)

    play(story)
    assert ran == ["light", "first", "second", "filling"]


@pytest.mark.parametrize("account", [heavy(0), queue.Account(lacking=1)], ids=["filling", "seeming light"])
def test_a_long_loop_steps_aside_for_a_wanted_stop_and_ends_when_its_visitor_leaves(account, monkeypatch):
    monkeypatch.setattr(queue, "LEVELS", (0.01, 0.02, 0.03))

    async def story():
        gone = asyncio.Future()
        hog = await start(endless, account, gone)
        assert await (await start(lambda: "done", heavy())) == "done" and not hog.done()
        gone.set_result(None)
        with pytest.raises(Abandoned):
            await hog
        assert queue.spare_cores() == 1

    play(story)


def test_a_visitor_with_nothing_goes_before_one_with_a_draft_unless_their_job_is_very_long():
    release, ran = threading.Event(), []
    accounts = {
        "very long": queue.Account(seconds=20, lacking=1),
        "drafted": queue.Account(heavy=True, lacking=1, has_draft=True),
        "long": queue.Account(seconds=3, lacking=1),
        "new": heavy(),
    }

    async def story():
        tasks = [await start(release.wait, heavy())]
        tasks += [await start(lambda name=name: ran.append(name), accounts[name]) for name in accounts]
        release.set()
        await asyncio.gather(*tasks)

    play(story)
    assert ran == ["new", "long", "drafted", "very long"]


def test_a_second_visitor_without_a_picture_lifts_the_piece_that_the_first_began():
    release, shared = threading.Event(), heavy(0)

    async def story():
        other = await start(release.wait, queue.Account(seconds=9, lacking=1))
        filling = await start(lambda: "done", shared)
        await asyncio.sleep(0.05)
        assert not filling.done()
        with queue.lacking(shared):
            assert await filling == "done"
        release.set()
        await other

    play(story)


def test_a_visitor_who_waits_is_told_their_place_and_keeps_it(monkeypatch):
    release, ran, early = threading.Event(), [], heavy()

    async def story():
        tasks = [await start(release.wait, heavy())]
        with pytest.raises(queue.Waiting) as told:
            await queue.run(early, list, gone=asyncio.Future(), patience=0)
        tasks.append(await start(lambda: ran.append("late"), heavy()))
        tasks.append(await start(lambda: ran.append("early"), early))
        monkeypatch.setattr(queue, "MOST_PIECES", 3)
        with pytest.raises(queue.Full):
            await queue.run(heavy(), list, gone=asyncio.Future())
        release.set()
        await asyncio.gather(*tasks)
        assert told.value.ahead == 1

    play(story)
    assert ran == ["early", "late"]
