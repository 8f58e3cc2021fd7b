"""What the controls of the lesson decide."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from robustlab import regression
from robustlab.lessons.losses.sample import Source
from robustlab.regression import LOSSES, Fit, Loss, Problem
from robustlab.regression.tabulated import tabulate
from robustlab.stage.additions import Addition

Fits = dict[str, Fit]
OWN = "own "
"""A user's loss goes by this and its title, so that it cannot take the name of one of ours."""


@dataclass(frozen=True)
class Settings:
    source: Source
    kind: str = "vertical"
    """A kind of contamination."""
    eps: float = 0.0
    """How much of it, where ε is not on the slider."""
    threshold: float | None = None
    """Huber's η in the units of y, or None for 1.345 times the scale."""
    redescending: str | Addition | None = None
    start: str = "trimmed"
    fit: Addition | None = None
    """A user's solver for Huber's fit."""

    @property
    def losses(self) -> tuple[str, ...]:
        return ("squared", "absolute", *self.reweighted)

    @cached_property
    def reweighted(self) -> dict[str, Loss]:
        """Those of the losses that have a threshold."""
        if isinstance(own := self.redescending, Addition):
            loss = own.thing if isinstance(own.thing, Loss) else tabulate(own.thing)
            return {"huber": LOSSES["huber"], OWN + own.name: loss}
        return {name: LOSSES[name] for name in ("huber", own) if name}

    def __getstate__(self) -> dict[str, object]:
        """Settings are pickled to name their sweep, and what is worked out from them is no part of that."""
        return {name: value for name, value in vars(self).items() if name != "reweighted"}

    def threshold_of(self, loss: str) -> float | None:
        """Each loss's threshold stands to η as the tuning constants do, which makes them equally efficient."""
        if self.threshold is None or loss not in self.reweighted:
            return None
        return self.threshold * self.reweighted[loss].tuning / LOSSES["huber"].tuning

    def compare(self, problem: Problem) -> list[Fits]:
        """For each data set of the problem, its fit under each loss."""
        sweeps = [
            regression.sweep(
                problem, self.reweighted.get(loss, loss), threshold=self.threshold_of(loss), start=self.start
            )
            for loss in self.losses
        ]
        return [dict(zip(self.losses, fits, strict=True)) for fits in zip(*sweeps, strict=True)]


def round_numbers(low: float, high: float) -> list[float]:
    """The numbers 1, 2 and 5 times a power of ten that lie between two bounds."""
    powers = range(int(np.floor(np.log10(low))), int(np.ceil(np.log10(high))) + 1)
    candidates = (float(f"{digit}e{power}") for power in powers for digit in (1, 2, 5))
    return [value for value in candidates if low <= value <= high]


def round_number(value: float) -> float:
    """The nearest such number."""
    return min(round_numbers(value / 3, value * 3), key=lambda each: abs(np.log(each / value)))
