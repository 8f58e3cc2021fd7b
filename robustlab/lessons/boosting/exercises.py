"""Exercises for the boosting lesson."""

import math
from functools import lru_cache

import numpy as np

from robustlab.lessons import catalogue
from robustlab.stage.construction import State, constructed
from robustlab.stage.exercise import Exercise, Problem, Verdict, numeric


def first_step(rng: np.random.Generator) -> Problem:
    clean, noise = int(rng.integers(8, 26)) / 100, int(rng.integers(5, 21)) / 100

    def step(error: float) -> float:
        return math.log((1 - error) / error) / 2

    value = step(clean * (1 - noise) + (1 - clean) * noise)
    return numeric(
        f"A weak learner votes ±1 and is wrong on {clean:.0%} of the clean labels. Each label is then flipped "
        f"with probability {noise}. With unlimited data, what weight minimises the exponential loss when this "
        "learner is used alone, as in AdaBoost's first round? Answer to within 0.005.",
        f"?view=rounds&noise={noise}&round=1",
        value,
        within=0.005,
        why="It disagrees with a noisy label when exactly one of the two is wrong, and noise lowers its weight.",
        mistakes=[
            (step(clean), "That is its weight on clean labels. The booster sees only the noisy ones."),
            (step(clean + noise), "The rates do not add: a flip can turn a wrong vote into a right one."),
            (2 * value, "That minimises the logistic loss. Differentiate (1 − e)·exp(−w) + e·exp(w)."),
        ],
        otherwise="First find how often the learner disagrees with a noisy label.",
    )


def loud_minority(rng: np.random.Generator) -> Problem:
    noise, margin = int(rng.integers(2, 16)) / 100, int(rng.integers(8, 21)) / 10

    def share(ratio: float) -> float:
        """Percent of the weight on flipped points, if each weighs `ratio` times an unflipped one."""
        return 100 * noise * ratio / (noise * ratio + 1 - noise)

    value = share(math.exp(2 * margin))
    return numeric(
        f"A classifier gives every point a margin of {margin} against its clean label. Then {noise:.0%} of the "
        "labels are flipped. In AdaBoost's next round, what percentage of the total weight lies on the flipped "
        "points? Answer to within 0.5, as a number from 0 to 100.",
        f"?view=losses&noise={noise}",
        value,
        within=0.5,
        why="A flip negates the margin z, so the point weighs e²ᶻ times as much: a better fit gives noise more weight.",
        mistakes=[
            (share(1), "That is their share of the points. Each is weighted by −φ′ at its margin."),
            (
                share(math.exp(margin)),
                "That is the logistic loss's share. Under e⁻ᶻ both kinds of point change weight.",
            ),
            (100 - value, "That is the share of the points that were not flipped."),
            (value / 100, "Give a percentage, from 0 to 100."),
        ],
        otherwise="What margin does a flipped point have against its new label?",
        unit="%",
    )


def through_the_noise(rng: np.random.Generator) -> Problem:
    noise, clean = int(rng.integers(10, 36)) / 100, int(rng.integers(80, 300)) / 1000
    seen = round(noise + (1 - 2 * noise) * clean, 3)
    return numeric(
        f"Labels are flipped with probability {noise}. On unlimited noisy data, some $w$ has a mean sigmoid loss "
        f"of {seen}, where $\\varphi(z) = 1/(1 + e^z)$. What is its mean sigmoid loss on the clean labels? "
        "Answer to within 0.003.",
        f"?view=losses&noise={noise}",
        (seen - noise) / (1 - 2 * noise),
        within=0.003,
        why="φ(−z) = 1 − φ(z), so the noisy loss is ε + (1 − 2ε) times the clean one, and both have the same best w.",
        mistakes=[
            (seen - noise, "Flipped points do not simply add ε: they also stop paying their clean loss."),
            ((seen - noise) / (1 - noise), "A flipped point costs φ(−z), which is a little less than 1."),
            (seen, "The noise leaves the best w alone, but it does change the loss's value."),
        ],
        otherwise="Average φ(z) and φ(−z) over the flip, and look at their sum.",
    )


@lru_cache(maxsize=4096)
def _fails(loss: str, gamma: float, noise: float) -> bool:
    from robustlab import boosting

    points = boosting.four_points(gamma)
    return bool((points @ boosting.minimiser(points, noise, loss)[0] <= 0).any())


def counterexample(rng: np.random.Generator) -> Problem:
    # The rates are stops of the view's slider, and the margins are stops of its control for γ.
    rates = [
        *(size * 10.0**power for power in (-6, -5, -4, -3) for size in (1, 1.5, 2, 3, 4, 5, 6, 8)),
        0.01,
        0.02,
        0.05,
        0.1,
    ]
    while True:
        noise, loss = round(float(rng.choice(rates)), 9), str(rng.choice(["exponential", "logistic"]))
        failing = [gamma for gamma in np.arange(2, 33) / 200 if _fails(loss, gamma, noise)]
        if len(failing) >= 2:
            break
    widest = max(failing)

    def judge(state: State) -> Verdict:
        if not _fails(loss, state["gamma"], noise):
            return Verdict(
                False, "With that γ the minimiser gets all four points right. Try a smaller margin."
            )
        if state["gamma"] < widest - 1e-9:
            return Verdict(False, "That is a counterexample, but there is one with a larger γ.")
        return Verdict(
            True, "For any noise rate above 0, a small enough margin defeats a convex loss of this kind."
        )

    return constructed(
        f"Someone claims that the {loss} loss tolerates a noise rate of {100 * noise:g}%. Build a **counterexample**: "
        "keep ε at that rate, and choose the **largest margin γ** that the control offers at which the minimiser "
        "gets some point wrong.",
        catalogue.lesson("boosting"),
        {"view": "four", "loss": loss, "gamma": 0.16, "eps": noise},
        judge,
        example={"gamma": widest},
        wrong=[{}, {"gamma": min(failing)}],
    )


EXERCISES = (
    Exercise(
        "boosting.step",
        "A weight under noise",
        "Does noise raise or lower a good learner's weight?",
        first_step,
    ),
    Exercise(
        "boosting.weight",
        "The weight of the noise",
        "Can a tenth of the points hold most of AdaBoost's weight?",
        loud_minority,
    ),
    Exercise(
        "boosting.sigmoid",
        "The clean loss from the noisy one",
        "Can you tell a classifier's clean loss without knowing which labels were flipped?",
        through_the_noise,
    ),
    Exercise(
        "boosting.counter",
        "Build a counterexample",
        "Is there a noise rate so small that it can never do harm?",
        counterexample,
        "view",
        in_view=True,
    ),
)
