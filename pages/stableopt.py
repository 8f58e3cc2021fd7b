"""StableOpt: Bayesian optimisation when the chosen point will be perturbed."""

from robustlab import stableopt
from robustlab.lessons.stableopt import TOPIC, controls, game, plane, regret, steps, variations, worst_case
from robustlab.stableopt import GaussianProcess, Problem, algorithm
from robustlab.stableopt.neighbourhoods import EvenBalls, Listed
from robustlab.stage import Lesson, View

STEPS = View(
    "steps",
    "Step by step",
    controls.steps,
    steps.scene,
    idea="""
    Each query of f is expensive, so we keep a model of what f might be and let it choose the next query.
    GP-UCB goes wherever f might be highest, and ends on the tall peak. But the point we name will be moved
    by up to ε before it is used, and a narrow peak does not survive that.

    StableOpt is an optimist and then a pessimist. It chooses the point whose *worst* neighbour might be
    best, and then queries the neighbour that might be worst. So it rarely queries the point that it will
    report: it checks the edges of that point's ball.
    """,
    maths=r"""
    The goal is $\max_{\mathbf{x} \in D} \min_{\boldsymbol\delta \in \Delta_\epsilon(\mathbf{x})}
    f(\mathbf{x} + \boldsymbol\delta)$. In round $t$, with
    $\mathrm{ucb}, \mathrm{lcb} = \mu \pm \beta^{1/2}\sigma$:
    $$
    \tilde{\mathbf{x}}_t = \operatorname*{argmax}_{\mathbf{x} \in D}
    \min_{\boldsymbol\delta \in \Delta_\epsilon(\mathbf{x})} \mathrm{ucb}_{t-1}(\mathbf{x} + \boldsymbol\delta)
    $$
    $$
    \boldsymbol\delta_t = \operatorname*{argmin}_{\boldsymbol\delta \in \Delta_\epsilon(\tilde{\mathbf{x}}_t)}
    \mathrm{lcb}_{t-1}(\tilde{\mathbf{x}}_t + \boldsymbol\delta)
    $$
    Observe $y_t = f(\tilde{\mathbf{x}}_t + \boldsymbol\delta_t) + z_t$ and update. Here it reports the past
    $\tilde{\mathbf{x}}$ whose worst-case lcb is now best. Ties go to the leftmost point.
    """,
    code=(stableopt.select, algorithm.safest, stableopt.rounds_of),
    tries={
        "From the first round, with the true function hidden": "?view=steps&truth=0&step=1.1",
        "With ε = 0 the two methods make the same queries": "?view=steps&eps=0",
        "Where it breaks: a length scale so short that a query says nothing of its neighbours": (
            "?view=steps&function=three-peaks&length=0.1&step=20.4"
        ),
    },
)

WORST_CASE = View(
    "drag",
    "Drag ε",
    controls.worst_case,
    worst_case.scene,
    idea="""
    Forget the optimiser and suppose that f is known. An adversary may move your point by up to ε, so what
    you can count on is g, the least of f within that distance. As ε grows, g wears every peak down, and
    narrow peaks fastest. At some ε a lower, broader hill keeps more, and the robust optimum jumps there
    without passing through the valley between.
    """,
    maths=r"""
    $$
    \Delta_\epsilon(\mathbf{x}) = \{\mathbf{x}' - \mathbf{x} : \mathbf{x}' \in D,\;
    d(\mathbf{x}, \mathbf{x}') \le \epsilon\}
    $$
    $$
    g(\mathbf{x}) = \min_{\boldsymbol\delta \in \Delta_\epsilon(\mathbf{x})} f(\mathbf{x} + \boldsymbol\delta)
    $$
    So $g \le f$, and $g = f$ at $\epsilon = 0$. The adversary must stay in $D$, so a ball at the edge is cut
    short. The ε-regret of a point is $\max g - g(\mathbf{x})$: the gap between the curves on the right is
    that of the highest peak.
    """,
    code=(Problem, EvenBalls.worst),
    tries={
        "Three peaks: it jumps twice": "?view=drag&function=three-peaks&eps=0.4",
        "A cliff: it backs away and does not jump": "?view=drag&function=cliff&eps=1",
        "Where it breaks: with a huge ε, even the best point keeps almost nothing": "?view=drag&eps=3",
    },
)

PLANE = View(
    "plane",
    "In 2-D",
    controls.plane,
    plane.scene,
    idea="""
    The benchmark from the paper. Its highest peak, at the top right, is next to a steep drop, and the robust
    optimum is a modest hill in the opposite corner. Play the rounds. StableOpt first rules out whole regions,
    as one low value condemns every ball that holds it. Then its queries settle on the rim of a single ball.
    Much of the map stays uncertain, because it cannot change the answer.
    """,
    maths=r"""
    After observing $\mathbf{y}$ at $\mathbf{x}_1, \dots, \mathbf{x}_t$ with noise variance $s^2$, and with
    prior mean 0:
    $$
    \mu_t(\mathbf{x}) = \mathbf{k}(\mathbf{x})^\top (K + s^2 I)^{-1} \mathbf{y}
    $$
    $$
    \sigma_t^2(\mathbf{x}) = k(\mathbf{x}, \mathbf{x})
    - \mathbf{k}(\mathbf{x})^\top (K + s^2 I)^{-1} \mathbf{k}(\mathbf{x})
    $$
    Here $K_{ij} = k(\mathbf{x}_i, \mathbf{x}_j)$ and $\mathbf{k}(\mathbf{x})_i = k(\mathbf{x}_i, \mathbf{x})$.
    The code reaches the same result one observation at a time. The domain is a 100 × 100 grid, the ball is
    Euclidean, and 10 random observations come before round 1.
    """,
    code=(GaussianProcess.observe, stableopt.Kernel.__call__, stableopt.select),
    tries={
        "GP-UCB finds the peak, and pays for it": "?view=plane&method=gp-ucb",
        "The right candidate is not enough: query it and you never check its rim": "?view=plane&method=maximin-gp-ucb",
        "Where it breaks: a length scale so short that nothing is ruled out": "?view=plane&length=0.2",
    },
)

REGRET = View(
    "regret",
    "Regret and the theorem",
    controls.regret,
    regret.scene,
    idea="""
    One run could be luck, so repeat it. GP-UCB's regret does not shrink with more rounds: it solves the wrong
    problem ever more surely. The other three each borrow a part of StableOpt, and they stall or improve
    slowly.

    The theorem says that StableOpt's regret tends to zero, and how fast. It is a statement about rates. Its
    bound for 100 rounds is far above the curve, and it needs a β that nobody uses in practice.
    """,
    maths=r"""
    | Method | Queries | Reports |
    |---|---|---|
    | StableOpt | $\tilde{\mathbf{x}}_t + \boldsymbol\delta_t$ | the safest past $\tilde{\mathbf{x}}$ |
    | GP-UCB | argmax ucb | the latest query |
    | MaxiMin-GP-UCB | $\tilde{\mathbf{x}}_t$ | the latest query |
    | Stable-GP-Random | at random | the safest past query |
    | Stable-GP-UCB | argmax ucb | the safest past query |

    "Safest" means the best worst-case lcb. The theorem, in our words: scale $k(\mathbf{x}, \mathbf{x})$ to 1,
    let $f$ have RKHS norm at most $B$, and use
    $\beta_t = \big(B + s\sqrt{2(\gamma_{t-1} + \log(e/\xi))}\big)^2$. Then with probability $1 - \xi$ the
    ε-regret is at most $\eta$ once
    $$
    \frac{T}{\beta_T \gamma_T} \ge \frac{8}{\eta^2 \log(1 + s^{-2})}.
    $$
    For the RBF kernel in $p$ dimensions that takes $O^*\big(\eta^{-2} (\log \frac1\eta)^{2p}\big)$ rounds.
    The η on show uses lower bounds for $B$ and $\gamma_T$, so the real promise is weaker still.
    """,
    code=(algorithm.choose, algorithm.safest, stableopt.guarantee),
    tries={
        "Without an adversary, GP-UCB is fine": "?view=regret&eps=0",
        "A function that really is a draw from the prior": "?view=regret&function=draw",
        "Where it breaks: a length scale of 3 makes it sure and wrong": "?view=regret&length=3",
    },
)

VARIATIONS = View(
    "variations",
    "Three variations",
    controls.variations,
    variations.scene,
    idea="""
    Nothing in the rule needs a ball. It needs candidates, and for each a set of points that might happen.

    A robot's legs must be tuned before its load is known, though in the lab we can test any load. The fastest
    gait works for one load only, so the robust choice is the slow one that carries anything. Given an estimate
    of the load, fewer cases need covering and a faster gait wins. With groups, we want the field whose worst
    plot is best, which is not the field with the best plot.
    """,
    maths=r"""
    Unknown parameters:
    $$
    \max_{\mathbf{x} \in D} \min_{\theta \in \Theta} f(\mathbf{x}, \theta)
    $$
    Robust estimation, from an estimate $\hat\theta$:
    $$
    \max_{\mathbf{x} \in D} \min_{\delta_\theta \in \Delta_\epsilon(\hat\theta)}
    f(\mathbf{x}, \hat\theta + \delta_\theta)
    $$
    Robust group identification:
    $$
    \max_{G \in \mathcal{G}} \min_{\mathbf{x} \in G} f(\mathbf{x})
    $$
    """,
    code=(stableopt.select, Listed, stableopt.with_parameter, stableopt.in_groups),
    tries={
        "An estimate of the load buys a faster gait": "?view=variations&variation=estimate&step=30.4",
        "Which field has the best worst plot?": "?view=variations&variation=groups",
        "Where it breaks: a model that cannot generalise across loads": "?view=variations&length=0.1&step=30.4",
    },
)

GAME = View(
    "play",
    "Your turn",
    controls.game,
    game.scene,
    idea="""
    The function is hidden. Click to query it, and watch the band shrink. When the budget is spent, click the
    point whose worst value within ε you think is highest. Then StableOpt gets the same budget, starting points
    and noise.

    One low value rules out every point within ε of it, so you need not query everywhere. And a high value
    proves little until you have looked ε to each side. Change the seed for a new function.
    """,
    maths=r"""
    Your score is the ε-regret of the point $\mathbf{x}$ that you name:
    $$
    r_\epsilon(\mathbf{x}) = \max_{\mathbf{x}' \in D} g(\mathbf{x}') - g(\mathbf{x})
    $$
    While $f$ lies between its bounds,
    $$
    \min_{\boldsymbol\delta} \mathrm{lcb}(\mathbf{x} + \boldsymbol\delta) \le g(\mathbf{x}) \le
    \min_{\boldsymbol\delta} \mathrm{ucb}(\mathbf{x} + \boldsymbol\delta).
    $$
    The dotted curve is the right-hand side: the most that each point could still be worth.
    """,
    code=(GaussianProcess.observe, Problem.regret, stableopt.select),
    tries={
        "Another hidden function": "?view=play&seed=1",
        "Noisy answers: is a second look worth a query?": "?view=play&seed=2&noise=0.5&budget=15",
        "Where it breaks: a rough function, and too few queries for anyone": "?view=play&length=0.2&budget=4",
    },
)

LESSON = Lesson(
    TOPIC,
    (STEPS, WORST_CASE, PLANE, REGRET, VARIATIONS, GAME),
    notation={
        r"f,\ D,\ g": "the unknown function, its finite domain, and its worst case over a neighbourhood",
        r"\epsilon,\ d,\ \Delta_\epsilon(\mathbf{x})": "the adversary's reach, the distance, and the moves allowed",
        r"\tilde{\mathbf{x}}_t,\ \boldsymbol\delta_t": "the candidate chosen in round $t$, and its perturbation",
        r"y_t,\ z_t,\ s": "the observation, its noise, and the noise's standard deviation",
        r"k,\ \mu,\ \sigma": "the kernel, and the posterior's mean and standard deviation",
        r"\beta,\ \mathrm{ucb},\ \mathrm{lcb}": r"the confidence bounds are $\mu \pm \beta^{1/2}\sigma$",
        r"\theta,\ \Theta,\ \hat\theta": "a parameter that we do not control, its range, and an estimate of it",
        r"G,\ \mathcal{G}": "a group of points, and the set of groups",
        r"T,\ \eta,\ \xi": "the number of rounds, the regret promised, and the chance that the promise fails",
        r"B,\ \gamma_T": "a bound on how rough $f$ is for this kernel; the most information in $T$ queries",
        r"p,\ O^*": "the dimension of $D$; a rate that ignores lesser logarithmic factors",
    },
    references=(
        "Bogunovic, Scarlett, Jegelka and Cevher, *Adversarially robust optimization with Gaussian processes*, "
        "NeurIPS 2018.",
        "Srinivas, Krause, Kakade and Seeger, *Gaussian process optimization in the bandit setting*, ICML 2010.",
        "Rasmussen and Williams, *Gaussian processes for machine learning*, MIT Press, 2006.",
    ),
)
