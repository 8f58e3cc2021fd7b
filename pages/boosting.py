"""Boosting under label noise: Long and Servedio's two examples, and a loss that is not convex."""

from robustlab import boosting
from robustlab.lessons.boosting import TOPIC, four, training
from robustlab.stage import Controls, Lesson, View


def four_controls(c: Controls) -> four.Settings:
    names = {loss: loss.capitalize() for loss in four.LOSSES}
    return four.Settings(
        c.choice(
            "loss", "Loss", names, help="AdaBoost's, LogitBoost's, or 1 − z, which is outside the theorem."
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
        int(
            c.scale("points", "Points", sizes, default=4000, help="More data does not rescue a convex loss.")
        ),
        c.seed(help="Another seed draws other points and flips."),
    )


FOUR = View(
    "four",
    "Four points",
    four_controls,
    four.scene,
    idea="""
    The first weak learner alone gets all four points right. Now flip each label with probability ε.
    The point with the large margin, when flipped, is *very* wrong, and a convex loss charges so much for
    that that the booster holds the first weight down. The puller then draws the weight onto the second
    learner, and the boundary swings over the two penalisers.

    Nothing here is overfitting or a poor optimiser: this is the exact minimiser with unlimited data.
    At ε = 0 there is no minimiser, as the weights grow for ever, so the slider starts just above.
    """,
    maths=r"""
    **Theorem** (Long and Servedio). Let $\varphi$ be convex, non-increasing and continuously
    differentiable, with $\varphi'(0) < 0$ and $\varphi(z) \to 0$ as $z \to +\infty$. For each noise rate
    $\epsilon \in (0, \frac12)$ there is *some* data set, separable with a margin, on which minimising
    $$
    \frac1n \sum_i (1 - \epsilon)\,\varphi(y_i\langle\mathbf{w}, \mathbf{x}_i\rangle)
    + \epsilon\,\varphi(-y_i\langle\mathbf{w}, \mathbf{x}_i\rangle)
    $$
    gives a classifier that is no better than a coin on the clean labels.

    Here the points are $(1, 0)$, $(\gamma, 5\gamma)$, and $(\gamma, -\gamma)$ twice. The last two are lost
    once $w_2 > w_1$.

    The slides say "all convex" boosters, but the conditions matter. For the convex $\varphi(z) = 1 - z$,
    noise only multiplies the gradient by $1 - 2\epsilon$, so the best $\mathbf{w}$ of a given length never
    turns. Nor does the theorem say that boosting fails on *every* noisy data set.
    """,
    code=(boosting.four_points, boosting.minimiser, boosting.exponential, boosting.logistic),
    tries={
        "Where it breaks: the logistic loss holds out longer, then falls too": "?view=four&loss=logistic&eps=0.05",
        "A wider margin survives 10% noise": "?view=four&gamma=0.1&eps=0.1",
        "A convex loss that the theorem does not cover": "?view=four&loss=linear&eps=0.4",
    },
)

ROUNDS = View(
    "rounds",
    "Step through the rounds",
    training_controls,
    training.rounds,
    idea="""
    The same trap, with real boosters on a real sample. Each of 21 weak learners votes ±1, and their plain
    majority is always right. Without noise, both boosters find nearly equal weights. With it, flipped
    large-margin points keep the total weight small, the pullers move it to the first 11 learners, and the
    penalisers, who need the last 10, are lost. More rounds do not help: the training loss is falling all
    the time.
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
        "Play it from the start": "?view=rounds&round=0",
        "Without noise, boosting works": "?view=rounds&noise=0",
        "Where it breaks: 2% noise is already enough for AdaBoost": "?view=rounds&noise=0.02",
    },
)

LOSSES = View(
    "losses",
    "Convex against non-convex",
    training_controls,
    training.losses,
    idea="""
    The sigmoid loss levels off, so a point that is hopelessly wrong stops pulling. Flipped labels are
    written off, and the weights stay nearly equal.

    To blame the loss and nothing else, all three runs share the data, the start and the optimiser: full
    gradient descent, which is not boosting. The price of leaving convexity is that the optimiser now
    matters. Nothing promises a global minimum, and with few points or heavy noise the sigmoid fails too.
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
        "Play it from the start": "?view=losses&step=0",
        "Twice the noise": "?view=losses&noise=0.2",
        "Where it breaks: few points and heavy noise": "?view=losses&noise=0.35&points=200",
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
