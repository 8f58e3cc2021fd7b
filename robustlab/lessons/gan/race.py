"""The race: GANs that train side by side from one seed, with frames as they go."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from robustlab import gan
from robustlab.gan.data import SHAPES, Strokes, sketched
from robustlab.gan.settings import PLANE
from robustlab.gan.training import JUDGED
from robustlab.lessons.gan import plane
from robustlab.lessons.gan.style import (
    STYLES,
    clipping,
    family_colour,
    history,
    history_plot,
    named,
    verdict,
)
from robustlab.stage import Axis, Batch, Frame, Picture, Scene, plots
from robustlab.stage.additions import Addition
from robustlab.stage.panels import Panel
from robustlab.stage.scene import Numbers
from robustlab.stage.text import percent

# Most happens early, so the stops start close together.
STEPS = (
    *range(20),
    *range(20, 60, 4),
    *range(60, 200, 10),
    *range(200, 500, 25),
    *range(500, PLANE.steps + 1, 100),
)


@dataclass(frozen=True)
class Settings:
    data: str | Strokes = "ring"
    rival: str | Addition = "linear"  # or "all"
    flip: float = 0.3
    clip: float | None = None
    penalty: bool = True
    seed: int = 0


@dataclass(frozen=True)
class Standing:
    """How one GAN is doing."""

    score: gan.Score
    outside: int
    diverged: bool

    @classmethod
    def of(cls, model: gan.Gan) -> "Standing":
        points = model.sample(JUDGED)
        return cls(model.data.score(points), int((~plane.on_plot(points)).sum()), model.diverged)

    @property
    def words(self) -> str:
        if self.diverged:
            return f"has **diverged**: {self.outside:,} of {JUDGED:,} samples are far from the data"
        modes = f"covers **{self.score.covered} of {len(self.score.counts)}** modes"
        away = f" ({percent(self.outside / JUDGED)} are far from the data)" * (self.outside > JUDGED / 10)
        return f"{modes}, and {percent(self.score.quality)} of its samples are good{away}"

    @property
    def caption(self) -> str:
        modes = f"**{self.score.covered} of {len(self.score.counts)}**"
        return "**diverged**" if self.diverged else f"{modes}, {percent(self.score.quality)} good"


def _sentence(step: int, standings: dict[str, Standing], labels: dict[str, str]) -> str:
    (_, standard), *rivals = standings.items()
    said = f"At step {step:,} the standard GAN {standard.words}."
    if len(rivals) == 1:
        return f"{said} {labels[rivals[0][0]]} {rivals[0][1].words}."
    winners = sum(standings[name].score.success for name in gan.SYMMETRIC)
    return f"{said} **{winners} of {len(gan.SYMMETRIC)}** symmetric GANs cover every mode."


def scene(settings: Settings) -> Scene:
    data = SHAPES[settings.data]() if isinstance(settings.data, str) else sketched(settings.data)
    duel = settings.rival != "all"
    transforms = dict([named("log"), named(settings.rival)]) if duel else gan.TRANSFORMS
    names, labels = list(transforms), {name: f.label for name, f in transforms.items()}
    players = [gan.Player(f, settings.flip, settings.clip) for f in transforms.values()]
    penalty, modes = PLANE.penalty * settings.penalty, int(data.modes.max()) + 1

    def frame(models: list[gan.Gan], sights: list[plane.Sight], past: list[Numbers]) -> Frame:
        step, standings = models[0].step, dict(zip(names, map(Standing.of, models), strict=True))
        shown, numbers = {}, dict[str, object]()
        for (name, standing), sight in zip(standings.items(), sights, strict=True):
            if duel:
                shown[name] = sight.update(data)
            else:
                shown[name] = sight.thumbnail(data, family_colour(name)) | {"caption": standing.caption}
            numbers[f"{name} covered"], numbers[f"{name} quality"] = (
                standing.score.covered,
                standing.score.quality,
            )
            numbers[f"{name} off the plot"], numbers[f"{name} diverged"] = standing.outside, standing.diverged
        shown["history"] = history(names, STEPS, [*past, numbers])
        return Frame(shown, _sentence(step, standings, labels), numbers)

    def stream() -> Iterator[Batch]:
        frames, past, trails = {}, list[Numbers](), [np.empty((0, 2))] * len(names)
        for stop, models in enumerate(gan.race(data, players, at=STEPS, seed=settings.seed, penalty=penalty)):
            sights = list(map(plane.Sight.of, models, trails))
            frames[stop], trails = frame(models, sights, past), [sight.trail for sight in sights]
            past.append(frames[stop].numbers)
            # Sending a frame costs more than a few steps of training, so close stops travel together.
            if len(frames) == 4 or STEPS[stop] % 100 == 0:
                yield Batch(frames, f"Training: step {STEPS[stop]:,}")
                frames = {}

    panels: dict[str, Panel] = {}
    lines = {}
    for name in names:
        colour, dash, _ = STYLES[name]
        if duel:
            colour = family_colour(name)
            panels[name] = plane.plot(labels[name], data, colour)
        else:
            panels[name] = Picture(labels[name], colour=colour)
        lines[name] = plots.line(colour, labels[name], dash=dash, width=3 if duel else 2)
    panels["history"] = history_plot(lines, modes, STEPS, ("modes covered", "good samples"))

    added = f"Our logit penalty of {penalty:g} is on" if penalty else "Our logit penalty is off"
    key = "Arrows show the feedback." if duel else "Captions count modes, and rings mark missed ones."
    critic = "".join(f" Wasserstein has {clipping(p.clip)}." for p in players if p.transform.critic)
    own = f" {verdict(transforms['own'])}" if "own" in transforms else ""
    return Scene(
        Axis.over("step", "step", STEPS, start=0, text="{:,.0f}".format),
        panels,
        stream=stream,
        grid=[" ".join([*row, "history"]) for row in ([names] if duel else [names[:4], "....", names[4:]])],
        rows=() if duel else (1, 0.1, 1),  # The empty row parts the captions from the next titles.
        columns=(1, 1, 0.8) if duel else (1, 1, 1, 1, 1.9),
        note="The background is blue where D says real. A good sample lies within 3 sd of the data. "
        f"{key} {added}.{critic}{own}",
    )
