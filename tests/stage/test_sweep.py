import csv
from contextvars import copy_context
from unittest.mock import Mock

import orjson
import pytest

from robustlab.stage import Axis, Bar, Bars, Batch, Frame, Gradual, Scene, abandonable
from robustlab.stage.scene import CHECKPOINT, Abandoned
from robustlab.stage.sweep import Recording, Sweep
from robustlab.stage.table import table

AXIS = Axis.over("t", "t", range(10), start=3)


def frame(stop):
    return Frame({"bars": {"bars": [Bar("=cmd()", stop / 10, "")]}}, f"stop {stop}", {"square": stop**2})


def sweep(**work):
    return Sweep(Scene(AXIS, {"bars": Bars("Bars")}, **work))


def test_the_selected_stop_comes_first_then_its_neighbours_and_each_only_once():
    asked = []
    run = sweep(frames=lambda stops: asked.append(stops) or [frame(stop) for stop in stops], batch=2)
    assert asked == []
    for thumb in 7, 7, 0:
        before = run.version
        run.advance(thumb)
    assert asked == [[7], [6, 8], [0, 1]]
    assert set(orjson.loads(run.news(since=before))["frames"]) == {"0", "1"}
    run.finish()
    assert sorted(stop for stops in asked for stop in stops) == list(range(10))


@pytest.mark.parametrize("most", [0, 400, 10**6])
@pytest.mark.parametrize("stored", [False, True])
def test_small_replies_start_at_the_thumb_and_add_up_to_the_whole(most, stored):
    run = sweep(frames=lambda stops: list(map(frame, stops))).finish()
    run = Recording.of(run.news()) if stored else run
    replies = [orjson.loads(run.news(first=8, most=most))]
    while not replies[-1]["done"]:
        replies.append(orjson.loads(run.news(replies[-1]["version"], most=most)))
    assert "8" in replies[0]["frames"] and (len(replies) == 1) == (most == 10**6)
    assert ["head" in reply for reply in replies] == [True] + [False] * (len(replies) - 1)
    gathered = {stop: each for reply in replies for stop, each in reply["frames"].items()}
    assert gathered == orjson.loads(run.news())["frames"]


def counting(steps):
    """A gradual sweep whose state is the steps taken, and the record of all that its loops have done."""
    taken = []

    def loop(stops):
        return (taken.append(step) or step for step in range(steps + 1))

    def draft(stop, state, count):
        assert state == count
        return Frame({}, f"draft {state}")

    def results(stops, state):
        return [Frame({}, f"result {state}") for _ in stops]

    return sweep(frames=Gradual(loop, steps, results, draft)), taken


@pytest.mark.parametrize(
    ("steps", "drafts"), [(1, []), (5, []), (10, [1]), (14, [1]), (15, [1, 10]), (40, [1, 10, 20, 30])]
)
def test_drafts_come_before_the_frame_and_repeat_no_step(steps, drafts):
    (run, taken), seen = counting(steps), []
    while 4 not in run.frames:
        before = run.version
        run.advance(4, drafts=True)
        news = orjson.loads(run.news(before, first=4))
        assert news["version"] > before and bool(news["frames"]) != ("drafts" in news)
        seen.append(news.get("drafts", news["frames"])["4"]["sentence"])
    assert seen == [*(f"draft {step}" for step in drafts), f"result {steps}"]
    assert taken == list(range(steps + 1)) and list(run.numbers) == [4]


def test_a_draft_that_was_left_or_interrupted_never_becomes_a_result():
    (run, _), context = counting(40), copy_context()
    context.run(CHECKPOINT.set, Mock(side_effect=[None] * 3 + [Abandoned]))
    for stop in 2, 4:
        run.advance(stop, drafts=True)
    with pytest.raises(Abandoned):
        context.run(run.advance, 4, drafts=True)
    news = orjson.loads(run.finish().news(first=4))
    assert [each["sentence"] for each in news["frames"].values()] == ["result 40"] * 10
    assert "drafts" not in news


def test_a_stream_may_improve_a_frame():
    run = sweep(stream=lambda: iter([Batch({0: frame(1)}), Batch({0: frame(2)})])).finish()
    assert orjson.loads(run.news(since=1))["frames"]["0"]["sentence"] == "stop 2"


def test_abandoned_stops_can_be_computed_later_and_streams_are_never_cut():
    by_stop = sweep(frames=lambda stops: [frame(stop) for stop in abandonable(stops)])
    in_order = sweep(stream=lambda: (Batch({stop: frame(stop)}) for stop in abandonable(range(10))))
    context = copy_context()
    context.run(CHECKPOINT.set, Mock(side_effect=Abandoned))
    with pytest.raises(Abandoned):
        context.run(by_stop.advance, 0)
    context.run(in_order.advance, 0)
    assert len(by_stop.finish().frames) == len(in_order.finish().frames) == 10


def test_a_link_lands_on_the_nearest_stop_within_range():
    assert [AXIS.locate(value) for value in (4.2, 9, 0, 11, -1, None)] == [4, 9, 0, None, None, None]


def test_the_numbers_follow_the_stop_and_text_stays_text():
    rows = list(
        csv.reader(table(sweep(frames=lambda stops: list(map(frame, stops))).finish(), 4).splitlines())
    )
    assert ["", "square", "", "16"] in rows and ["Bars", "'=cmd()", "", "0.4"] in rows
