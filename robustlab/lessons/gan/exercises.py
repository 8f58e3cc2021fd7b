"""Exercises for the GAN lesson."""

import math

import numpy as np

from robustlab.lessons import catalogue
from robustlab.stage.construction import State, constructed
from robustlab.stage.exercise import Exercise, Problem, Verdict, numbers, numeric, proof


def beat_the_truth(rng: np.random.Generator) -> Problem:
    from robustlab import gan

    heads, p = int(rng.integers(40, 61)) / 100, int(rng.integers(12, 21)) / 100

    def gain(q: np.ndarray) -> np.ndarray:
        """How much lower J is at q than at the truth."""
        P = [heads, 1 - heads]
        return gan.objective("log", p, P, P) - gan.objective("log", p, P, np.stack([q, 1 - q], axis=-1))

    candidates = np.geomspace(1e-6, 0.3, 1000)
    even = float(candidates[gain(candidates) > 0].max())

    def judge(given: str) -> Verdict:
        (q,) = numbers(given, 1)
        if not 0 < q < heads:
            return Verdict(False, f"Give a chance strictly between 0 and {heads}.")
        if q < even * 2 / 3:
            return Verdict(
                False, "That generator beats the truth, but one much closer to the truth does too."
            )
        if gain(np.array(q)) > 1e-9:
            return Verdict(True, "JSD is bounded and KL is not, so far enough out the flipped term wins.")
        return Verdict(False, "There the truth still has the lower J. It is a local minimum: go further out.")

    return Problem(
        f"The data are a coin that shows heads with chance ${heads}$. A standard GAN's scores are flipped with "
        f"$p = {p}$. Find a generator's chance of heads $q < {heads}$ that the objective $J$ **prefers to the truth**. "
        "Stay close: your $q$ must be at least two thirds of the largest such $q$. The view shows a fair coin.",
        f"?view=theorem&p={p}",
        f"{0.85 * even:.6f}",
        judge,
        [f"{q:.7f}" for q in (heads, heads - 0.05, 2 * even, even / 10, 0)],
    )


def reversed_below(rng: np.random.Generator) -> Problem:
    power, p = int(rng.integers(4, 13)) / 20, int(rng.integers(25, 45)) / 100

    def score(exponent: float) -> float:
        return 1 / (1 + ((1 - p) / p) ** exponent)

    return numeric(
        f"Someone proposes $f(a) = a^{{{power}}}$, which is increasing and smooth. Scores are flipped with "
        f"$p = {p}$. Below which honest score $D$ does a fake's expected feedback point the wrong way? "
        "Answer to within 0.003.",
        f"?view=why&skew=0.5&p={p}",
        score(1 / (1 - power)),
        within=0.003,
        why="It reverses where p f′(D) outweighs (1 − p) f′(1 − D). Increasing and smooth is not enough.",
        mistakes=[
            (p, "That is the threshold for f = log. This f has another derivative."),
            (1 - score(1 / (1 - power)), "The honest push has f′(1 − D), since a fake's term is f(1 − D)."),
            (score(1 / power), "Compare slopes, not values: the generator follows the gradient."),
            (0, "The feedback never reverses only if f′(a) = f′(1 − a). Is that so here?"),
        ],
        otherwise="Set the honest push, weighted by 1 − p, equal to the flipped one, weighted by p.",
    )


def safe_clip(rng: np.random.Generator) -> Problem:
    d, reach, p = int(rng.integers(2, 6)), int(rng.integers(2, 5)), int(rng.integers(10, 41)) / 100
    logit = math.log((1 - p) / p)
    return numeric(
        f"A standard GAN has the discriminator $D(x) = \\sigma(\\langle w, x\\rangle + b)$ in {d} dimensions. Each "
        f"coordinate of a fake is within $\\pm{reach}$, and $p = {p}$. Both $w$ and $b$ are clipped to $\\pm c$. "
        "What is the largest $c$ for which no fake's expected feedback can reverse? Answer to within 1%.",
        f"?view=why&p={p}",
        logit / (d * reach + 1),
        within=0.01 * logit / (d * reach + 1),
        why="The feedback D − p stays positive while the lowest possible logit is above log(p / (1 − p)).",
        mistakes=[
            (logit / (d * reach), "The bias can lower the logit too."),
            (logit / (reach + 1), "All the coordinates can work together."),
            (p / (d * reach + 1), "Clipping bounds the logit, not the score. Which logit has D = p?"),
        ],
        otherwise="Find the score below which the feedback reverses, and then the lowest logit that c allows.",
    )


def bend(rng: np.random.Generator) -> Problem:
    from robustlab import gan

    def reverses_below(skew: float) -> float:
        scores = np.linspace(0, 1, 2001)[1:-1]
        # A skewed f is a mixture of f and log, and the feedback is linear in f.
        plain, log = (gan.expected_feedback(f, p, scores) for f in (name, "log"))
        return float(scores[(1 - skew) * plain + skew * log < 0].max(initial=0))

    while True:
        name, p = str(rng.choice(["linear", "tanh", "erf"])), int(rng.integers(20, 46)) / 100
        skew = int(rng.integers(2, 19)) / 20
        target = round(reverses_below(skew), 2)
        if min(abs(reverses_below(skew + step) - target) for step in (-0.1, 0.1)) > 0.015:
            break

    def judge(state: State) -> Verdict:
        gap = reverses_below(state["skew"]) - target
        if abs(gap) <= 0.0105:
            return Verdict(
                True, "Any skew makes f steep near 0, and there the flipped push is the stronger one."
            )
        return Verdict(False, f"The feedback reverses for too {'many' if gap > 0 else 'few'} scores.")

    return constructed(
        f"A symmetric $f$ never reverses the generator's feedback. Break the symmetry: keep $p$ at {p:g}, and choose "
        f"the **skew** at which the feedback under the skewed $f$ reverses for scores $D$ below **{target:g}** "
        "(within 0.01).",
        catalogue.lesson("gan"),
        {"view": "why", "f": name, "skew": 0, "p": p},
        judge,
        example={"skew": skew},
        wrong=[{}, {"skew": 1}],
    )


EXERCISES = (
    Exercise(
        "gan.prefer",
        "Beat the truth",
        "Can a wrong generator score better than the right one?",
        beat_the_truth,
    ),
    Exercise(
        "gan.reverse",
        "Another f",
        "Under flips, does a root behave more like log or more like Linear?",
        reversed_below,
    ),
    Exercise(
        "gan.clip", "How hard to clip", "With more flips, must the clipping be stricter or looser?", safe_clip
    ),
    Exercise(
        "gan.skew",
        "Break the symmetry",
        "Is an f that is almost symmetric enough to stop all reversal?",
        bend,
        "view",
        in_view=True,
    ),
    proof(
        "gan.prove",
        "Prove that symmetry is enough",
        r"Let $V = \mathbb{E} f(D(x)) + \mathbb{E} f(1 - D(G(z)))$, with $f(a) = -f(1 - a)$. Each score $D$ is "
        r"replaced by $1 - D$ with probability $p < \frac12$. Prove that the generator's expected objective is "
        "$(1 - 2p)V$, and that the best generator is therefore the same as without flips.",
        "?view=theorem",
    ),
)
