"""A round in four phases: the slider, the algorithm's lines, and the sentence for each."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

from robustlab.lessons.stableopt.settings import fixed
from robustlab.stableopt import Problem, Round
from robustlab.stage import Axis, Line
from robustlab.stage.scene import Numbers
from robustlab.stage.text import mathml


class Phase(IntEnum):
    BOUNDS = 0
    CHOOSE = 1
    PERTURB = 2
    OBSERVE = 3


def axis(rounds: int) -> Axis:
    """Stop 3.2 is line 2 of round 3."""
    stops = [round(t + (phase + 1) / 10, 1) for t in range(1, rounds + 1) for phase in Phase]
    return Axis.over("step", "round", stops, start=stops[0])


def locate(stop: int) -> tuple[int, Phase]:
    """How many rounds are over, and the phase of the next."""
    return stop // len(Phase), Phase(stop % len(Phase))


@dataclass(frozen=True)
class Story:
    """The one rule, in the words of a particular problem."""

    problem: Problem
    formulas: tuple[str, str, str]
    """Choose, perturb and observe, in LaTeX."""
    within: str
    """Where the minimum is taken: "in its ball"."""
    candidate: Callable[[int], str]
    perturbation: Callable[[Round], str]

    def lines(self, phase: Phase) -> list[Line]:
        formulas = r"\mathrm{ucb}, \mathrm{lcb} = \mu \pm \beta^{1/2} \sigma", *self.formulas
        return [
            Line(f"**{line + 1}**", "current" if line == phase else "later", math=mathml(formula))
            for line, formula in enumerate(formulas)
        ]

    def sentence(self, phase: Phase, step: Round, plain: Round, seen: int, truth: bool) -> str:
        """`plain` is GP-UCB's round, and `seen` counts the observations so far."""
        before, places = step.before, self.problem.neighbourhoods
        worst = places.worst(before.ucb)
        if phase == Phase.BOUNDS:
            top = int(places.owners[before.ucb.argmax()])
            return (
                f"After {seen} observations, f probably lies between lcb and ucb. The highest ucb is "
                f"**{fixed(before.ucb.max())}**, at {self.candidate(top)}. The lowest ucb {self.within} is "
                f"**{fixed(worst[top])}**, which we call its worst-case ucb."
            )
        if phase == Phase.CHOOSE:
            return (
                f"Optimism: StableOpt chooses **{self.candidate(step.candidate)}**, where the worst-case ucb is "
                f"highest ({fixed(worst[step.candidate])}). GP-UCB, which has its own observations, finds its "
                f"highest ucb at {self.candidate(plain.candidate)}."
            )
        if phase == Phase.PERTURB:
            return (
                f"Pessimism: for {self.candidate(step.candidate)}, StableOpt queries "
                f"**{self.perturbation(step)}**, where the lcb {self.within} is lowest "
                f"({fixed(before.lcb[step.query])}). GP-UCB queries its highest ucb, at "
                f"{self.candidate(plain.candidate)}."
            )
        ours, theirs = (
            f"**{self.candidate(each.reported)}**" + (f" (regret {fixed(each.regret)})" if truth else "")
            for each in (step, plain)
        )
        return (
            f"StableOpt observes y = {fixed(step.y)}, and σ there goes from {before.sd[step.query]:.3f} to "
            f"{step.after.sd[step.query]:.3f}. It would now report {ours}, and GP-UCB would report {theirs}."
        )


def numbers(phase: Phase, step: Round, plain: Round, truth: bool) -> Numbers:
    if phase < Phase.OBSERVE:
        return {}
    return {"y": step.y} | ({"StableOpt regret": step.regret, "GP-UCB regret": plain.regret} if truth else {})
