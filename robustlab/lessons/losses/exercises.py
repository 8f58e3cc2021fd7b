"""Exercises for the lesson on robust losses."""

import numpy as np

from robustlab.lessons import catalogue
from robustlab.stage.construction import State, constructed
from robustlab.stage.exercise import Exercise, Problem, Verdict, numbers, numeric, proof


def three_points(rng: np.random.Generator) -> Problem:
    from robustlab import regression
    from robustlab.regression.data import synthetic

    seed = int(rng.integers(10_000))
    data = synthetic(20, seed)

    def slope(points: np.ndarray, loss: str) -> float:
        return float(
            regression.fit(np.r_[data.X[:, 0], points[:, 0]], np.r_[data.y, points[:, 1]], loss).coef[0]
        )

    example = np.column_stack([[18, 19, 20], np.full(3, rng.integers(10, 70) / 10)])
    if abs(slope(example, "tukey") - 1) > 0.3:  # Rarely, half of the points suit the wrong line better.
        return three_points(rng)
    target = round(slope(example, "huber"), 2)

    def judge(given: str) -> Verdict:
        points = np.reshape(numbers(given, 6), (3, 2))
        if np.abs(points).max() > 100:
            return Verdict(False, "Keep every coordinate between −100 and 100.")
        huber = slope(points, "huber")
        if abs(huber - target) > 0.03:
            if ((points[:, 0] >= 0) & (points[:, 0] <= 10)).all():
                why = "Huber's loss caps the pull of a large residual, however large. What does it not cap?"
            elif np.abs(points[:, 1] - 1 - points[:, 0]).max() < 3:
                why = "Points on the trend only steady the line, however long their lever."
            else:
                why = f"The lever works. Now make the line {'fall more' if huber > target else 'rise more'}."
            return Verdict(False, f"Huber's slope is {huber:.2f}. {why}")
        if abs((tukey := slope(points, "tukey")) - 1) > 0.4:
            return Verdict(False, f"Tukey's slope is {tukey:.2f}. It ignores only points far from the trend.")
        return Verdict(
            True, "Huber's loss caps the residual's pull, not the lever. Tukey's gives no weight at all."
        )

    return Problem(
        f"These 20 points follow a line of slope 1. Click to add **three points** that bring Huber's slope to "
        f"**{target:g}** (within 0.03), while Tukey's stays between 0.6 and 1.4. Leave ε at 0 and remove nothing. "
        "The small print under the picture lists your points. Give them as six numbers: x; y; x; y; x; y.",
        f"?view=contamination&n=20&seed={seed}&kind=leverage&redescending=tukey&eps=0",
        "; ".join(f"{value:g}" for value in example.ravel()),
        judge,
        ["5; 90; 5; 95; 5; 99", "18; 19; 19; 20; 20; 21"],
    )


def balance(rng: np.random.Generator) -> Problem:
    eta, centre = int(rng.integers(3, 6)), int(rng.integers(10, 60))
    # These four lie within η of the answer, and the other two far above it.
    near = centre + np.array([0, 1, 1, 2]) * 0.5 + rng.integers(0, 5, 4) / 10
    values = np.sort(np.r_[near, centre + rng.integers(15, 30), centre + rng.integers(40, 200)])
    return numeric(
        f"Fit one constant $b$ to the values {', '.join(f'{value:g}' for value in values)} under Huber's loss "
        f"with a fixed η = {eta}. What is $b$, to within 0.02?",
        "?view=outlier&rule=fixed",
        near.mean() + 2 * eta / 4,
        within=0.02,
        why="The pulls balance: each far value pulls with η, and the four near ones with their residuals.",
        mistakes=[
            (values.mean(), "That is the mean, the fit under the squared loss. Huber's caps each pull."),
            (float(np.median(values)), "That is the median, a fit under the absolute loss."),
            (
                near.mean(),
                "You dropped the far values, as a redescending loss does. Under Huber's they still pull.",
            ),
            (near.mean() + 2 / 4, "A far value pulls with η, not with 1."),
            (near.mean() + 2 * eta / 6, "Only the values within η pull harder as b moves away from them."),
        ],
        otherwise="Set the sum of the influences, clip(y − b, −η, η), to zero.",
    )


def new_loss(rng: np.random.Generator) -> Problem:
    price = int(rng.integers(2, 13))
    t = round(float(np.sqrt(4 * price * rng.uniform(0.3, 0.8))), 1)
    eta = 1 - t**2 / (4 * price)
    value = eta * t**2 / 2 + price * (1 - eta) ** 2
    return numeric(
        f"Invent a seventh loss, by charging $\\psi(\\eta) = {price}(1 - \\eta)^2$ for a weight $\\eta \\in [0, 1]$ on "
        f"$\\ell(t) = t^2/2$. What is the variational loss $\\tilde\\ell({t})$, to within 1%?",
        "?view=variational&drag=t&loss=geman-mcclure",
        value,
        within=0.01 * value,
        why=f"The best weight is 1 − t²/{4 * price} until that reaches 0. From there the loss is flat: it redescends.",
        mistakes=[
            (eta, "That is the best weight. Now put it back into η·ℓ(t) + ψ(η)."),
            (eta * t**2 / 2, "That is the weighted square alone. The weight has a price too."),
            (t**2 / 2, "That is the cost at η = 1. A smaller weight is cheaper here."),
            (price, "That is the cost at η = 0. A larger weight is cheaper here."),
        ],
        otherwise="For this t, set the derivative in η to zero.",
    )


def two_points(rng: np.random.Generator) -> Problem:
    from robustlab import regression
    from robustlab.lessons.losses.sample import Sample
    from robustlab.regression.data import synthetic

    def slope(X: np.ndarray, y: np.ndarray, loss: str) -> float:
        return float(regression.fit(X, y, loss).coef[0])

    while True:
        seed, heights = int(rng.integers(10_000)), rng.integers(10, 110, 2) / 10
        data, example = synthetic(20, seed), np.column_stack([[12, 14], heights])
        both = np.r_[data.X[:, 0], example[:, 0]], np.r_[data.y, heights]
        target = round(slope(*both, "squared"), 2)
        if target < 0.7 and abs(slope(*both, "absolute") - 1) < 0.15:
            break

    def judge(state: State) -> Verdict:
        built = Sample(state["settings"].source).data
        if (
            len(built.y) > 22
            or not np.isin(data.y, built.y).all()
            or np.abs(np.r_[built.X[:, 0], built.y]).max() > 100
        ):
            return Verdict(
                False, "Add at most two points, inside the picture. Leave the 20 points as they are."
            )
        if abs((squared := slope(built.X, built.y, "squared")) - target) > 0.02:
            return Verdict(False, f"The squared loss's slope is too {'high' if squared > target else 'low'}.")
        if abs(slope(built.X, built.y, "absolute") - 1) > 0.2:
            return Verdict(
                False, "The absolute loss's line has turned too. Put the points nearer to the others in x."
            )
        return Verdict(
            True, "Under the squared loss a point pulls with its residual, and not only with its sign."
        )

    return constructed(
        "These 20 points follow a line of slope 1. Click to add at most **two points**, so that the slope under the "
        f"squared loss is **{target:g}** (within 0.02), while the slope under the absolute loss stays between 0.8 and "
        "1.2. Leave ε at 0, and leave the 20 points as they are.",
        catalogue.lesson("losses"),
        {"view": "contamination", "data": "synthetic", "n": 20, "seed": seed, "kind": "leverage", "eps": 0},
        judge,
        example={"points": "~".join(f"{x:g}_{y:g}_a" for x, y in example)},
        wrong=[{}, {"points": "18_19_a~20_21_a"}, {"points": "12_2_a~14_2_a~16_2_a"}],
    )


EXERCISES = (
    Exercise(
        "losses.three",
        "Break Huber",
        "Where will three points do most harm to Huber's line?",
        three_points,
        in_view=True,
    ),
    Exercise(
        "losses.balance", "Balance the pulls", "If a far outlier doubles, how does Huber's fit move?", balance
    ),
    Exercise(
        "losses.invent",
        "A seventh loss",
        "If a weight of 0 has a finite price, can the loss grow for ever?",
        new_loss,
    ),
    Exercise(
        "losses.two",
        "Turn one line only",
        "Can two points turn the least-squares line while the line of the absolute loss stays in place?",
        two_points,
        "view",
        in_view=True,
    ),
    proof(
        "losses.prove",
        "Prove that Huber's loss is an envelope",
        r"Prove that $\min_s \frac12 (s - t)^2 + \eta |s|$ equals $\frac12 t^2$ when $|t| \le \eta$, and "
        r"$\eta |t| - \frac12 \eta^2$ otherwise. Say which $s$ attains the minimum in each case.",
        "?view=moreau",
    ),
)
