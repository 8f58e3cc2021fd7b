"""Running a scene piece by piece, and putting its frames in the form that the stage reads."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import orjson

from robustlab.stage.gradual import Gradual
from robustlab.stage.scene import CHECKPOINT, Abandoned, Axis, Batch, Numbers, Scene


def encode(value: Any) -> bytes:
    """JSON, with NaN as null. float32 arrays take half the room of float64 ones."""
    text = orjson.dumps(
        value,
        default=lambda array: np.asarray(array).tolist(),
        option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS,
    )
    return bytes(memoryview(text))  # orjson's own buffer can be many times as long as what it holds.


class Recording:
    """A scene's frames, encoded once for all readers."""

    def __init__(self, axis: Axis, head: bytes) -> None:
        self.axis, self.head = axis, head
        self.version = 0
        """Goes up by one for each piece of work and each frame. A reader asks for what came after its version."""
        self.done = False
        self.status = ""
        self.frames: dict[int, tuple[int, bytes]] = {}
        self.drafts: dict[int, bytes] = {}
        """Stand-ins for frames that somebody is waiting for."""
        self.overview = b"{}"

    @staticmethod
    def of(news: bytes) -> "Recording":
        """A finished sweep again, from its `news`."""
        parts = orjson.loads(news)
        recording = Recording(Axis(**parts["head"]["axis"]), encode(parts["head"]))
        recording.frames = {
            int(stop): (at, encode(frame)) for at, (stop, frame) in enumerate(parts["frames"].items(), 2)
        }
        recording.overview, recording.version = encode(parts["overview"]), len(recording.frames) + 1
        recording.done = True
        return recording

    @property
    def size(self) -> int:
        frames = [frame for _, frame in self.frames.values()]
        return sum(map(len, [self.head, self.overview, *frames, *self.drafts.values()]))

    def news(self, since: int = 0, *, first: int | None = None, most: float = math.inf, **more: Any) -> bytes:
        """What came after version `since`, as the stage reads it. Another thread may be adding to it.

        It holds the frame or draft at stop `first`, and then the oldest frames while they fit in `most` bytes.
        """
        done, version, kept = self.done, self.version, self.frames.copy()
        frames = {first: kept[first][1]} if first in kept else {}
        size = sum(map(len, frames.values()))
        for stop, (at, frame) in sorted(kept.items(), key=lambda item: item[1][0]):
            if since < at <= version and stop not in frames:
                if frames and (size := size + len(frame)) > most:
                    done, version = False, at - 1
                    break
                frames[stop] = frame
        fragments = {stop: orjson.Fragment(frame) for stop, frame in frames.items()}
        state = {"version": version, "done": done, "status": self.status, "frames": fragments}
        if first is not None and (draft := self.drafts.get(first)):
            state["drafts"] = {first: orjson.Fragment(draft)}
        head = {} if since else {"head": orjson.Fragment(self.head)}
        return encode(state | head | {"overview": orjson.Fragment(self.overview)} | more)


class Sweep(Recording):
    """A recording in the making. Nothing is computed except in `advance`."""

    def __init__(self, scene: Scene) -> None:
        head = {
            "axis": scene.axis,
            "panels": dict(scene.panels),
            "constant": scene.constant,
            "grid": scene.grid or [" ".join(scene.panels)],
            "columns": scene.columns,
            "rows": scene.rows,
            "follow": scene.follow,
            "note": scene.note,
        }
        super().__init__(scene.axis, encode(head))
        self.scene = scene
        self.numbers: dict[int, Numbers] = {}
        self._stream = scene.stream() if scene.stream else None
        self._taken: set[int] = set()
        """The stops that are done or being done."""
        self._lock = threading.Lock()

    @property
    def divides(self) -> bool:
        """Whether several threads may advance it at once."""
        return not self._stream

    def advance(self, thumb: int, *, drafts: bool = False) -> None:
        """Do the next piece of work: the stream's next batch, or the missing stops nearest the thumb.

        With `drafts`, a gradual scene goes only as far as the thumb's next draft.
        """
        batch = self._next_in(self._stream) if self._stream else self._nearest(thumb, drafts)
        with self._lock:
            for at, (stop, frame) in enumerate(batch.frames.items(), self.version + 2):
                self.frames[stop] = at, encode(frame)
                self.numbers[stop] = frame.numbers
                self.drafts.pop(stop, None)
            if self.scene.overview and self.frames:
                self.overview = encode(self.scene.overview(dict(sorted(self.numbers.items()))))
            self.status = batch.status
            self.version += len(batch.frames) + 1
            self.done |= not self._stream and len(self.frames) == len(self.axis.values)

    def reach(self, stop: int) -> None:
        """Work until this stop has a frame."""
        while stop not in self.frames and not self.done:
            CHECKPOINT.get()()
            self.advance(stop)

    def finish(self) -> "Sweep":
        while not self.done:
            self.advance(self.scene.axis.default)
        return self

    def recording(self) -> Recording:
        """The frames alone, without the scene and all that it holds."""
        kept = Recording(self.axis, self.head)
        kept.frames, kept.overview, kept.version, kept.done = (
            self.frames,
            self.overview,
            self.version,
            self.done,
        )
        return kept

    def _nearest(self, thumb: int, drafts: bool) -> Batch:
        assert self.scene.frames, "A scene needs `frames` or `stream`."
        with self._lock:
            missing = sorted(
                set(range(len(self.axis.values))) - self._taken, key=lambda stop: (abs(stop - thumb), stop)
            )
            stops = sorted(missing[: self.scene.batch if self.frames else 1])
            self._taken.update(stops)
        try:
            gradual = self.scene.frames
            if (
                drafts
                and stops == [thumb]
                and isinstance(gradual, Gradual)
                and (draft := gradual.draft(thumb))
            ):
                self.drafts[thumb] = encode(draft)
                self._taken.remove(thumb)
                return Batch()
            return Batch(dict(zip(stops, self.scene.frames(stops) if stops else [], strict=True)))
        except BaseException:
            self._taken.difference_update(stops)
            raise

    def _next_in(self, stream: Iterator[Batch]) -> Batch:
        """Run the stream until it has frames to show, or has been silent for a moment."""
        checkpoint = CHECKPOINT.get()

        def pause() -> None:
            # A stream that is left alone can be taken up again; an interrupted one cannot.
            with suppress(Abandoned):
                checkpoint()

        before, deadline = CHECKPOINT.set(pause), time.monotonic() + 0.25
        try:
            for batch in stream:
                if batch.frames or time.monotonic() > deadline:
                    return batch
                pause()
            self.done = True
            return Batch()
        finally:
            CHECKPOINT.reset(before)
