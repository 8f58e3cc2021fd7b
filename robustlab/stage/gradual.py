"""Frames that each take a slow loop, and the drafts that stand in for them meanwhile."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Generic, TypeVar

from robustlab.stage.scene import Frame, abandonable

T = TypeVar("T")
EVERY = 10


@dataclass
class Gradual(Generic[T]):
    """A scene's `frames`, where somebody who waits for a stop can be shown how far its loop has come."""

    loop: Callable[[Sequence[int]], Iterator[T]]
    """For a batch of stops, the start and then the state after each step."""
    steps: int
    frames: Callable[[Sequence[int], T], list[Frame]]
    """From the stops and their last state."""
    unfinished: Callable[[int, T, int], Frame] | None
    """From one stop, a state and the steps taken. Its sentence must say that it is not the result.
    A loop that is too quick to need drafts gives None."""
    _paused: dict[tuple[int, ...], tuple[Iterator[T], int]] = field(default_factory=dict)

    def __call__(self, stops: Sequence[int]) -> list[Frame]:
        return self.frames(stops, _last(self._resume(*stops)[0]))

    def draft(self, stop: int) -> Frame | None:
        """Go on to the next draft: after step 1, and then each tenth. None if the frame is about as near."""
        if self.unfinished is None:
            return None
        run, taken = self._resume(stop)
        goal = 1 if taken < 1 else taken + EVERY - taken % EVERY
        if self.steps - goal < EVERY / 2:
            self._paused[stop,] = run, taken
            return None
        state = _last(islice(run, goal - taken))
        self._paused[stop,] = run, goal
        return self.unfinished(stop, state, goal)

    def _resume(self, *stops: int) -> tuple[Iterator[T], int]:
        """The loop and the last step that it gave. One that was interrupted starts again."""
        return self._paused.pop(stops, None) or (self.loop(stops), -1)


def _last(states: Iterator[T]) -> T:
    return deque(abandonable(states), maxlen=1)[0]
