"""Boosting under label noise: Long and Servedio's two examples, and a loss that is not convex."""

from robustlab import boosting
from robustlab.lessons.boosting import TOPIC, four, training
from robustlab.stage import Controls, Lesson, View


def four_controls(c: Controls) -> four.Settings:
    names = {loss: loss.capitalize() for loss in four.LOSSES}
    return four.Settings(
        c.choice(
            "loss", "Loss", names, help="AdaBoost uses the exponential loss, and LogitBoost the logistic."
        ),
        c.slider(
            "gamma",
            "Margin γ",
            0.01,
            0.16,
            step=0.005,
            default=0.05,
            help="How close three points are to the perfect boundary.",
        ),
    )


def training_controls(c: Controls) -> training.Settings:
    sizes = (100, 200, 500, 1000, 2000, 4000, 8000)
    return training.Settings(
        c.slider(
            "noise", "Noise ε", 0, 0.49, step=0.01, default=0.1, help="The chance that a label is flipped."
        ),
        int(c.scale("points", "Points", sizes, default=4000, help="More data does not help a convex loss.")),
        c.seed(help="Another seed draws other points and flips."),
    )


FOUR = View(
    "four",
    "Four points",
    four_controls,
    four.scene,
    idea="""
    A *weak learner* is a simple classifier that is only a little better than guessing. *Boosting* combines
    weak learners: it gives each one a weight, and predicts with the sign of their weighted sum. A point's
    *margin* is that sum times the point's label, so it is positive when the prediction is right. A booster
    chooses the weights that minimise a loss on the margins. *Label noise* flips each label with probability ε.

    Here there are two weak learners, and a point's coordinates are their outputs. The first learner alone gets
    all four points right. The points have three roles:

    - The *large-margin point* lies far from the boundary. When its label is flipped, a convex loss charges
      very much for it. So the booster keeps the first weight small.
    - The *puller* gains most from the second learner, so it pulls the weights towards that learner.
    - The two *penalisers* lie on top of each other, and the second learner is wrong on them. They are the
      penalty for following the puller, because the boundary turns until they are on its wrong side.

    The cause is not overfitting or a poor optimiser. The picture shows the exact minimiser of the loss averaged
    over all flips. At ε = 0 the weights grow without limit, so the slider starts just above 0.
    """,
    maths=r"""
    **Theorem** (Long and Servedio). Let $\varphi$ be convex, non-increasing and continuously
    differentiable, with $\varphi'(0) < 0$ and $\varphi(z) \to 0$ as $z \to +\infty$. For each noise rate
    $\epsilon \in (0, \frac12)$ there is *some* data set, separable with a margin, on which minimising
    $$
    \frac1n \sum_i (1 - \epsilon)\,\varphi(y_i\langle\mathbf{w}, \mathbf{x}_i\rangle)
    + \epsilon\,\varphi(-y_i\langle\mathbf{w}, \mathbf{x}_i\rangle)
    $$
    gives a classifier that is no better than guessing on the clean labels.

    Here the points are $(1, 0)$, $(\gamma, 5\gamma)$, and $(\gamma, -\gamma)$ twice. The last two are wrong
    once $w_2 > w_1$.

    The slides say "all convex" boosters, but the conditions matter. For the convex $\varphi(z) = 1 - z$,
    noise only multiplies the gradient by $1 - 2\epsilon$, so the best $\mathbf{w}$ of a given length never
    turns. Nor does the theorem say that boosting fails on *every* noisy data set.
    """,
    code=(boosting.four_points, boosting.minimiser, boosting.exponential, boosting.logistic),
    tries={
        "Where it breaks: the logistic loss withstands more noise, but fails too": "?view=four&loss=logistic&eps=0.05",
        "A wider margin withstands 10% noise": "?view=four&gamma=0.1&eps=0.1",
        "A convex loss that the theorem does not cover": "?view=four&loss=linear&eps=0.4",
    },
)

ROUNDS = View(
    "rounds",
    "Step through the rounds",
    training_controls,
    training.rounds,
    idea="""
    Here real boosters train on a random sample. Each of 21 *weak learners*, or simple classifiers, votes −1
    or +1 on every point. Their plain majority is always right. In each *round*, the booster changes the weight
    of one learner.

    There are three kinds of point. On a *large-margin point*, all 21 learners are right. On a *puller*, only the
    first 11 are right, so it pulls the weight towards them. A *penaliser* needs the last 10 learners as well,
    so it is classified wrongly when they get too little weight.

    Without noise, both boosters find nearly equal weights. With noise, the flipped large-margin points keep the
    total weight small. The pullers move that weight to the first 11 learners, and many penalisers become wrong.
    More rounds do not help, because the booster is already close to the minimum of its loss.
    """,
    maths=r"""
    | Kind | Share | Votes that agree with $y$ |
    |---|---|---|
    | large margin | ¼ | all 21 |
    | puller | ¼ | the first 11 |
    | penaliser | ½ | a random 5 of the first 11, and 6 of the last 10 |

    A round gives point $i$ the weight $-\varphi'(y_i\langle\mathbf{w}, \mathbf{x}_i\rangle)$, picks the
    learner $j$ that does best under those weights (or worst, and negates it), and moves $w_j$ to where the
    loss is least. For $\varphi(z) = e^{-z}$ that is AdaBoost, and the step is
    $\frac12\log\frac{1 - e_j}{e_j}$ for a weighted error $e_j$.
    """,
    code=(boosting.boost, boosting.twenty_one),
    tries={
        "The result after 100 rounds": "?view=rounds&round=100",
        "Without noise, boosting works": "?view=rounds&noise=0&round=100",
        "Where it breaks: 2% noise already misleads AdaBoost": "?view=rounds&noise=0.02&round=100",
    },
)

LOSSES = View(
    "losses",
    "Convex against non-convex",
    training_controls,
    training.losses,
    idea="""
    The data is the same as in the rounds of boosting. A convex loss charges more and more as a point's margin
    becomes more negative. The *sigmoid* loss never charges more than 1, and it is almost flat for a point that
    is very wrong. Points with flipped labels therefore have little effect, and the weights stay nearly equal.

    Only the loss differs between the three runs. They share the data, the start and the optimiser, which is
    gradient descent on all the weights at once and not boosting. A loss that is not convex has a disadvantage:
    the optimiser may not find its lowest value. With few points or heavy noise, the sigmoid loss fails too.
    """,
    maths=r"""
    $$
    \mathbf{w} \leftarrow \mathbf{w} - \frac{\eta}{n} \sum_i
    \varphi'(y_i\langle\mathbf{w}, \mathbf{x}_i\rangle)\, y_i\mathbf{x}_i
    $$
    with $\varphi(z) = e^{-z}$, $\log(1 + e^{-z})$ or the sigmoid $1/(1 + e^z)$. The step $\eta$ starts at 1
    and is halved whenever it fails to lower the loss.

    The sigmoid has $\varphi(z) + \varphi(-z) = 1$. Its expected loss under noise is therefore
    $\epsilon + (1 - 2\epsilon) \times$ its clean loss, and the noise changes no comparison between two
    $\mathbf{w}$. No convex $\varphi$ that is bounded below, and not constant, has that symmetry.
    """,
    code=(boosting.descend, boosting.sigmoid),
    tries={
        "The result after 300 steps": "?view=losses&step=300",
        "Twice the noise": "?view=losses&noise=0.2&step=300",
        "Where it breaks: few points and heavy noise": "?view=losses&noise=0.35&points=200&step=300",
    },
)

LESSON = Lesson(
    TOPIC,
    (FOUR, ROUNDS, LOSSES),
    notation={
        r"\mathbf{x}_i,\ y_i": "the weak learners' votes on point $i$, and its label, ±1",
        r"\mathbf{w}": r"the learners' weights. The prediction is the sign of $\langle\mathbf{w}, \mathbf{x}\rangle$",
        r"z,\ \varphi": r"the margin $y\langle\mathbf{w}, \mathbf{x}\rangle$, and the loss on it",
        r"\epsilon": "the chance that a label is flipped, for each point independently",
        r"\gamma": "the margin of the perfect classifier on the four points",
        r"\eta": "the step of gradient descent. Other lessons use the letter for other things",
    },
    references=(
        "Long and Servedio, *Random classification noise defeats all convex potential boosters*, "
        "Machine Learning, 2010.",
        "van Rooyen, Menon and Williamson, *Learning with symmetric label noise: the importance of being "
        "unhinged*, NeurIPS 2015.",
        "Yaoliang Yu, *Robustness*, CS480/680 lecture 17, University of Waterloo, 2024.",
    ),
)
