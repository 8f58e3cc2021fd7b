"""The Lasso as robust regression: the geometry, the proof, ways to break it, and the path."""

from robustlab import lasso
from robustlab.lasso import game, signs, solver
from robustlab.lasso.claims import Claim
from robustlab.lasso.proof import Proof
from robustlab.lessons.lasso import TOPIC, checks, geometry, path
from robustlab.lessons.lasso import controls as pick
from robustlab.stage import Lesson, View

GEOMETRY = View(
    "geometry",
    "The geometry",
    pick.geometry,
    geometry.scene,
    idea=r"""
    An adversary may change each column of $X$ by a vector of length $\lambda$. Column $j$ is multiplied by
    the weight $w_j$, so this change can move the prediction by $\lambda|w_j|$ in any direction. Each small
    circle shows these moves for one column. The error is largest when every move points directly away from
    $\mathbf{y}$, because then the lengths add up. Their sum is the Lasso's penalty. A column whose weight is 0
    cannot be used by the adversary.

    The full picture has one dimension for each row. We draw a plane through it and choose both perturbations
    inside this plane, so every length is true. The six largest weights get a circle.
    """,
    maths=r"""
    With $\mathbf{r} = \mathbf{y} - X\mathbf{w}$, the error vector under attack is
    $$
    (X + Z)\mathbf{w} - \mathbf{y} = -\mathbf{r} + \sum_j w_j \mathbf{z}_j .
    $$
    Term $j$ ranges over a ball of radius $\lambda|w_j|$, so the sum ranges over a ball of radius
    $\lambda\|\mathbf{w}\|_1$ round $-\mathbf{r}$. Its furthest point from 0 is at distance
    $\|\mathbf{r}\|_2 + \lambda\|\mathbf{w}\|_1$.
    """,
    code=(lasso.worst_case,),
    tries={
        "The robust fit drops columns as λ grows": "?view=geometry&w=robust",
        "When the fit is exact, every direction is equally bad": "?view=geometry&noise=0",
        "Where it breaks: least squares on nearly equal columns": "?view=geometry&rows=10&correlation=0.95",
    },
)

PROOF = View(
    "proof",
    "The proof, line by line",
    pick.proof,
    checks.scene,
    idea="""
    To show that a maximum equals a number, we show that no $Z$ exceeds the number (lines 1 to 4) and that
    one $Z$ reaches it (lines 7 and 8). This holds for every $\\mathbf{w}$, so the two sides have the same
    minimum (line 9). Line 10 shows that our solver has found this minimum.

    Lines 5, 6 and 11 are **experiments**. They are not steps of the proof: they only search for a counterexample.

    **Numbers check a proof; they do not replace it.** A tick says that a line held on this data, to the
    tolerance shown. Only the argument covers all data, but one cross is enough to refute a line.
    Lines 1 to 4 are tried on every $Z$ from the first two experiments, and drawn for one of them. The random
    $Z$ lie in the span of the columns and $\\mathbf{y}$, where they do more harm than in other directions.
    """,
    maths=r"""
    **Theorem.** For every $\mathbf{w}$,
    $$
    \max_{Z:\ \text{each } \|\mathbf{z}_j\|_2 \le \lambda} \|(X + Z)\mathbf{w} - \mathbf{y}\|_2
    = \|\mathbf{r}\|_2 + \lambda\|\mathbf{w}\|_1 .
    $$
    **Upper bound.** If every $\|\mathbf{z}_j\|_2 \le \lambda$, the triangle inequality gives
    $$
    \|Z\mathbf{w} - \mathbf{r}\|_2 \le \|\mathbf{r}\|_2 + \sum_j |w_j|\,\|\mathbf{z}_j\|_2
    \le \|\mathbf{r}\|_2 + \lambda\|\mathbf{w}\|_1 .
    $$
    **Attained.** Take $\mathbf{z}_j = -\lambda \operatorname{sign}(w_j)\,\mathbf{u}$. Then
    $Z\mathbf{w} - \mathbf{r} = -(\|\mathbf{r}\|_2 + \lambda\|\mathbf{w}\|_1)\,\mathbf{u}$. ∎

    **The certificate.** If $\|\mathbf{v}\|_2 \le 1$ and $\|X^\top\mathbf{v}\|_\infty \le \lambda$, then
    $$
    \mathbf{y}^\top\mathbf{v} = \mathbf{r}^\top\mathbf{v} + \mathbf{w}^\top X^\top\mathbf{v}
    \le \|\mathbf{r}\|_2 + \lambda\|\mathbf{w}\|_1
    $$
    for every $\mathbf{w}$. scikit-learn minimises
    $\frac{1}{2n}\|\mathbf{r}\|_2^2 + \alpha\|\mathbf{w}\|_1$, which has the same solution at
    $\alpha = \lambda\|\mathbf{r}^*\|_2/n$, provided that $\mathbf{r}^* \ne 0$.
    """,
    code=(lasso.worst_case, game.ascend, game.attacked_error, game.minimax, solver.feasible),
    tries={
        "Watch gradient ascent reach the bound, for a w of your own": "?view=proof&w=own&line=6",
        "The game finds the Lasso's zeros on real data": "?view=proof&data=diabetes&lam=0.1&line=9",
        "Where it breaks: an exact fit has no alpha": "?view=proof&rows=10&columns=30&lam=0.05&line=11",
    },
    proof=True,
)

BREAK = View(
    "break",
    "Break it",
    pick.broken,
    checks.scene,
    idea="""
    Change one part of the theorem, and run the same checks. The slider goes to the first line that fails.
    Step forward to see which later lines fail too. A penalty that is too small fails in the upper bound.
    A penalty that is too large is a valid bound, but it fails because no $Z$ attains it.

    A wrong claim can pass on a special example, such as $\\lambda = 0$ or a $\\mathbf{w}$ with one non-zero
    weight. That is why numbers do not replace a proof.
    """,
    in_app="On small data, the download of the numbers holds the counterexample $Z$ in full.",
    maths=r"""
    | Budget | The true maximum |
    |---|---|
    | each $\lVert\mathbf{z}_j\rVert_2 \le \lambda$ | $\lVert\mathbf{r}\rVert_2 + \lambda\lVert\mathbf{w}\rVert_1$ |
    | $\lVert Z\rVert_F \le \lambda$ | $\lVert\mathbf{r}\rVert_2 + \lambda\lVert\mathbf{w}\rVert_2$ |
    | each entry within $\pm\lambda$ | $\sqrt{\sum_i (\lvert r_i\rvert + \lambda\lVert\mathbf{w}\rVert_1)^2}$ |

    With the squared norm the maximum is $(\|\mathbf{r}\|_2 + \lambda\|\mathbf{w}\|_1)^2$, and not the
    ordinary Lasso's $\|\mathbf{r}\|_2^2 + \lambda\|\mathbf{w}\|_1$.

    For your own penalty $c\,\lambda\|\mathbf{w}\|_p$, the built $Z$ uses the gradient of
    $\|\mathbf{w}\|_p$ in place of $\operatorname{sign}(\mathbf{w})$.
    """,
    code=(Claim.penalty, Claim.construct, Proof.spend, Proof.feasible, Proof.attained),
    tries={
        "Where it breaks: the ordinary Lasso's squared norm": "?view=break&change=squared",
        "A penalty twice too large is a bound, but never attained": "?view=break&change=guess&p=1&factor=2",
        "Repair the Frobenius budget with ‖w‖₂": "?view=break&change=guess&against=frobenius",
    },
)

PATH = View(
    "path",
    "The path",
    pick.path,
    path.scene,
    idea=r"""
    Least squares has the smallest error when nobody attacks. But the adversary can add $\lambda$ to the error
    for each unit of weight, so its worst-case error rises in a straight line. The robust fit accepts a slightly
    larger error without attack, and drops each column that adds more risk than it removes error. Its weights
    reach exactly zero, and from $\lambda_{\max}$ upwards all of them are zero.

    Where many $\mathbf{w}$ fit equally well, "least squares" is one with the smallest $\|\mathbf{w}\|_1$, which
    has the smallest worst-case error among them.
    """,
    in_app="The download of the numbers gives both fits in the data's own units.",
    maths=r"""
    $$
    \mathbf{w}^* \in \arg\min_{\mathbf{w}} \|X\mathbf{w} - \mathbf{y}\|_2 + \lambda\|\mathbf{w}\|_1
    $$
    $$
    \lambda_{\max} = \frac{\|X^\top\mathbf{y}\|_\infty}{\|\mathbf{y}\|_2}
    $$
    The *dual vector* $\mathbf{v}$ maximises $\mathbf{y}^\top\mathbf{v}$ subject to $\|\mathbf{v}\|_2 \le 1$ and
    $\|X^\top\mathbf{v}\|_\infty \le \lambda$. It equals $\mathbf{r}/\|\mathbf{r}\|_2$ when $\mathbf{r} \ne 0$, and it
    also exists when the fit is exact. Column $j$ can have a non-zero weight only where
    $|\mathbf{x}_j^\top\mathbf{v}| = \lambda$.

    No $\mathbf{w}$ has an objective below $\mathbf{y}^\top\mathbf{v}$. The *duality gap* is the objective minus this
    lower bound, as a share of the objective. A gap near 0 shows that the fit is optimal.
    """,
    code=(signs.by_lars, solver.with_signs, solver.feasible, lasso.lambda_max),
    tries={
        "Which measurements predict diabetes?": "?view=path&data=diabetes&lam=0.3",
        "More columns than rows: the fit stays exact for a while": "?view=path&rows=15&columns=30&lam=0.05",
        "Where it breaks: of two equal columns, either one may be kept": "?view=path&awkward=1",
    },
)

LESSON = Lesson(
    TOPIC,
    (GEOMETRY, PROOF, BREAK, PATH),
    notation={
        r"X,\ \mathbf{x}_j,\ \mathbf{y}": "the centred data: $n$ rows, column $j$ (of length 1), and the response",
        r"\mathbf{w},\ \mathbf{w}^*": "any weights, and the robust fit's",
        r"Z,\ \mathbf{z}_j": "the adversary's change to $X$, and its column $j$",
        r"\lambda": "the budget: the greatest length of a column of $Z$",
        r"\mathbf{r},\ \mathbf{u}": r"the residual $\mathbf{y} - X\mathbf{w}$, "
        "and the unit vector along it (any unit vector if it is 0)",
        r"\mathbf{v}": "the dual vector, which gives a lower bound on the objective",
        r"\alpha": "the strength of the penalty in scikit-learn's Lasso",
    },
    references=(
        "Xu, Caramanis and Mannor, *Robust regression and Lasso*, IEEE Trans. Information Theory, 2010.",
        "Belloni, Chernozhukov and Wang, *Square-root Lasso*, Biometrika, 2011.",
        "Efron, Hastie, Johnstone and Tibshirani, *Least angle regression*, Annals of Statistics, 2004.",
        "Yaoliang Yu, *Robustness*, CS480/680 lecture 17, University of Waterloo, 2024.",
    ),
)
