"""Exercises for the Lasso lesson."""

import numpy as np

from robustlab.lessons import catalogue
from robustlab.stage.construction import State, constructed
from robustlab.stage.exercise import Exercise, Problem, Verdict, numbers, numeric, proof

TRIANGLES = ((3, 4), (4, 3), (6, 8), (8, 6), (7, 24), (24, 7))
"""Residuals whose length is a whole number."""


def _vector(values: np.ndarray) -> str:
    return f"({', '.join(f'{value:g}' for value in values)})"


def build_z(rng: np.random.Generator) -> Problem:
    from robustlab import lasso

    X, lam = rng.integers(-3, 5, (2, 2)), int(rng.integers(2, 10)) / 10
    w = rng.choice(np.arange(2, 5), 2, replace=False) * rng.permutation([1, -1])
    y = X @ w + rng.choice(TRIANGLES) * rng.choice([-1, 1], 2)
    best = lasso.worst_case(X, y, w, lam)
    mistakes = [
        (-best, "That pushes the prediction towards y. Check the sign of (X + Z)w − y."),
        (best * np.sign(w), "One column helps the fit. Each is multiplied by its weight, sign and all."),
        (-best * np.sign(w), "Both columns point the same way, but their weights have opposite signs."),
        (best * np.abs(w) / np.linalg.norm(w), "The columns do not share a budget: each may have length λ."),
    ]

    def judge(given: str) -> Verdict:
        Z = np.reshape(numbers(given, 4), (2, 2)).T
        if np.abs(Z - best).max() <= 0.011:  # With r ≠ 0 and no zero weight, the maximiser is unique.
            return Verdict(True, "Each column lengthens the miss by λ|wⱼ|, so the error is ‖r‖₂ + λ‖w‖₁.")
        if np.linalg.norm(Z, axis=0).max() > lam + 0.016:
            return Verdict(
                False, "A column is longer than λ. The budget is on its length, not on each entry."
            )
        hints = [hint for wrong, hint in mistakes if np.abs(Z - wrong).max() <= 0.011]
        return Verdict(
            False, hints[0] if hints else "That Z is allowed, but another does worse. Start from r = y − Xw."
        )

    def written(Z: np.ndarray) -> str:
        return "; ".join(f"{value:.3f}" for value in Z.T.ravel())

    return Problem(
        f"$X$ has columns ${_vector(X[:, 0])}$ and ${_vector(X[:, 1])}$, with $y = {_vector(y)}$ and "
        f"$w = {_vector(w)}$. Each column of $Z$ may have length at most {lam}. Which $Z$ makes "
        "$\\|(X + Z)w - y\\|_2$ largest? Give $z_1$ and then $z_2$: four numbers, to two decimals.",
        f"?view=geometry&rows=3&columns=2&w=own&weights={w[0]}+{w[1]}",
        written(best),
        judge,
        [written(wrong) for wrong, _ in mistakes] + [written(lam * np.sign(best))],
    )


def crossover(rng: np.random.Generator) -> Problem:
    dense = rng.choice(np.arange(4, 10), 3, replace=False) * rng.permutation([1, -1, 1])
    lean = np.sign(dense) * rng.permutation([0, 2, 3])
    close = int(rng.integers(10, 40)) / 10
    loose = round(close + int(rng.integers(5, 30)) / 10, 1)
    saved = np.abs(dense).sum() - np.abs(lean).sum()
    value = (loose - close) / saved
    return numeric(
        f"One fit has $w = {_vector(dense)}$ and error $\\|r\\|_2 = {close}$. Another has $w = {_vector(lean)}$ and "
        f"error ${loose}$. An adversary may move each column of $X$ by a length λ, and sees which fit you chose. "
        "Above which λ is the second fit the safer one? Answer to within 1%.",
        "?view=path",
        value,
        within=0.01 * value,
        why="Each worst case is the line ‖r‖₂ + λ‖w‖₁, and the path takes the lowest such line at every λ.",
        mistakes=[
            (
                (loose - close) / (np.linalg.norm(dense) - np.linalg.norm(lean)),
                "‖w‖₂ belongs to a budget that the columns share. Here each has its own.",
            ),
            (
                (loose**2 - close**2) / saved,
                "That is the ordinary Lasso. The adversary adds to the error itself.",
            ),
            ((loose - close) / np.abs(dense).sum(), "The second fit is attacked too."),
        ],
        otherwise="Write each fit's worst-case error as a function of λ.",
    )


def giving_up(rng: np.random.Generator) -> Problem:
    from robustlab import lasso

    while True:
        X, y = rng.integers(-4, 5, (3, 3)), rng.integers(-6, 7, 3)
        products = y @ X
        if -products.min() > products.max() + 1 > 2:
            break
    value, length = lasso.lambda_max(X, y), np.linalg.norm(y)
    return numeric(
        f"$X$ has columns ${_vector(X[:, 0])}$, ${_vector(X[:, 1])}$ and ${_vector(X[:, 2])}$, and "
        f"$y = {_vector(y)}$. Nothing is centred or scaled. What is the smallest budget λ at which no $w$ has "
        "a smaller worst-case error than $w = 0$? Answer to within 1%.",
        "?view=path&rows=3&columns=3",
        value,
        within=0.01 * value,
        why="A small weight on column j lowers the error at the rate |xⱼᵀy|/‖y‖₂, and raises the risk at the rate λ.",
        mistakes=[
            (value * length, "That is the threshold for ½‖r‖₂². The slope of ‖r‖₂ itself is smaller."),
            (products.max() / length, "A weight may be negative, so a column that opposes y is useful too."),
            (
                np.abs(products).sum() / length,
                "Each weight pays its own λ, so compare the columns one at a time.",
            ),
        ],
        otherwise="From w = 0, how fast can one weight lower ‖y − Xw‖₂, and how fast does the penalty rise?",
    )


def safe_weights(rng: np.random.Generator) -> Problem:
    from robustlab import lasso
    from robustlab.lessons.lasso.settings import typed_weights

    def worst(w: np.ndarray) -> float:
        return float(np.linalg.norm(data.y - data.X @ w) + lam * np.abs(w).sum())

    while True:
        seed, lam = int(rng.integers(10_000)), int(rng.integers(20, 31)) / 100
        data = lasso.sparse(10, 3, noise=2, correlation=0.5, seed=seed)
        best, squares = lasso.solve(data.X, data.y, lam).coef, np.linalg.lstsq(data.X, data.y)[0]
        goal = round(1.005 * worst(best), 2)
        if worst(best.round(1)) < goal < 0.98 * min(worst(squares), worst(0 * best)):
            break

    def judge(state: State) -> Verdict:
        w = typed_weights(state["weights"], 3)
        if worst(w) <= goal + 0.005:
            return Verdict(
                True, "Each weight costs λ|wⱼ| under attack, so the safest w is shorter than least squares."
            )
        if np.abs(w).sum() > np.abs(best).sum():
            return Verdict(
                False, "The adversary gains too much from weights of that size. Shrink some of them."
            )
        return Verdict(False, "That w is small enough, but its error with no attack is too large.")

    def typed(w: np.ndarray) -> str:
        return " ".join(f"{value:z.1f}" for value in w)

    return constructed(
        f"Be the defender. Keep λ at {lam:g}, and type three **weights** in “Your w” whose worst-case error is at "
        f"most **{goal:g}**. Least squares has $w = {_vector(squares.round(1))}$.",
        catalogue.lesson("lasso"),
        {"view": "geometry", "data": "sparse", "rows": 10, "columns": 3, "noise": 2, "correlation": 0.5}
        | {"seed": seed, "w": "own", "weights": typed(squares), "lam": lam},
        judge,
        example={"weights": typed(best)},
        wrong=[{}, {"weights": "0 0 0"}],
    )


EXERCISES = (
    Exercise(
        "lasso.worst", "Build the worst Z", "Will the two columns of the worst Z point the same way?", build_z
    ),
    Exercise(
        "lasso.safer", "The safer fit", "Can the fit with the larger error be the better choice?", crossover
    ),
    Exercise(
        "lasso.zero",
        "When every weight is 0",
        "If y is doubled, does the λ that forces w = 0 change?",
        giving_up,
    ),
    Exercise(
        "lasso.defend",
        "Be the defender",
        "Are the safest weights larger or smaller than those of least squares?",
        safe_weights,
        "view",
        in_view=True,
    ),
    proof(
        "lasso.prove",
        "Prove that robust regression is the Lasso",
        r"Let each column $z_j$ of $Z$ have $\|z_j\|_2 \le \lambda$. Prove that, for every $w$, "
        r"$\max_Z \|(X + Z)w - y\|_2 = \|Xw - y\|_2 + \lambda \|w\|_1$. Show first that no $Z$ gives more, and then "
        r"that some $Z$ gives this much. Include the case $Xw = y$.",
        "?view=geometry",
    ),
)
