"""Robust losses: squared against absolute against Huber."""

from dataclasses import replace

from robustlab import regression
from robustlab.lessons.losses import (
    TOPIC,
    breakdown,
    cost,
    efficiency,
    moreau,
    outlier,
    threshold,
    variational,
)
from robustlab.lessons.losses import contamination as contaminated
from robustlab.lessons.losses import controls as pick
from robustlab.lessons.losses.settings import Settings
from robustlab.regression import absolute, contamination, reweighting, trimmed
from robustlab.stage import Controls, Lesson, View


def contamination_controls(c: Controls) -> Settings:
    source, kind = pick.source(c, 100), pick.kind(c)
    eps = pick.position(c, "eps", "share", contaminated.USUAL_EPS if source.data.truth else 0)
    source = pick.clicked(c, source, pick.bad_at(eps))
    return Settings(source, kind, **pick.redescending(c), threshold=pick.threshold(c, source))


def way(c: Controls, label: str) -> str:
    ways = {"vertical": "Up", "leverage": "Sideways"}
    return c.choice("way", label, ways, help="A point that moves sideways becomes a leverage point.")


def outlier_controls(c: Controls) -> Settings:
    source, moves = pick.source(c, 20), way(c, "The point moves")
    gone = pick.position(c, "distance", moves, 1 if source.data.truth else 0) > 0
    source = pick.clicked(c, source, lambda sample: gone & (sample.ids == outlier.traveller(sample)))
    return Settings(source, moves, **pick.redescending(c), threshold=pick.threshold(c, source))


def breakdown_controls(c: Controls) -> breakdown.Breakdown:
    return breakdown.Breakdown(way(c, "The points move"), c.seed(help="Another seed draws other points."))


def threshold_controls(c: Controls) -> Settings:
    settings = pick.spoiled(c, 30)
    pick.position(c, "eta", ("threshold", settings.source.data.response))
    return replace(settings, fit=c.extra("fit", "Another fit", help="It is drawn with Huber's fit."))


def cost_controls(c: Controls) -> int:
    counts = {count: count for count in ("1", "5", "15")}
    return int(c.choice("columns", "Predictors", counts, default="5", help="The number of columns of X."))


def moreau_controls(c: Controls) -> float:
    return c.slider("eta", "η", 0.1, 3, step=0.1, default=1, help="The price of each unit of outlier.")


def variational_controls(c: Controls) -> variational.Variational:
    loss = c.choice(
        "loss", "Loss", pick.TITLES, default="cauchy", help="Each has its own penalty ψ for a weight."
    )
    help = "Step through the reweighting of a data set, or move one residual along the envelope."
    if c.choice("drag", "Drag", {"round": "The round", "t": "A residual"}, help=help) == "t":
        return variational.Variational(loss)
    data = pick.spoiled(c, 30)
    with c.more("Threshold and start"):
        fixed, start = pick.threshold(c, data.source, "c", loss, "fixed"), pick.start(c, False)
    return variational.Variational(loss, Settings(data.source, data.kind, data.eps, fixed, start=start))


def efficiency_controls(c: Controls) -> Settings:
    source = pick.clicked(c, pick.source(c, 50), pick.bad_at(0))
    pick.position(c, "eps", "share")
    return Settings(source, pick.kind(c, "wide", "tails"), threshold=pick.threshold(c, source))


CONTAMINATION = View(
    "contamination",
    "Drag ε",
    contamination_controls,
    contaminated.scene,
    idea="""
    We fit a line to points. A point's *residual* is its vertical distance from the line, and a *loss* says
    what each residual costs. The fit is the line with the least total cost. Here a share ε of the points is
    *bad*: these points come from another distribution, and the fit does not know which ones they are.

    The squared loss charges very much for a large residual, so least squares moves towards the first bad
    points. The absolute loss grows only in proportion to the residual. Huber's loss is squared up to a
    threshold η, and grows like the absolute loss beyond it. Both fits stay near the true line much longer.
    By default η follows an estimate of the noise. Many bad points raise that estimate, so a fixed η lasts longer.

    A *leverage point* is a bad point with an unusual $x$. It tilts all three lines. A *redescending* loss, such
    as Tukey's, nearly stops growing for large residuals. It can ignore such points if it starts near the right line.

    A real table has no true line. It opens unchanged, and each fit is compared with its own line at ε = 0.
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
        "Where it breaks: leverage points tilt all three lines": "?view=contamination&kind=leverage&eps=0.2",
        "Tukey's loss ignores the same leverage points": (
            "?view=contamination&kind=leverage&redescending=tukey&eps=0.2"
        ),
        "Four giant stars reverse the sign of the slope": "?view=contamination&data=stars&redescending=tukey&eps=0",
    },
)

OUTLIER = View(
    "outlier",
    "One outlier",
    outlier_controls,
    outlier.scene,
    idea="""
    The derivative of the loss at a point's residual is called the point's *influence*. It says how strongly
    the point pulls the line towards itself. The fit is the line at which all the influences cancel.

    Under the squared loss, a point that is twice as far has twice the influence, without any limit. Under
    the absolute loss, and under Huber's beyond η, the influence is constant. Moving the point farther up
    then changes nothing. Under a redescending loss, the influence falls back towards 0.
    """,
    maths=r"""
    At the fit, with residuals $r_i$,
    $$
    \sum_i \rho'(r_i) = 0, \qquad \sum_i \rho'(r_i)\,\mathbf{x}_i = \mathbf{0}.
    $$
    Huber's $\rho'(t)$ is $t$ clipped to $[-\eta, \eta]$. The factor $\mathbf{x}_i$ has no such limit, which
    is why a leverage point is dangerous.

    The curves are drawn in units of $\eta$, with the absolute loss as $\eta\lvert t\rvert$. Each marker sits
    at the point's residual under that loss's own fit, and may leave the plot.
    """,
    code=(regression.Loss.weight, regression.Loss.influence, reweighting.reweight),
    tries={
        "Tukey's loss gives a far point no influence": "?view=outlier&redescending=tukey",
        "Where it breaks: one point that moves sideways tilts all three lines": (
            "?view=outlier&way=leverage&distance=100"
        ),
    },
)

BREAKDOWN = View(
    "breakdown",
    "Breakdown point",
    breakdown_controls,
    breakdown.scene,
    idea="""
    How many bad points can a fit withstand? Take a share ε of the points, and move them away by a distance D.
    If the fit's error grows without limit as D grows, we say that the fit *breaks down*. The *breakdown point*
    is the smallest share of points that can cause this, when they may be put anywhere.

    One point is enough for least squares, so its breakdown point is $1/n$, which is almost 0. The absolute
    loss and Huber's withstand many points that move up. But one leverage point is enough for them too, so
    their breakdown point is also $1/n$.

    *Least trimmed squares* fits only the half of the points that it can fit best. Its breakdown point is close
    to ½, and so it is called a *high-breakdown* start for Tukey's loss. No reasonable method can pass ½, because
    the bad points could then form a line of their own with more points than the true one.
    """,
    maths=r"""
    Let $Z$ be the $n$ clean points, and let $Z_m$ be any data set in which $m$ of them have been replaced. The
    breakdown point of a fit $\hat{\mathbf{w}}$ is
    $$
    \epsilon^* = \min\left\{\frac{m}{n} : \sup_{Z_m} \|\hat{\mathbf{w}}(Z_m) - \hat{\mathbf{w}}(Z)\| = \infty\right\}.
    $$
    The picture tries only one placement. The $m$ points with the largest $x$ move up by $D$ and, if they move
    sideways, also to the right by $\sqrt D$. So a jump in the picture is an upper bound on $\epsilon^*$.

    A computer cannot make $D$ infinite. We report a breakdown when the last tenfold step in $D$ more than
    doubles the error.
    """,
    code=(breakdown.sent_away, breakdown.has_broken_down, trimmed.least_trimmed),
    tries={
        "One point is enough for least squares": "?view=breakdown&eps=0.01",
        "One leverage point is enough for the absolute loss and Huber's": "?view=breakdown&way=leverage&eps=0.01",
        "Where it breaks: no fit withstands more than half": "?view=breakdown&eps=0.55",
    },
)

THRESHOLD = View(
    "eta",
    "Drag η",
    threshold_controls,
    threshold.scene,
    idea="""
    The band reaches η above and below Huber's line. Huber's loss squares the residuals inside the band, and
    charges the others in proportion to their size. If the band holds every point, the fit is least squares.
    As the band narrows, the fit approaches the absolute fit. A useful η is about as large as the noise of the
    clean points. Then most clean points are inside the band, and the outliers are outside it.

    Sometimes several lines have the same least absolute loss. Huber's fit may then approach another one than
    the line shown here.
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
        "Six years of phone calls were recorded in the wrong unit": "?view=eta&data=phones",
        "Where it breaks: no η gives the stars a rising line": "?view=eta&data=stars",
    },
)

MOREAU = View(
    "moreau",
    "Moreau envelope",
    moreau_controls,
    moreau.scene,
    idea="""
    Split a residual $t$ into an outlier part $s$ and ordinary noise $t - s$. The noise costs half its square,
    and the outlier part costs η times its size. For a small $t$, the cheapest split has $s = 0$. When $|t|$ is
    above η, it is cheaper to put all of the excess into $s$. The cost of the cheapest split is Huber's loss.
    A function that is made from $|s|$ in this way is called the *Moreau envelope* of $|s|$.

    The thick curve comes from a numerical search that does not use Huber's formula. It checks the identity
    at these values of $t$. The proof is in the mathematics for this view.
    """,
    maths=r"""
    $$
    M^\eta_{|\cdot|}(t) = \min_s\ \tfrac12 (s - t)^2 + \eta|s|
    $$
    The objective is convex, so $s$ is optimal when $t - s \in \eta\,\partial|s|$. Here $\partial|s|$ is the
    sign of $s$, or the whole interval $[-1, 1]$ at $s = 0$. The solution is called the soft threshold:
    $$
    s^* = \operatorname{sign}(t)\,\max(|t| - \eta,\ 0).
    $$
    Putting it back gives $\frac12 t^2$ for $|t| \le \eta$, and $\eta|t| - \frac12\eta^2$ otherwise.
    """,
    code=(regression.moreau_objective, regression.soft_threshold, regression.moreau_by_search),
    tries={
        "For a small t, the best s is exactly 0": "?view=moreau&eta=1&t=0.7",
        "Where it breaks: with a large η, hardly anything is an outlier": "?view=moreau&eta=3&t=3",
    },
)

VARIATIONAL = View(
    "variational",
    "Reweighting",
    variational_controls,
    variational.scene,
    idea="""
    Give each point a *weight* η between 0 and 1, and multiply its squared loss by that weight. A small weight
    costs a penalty ψ(η), or every weight would be 0. Each weight gives a parabola in the residual. The lowest
    parabola at each residual traces a robust loss.

    This gives an algorithm, called *iteratively reweighted least squares*. In each round, give every point
    its best weight, and then solve least squares with those weights. With a fixed threshold, neither step can
    raise the total loss. Huber's loss is convex, so the rounds lead to its best line. The other five losses
    are not convex, and their rounds can end at a wrong line.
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
        "From a high-breakdown start, the giant stars lose their weight": (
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
    Robustness has a cost when the data is clean. To measure it, we draw the noise many times and fit each
    sample. The *spread* says how much the fitted slope varies between samples. If the noise is exactly
    Gaussian, least squares (Gauss's method) has the smallest spread. The absolute loss (Laplace's method)
    needs about 57% more points for the same spread. With a few bad points in a hundred, the order is
    reversed. Huber's loss stays close to the better of the two.

    All three fit the same samples, in which each point is bad with probability ε, independently of the others.
    With 1,000 samples, a spread is uncertain by 2 to 3%.
    """,
    maths=r"""
    The spread is the slope's root mean square error, divided by its exact value for least squares on clean
    data. In large samples the variance is proportional to a number $V$. For the squared loss and Huber's,
    $$
    V = \frac{\mathbb{E}\,\rho'(r)^2}{\big(\mathbb{E}\,\rho''(r)\big)^2}.
    $$
    That formula does not apply to the absolute loss, whose $\rho'$ jumps at 0. If the noise has density $f$
    and median 0, the absolute loss has
    $$
    V = \frac{1}{4 f(0)^2}.
    $$
    Under Gaussian noise, $V/\sigma^2$ is 1 for the squared loss, $\pi/2$ for the absolute loss, and $1/0.95$ for
    Huber's at $\eta = 1.345\,\sigma$. If a share $\epsilon$ of the points has five times the noise, the first becomes
    $1 + 24\,\epsilon$ and the second $(\pi/2)/(1 - 0.8\,\epsilon)^2$.
    """,
    code=(contamination.contaminate, regression.sweep),
    tries={
        "The cost of robustness on clean data": "?view=efficiency&eps=0",
        "Where it breaks: under Cauchy noise least squares has infinite variance": (
            "?view=efficiency&kind=tails&eps=0.05"
        ),
    },
)

COST = View(
    "cost",
    "Hare and tortoise",
    cost_controls,
    cost.scene,
    idea="""
    If the absolute loss is more robust, why did least squares become the usual method? One reason is the time
    to compute it. Least squares needs one system of linear equations. The absolute loss needs a *linear
    programme*, which minimises a linear cost under linear constraints. Portnoy and Koenker named the two after
    the story of a race between a fast hare and a slow tortoise.

    The classic *simplex method* moves from one corner of the allowed region to the next. It needs more steps
    as $n$ grows, so it falls further and further behind. An *interior-point method* crosses the inside of the
    region in a few dozen steps, and each step is a weighted least squares problem. On a large table it can also
    set aside the points that are clearly above or below the line. Its time then grows about as fast as that of
    least squares.
    """,
    maths=r"""
    With a column of ones in $X$, least squares solves $X^\top X\mathbf{w} = X^\top\mathbf{y}$. For $d$ predictors
    that takes about $n d^2$ operations.

    For the absolute loss, write each residual as $u_i - v_i$, its parts above and below the line:
    $$
    \min_{\mathbf{w},\ \mathbf{u} \ge 0,\ \mathbf{v} \ge 0}\ \sum_i (u_i + v_i)
    $$
    subject to
    $$
    X\mathbf{w} + \mathbf{u} - \mathbf{v} = \mathbf{y}.
    $$
    The simplex method here is SciPy's general solver, applied to this programme. A simplex method that is
    written only for regression would be faster. On these axes, a time proportional to $n^k$ is a line of slope $k$.
    """,
    code=(cost.by_simplex, absolute.least_absolute, cost.milliseconds),
    tries={
        "Where it breaks: the simplex method on 2,000 points": "?view=cost&rows=2000",
        "The interior-point method on 100,000 points": "?view=cost&rows=100000",
    },
)

LESSON = Lesson(
    TOPIC,
    (CONTAMINATION, OUTLIER, BREAKDOWN, THRESHOLD, MOREAU, VARIATIONAL, EFFICIENCY, COST),
    notation={
        r"\mathbf{x}_i,\ y_i": "the predictors and the response of point $i$",
        r"b,\ \mathbf{w}": "the intercept and the coefficients",
        r"t,\ r_i": "a residual in general, and that of point $i$",
        r"\rho,\ \rho'": r"a loss and its influence. The slides write $M^\eta_{|\cdot|}$ or $\tilde\ell$ for $\rho$",
        r"\epsilon,\ G,\ H": "the share of bad points, the clean distribution and the contaminating one",
        r"\eta": "Huber's threshold. Under Reweighting it is a point's weight instead, as on the slides",
        r"c,\ \psi": "under Reweighting, the threshold and the penalty for a weight",
        "s": "the outlier part of a residual",
        r"\sigma,\ f": "the standard deviation of the clean noise, and the density of the noise",
        r"n,\ d,\ D": "the numbers of points and of predictors, and how far the bad points are moved",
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
