"""The race: GANs that train side by side from one seed, with frames as they go."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from robustlab import InputError, gan
from robustlab.gan.data import SD, SHAPES
from robustlab.gan.settings import PLANE
from robustlab.gan.training import JUDGED
from robustlab.lessons.gan import plane
from robustlab.lessons.gan.style import LABELS, STYLES, clipping, cursor, family_colour, history, history_plot
from robustlab.stage import Axis, Batch, Frame, Picture, Scene, plots
from robustlab.stage.panels import Panel
from robustlab.stage.text import percent

# Most happens early, so the stops start close together.
STEPS = (
    *range(20),
    *range(20, 60, 4),
    *range(60, 200, 10),
    *range(200, 500, 25),
    *range(500, PLANE.steps + 1, 100),
)
Strokes = Sequence[Sequence[tuple[float, float]]]


@dataclass(frozen=True)
class Settings:
    data: str | Strokes = "ring"
    rival: str = "linear"  # or "all"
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
            return f"has **diverged**, with {self.outside:,} of {JUDGED:,} samples off the plot"
        modes = f"covers **{self.score.covered} of {len(self.score.counts)}** modes"
        away = f" and {self.outside:,} off the plot" if self.outside else ""
        return f"{modes}, with {percent(self.score.quality)} good samples{away}"

    @property
    def caption(self) -> str:
        if self.diverged:
            return f"**diverged**, {self.outside:,} off"
        away = f", {self.outside:,} off" if self.outside else ""
        return f"**{self.score.covered}/{len(self.score.counts)}**, {percent(self.score.quality)}{away}"


def sketched(strokes: Strokes) -> gan.Mixture:
    """Gaussians along the strokes of the pad, evenly spaced however fast they were drawn."""
    if not strokes:
        raise InputError("Draw a few dots or lines on the pad.")
    centres = []
    for stroke in strokes:
        corners = (np.array(stroke) - 0.5) * [5.4, -5.4]
        along = np.cumsum([0, *(np.hypot(*(b - a)) for a, b in pairwise(corners))])
        marks = np.linspace(0, along[-1], 1 + int(along[-1] / SD))
        centres.append(np.column_stack([np.interp(marks, along, values) for values in corners.T]))
    points = np.vstack(centres)
    return gan.drawn(points[:: 1 + len(points) // 1000])


def _sentence(step: int, standings: dict[str, Standing]) -> str:
    (_, standard), *rivals = standings.items()
    said = f"At step {step:,} the standard GAN {standard.words}."
    if len(rivals) == 1:
        return f"{said} {LABELS[rivals[0][0]]} {rivals[0][1].words}."
    winners = sum(standings[name].score.success for name in gan.SYMMETRIC)
    return f"{said} **{winners} of {len(gan.SYMMETRIC)}** symmetric GANs cover every mode."


def scene(settings: Settings) -> Scene:
    data = SHAPES[settings.data]() if isinstance(settings.data, str) else sketched(settings.data)
    duel = settings.rival != "all"
    names = ["log", settings.rival] if duel else list(gan.TRANSFORMS)
    players = [gan.Player(name, settings.flip, settings.clip) for name in names]
    penalty, modes = PLANE.penalty * settings.penalty, int(data.modes.max()) + 1

    def frame(models: list[gan.Gan]) -> Frame:
        step, standings = models[0].step, dict(zip(names, map(Standing.of, models), strict=True))
        shown, numbers = {"history": cursor(step, modes)}, dict[str, object]()
        for (name, standing), sight in zip(standings.items(), map(plane.Sight.of, models), strict=True):
            if duel:
                shown[name] = sight.update()
                if standing.diverged:
                    words = f"<b>diverged</b><br>{standing.outside:,} samples<br>off the plot"
                    shown[name]["notice"] = {"x": [0], "y": [0], "text": [words]}
            else:
                shown[name] = sight.thumbnail(data, family_colour(name)) | {"caption": standing.caption}
            numbers[f"{name} covered"], numbers[f"{name} quality"] = (
                standing.score.covered,
                standing.score.quality,
            )
            numbers[f"{name} off the plot"], numbers[f"{name} diverged"] = standing.outside, standing.diverged
        return Frame(shown, _sentence(step, standings), numbers)

    def stream() -> Iterator[Batch]:
        frames = {}
        for stop, models in enumerate(gan.race(data, players, at=STEPS, seed=settings.seed, penalty=penalty)):
            frames[stop] = frame(models)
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
            panels[name] = plane.plot(LABELS[name], data, colour)
        else:
            panels[name] = Picture(LABELS[name], colour=colour)
        lines[name] = plots.line(colour, LABELS[name], dash=dash, width=3 if duel else 2)
    panels["history"] = history_plot(lines, modes, STEPS, ("modes covered", "good samples"))

    added = f"Our logit penalty of {penalty:g} is on" if penalty else "Our logit penalty is off"
    key = (
        "Good: within 3 sd of the data."
        if duel
        else "Captions: modes, samples within 3 sd, samples off the plot."
    )
    critic = "".join(f" Wasserstein: no penalty, {clipping(p.clip)}." for p in players if p.transform.critic)
    return Scene(
        Axis.over("step", "step", STEPS, start=STEPS[-1], text="{:,.0f}".format),
        panels,
        stream=stream,
        follow=True,
        overview=lambda numbers: {"history": history(names, STEPS, numbers)},
        grid=[" ".join([*row, "history"]) for row in ([names] if duel else [names[:4], names[4:]])],
        columns=(1, 1, 0.8) if duel else (1, 1, 1, 1, 1.9),
        note=f"Ground: blue where D says real, grey for fake. {key} {added}.{critic}",
    )
