"""Adversarial training."""

from robustlab import training
from robustlab.attacks import Attack, curves, evaluation
from robustlab.lessons.attacks import controls as pick
from robustlab.lessons.attacks.settings import Settings
from robustlab.lessons.attacks.subject import Source
from robustlab.lessons.training import TOPIC, boundary, compare, loss, own
from robustlab.stage import Controls, Lesson, View
from robustlab.training import linear, plane

SHAPES = {"moons": "Two moons", "shortcut": "A narrow shortcut", "blobs": "Two blobs"}


def seed(c: Controls) -> int:
    return c.seed(help="Decides the data and the starting weights.")


def boundary_controls(c: Controls) -> boundary.Settings:
    c.scope("eps", "plane")
    shape, norm = c.choice("data", "Data", SHAPES, help="Two classes of points."), pick.norm(c)
    count = c.integer(
        "points", "Points", 6, 60, default=16, help="Half of them are in each class.", slow=True
    )
    return boundary.Settings(shape, norm, count, seed(c))


def loss_controls(c: Controls) -> loss.Settings:
    c.scope("eps", "plane")
    norm = pick.norm(c)
    degrees = c.slider(
        "direction", "Direction of w, degrees", -90, 90, step=5, default=35, help="0 points right."
    )
    length = c.slider("length", "Length of w", 0.5, 8, step=0.5, default=4, help="Its ℓ2 norm.")
    with c.more():
        return loss.Settings(norm, degrees, length, pick.steps(c, 10), pick.reach(c), seed(c))


def compare_controls(c: Controls) -> Settings:
    image, method, norm = Source(digit=pick.digit(c)), pick.method(c, "pgd", "fgsm", "noise"), pick.norm(c)
    pick.share_eps(c, image, norm)
    return pick.tuned(c, image, Attack(method, norm, steps=10), method, count=pick.count(c, 100))


def own_controls(c: Controls) -> own.Settings:
    c.heavy = True
    help = "The radius of the attack that it trains on. 0 is ordinary training."
    eps = c.slider("train_eps", "Training ε", 0, 0.4, step=0.05, default=0.3, help=help, slow=True)
    batches = c.scale(
        "batches", "Batches of 50", (200, 600, 1600, 4000), default=1600, help="More is slower.", slow=True
    )
    method = pick.method(c, "pgd", "fgsm")
    radius = c.slider(
        "attack_eps",
        "Attack's ε",
        0,
        0.4,
        step=0.05,
        default=0.3,
        help="For testing, not training.",
        slow=True,
    )
    digit = pick.digit(c)
    with c.more():
        steps = c.integer(
            "train_steps",
            "Attack steps in training",
            1,
            7,
            default=3,
            help="Fewer is faster but weaker.",
            slow=True,
        )
        recipe = training.Recipe(
            eps, int(batches), 50, attack_steps=steps, attack_step=1.5 / steps, seed=seed(c)
        )
    return own.Settings(recipe, Attack(method, steps=10), radius, digit)


MIN_MAX = r"""
    $$
    \min_{\mathbf{w}} \hat{\mathbb{E}}\Big[\max_{\|\Delta\mathbf{x}\| \le \epsilon}
    \ell(\mathbf{x} + \Delta\mathbf{x}; \mathbf{w})\Big]
    $$
    """

BOUNDARY = View(
    "boundary",
    "The boundary moves",
    boundary_controls,
    boundary.scene,
    idea="""
    Ordinary training only asks that each point lie on the right side of the boundary, so it may use a very
    narrow gap. *Adversarial training* asks the same of the point's whole *ε-ball*, which is every place within
    the distance ε. The boundary moves to a wider gap, even if that lowers the *clean accuracy*, which is the
    accuracy without an attack.

    Two limits remain. Once balls of different classes overlap, no classifier is right on both. And every
    classifier that is not constant has a boundary, so it has adversarial examples: the grey band.
    Training only moves the band away from the data.
    """,
    maths=MIN_MAX
    + r"""
    An attack solves the inner maximum, and a gradient step on $\mathbf{w}$ follows. With $\epsilon = 0$
    this is ordinary training.

    Take every pair of points of different classes that lie within $2\epsilon$. Under attack a classifier must
    be wrong on one point of each such pair, and it can be right on all other points. So the best accuracy
    under attack is $1 - m/n$, where $m$ is the largest number of pairs that share no point.
    """,
    code=(plane.updates, plane.best_possible),
    tries={
        "Ordinary training uses the narrow gap": "?view=boundary&data=shortcut&eps=0",
        "Round balls on two moons": "?view=boundary&data=moons&norm=l2&eps=0.16",
        "Where it breaks: ε too large for any classifier": "?view=boundary&data=moons&eps=0.4",
    },
)

LOSS = View(
    "loss",
    "A change in the loss",
    loss_controls,
    loss.scene,
    idea="""
    For a linear classifier the attacker's best move is known: straight towards the boundary, as far as the
    ball allows. Every margin falls by the same amount, so adversarial training is ordinary training on a
    shifted loss. (The *margin* y⟨w, x⟩ is positive when the answer is right.) PGD does not know the formula,
    but it should find the same value.

    Under ℓ∞ the shift is ε‖w‖₁, so training prefers weights with a small ℓ1 norm. The term is inside the loss:
    it is not a penalty that is added to the loss. The [Lasso lesson](lasso) does get an added penalty, from a
    different attacker, who has one budget for each column of the data. The ℓ∞ attacker may change every entry,
    and that lesson's ["Break it"](lasso?view=break&against=entries) shows that its theorem then fails.
    """,
    maths=r"""
    With labels $y = \pm 1$ and the logistic loss,
    $$
    \ell_\epsilon(\mathbf{x}; \mathbf{w}) = \log\big(1 + e^{-y\langle\mathbf{w}, \mathbf{x}\rangle
    + \epsilon\|\mathbf{w}\|_*}\big)
    $$
    since the loss falls with the margin, and the least value of $y\langle\mathbf{w}, \Delta\mathbf{x}\rangle$
    on the ball is $-\epsilon\|\mathbf{w}\|_*$. The dual norm is $\|\mathbf{w}\|_1$ for an $\ell_\infty$ ball and
    $\|\mathbf{w}\|_2$ for an $\ell_2$ ball. These points are not pixels, so there is no $[0, 1]$ box.
    """,
    code=(linear.adversarial_loss,),
    tries={
        "Under ℓ∞, a w along one axis has the smallest shift": "?view=loss&direction=0",
        "Where it breaks: a weak attack trains on the wrong loss": "?view=loss&reach=0.5&eps=0.3",
    },
)

COMPARE = View(
    "mnist",
    "Two networks on MNIST",
    compare_controls,
    compare.scene,
    idea="""
    The same architecture was trained twice: in the ordinary way, and on PGD's examples. The robust network stays
    accurate up to about the ε that it was trained for, and only in the norm that it was trained for.

    The solid curves are the *worst case*: a digit counts as right only if all our attacks fail on it. The dashed
    curves use only the attack that you choose. The dotted curves are a *transfer attack*: each network is shown
    the examples that were made for the other, so the attacker does not need its weights.

    An attack that fails does not prove robustness. Under ℓ2, PGD makes the robust network look far better than
    it is. The [lesson on defences](defences) explains why, and shows what can be proven.
    """,
    maths=MIN_MAX
    + r"""
    Any attack finds *some* $\Delta\mathbf{x}$ in the ball, so the loss that it reaches is at most
    $\ell_\epsilon$, and the accuracy that it leaves is at least the true robust accuracy. A digit that is fooled
    at some $\epsilon$ counts as lost at every larger one, and bisection finds that $\epsilon$. The gradients
    show the direction of $\nabla_{\mathbf{x}}\ell$, each on its own square-root scale: the loss rises if
    orange pixels become brighter, or if blue pixels become darker.
    """,
    code=(training.updates, curves.by_bisection, evaluation.evaluating),
    stored="The networks were trained ahead, and the worst case was computed ahead, with this code. "
    "The other curves are computed now.",
    tries={
        "More steps bring PGD closer to the worst case": "?view=mnist&steps=50&eps=0.3",
        "Where it breaks: above the training ε": "?view=mnist&eps=0.4",
        "Where it breaks again: under ℓ2, PGD misleads": "?view=mnist&norm=l2&steps=50&eps=3",
    },
)

OWN = View(
    "own",
    "Train your own",
    own_controls,
    own.scene,
    idea="""
    The digits of every batch are attacked before this network learns from them. The slider goes back to any
    *checkpoint*, which is a copy of the network that was saved during training. Each checkpoint meets the attack
    and the ε that you choose. The last one then meets all our attacks, as the three stored networks did, so
    compare its worst case with their curves.

    The training ε rises from 0 over the first 30% of the batches. A network that meets the full attack from the
    start often learns to give the same answer for every digit.
    """,
    maths=MIN_MAX
    + r"""
    A batch with a $k$-step attack costs about $k + 1$ ordinary ones. The gradient in $\mathbf{w}$ is taken
    at the attacker's $\Delta\mathbf{x}$, held fixed. Danskin's theorem says that this is the gradient of
    the maximum if the loss is smooth and $\Delta\mathbf{x}$ is its only maximiser. Neither is guaranteed here: a
    ReLU network is not smooth, and a few steps of PGD find only an approximate, local maximum. So the theorem
    motivates the method, but does not prove that it works.
    """,
    in_app="This network is being trained now. That takes about a minute, and you can stop it.",
    code=(training.updates,),
    tries={
        "Ordinary training, for comparison": "?view=own&train_eps=0&batches=600",
        "Where it breaks: the attack's ε is larger than the training ε": "?view=own&train_eps=0.1&batches=600",
    },
)

LESSON = Lesson(
    TOPIC,
    (BOUNDARY, LOSS, COMPARE, OWN),
    notation={
        r"\mathbf{x},\ y,\ \Delta\mathbf{x}": "an input, its label, and the attacker's change",
        r"\mathbf{w}": "the defender's weights",
        r"\epsilon": "the radius of the ball",
        r"\ell,\ \ell_\epsilon": "the loss, and its largest value on the ball",
        r"\hat{\mathbb{E}}": "the mean over the $n$ training points",
        r"\|\cdot\|_*": "the dual of the ball's norm",
    },
    references=(
        "Madry et al., *Towards deep learning models resistant to adversarial attacks*, ICLR 2018.",
        "Goodfellow, Shlens and Szegedy, *Explaining and harnessing adversarial examples*, ICLR 2015.",
        "Yaoliang Yu, *Robustness*, CS480/680 lecture 17, University of Waterloo, 2024.",
    ),
)
