"""Exercises for the StableOpt lesson."""

from collections.abc import Sequence

import numpy as np

from robustlab.errors import InputError
from robustlab.lessons import catalogue
from robustlab.stage.construction import State, constructed
from robustlab.stage.exercise import Exercise, Problem, Verdict, numbers, numeric

X = np.arange(9)


def _table(rows: dict[str, np.ndarray]) -> str:
    lines = [["x", *map(str, X)], ["---"] * (len(X) + 1)]
    lines += [[name, *(f"{value:g}" for value in values)] for name, values in rows.items()]
    return "\n\n" + "\n".join(f"| {' | '.join(cells)} |" for cells in lines) + "\n\n"


def _has_one_best(values: np.ndarray) -> bool:
    return np.sum(values == values.max()) == 1


def next_query(rng: np.random.Generator) -> Problem:
    from robustlab.stableopt import Belief, Kernel, on_grid, select

    balls = on_grid(X, X, eps=1, kernel=Kernel()).neighbourhoods
    while True:
        mean, sd = rng.integers(0, 20, len(X)).astype(float), rng.integers(1, 9, len(X)).astype(float)
        belief = Belief(mean, sd**2, beta=4)
        chosen, query = select(belief, balls)
        ball, greedy = balls.members(chosen), int(belief.ucb.argmax())
        timid, low_ucb = int(balls.worst(belief.lcb).argmax()), int(ball[belief.ucb[ball].argmin()])
        no_ties = _has_one_best(balls.worst(belief.ucb)) and _has_one_best(-belief.lcb[ball])
        if no_ties and chosen not in (greedy, timid) and query not in (chosen, low_ucb):
            break
    wrong_choices = {
        select(Belief(mean, sd**2, beta=16), balls)[0]: "The bounds are μ ± √β σ, not μ ± β σ.",
        timid: "That point has the best worst-case lcb. The choice of x̃ is the optimistic step.",
        greedy: "That is GP-UCB's choice. A point is worth only the lowest ucb in its ball.",
    }
    wrong_queries = {
        low_ucb: "x̃ is right, but that neighbour has the lowest ucb. The perturbation is the pessimistic step.",
        chosen: "x̃ is right, but querying it is MaxiMin-GP-UCB. StableOpt perturbs it first.",
    }

    def judge(given: str) -> Verdict:
        typed_choice, typed_query = (int(value) if value in X else -1 for value in numbers(given, 2))
        if typed_choice != chosen:
            usual = "Write out ucb, then for each x the lowest ucb among x − 1, x and x + 1."
            return Verdict(False, wrong_choices.get(typed_choice, usual))
        if typed_query != query:
            usual = "x̃ is right. Now give the point x̃ + δ, not δ: where in its ball might f be lowest?"
            return Verdict(False, wrong_queries.get(typed_query, usual))
        return Verdict(
            True, "The best worst-case ucb gives x̃, and the lowest lcb in its ball gives the query."
        )

    return Problem(
        "The domain has nine points, and this is the posterior:"
        + _table({"μ": mean, "σ": sd})
        + "With β = 4 and ε = 1, which $\\tilde x$ does StableOpt choose, and which point does it query? "
        "Give the two numbers in that order.",
        "?view=steps&truth=0&step=5.1",
        f"{chosen}; {query}",
        judge,
        [f"{greedy}; {greedy}", f"{timid}; {query}", f"{chosen}; {chosen}", f"{chosen}; {low_ucb}"],
    )


def price_of_the_peak(rng: np.random.Generator) -> Problem:
    from robustlab.stableopt import Kernel, on_grid

    while True:
        f = rng.choice(60, len(X), replace=False).astype(float)
        problem, peak = on_grid(f, X, eps=1, kernel=Kernel()), int(f.argmax())
        if problem.regret(peak) >= 3:
            break
    return numeric(
        "Here is a function on nine points:"
        + _table({"f": f})
        + "GP-UCB runs until it is sure of the maximum, and reports it. What is its ε-regret for ε = 1?",
        "?view=drag",
        problem.regret(peak),
        within=0.1,
        why="Both terms are worst cases: the best g anywhere, minus g at the peak.",
        mistakes=[
            (0, "Its ordinary regret is 0. The ε-regret judges a point by its worst neighbour."),
            (
                f[peak] - problem.g[peak],
                "That is the peak's own fall. Compare with the best worst case, not the best f.",
            ),
            (
                f[problem.optimum] - problem.g[peak],
                "The adversary moves the robust optimum too: use its g, not its f.",
            ),
        ],
        otherwise="Write g under f: the least of each value and its neighbours. The ends have one neighbour.",
    )


def jump(rng: np.random.Generator) -> Problem:
    gentle, steep, broad = int(rng.integers(3, 6)), int(rng.integers(9, 20)), int(rng.integers(1, 3))
    low = int(rng.integers(10, 20))
    lead = int(rng.integers(2, 10))

    def crossing(loss: float) -> float:
        """The ε at which the lead is gone, if the tall peak loses this much per unit of ε."""
        return lead / (loss - broad)

    # The best ball has f equal at its two ends, which splits its width 2ε in inverse proportion to the slopes.
    eps = crossing(2 * gentle * steep / (gentle + steep))
    return numeric(
        f"A function on the real line has two triangular peaks, far apart. One has height {low + lead}, and falls "
        f"with slope {gentle} to its left and {steep} to its right. The other has height {low}, and falls with slope "
        f"{broad} on both sides. At what ε does the robust optimum jump to the lower peak? Answer to within 1%.",
        "?view=drag&function=cliff&eps=0",
        eps,
        within=0.01 * eps,
        why="The optimum backs away from the steep side until both ends of its ball are equally low.",
        mistakes=[
            (crossing(steep), "You kept x on the summit. Watch the optimum by the cliff: it can do better."),
            (crossing(gentle), "Backing away from the steep side takes you further down the gentle one."),
            (
                crossing((gentle + steep) / 2),
                "The slopes do not simply average. Make the ball's two ends equally low.",
            ),
            (2 * eps, "ε is the ball's radius, not its width."),
        ],
        otherwise="For each peak, write the best worst case as a function of ε. Then make the two equal.",
    )


def show_it_is_safe(rng: np.random.Generator) -> Problem:
    from robustlab import stableopt
    from robustlab.stableopt.algorithm import luck, started

    budget = 6

    def play(clicks: Sequence[float]) -> tuple[float, float]:
        """The ε-regret of the named point, and the lowest lcb in its ball."""
        *queries, named = (int(np.abs(x - click).argmin()) for click in clicks[: budget + 1])
        drawn = luck(problem, budget, seed)
        gp = started(problem, drawn, 4.0)
        for query, noise in zip(queries, drawn.noise, strict=True):
            gp.observe(query, problem.f[query] + noise)
        return problem.regret(named), float(problem.neighbourhoods.worst(gp.belief.lcb)[named])

    while True:
        seed, eps = int(rng.integers(10_000)), int(rng.integers(12, 21)) / 20
        problem = stableopt.curve("draw", eps, noise=0.1, seed=seed)
        (x,), best = problem.axes, problem.optimum
        if x[0] + eps < x[best] < x[-1] - eps and problem.regret(int(problem.f.argmax())) > 0.4:
            break
    example = (x[best] + eps * np.array([-1, -0.6, -0.2, 0.2, 0.6, 1, 0])).round(3)
    level = round(play(example.tolist())[1] - 0.25, 1)

    def judge(state: State) -> Verdict:
        if len(state["clicks"]) <= budget:
            raise InputError("The game is not finished. Spend all your queries, and then name a point.")
        regret, floor = play([click.x for click in state["clicks"]])
        if regret > 0.205:
            return Verdict(
                False, "Another point has a better worst case. The highest peak is not the answer."
            )
        if floor < level:
            return Verdict(
                False, "The point is good, but your queries do not show it. Query all across its ball."
            )
        return Verdict(
            True, "To trust a point you must query the worst places in its ball, as StableOpt does."
        )

    def written(clicks: Sequence[float]) -> dict[str, str]:
        return {"clicks": "~".join(f"{click:g}_0" for click in clicks)}

    return constructed(
        f"Make {budget} **queries**, and then name a point with an ε-regret of at most **0.2**. Your queries must also "
        f"show that it is safe: at β = 4, the lower edge of your confidence band must be above **{level:g}** across "
        "the whole ε-ball of your point. You may clear your clicks and play again.",
        catalogue.lesson("stableopt"),
        {
            "view": "play",
            "function": "draw",
            "seed": seed,
            "eps": eps,
            "budget": budget,
            "noise": 0.1,
            "beta": 4,
        },
        judge,
        example=written(example.tolist()),
        wrong=[{}, written([x[problem.f.argmax()]] * 7)],
    )


EXERCISES = (
    Exercise(
        "stableopt.query",
        "Be StableOpt",
        "Does StableOpt usually query the point that it has chosen?",
        next_query,
    ),
    Exercise(
        "stableopt.regret",
        "The price of the peak",
        "Can more rounds bring GP-UCB's ε-regret to zero?",
        price_of_the_peak,
    ),
    Exercise(
        "stableopt.jump", "When does it jump?", "Is the robust optimum always the top of some hill?", jump
    ),
    Exercise(
        "stableopt.safe",
        "Show that it is safe",
        "To be sure of a point's worst case, is it enough to query the point itself?",
        show_it_is_safe,
        "view",
        in_view=True,
    ),
)
