"""StableOpt: Bayesian optimisation when the chosen point will be perturbed."""

from robustlab import stableopt
from robustlab.lessons.stableopt import (
    TOPIC,
    controls,
    game,
    plane,
    regret,
    search,
    steps,
    variations,
    worst_case,
)
from robustlab.stableopt import GaussianProcess, Problem, algorithm
from robustlab.stableopt.neighbourhoods import EvenBalls, Listed
from robustlab.stage import Lesson, View

SEARCH = View(
    "search",
    "Black-box search",
    controls.search,
    search.scene,
    idea="""
    In *black-box optimisation* we want the maximum of a function f, but we have no formula and no gradient for it.
    We can only *query* it: choose an x, and observe f(x) with some noise. Each query is expensive, like a day of
    training or an experiment with a robot, so we must choose the queries well.

    A *Gaussian process* (GP) is a probability distribution over functions. It says that the values of f at any
    points are jointly Gaussian, and that nearby points have similar values. The *kernel* says how similar they are.
    The distribution before any query is the *prior*, and the distribution given the observations is the
    *posterior*. At each x it has a mean μ and a standard deviation σ.

    The *upper confidence bound* (ucb) is μ plus a multiple of σ, and the *lower confidence bound* (lcb) is μ minus
    the same amount. The algorithm *GP-UCB* always queries the highest ucb. So it first explores where σ is large,
    and later stays where μ is large. It ends on the highest peak. The next view shows why that can be a bad choice.
    """,
    maths=r"""
    The prior has a constant mean $m$. Its covariance is the kernel, here the radial basis function (RBF) with
    length scale $\ell$:
    $$
    k(\mathbf{x}, \mathbf{x}') \propto \exp\big(-\|\mathbf{x} - \mathbf{x}'\|^2 / 2\ell^2\big).
    $$
    After we observe $\mathbf{y}$ at $\mathbf{x}_1, \dots, \mathbf{x}_t$ with noise variance $s^2$, the posterior has
    $$
    \mu_t(\mathbf{x}) = m + \mathbf{k}(\mathbf{x})^\top (K + s^2 I)^{-1} (\mathbf{y} - m),
    $$
    $$
    \sigma_t^2(\mathbf{x}) = k(\mathbf{x}, \mathbf{x})
    - \mathbf{k}(\mathbf{x})^\top (K + s^2 I)^{-1} \mathbf{k}(\mathbf{x}),
    $$
    where $K_{ij} = k(\mathbf{x}_i, \mathbf{x}_j)$ and $\mathbf{k}(\mathbf{x})_i = k(\mathbf{x}_i, \mathbf{x})$. The
    code reaches the same result one observation at a time. With
    $\mathrm{ucb}, \mathrm{lcb} = \mu \pm \beta^{1/2}\sigma$, GP-UCB queries
    $$
    \mathbf{x}_t = \operatorname*{argmax}_{\mathbf{x} \in D} \mathrm{ucb}_{t-1}(\mathbf{x}).
    $$
    """,
    code=(stableopt.Kernel.__call__, GaussianProcess.observe, algorithm.choose),
    tries={
        "A shorter length scale expects a rougher function": "?view=search&length=0.2&step=1",
        "Next: why the highest peak is not enough": "?view=drag&eps=0",
        "Where it breaks: with β = 0 it does not explore, and misses the peak": "?view=search&beta=0&step=41",
    },
)

WORST_CASE = View(
    "drag",
    "Why the peak fails",
    controls.worst_case,
    worst_case.scene,
    idea="""
    The point that we choose is often not the point that is used. A real robot differs from its simulation, for
    example. So suppose that an adversary may move our point to anywhere within the distance ε, its *ε-ball*. We can
    then rely only on the *worst case* g, which is the minimum of f in that ball. The *robust optimum* is the
    point with the highest g.

    In this view f is known, and there is no optimiser. As ε grows, the worst case of every peak falls, and that
    of a narrow peak falls fastest. At some ε a lower, broader hill becomes better, and the robust optimum jumps there.
    """,
    maths=r"""
    $$
    \Delta_\epsilon(\mathbf{x}) = \{\mathbf{x}' - \mathbf{x} : \mathbf{x}' \in D,\;
    d(\mathbf{x}, \mathbf{x}') \le \epsilon\}
    $$
    $$
    g(\mathbf{x}) = \min_{\boldsymbol\delta \in \Delta_\epsilon(\mathbf{x})} f(\mathbf{x} + \boldsymbol\delta)
    $$
    So $g \le f$, and $g = f$ at $\epsilon = 0$. The adversary must stay in $D$, so a ball at the edge is
    smaller. The ε-regret of a point is $\max g - g(\mathbf{x})$: the gap between the curves on the right is
    that of the highest peak.
    """,
    code=(EvenBalls.worst, Problem.regret),
    tries={
        "With three peaks, the robust optimum jumps twice": "?view=drag&function=three-peaks&eps=0.4",
        "At a cliff, the robust optimum moves without a jump": "?view=drag&function=cliff&eps=1",
        "Where it breaks: with a huge ε, even the best worst case is low": "?view=drag&eps=3",
    },
)

STEPS = View(
    "steps",
    "StableOpt",
    controls.steps,
    steps.scene,
    idea="""
    Now f is unknown again, and we want the robust optimum. GP-UCB ends on the tall, narrow peak. But the point that
    we report will be moved by up to ε before it is used, and then that peak gives a low value.

    Each round of StableOpt has an optimistic step and a pessimistic step. First it uses the ucb to choose the point
    whose *worst* neighbour could be best. Then it uses the lcb to query the neighbour that could be worst. So it
    rarely queries the point that it will report. It mostly checks the edges of that point's ε-ball.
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
        "Hide the true function": "?view=steps&truth=0&step=1.1",
        "With ε = 0 the two methods make the same queries": "?view=steps&eps=0",
        "Where it breaks: a length scale so short that a query says nothing of its neighbours": (
            "?view=steps&function=three-peaks&length=0.1&step=20.4"
        ),
    },
)

PLANE = View(
    "plane",
    "In 2-D",
    controls.plane,
    plane.scene,
    idea="""
    This is the benchmark from the paper. Its highest peak, at the top right, is next to a steep drop. The robust
    optimum is a low hill in the opposite corner. Play the rounds. StableOpt first excludes whole regions, because
    one low value excludes every ball that contains it. Then its queries gather on the edge of a single ball.
    Much of the map stays uncertain, because it cannot change the answer.
    """,
    maths=r"""
    The posterior and StableOpt's rule are the same as on a line. The domain $D$ is a 100 × 100 grid, the distance is
    Euclidean, and 10 random observations come before round 1. The *ε-regret* says how much worse the reported
    point $\mathbf{x}$ is than the robust optimum:
    $$
    r_\epsilon(\mathbf{x}) = \max_{\mathbf{x}' \in D} g(\mathbf{x}') - g(\mathbf{x}).
    $$
    """,
    code=(GaussianProcess.observe, stableopt.Kernel.__call__, stableopt.select),
    tries={
        "GP-UCB finds the peak, which has a large regret": "?view=plane&method=gp-ucb&round=100",
        "Querying only the centre of a ball does not check its edge": "?view=plane&method=maximin-gp-ucb&round=100",
        "Where it breaks: a length scale so short that nothing is excluded": "?view=plane&length=0.2&round=100",
    },
)

REGRET = View(
    "regret",
    "Regret and bounds",
    controls.regret,
    regret.scene,
    idea="""
    One run could be luck, so we repeat it with many seeds. GP-UCB's regret stops falling, because it finds the highest
    peak and not the robust optimum. Each of the other three methods uses one part of StableOpt, and their regret
    stops falling or falls slowly.

    The theorem says that StableOpt's regret tends to zero, and it gives an upper bound on the number of rounds
    needed. A lower bound says that no algorithm can be much faster. Both describe rates for many rounds. At 100
    rounds the theorem's bound is far above the curve, and it needs a larger β than is used in practice.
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
    let $f$ have norm at most $B$ in the kernel's function space (its RKHS), and use
    $\beta_t = \big(B + s\sqrt{2(\gamma_{t-1} + \log(e/\xi))}\big)^2$. Then with probability $1 - \xi$ the
    ε-regret is at most $\eta$ once
    $$
    \frac{T}{\beta_T \gamma_T} \ge \frac{8}{\eta^2 \log(1 + s^{-2})}.
    $$
    For the RBF kernel in $p$ dimensions, the number of rounds that reach regret $\eta$ has these bounds:

    | Bound | Rounds |
    |---|---|
    | Upper: enough for StableOpt | $O^*\big(\eta^{-2} (\log \frac1\eta)^{2p}\big)$ |
    | Lower: needed by any algorithm, on some $f$ | $\Omega\big(\eta^{-2} (\log \frac1\eta)^{p/2}\big)$ |

    The slides call the lower bound "closely matching", because the two differ only in the power of the logarithm.
    The η in the picture is computed from underestimates of $B$ and $\gamma_T$, so the theorem's real η is even larger.
    """,
    code=(algorithm.choose, algorithm.safest, stableopt.guarantee),
    tries={
        "Without an adversary, GP-UCB works well": "?view=regret&eps=0",
        "A function that really is a draw from the prior": "?view=regret&function=draw",
        "Where it breaks: a length scale of 3 makes the model confident but wrong": "?view=regret&length=3",
    },
)

VARIATIONS = View(
    "variations",
    "Three variations",
    controls.variations,
    variations.scene,
    idea="""
    The rule does not need a ball. It needs only candidates, and for each candidate a set of points that could occur.

    A robot's legs must be tuned before its load is known, but in the laboratory we can test any load. The fastest
    setting works for one load only, so the robust choice is a slow setting that works for all loads. With an estimate
    of the load, fewer loads are possible and a faster setting is best. With groups, we want the field whose worst
    plot of land is best. That is not the field with the best plot.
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
    code=(stableopt.select, Listed.worst, stableopt.with_parameter),
    tries={
        "An estimate of the load allows a faster setting": "?view=variations&variation=estimate&step=30.4",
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

    One low value excludes every point within ε of it, so you need not query everywhere. And a high value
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
    The dotted curve is the right-hand side: the highest worst case that each point could still have.
    """,
    code=(GaussianProcess.observe, EvenBalls.worst),
    tries={
        "Another hidden function": "?view=play&seed=1",
        "With more noise, is it useful to repeat a query?": "?view=play&seed=2&noise=0.5&budget=15",
        "Where it breaks: a rough function, and too few queries for anyone": "?view=play&length=0.2&budget=4",
    },
    exportable=False,
)

LESSON = Lesson(
    TOPIC,
    (SEARCH, WORST_CASE, STEPS, PLANE, REGRET, VARIATIONS, GAME),
    notation={
        r"f,\ D,\ g": "the unknown function, its finite domain, and its worst case over a neighbourhood",
        r"\epsilon,\ d,\ \Delta_\epsilon(\mathbf{x})": "the adversary's budget, the distance, and the moves allowed",
        r"\tilde{\mathbf{x}}_t,\ \boldsymbol\delta_t": "the candidate chosen in round $t$, and its perturbation",
        r"y_t,\ z_t,\ s": "the observation, its noise, and the noise's standard deviation",
        r"m,\ \ell": "the prior's mean, and the kernel's length scale",
        r"k,\ \mu,\ \sigma": "the kernel, and the posterior's mean and standard deviation",
        r"\beta,\ \mathrm{ucb},\ \mathrm{lcb}": r"the confidence bounds are $\mu \pm \beta^{1/2}\sigma$",
        r"\theta,\ \Theta,\ \hat\theta": "a parameter that we do not control, its range, and an estimate of it",
        r"G,\ \mathcal{G}": "a group of points, and the set of groups",
        r"T,\ \eta,\ \xi": "the number of rounds, the regret promised, and the chance that the promise fails",
        r"B,\ \gamma_T": "a bound on how rough $f$ is for this kernel; the most information in $T$ queries",
        r"p,\ O^*,\ \Omega": "the dimension of $D$; at most this rate, up to smaller logarithms; at least this rate",
    },
    references=(
        "Bogunovic, Scarlett, Jegelka and Cevher, *Adversarially robust optimization with Gaussian processes*, "
        "NeurIPS 2018.",
        "Srinivas, Krause, Kakade and Seeger, *Gaussian process optimization in the bandit setting*, ICML 2010.",
        "Rasmussen and Williams, *Gaussian processes for machine learning*, MIT Press, 2006.",
    ),
)
