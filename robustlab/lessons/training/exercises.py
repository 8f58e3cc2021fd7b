"""Exercises for the adversarial training lesson."""

import math

import numpy as np

from robustlab.lessons import catalogue
from robustlab.stage.construction import State, constructed
from robustlab.stage.exercise import Exercise, Problem, Verdict, numeric


def ceiling(rng: np.random.Generator) -> Problem:
    import torch

    from robustlab.training.plane import best_possible

    eps = int(rng.integers(3, 6))
    while True:
        x, y = np.sort(rng.choice(70, 10, replace=False)), rng.permutation(np.arange(10) % 2)
        gaps = np.abs(x[y == 0, None] - x[y == 1])
        meet = gaps <= 2 * eps
        safe = round(10 * best_possible(torch.tensor(x)[:, None], torch.tensor(y), eps, "linf"))
        untouched = 10 - int(meet.any(0).sum() + meet.any(1).sum())
        if meet.sum() > 10 - safe and not (gaps == 2 * eps).any():
            break
    return numeric(
        f"On a line, class A has points at {', '.join(map(str, x[y == 0]))} and class B at "
        f"{', '.join(map(str, x[y == 1]))}. The attacker may move a point by up to ε = {eps}. How many of the ten "
        "can the best possible classifier keep right under attack?",
        "?view=boundary&data=moons&eps=0.3",
        safe,
        within=0.1,
        why="Give up one point of each overlapping pair, choosing points that settle several pairs at once.",
        mistakes=[
            (untouched, "Where two balls overlap, one of the two points can still be kept."),
            (10 - int(meet.sum()), "You gave up a point per overlapping pair. One point can settle several."),
            (10, "A place that two balls of different classes share can have only one answer."),
        ],
        otherwise="List the pairs whose balls overlap: both points can move. Then give up as few points as you can.",
    )


def shifted_loss(rng: np.random.Generator) -> Problem:
    degrees, length = (
        int(rng.choice([25, 30, 35, 40, 50, 55, 60, 65]) * rng.choice([-1, 1])),
        int(rng.integers(3, 8)),
    )
    eps, margin = int(rng.integers(5, 20)) / 50, int(rng.integers(5, 25)) / 10
    w = length * np.array([math.cos(math.radians(degrees)), math.sin(math.radians(degrees))]).round(3)

    def loss(shift: float) -> float:
        return math.log1p(math.exp(shift - margin))

    return numeric(
        f"A linear classifier has $w = ({w[0]:.3f}, {w[1]:.3f})$, and a point has margin $y\\langle w, x\\rangle = "
        f"{margin}$. What is its logistic loss under the worst $\\ell_\\infty$ attack with ε = {eps}? "
        "Use natural logarithms, and answer to within 0.005.",
        f"?view=loss&direction={degrees}&length={length}&eps=0",
        loss(eps * np.abs(w).sum()),
        within=0.005,
        why="The worst case lowers the margin by ε‖w‖₁.",
        mistakes=[
            (
                loss(eps * length),
                "That is the loss under an ℓ2 ball. The corners of the ℓ∞ ball reach further.",
            ),
            (loss(eps * np.abs(w).max()), "The shift uses the dual of the ball's norm, not the norm itself."),
            (loss(0), "That is the loss with no attack."),
            (loss(0) + eps * np.abs(w).sum(), "The attacker shifts the margin, inside the loss."),
        ],
        otherwise="Find the worst margin first, then take log(1 + exp(−margin)).",
    )


def shortcut(rng: np.random.Generator) -> Problem:
    narrow, wide, count = (
        int(rng.integers(2, 9)) / 100,
        int(rng.integers(5, 10)) / 10,
        int(rng.integers(20, 200)),
    )
    return numeric(
        f"Every point is $x = y \\cdot ({wide}, {narrow}, \\dots, {narrow})$ with $y = \\pm 1$: one strong feature and "
        f"{count} faint ones. Ordinary training finds $w$ proportional to $({wide}, {narrow}, \\dots, {narrow})$. "
        "By what **factor** can a better $w$ enlarge the $\\ell_\\infty$ radius that it takes to flip a point? "
        "Answer to within 1%.",
        "?view=boundary&data=shortcut&eps=0",
        factor := wide * (wide + count * narrow) / (wide**2 + count * narrow**2),
        within=0.01 * factor,
        why="The radius is y⟨w, x⟩/‖w‖₁, an average of the features, so it is best to ignore the faint ones.",
        mistakes=[
            (1, "That w is the best under ℓ2. Under ℓ∞ each faint feature costs more than it gives."),
            (wide / narrow, "Ordinary training uses the strong feature too. Work out its radius."),
            (wide / factor, "That is the ordinary classifier's radius. Divide the best radius by it."),
        ],
        otherwise="For any w, the radius is its margin divided by the dual norm of w.",
    )


def find_the_classifier(rng: np.random.Generator) -> Problem:
    import torch

    from robustlab.training import linear, plane

    seed, eps = int(rng.integers(10_000)), int(rng.integers(8, 21)) / 50
    x, y = plane.points("blobs", 10, seed)

    def attacked(degrees: float, length: float) -> tuple[float, float]:
        """What the attack takes off each margin, and the mean loss."""
        w = length * torch.tensor([math.cos(math.radians(degrees)), math.sin(math.radians(degrees))])
        loss = linear.adversarial_loss(linear.margins(w, x, y), w, eps, "linf")
        return eps * float(w.abs().sum()), float(loss.mean())

    degrees, length = 5 * int(rng.integers(3, 13) * rng.choice([-1, 1])), int(rng.integers(4, 16)) / 2
    shift, loss = (round(value, 2) for value in attacked(degrees, length))

    def judge(state: State) -> Verdict:
        found_shift, found_loss = attacked(state["direction"], state["length"])
        if abs(found_shift - shift) > 0.025:
            return Verdict(
                False, "The shift is ε‖w‖₁. It depends on the direction of w, and not only on its length."
            )
        if abs(found_loss - loss) > 0.02:
            return Verdict(False, "The shift is right. Another w has the same ‖w‖₁, but other margins.")
        return Verdict(
            True, "‖w‖₁ decides what the attack takes away, and the margins decide what that costs."
        )

    return constructed(
        f"Keep ε at {eps:g}. Set the **direction** and the **length** of $w$ so that the worst case takes "
        f"**{shift:g}** off every margin, and the mean loss by the formula is **{loss:g}**. Each may be off by 0.02.",
        catalogue.lesson("training"),
        {"view": "loss", "norm": "linf", "seed": seed, "direction": 0, "length": 1, "eps": eps},
        judge,
        example={"direction": degrees, "length": length},
        wrong=[{}, {"direction": 0, "length": length}],
    )


EXERCISES = (
    Exercise(
        "training.ceiling",
        "Beyond any classifier",
        "Can enough training always reach 100% under attack?",
        ceiling,
    ),
    Exercise(
        "training.loss",
        "The adversarial loss",
        "Which ball of radius ε raises the loss more, ℓ∞ or ℓ2?",
        shifted_loss,
    ),
    Exercise(
        "training.shortcut", "Faint features", "Do many faint but correct features help robustness?", shortcut
    ),
    Exercise(
        "training.turn",
        "Find the classifier",
        "Does turning w, at the same length, change what an ℓ∞ attack takes off a margin?",
        find_the_classifier,
        "view",
        in_view=True,
    ),
)
