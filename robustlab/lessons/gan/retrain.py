"""One point of the success plot, trained again seed by seed beside the stored runs."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from robustlab import gan
from robustlab.gan import store
from robustlab.gan.data import ring
from robustlab.gan.settings import PLANE
from robustlab.lessons.gan import plane
from robustlab.lessons.gan.style import LABELS, clipping, family_colour
from robustlab.stage import Axis, Batch, Frame, Line, Lines, Scene
from robustlab.stage.text import percent


@dataclass(frozen=True)
class Settings:
    transform: str = "linear"
    flip: float = store.FLIP
    clip: float | None = None
    penalty: bool = True


def _words(run: store.Outcome) -> str:
    return "diverged" if run.diverged else f"{run.covered} modes, {percent(run.quality)} good"


def _tally(runs: list[store.Outcome]) -> str:
    wins = sum(run.success for run in runs)
    low, high = store.wilson(wins, len(runs))
    return f"**{wins} of {len(runs)}** succeed ({low:.0%} to {high:.0%})"


def scene(settings: Settings) -> Scene:
    name, seeds = settings.transform, store.read("ring").settings["seeds"]
    stored, player = (
        store.outcomes(name, settings.flip, settings.clip),
        gan.Player(name, settings.flip, settings.clip),
    )

    def frame(stop: int, fresh: list[store.Outcome]) -> Frame:
        shown, numbers = {}, dict[str, object]()
        for key, runs in ("stored", stored), ("retrained", fresh):
            if stop < len(runs):
                run = runs[stop]
                shown[key] = plane.samples(run.samples) | {"title": f"{key.title()}: {_words(run)}"}
                numbers |= {f"{key} covered": run.covered, f"{key} quality": run.quality}
        lines = [Line(f"Seed {seed}: waiting", "later") for seed in seeds]
        for k, run in enumerate(fresh):
            lines[k] = Line(f"Seed {seeds[k]}: {_words(run)}", "ok" if run.success else "fail")
        said = (
            f"{LABELS[name]} at p = {player.flip:g} with {clipping(player.clip)}. Stored: {_tally(stored)}."
        )
        if fresh:
            same = sum(np.array_equal(a.samples, b.samples) for a, b in zip(stored, fresh, strict=False))
            said += f" Retrained: {_tally(fresh)}" + (
                f", and {same} gave the very same samples." if same else "."
            )
        return Frame(shown | {"seeds": {"lines": lines}}, said, numbers)

    def stream() -> Iterator[Batch]:
        fresh: list[store.Outcome] = []
        yield Batch({stop: frame(stop, fresh) for stop in range(len(seeds))})
        for seed in seeds:
            pauses = [*range(0, PLANE.steps, 100), PLANE.steps]
            for (model,) in gan.race(
                "ring", [player], at=pauses, seed=seed, penalty=PLANE.penalty * settings.penalty
            ):
                yield Batch(status=f"Seed {seed}: step {model.step:,}")
            fresh.append(store.Outcome.of(model))
            yield Batch({stop: frame(stop, fresh) for stop in range(len(seeds))}, f"Seed {seed}: done")

    return Scene(
        Axis.over("run", "seed", seeds, start=seeds[0]),
        {
            "stored": plane.plot("Stored", ring(), family_colour(name), arrows=False),
            "retrained": plane.plot("Retrained", ring(), family_colour(name), arrows=False),
            "seeds": Lines("Retrained"),
        },
        stream=stream,
        columns=(1, 1, 0.85),
        note="Brackets hold 95% Wilson intervals. Another processor may round differently, and then a seed takes "
        "another path."
        + " The stored runs have our logit penalty, and these do not."
        * (not settings.penalty),
    )
