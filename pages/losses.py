"""Robust losses: squared against absolute against Huber."""

from robustlab import regression
from robustlab.lessons.losses import TOPIC, efficiency, moreau, outlier, threshold, variational
from robustlab.lessons.losses import contamination as contaminated
from robustlab.lessons.losses import controls as pick
from robustlab.lessons.losses.settings import Settings
from robustlab.regression import absolute, contamination, reweighting
from robustlab.stage import Controls, Lesson, View


def contamination_controls(c: Controls) -> Settings:
    source, kind = pick.source(c, 100), pick.kind(c)
    return Settings(source, kind, **pick.redescending(c), threshold=pick.threshold(c, source))


def outlier_controls(c: Controls) -> Settings:
    source = pick.source(c, 20)
    ways = {"vertical": "Up", "leverage": "Sideways"}
    way = c.choice("way", "The point moves", ways, help="In y, or in the first predictor.")
    return Settings(source, way, **pick.redescending(c), threshold=pick.threshold(c, source))


def threshold_controls(c: Controls) -> Settings:
    return pick.spoiled(c, 30)


def moreau_controls(c: Controls) -> float:
    return c.slider("eta", "η", 0.1, 3, step=0.1, default=1, help="The price of each unit of outlier.")


def variational_controls(c: Controls) -> variational.Variational:
    loss = c.choice(
        "loss", "Loss", pick.TITLES, default="cauchy", help="Each has its own price ψ for a weight."
    )
    help = "Step through the reweighting of a data set, or move one residual along the envelope."
    if c.choice("drag", "Drag", {"round": "The round", "t": "A residual"}, help=help) == "t":
        return variational.Variational(loss)
    data = pick.spoiled(c, 30)
    with c.more("Threshold and start"):
        fixed, start = pick.threshold(c, data.source, "c", loss, "fixed"), pick.start(c, False)
    return variational.Variational(loss, Settings(data.source, data.kind, data.eps, fixed, start=start))


def efficiency_controls(c: Controls) -> Settings:
    source = pick.source(c, 50)
    return Settings(source, pick.kind(c, "wide", "tails"), threshold=pick.threshold(c, source))


CONTAMINATION = View(
    "contamination",
    "Drag ε",
    contamination_controls,
    contaminated.scene,
    idea="""
    Some share ε of the data comes from somewhere else, and nobody says which points. Squaring makes a far
    point count far more than a near one, so least squares goes to meet the first bad points. The absolute
    loss and Huber's give every far point the same limited pull, and hold out much longer. With an estimated
    scale, Huber's gives way once the bad points inflate that scale, and η with it. A fixed η lasts longer.

    They limit only the pull of a large *residual*. A point far out in $x$ has a long lever, and tilts all
    three. A redescending loss can ignore it, if it starts near the right line.

    A real table has no true line, so there each fit is compared with its own answer at ε = 0.
    """,
    maths=r"""
    Huber's model draws from $(1 - \epsilon)\,G + \epsilon H$. Here the share of bad points is $\epsilon$ to
    the nearest point. Each fit solves
    $$
    \min_{b,\,\mathbf{w}} \sum_i \rho\big(y_i - b - \langle\mathbf{w}, \mathbf{x}_i\rangle\big)
    $$

    | Loss | Cost $\rho(t)$ |
    |---|---|
    | Squared | $\frac12 t^2$ |
    | Absolute | $\lvert t\rvert$ |
    | Huber | $\frac12 t^2$ up to $\lvert t\rvert = \eta$, then $\eta\lvert t\rvert - \frac12\eta^2$ |

    The error is the root mean square gap between two lines, over the clean $\mathbf{x}_i$.
    """,
    code=(contamination.contaminate, reweighting.reweight, reweighting.reweight_to_the_end),
    tries={
        "Where it breaks: leverage points tilt all three": "?view=contamination&kind=leverage&eps=0.2",
        "Tukey's loss from a high-breakdown start shrugs them off": (
            "?view=contamination&kind=leverage&redescending=tukey&eps=0.2"
        ),
        "Four giant stars turn the slope's sign": "?view=contamination&data=stars&redescending=tukey&eps=0",
    },
)

OUTLIER = View(
    "outlier",
    "One outlier",
    outlier_controls,
    outlier.scene,
    idea="""
    Think of each point as tied to the line. The slope of the loss, its *influence*, is how hard the point
    pulls, and the fit is where all the pulls balance. The squared loss is a spring: twice as far, twice the
    pull, without limit. Under the absolute loss, and under Huber's beyond η, the pull is constant, so
    moving the point further changes nothing. A redescending loss lets go.
    """,
    maths=r"""
    At the fit, with residuals $r_i$,
    $$
    \sum_i \rho'(r_i) = 0, \qquad \sum_i \rho'(r_i)\,\mathbf{x}_i = \mathbf{0}.
    $$
    Huber's $\rho'(t)$ is $t$ clipped to $[-\eta, \eta]$. Nothing clips $\mathbf{x}_i$.

    The curves are drawn in units of $\eta$, with the absolute loss as $\eta\lvert t\rvert$. Each marker sits
    at the point's residual under that loss's own fit, and may leave the plot.
    """,
    code=(regression.Loss.weight, regression.Loss.influence, reweighting.reweight),
    tries={
        "A loss that lets go": "?view=outlier&redescending=tukey",
        "Where it breaks: one point, moved sideways, takes every convex fit along": (
            "?view=outlier&way=leverage&distance=100"
        ),
    },
)

THRESHOLD = View(
    "eta",
    "Drag η",
    threshold_controls,
    threshold.scene,
    idea="""
    Huber's loss squares the residuals inside the band, and charges the rest by their distance. A band wide
    enough for every point gives least squares. As it narrows, the fit becomes the absolute one. The useful
    range is about the size of the honest noise: wide enough to average it, narrow enough to leave the
    outliers outside.

    The absolute fit here is the exact optimum of its linear programme. When several lines tie for that, Huber's
    may end on another of them.
    """,
    maths=r"""
    $$
    \rho_\eta(t) = \begin{cases} \frac12 t^2, & |t| \le \eta \\ \eta|t| - \frac12\eta^2, & |t| \ge \eta \end{cases}
    $$
    As $\eta \to \infty$, $\rho_\eta(t) \to \frac12 t^2$. As $\eta \to 0$ the loss itself vanishes, but
    $\rho_\eta(t)/\eta \to |t|$. Multiplying a loss by a constant does not move its fit, so the plot scales each
    curve to reach 1 at the edge.
    """,
    code=(reweighting.reweight, absolute.least_absolute),
    tries={
        "Six years of phone calls in the wrong unit": "?view=eta&data=phones",
        "Where it breaks: no η gets the stars' slope right": "?view=eta&data=stars",
    },
)

MOREAU = View(
    "moreau",
    "Moreau envelope",
    moreau_controls,
    moreau.scene,
    idea="""
    Split a residual $t$ into an outlier $s$ and ordinary noise $t - s$. The noise is charged by its square,
    and the outlier by its size. For a small $t$ the corner of $|s|$ holds the minimum at $s = 0$. Past η it is
    cheaper to call all the excess an outlier. The cost of the best split is Huber's loss.

    The thick curve comes from a numerical search that knows no formula. That checks the identity at these
    stops; the lines beside this prove it.
    """,
    maths=r"""
    $$
    M^\eta_{|\cdot|}(t) = \min_s\ \tfrac12 (s - t)^2 + \eta|s|
    $$
    The objective is convex, so $s$ is optimal when $t - s \in \eta\,\partial|s|$. That gives the soft threshold
    $$
    s^* = \operatorname{sign}(t)\,\max(|t| - \eta,\ 0).
    $$
    Putting it back gives $\frac12 t^2$ for $|t| \le \eta$, and $\eta|t| - \frac12\eta^2$ otherwise.
    """,
    code=(regression.moreau_objective, regression.soft_threshold, regression.moreau_by_search),
    tries={
        "The minimiser sticks at the corner": "?view=moreau&eta=1&t=0.7",
        "Where it breaks: with a large η, hardly anything is an outlier": "?view=moreau&eta=3&t=3",
    },
)

VARIATIONAL = View(
    "variational",
    "Reweighting",
    variational_controls,
    variational.scene,
    idea="""
    Let each point buy a discount: its squared loss is multiplied by a weight η between 0 and 1, for a fee
    ψ(η). Every weight gives a parabola, and the lowest one at each residual traces a robust loss.

    That suggests an algorithm. Give each point its best weight, solve weighted least squares, and repeat.
    With a fixed threshold neither step can raise the total. But of these six losses only Huber's is convex,
    so the others can come to rest on the wrong line.
    """,
    maths=r"""
    $$
    \tilde\ell(t) = \min_{\eta \in [0, 1]} \eta \cdot \ell(t) + \psi(\eta), \qquad \ell(t) = \tfrac12 t^2
    $$
    With threshold $c$ and $u = t/c$:

    | Loss $\rho = \tilde\ell$ | Penalty $2\psi(\eta)/c^2$ | Best $\eta$ |
    |---|---|---|
    | Huber | $1/\eta - 1$ | $\min(1, 1/\lvert u\rvert)$ |
    | Truncated | $1 - \eta$ | 1 if $\lvert u\rvert < 1$, else 0 |
    | Geman–McClure | $(1 - \sqrt\eta)^2$ | $(1 + u^2)^{-2}$ |
    | Welsch | $1 - \eta + \eta\log\eta$ | $e^{-u^2}$ |
    | Cauchy | $\eta - 1 - \log\eta$ | $(1 + u^2)^{-1}$ |
    | Tukey | $(1 - 3\eta + 2\eta^{3/2})/3$ | $(1 - u^2)_+^2$ |
    """,
    code=(reweighting.reweight, regression.Loss.weight, regression.Loss.psi),
    tries={
        "Slide along Tukey's envelope": "?view=variational&loss=tukey&drag=t",
        "Where it breaks: from least squares, the giant stars keep their weight": (
            "?view=variational&loss=tukey&data=stars&rule=scaled&round=20"
        ),
        "The same from a high-breakdown start": (
            "?view=variational&loss=tukey&data=stars&rule=scaled&safe_start=1&round=20"
        ),
    },
)

EFFICIENCY = View(
    "efficiency",
    "Gauss against Laplace",
    efficiency_controls,
    efficiency.scene,
    idea="""
    Robustness is insurance, and it has a premium. Draw the noise again and again, and fit each sample. If
    the noise is exactly Gaussian, Gauss's least squares scatters least, and Laplace's absolute loss wastes
    over a third of the data. A few bad points in a hundred reverse the order. Huber's loss stays close to
    the better of the two throughout.

    All three fit the same samples, in which each point turns bad independently with probability ε. With
    1,000 samples a spread is uncertain by 2 to 3%.
    """,
    maths=r"""
    The spread is the slope's root mean square error, divided by its exact value for least squares on clean
    data. In large samples the variance is proportional to
    $$
    \frac{\mathbb{E}\,\rho'(r)^2}{\big(\mathbb{E}\,\rho''(r)\big)^2}.
    $$
    Under Gaussian noise that is 1 for the squared loss, $\pi/2$ for the absolute loss, and $1/0.95$ for Huber's
    at $\eta = 1.345\,\sigma$. With five times the noise in a share $\epsilon$, the first becomes
    $1 + 24\,\epsilon$.
    """,
    code=(contamination.contaminate, regression.sweep),
    tries={
        "The premium, on clean data": "?view=efficiency&eps=0",
        "Where it breaks: under Cauchy noise least squares has infinite variance": (
            "?view=efficiency&kind=tails&eps=0.05"
        ),
    },
)

LESSON = Lesson(
    TOPIC,
    (CONTAMINATION, OUTLIER, THRESHOLD, MOREAU, VARIATIONAL, EFFICIENCY),
    notation={
        r"\mathbf{x}_i,\ y_i": "the predictors and the response of point $i$",
        r"b,\ \mathbf{w}": "the intercept and the coefficients",
        r"t,\ r_i": "a residual in general, and that of point $i$",
        r"\rho,\ \rho'": r"a loss and its influence. The slides write $M^\eta_{|\cdot|}$ or $\tilde\ell$ for $\rho$",
        r"\epsilon,\ G,\ H": "the share of bad points, the clean distribution and the contaminating one",
        r"\eta": "Huber's threshold. Under Reweighting it is a point's weight instead, as on the slides",
        r"c,\ \psi": "under Reweighting, the threshold and the price of a weight",
        "s": "the part of a residual that is put down to an outlier",
        r"\sigma": "the standard deviation of the clean noise",
    },
    references=(
        "Huber, *Robust estimation of a location parameter*, Annals of Mathematical Statistics 35, 1964.",
        "Moreau, *Fonctions convexes duales et points proximaux dans un espace hilbertien*, 1962.",
        "Black and Rangarajan, *On the unification of line processes, outlier rejection, and robust statistics "
        "with applications in early vision*, IJCV 19, 1996.",
        "Portnoy and Koenker, *The Gaussian hare and the Laplacian tortoise*, Statistical Science 12, 1997.",
        "Rousseeuw and Leroy, *Robust Regression and Outlier Detection*, Wiley, 1987.",
        "Yaoliang Yu, *Robustness*, CS480/680 lecture 17, University of Waterloo, 2024.",
    ),
)
