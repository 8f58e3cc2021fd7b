"""Running a scene piece by piece, and putting its frames in the form that the stage reads."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np
import orjson

from robustlab.stage.scene import GIVEN_UP, Axis, Batch, Numbers, Scene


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
        """How often frames were added. A reader asks for what came after the version that it has."""
        self.done = False
        self.status = ""
        self.frames: dict[int, tuple[int, bytes]] = {}
        self.overview = b"{}"

    @staticmethod
    def of(news: bytes) -> "Recording":
        """A finished sweep again, from its `news`."""
        parts = orjson.loads(news)
        recording = Recording(Axis(**parts["head"]["axis"]), encode(parts["head"]))
        recording.frames = {int(stop): (1, encode(frame)) for stop, frame in parts["frames"].items()}
        recording.overview, recording.version, recording.done = encode(parts["overview"]), 1, True
        return recording

    @property
    def size(self) -> int:
        return len(self.head) + len(self.overview) + sum(len(frame) for _, frame in self.frames.values())

    def news(self, since: int = 0, **more: Any) -> bytes:
        """Everything after version `since`, as the stage reads it."""
        frames = {stop: orjson.Fragment(frame) for stop, (at, frame) in self.frames.items() if at > since}
        state = {"version": self.version, "done": self.done, "status": self.status, "frames": frames}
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

    def advance(self, thumb: int) -> None:
        """Do the next piece of work: the stream's next batch, or the missing stops nearest the thumb."""
        batch = self._next_in(self._stream) if self._stream else self._nearest(thumb)
        self.version += 1
        self.status = batch.status
        for stop, frame in batch.frames.items():
            self.frames[stop] = self.version, encode(frame)
            self.numbers[stop] = frame.numbers
        if self.scene.overview and self.frames:
            self.overview = encode(self.scene.overview(dict(sorted(self.numbers.items()))))
        self.done |= not self._stream and len(self.frames) == len(self.scene.axis.values)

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

    def _nearest(self, thumb: int) -> Batch:
        assert self.scene.frames, "A scene needs `frames` or `stream`."
        missing = [stop for stop in range(len(self.scene.axis.values)) if stop not in self.frames]
        missing.sort(key=lambda stop: abs(stop - thumb))
        stops = sorted(missing[: self.scene.batch if self.frames else 1])
        return Batch(dict(zip(stops, self.scene.frames(stops), strict=True)))

    def _next_in(self, stream: Iterator[Batch]) -> Batch:
        """Run the stream until it has frames to show, or has been silent for a moment."""
        # A stream that is left alone can be taken up again; one that is interrupted cannot.
        before, deadline = GIVEN_UP.set(None), time.monotonic() + 0.25
        try:
            return next(batch for batch in stream if batch.frames or time.monotonic() > deadline)
        except StopIteration:
            self.done = True
            return Batch()
        finally:
            GIVEN_UP.reset(before)
