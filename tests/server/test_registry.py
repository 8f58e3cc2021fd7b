import gc
import tracemalloc

from robustlab.server import queue, registry
from robustlab.stage import Axis, Frame, Gradual, Scene, singly
from robustlab.stage.sweep import Sweep


def test_equal_requests_share_a_token_and_the_registry_is_bounded():
    first = registry.register(Scene, "first")
    assert registry.register(Scene, "first") == first != registry.register(Scene, "second")
    for settings_ in range(registry.MOST_BYTES // registry.OVERHEAD):
        registry.register(Scene, settings_)
    assert registry.find(first) is None


def test_a_job_that_an_open_page_holds_outlasts_a_full_cache():
    held = registry.find(token := registry.register(Scene, "open"))
    for settings_ in range(registry.MOST_BYTES // registry.OVERHEAD):
        registry.register(Scene, settings_)
    assert registry.find(token) is held
    del held
    assert registry.find(token) is None


def test_a_finished_job_holds_little_more_than_the_bytes_that_it_counts():
    def scene(_):
        ballast = bytes(5_000_000)
        return Scene(
            Axis.over("t", "t", range(9), start=0), {}, singly(lambda t: Frame({}, str(ballast[:50_000])))
        )

    tracemalloc.start()
    job = registry.Job("finished", lambda: Sweep(scene(None)))
    while not (job.sweep and job.sweep.done):
        job.advance(lambda: 0)
    news = len(job.sweep.news())
    gc.collect()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert len(job.sweep.news()) == news < held < job.size


def test_a_job_makes_drafts_only_for_a_visitor_who_waits_and_tells_the_queue():
    frames = Gradual(
        lambda _: iter(range(11)), 10, lambda *_: [Frame({}, "result")], lambda *_: Frame({}, "draft")
    )
    job = registry.Job("drafts", lambda: Sweep(Scene(Axis.over("t", "t", range(9), start=0), {}, frames, 1)))
    job.advance(lambda: 0)
    assert list(job.sweep.frames) == [0] and not job.account.has_draft
    with queue.lacking(job.account):
        job.advance(lambda: 5)
        assert list(job.sweep.frames) == [0] and job.account.has_draft
        job.advance(lambda: 5)
        assert list(job.sweep.frames) == [0, 5] and not job.account.has_draft
