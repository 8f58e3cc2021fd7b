"""Adversarial attacks: FGSM, PGD and the raw-gradient PGM."""

from robustlab import attacks
from robustlab.attacks import Attack
from robustlab.attacks.backprop import backpropagate
from robustlab.attacks.plane import Plane
from robustlab.attacks.transformations import over_views, transform
from robustlab.lessons.attacks import TOPIC, accuracy, drag, gradient, rotation, steps
from robustlab.lessons.attacks import controls as pick
from robustlab.lessons.attacks.settings import METHODS, Settings
from robustlab.lessons.attacks.subject import Source, Subject
from robustlab.stage import Controls, Lesson, View


def drag_controls(c: Controls) -> Settings:
    image, method, norm = pick.source(c), pick.any_method(c), pick.norm(c)
    pick.share_eps(c, image, norm)
    target = None if method == "noise" else pick.target(c, image)
    if not isinstance(method, str):
        return Settings(image, Attack(norm=norm, target=target), own=method)
    return pick.tuned(c, image, Attack(method, norm, steps=10, target=target), method)


def steps_controls(c: Controls) -> Settings:
    image, method, norm = pick.source(c), pick.method(c, "pgd", "pgm"), pick.norm(c)
    eps = pick.radius(c, image, norm)
    attack = Attack(method, norm, steps=10, target=pick.target(c, image), random_start=True)
    return pick.tuned(c, image, attack, method, eps=eps)


def accuracy_controls(c: Controls) -> Settings:
    image, norm = pick.own(c, one_image=False, slow=True) or Source(pick.network(c)), pick.norm(c)
    pick.share_eps(c, image, norm)
    count = pick.own_count(c, image.own) if image.own else pick.count(c, 100)
    return pick.tuned(c, image, Attack(norm=norm, steps=10), *METHODS, count=count)


def gradient_controls(c: Controls) -> Settings:
    image = pick.source(c, layered=True)
    return Settings(image, Attack("fgsm"), eps=pick.radius(c, image, "linf"))


def rotation_controls(c: Controls) -> rotation.Settings:
    image = pick.source(c)
    move = c.choice("move", "The camera", {"turn": "Turns", "zoom": "Zooms"}, help="What the slider changes.")
    eps = pick.radius(c, image, "linf", default=8 / 255 if image.is_photo else 0.15)
    usual = "none" if image.own else "1" if image.is_photo else "8" if Subject.load(image).y == 3 else "3"
    target = pick.target(c, image, default=usual)
    with c.more():
        help = "The share of the slider's range that the second attack draws its views from."
        reach = c.slider("range", "Range prepared for", 0.1, 1, step=0.05, default=0.75, help=help)
        steps, seed = pick.steps(c, 40), c.seed(help="Decides the views that are drawn.")
    return rotation.Settings(image, move == "zoom", eps, target, steps, reach, seed)


DRAG = View(
    "drag",
    "Drag ε",
    drag_controls,
    drag.scene,
    idea="""
    A network that is right on almost every test image can be made wrong on almost any of them, by a
    change that would not fool you. The changed image is called an *adversarial example*. The attacker may
    move each pixel by at most ε, and the gradient tells it which direction raises the loss most. Hundreds of
    small changes, all in the worst direction, add up. Random changes of the same size mostly cancel.

    The fast gradient sign method (FGSM) takes one step. Projected gradient descent (PGD) takes several, and
    stays within ε of the image. The slides' projected gradient method (PGM) does not rescale its steps.

    With a true label $y$, success means a wrong answer. A photograph, a drawing or an upload has no
    label here, so success means a *changed* answer.
    """,
    maths=r"""
    The attacker solves
    $$
    \max_{\|\Delta\mathbf{x}\| \le \epsilon} f(\mathbf{x} + \Delta\mathbf{x}, y; \mathbf{w})
    $$
    with $f = -\log p_y$, or $f = \log p_{\tilde y}$ for a target $\tilde y$, by repeating a step:

    | Here | Step | On the slides |
    |---|---|---|
    | FGSM | $\epsilon \cdot \operatorname{sign}(\nabla f)$, once | FGSM's first step |
    | PGD, $\ell_\infty$ | $\alpha \cdot \operatorname{sign}(\nabla f)$ | "FGSM", which loops |
    | PGD, $\ell_2$ | $\alpha \cdot \nabla f / \lVert\nabla f\rVert_2$ | |
    | PGM | $\eta \cdot \nabla f$ | PGM |

    After each step, $P$ projects onto the ε-ball, the set of images within ε of $\mathbf{x}$, and onto $[0, 1]$.

    FGSM and PGD here climb the *log-odds* $\log\frac{1 - p_y}{p_y}$ in place of $f$. Its gradient has the same
    direction, but does not round to zero when the network is sure.
    """,
    code=(attacks.ascend, attacks.log_odds),
    tries={
        "Noise of the same size: does the direction matter?": "?view=drag&attack=noise&eps=0.2",
        "On a photograph, the change is too small to see": "?view=drag&image=photo",
        "Where it breaks: the raw gradient stalls on a confident answer": "?view=drag&attack=pgm&eps=0.3",
    },
)

STEPS = View(
    "steps",
    "Step through PGD",
    steps_controls,
    steps.scene,
    idea="""
    The ε-ball is the set of images within ε of the original. PGD starts at a random point of it, and raises the
    loss in small steps. When a step leaves the ball, a *projection* moves it back to the nearest point inside.
    Press Play to watch.

    The real run has one dimension per pixel and cannot be drawn. The map shows a *second* run of the
    same loop that may move in only two directions: the upper and the lower half of the real run's final
    perturbation. Colours are the network's answers. With so little freedom, this run can fail where the
    real one succeeds.
    """,
    maths=r"""
    $$
    \mathbf{x}_{t+1} = P\big(\mathbf{x}_t + \alpha \cdot \operatorname{sign}\nabla f(\mathbf{x}_t)\big)
    $$
    Under $\ell_\infty$, $P$ clips each pixel to within $\epsilon$ of $\mathbf{x}$. Under $\ell_2$ the step
    follows the unit gradient, and $P$ shortens $\Delta\mathbf{x}$ to length $\epsilon$.

    The plane is $\mathbf{x} + a\mathbf{u} + b\mathbf{v}$, clipped to $[0, 1]$. The unit vectors $\mathbf{u}$
    and $\mathbf{v}$ share no pixel, so $\|a\mathbf{u} + b\mathbf{v}\| = \|(a, b)\|$: the ε-ball is exactly a
    square or a disc.
    """,
    code=(attacks.ascend, Plane),
    tries={
        "Under ℓ2 the path slides round a disc": "?view=steps&norm=l2&eps=3",
        "Make it see a goldfish in a cat": "?view=steps&image=photo&photo=cat&target=1&eps=4/255&t=10",
        "Where it breaks: steps too short to reach the boundary": "?view=steps&reach=0.25&random_start=0&t=10",
    },
)

ACCURACY = View(
    "accuracy",
    "Accuracy against ε",
    accuracy_controls,
    accuracy.scene,
    idea="""
    One fooled digit could be luck, so we attack many. Every method gets the same ε. Noise has to be large
    to matter, one gradient step does real harm, and several leave almost nothing. PGM has the same gradient as PGD
    but does not rescale it, and where the network is sure that gradient is nearly zero.

    Each curve is an upper bound on the accuracy under the best possible attack, so a high curve may only
    mean a weak attack. The *worst case* is the number to report: it counts a digit as right only if all our
    attacks fail on it. The [lesson on defences](defences) explains those attacks.
    """,
    maths=r"""
    $$
    \text{accuracy}(\epsilon) = \frac1n \sum_{i=1}^n
    \big[\!\big[\arg\max_k p_k(\mathbf{x}_i + \Delta\mathbf{x}_i) = y_i\big]\!\big]
    $$
    A digit that is fooled at some $\epsilon$ counts as lost at every larger one, and bisection finds that $\epsilon$.
    For a linear score $\langle\mathbf{w}, \mathbf{x}\rangle$ in $d$ dimensions, the worst $\ell_\infty$
    change moves it by $\epsilon\|\mathbf{w}\|_1$. Random signs move it by about $\epsilon\|\mathbf{w}\|_2$,
    which is up to $\sqrt d$ times less.
    """,
    code=(Attack, attacks.ascend),
    tries={
        "The adversarially trained network, up to and past its ε": "?view=accuracy&model=mnist-robust&eps=0.3",
        "A huge η makes PGM move": "?view=accuracy&eta=1000000",
        "Where it breaks: with short steps, PGD makes the network look robust": "?view=accuracy&reach=0.25",
    },
)

GRADIENT = View(
    "gradient",
    "Where the gradient comes from",
    gradient_controls,
    gradient.scene,
    idea="""
    An attack uses the same computation as training. Training runs the network forward, then carries the loss's gradient
    back to the weights. The attacker carries it one layer further, to the pixels, and leaves the weights
    alone. Press Play and follow the arrows: the top row goes forward and the bottom row comes back. A layer with
    many channels shows its first 16.
    """,
    maths=r"""
    Forward, from $\mathbf{h}_0 = \mathbf{x}$:
    $$
    \mathbf{z}_k = W_k\mathbf{h}_{k-1} + \mathbf{b}_k, \qquad \mathbf{h}_k = \sigma(\mathbf{z}_k)
    $$
    Backward, from $\partial\ell/\partial\hat{\mathbf{y}} = \mathbf{p} - \mathbf{e}_y$:
    $$
    \frac{\partial\ell}{\partial\mathbf{h}_{k-1}} =
    W_k^\top \operatorname{diag}(\sigma'(\mathbf{z}_k)) \frac{\partial\ell}{\partial\mathbf{h}_k}
    $$
    A convolution is a $W_k$ with shared entries. The attack's $\nabla_{\mathbf{x}} f$ is
    $\partial\ell/\partial\mathbf{h}_0$.
    """,
    code=(backpropagate,),
    tries={
        "The same passes through ResNet-18": "?view=gradient&image=photo",
        "Where it breaks: one step is not enough against the robust network": "?view=gradient&model=mnist-robust&t=11",
    },
)

ROTATION = View(
    "rotation",
    "Does it survive a rotation?",
    rotation_controls,
    rotation.scene,
    idea="""
    An ordinary perturbation is tuned to exact pixels, so tilting the camera can spoil it. That once looked
    like a defence. But the attacker can expect the tilt: at every step, show the network a few randomly
    turned copies and follow their mean gradient. Both attacks here have the same ε and the same number of
    steps, and both are judged on views that they never drew. This method is called *expectation over
    transformation*.
    """,
    maths=r"""
    Expectation over transformation solves
    $$
    \max_{\|\Delta\mathbf{x}\|_\infty \le \epsilon} \mathbb{E}_{t \sim T}\,
    f\big(t(\mathbf{x} + \Delta\mathbf{x}), y; \mathbf{w}\big)
    $$
    where $T$ is a distribution over rotations or zooms $t$. Each $t$ is linear in the pixels, so the
    gradient passes through it, and the loop is PGD's with another objective.
    """,
    code=(over_views, transform),
    tries={
        "A few degrees stop the ordinary attack on a photograph": "?view=rotation&image=photo&photo=espresso",
        "Zoom the camera instead of turning it": "?view=rotation&move=zoom",
        "Where it breaks: turn further than the attack expected": "?view=rotation&range=0.2&angle=30",
    },
)

LESSON = Lesson(
    TOPIC,
    (DRAG, STEPS, ACCURACY, GRADIENT, ROTATION),
    notation={
        r"\mathbf{x},\ \Delta\mathbf{x}": "the image, with pixels in [0, 1], and the change made to it",
        r"y,\ \tilde y": "the true class (without one, the network's own answer) and the target class",
        r"\mathbf{w},\ W_k,\ \mathbf{b}_k": "all of the network's weights; the matrix and bias of layer $k$",
        r"\mathbf{h}_k,\ \sigma,\ \hat{\mathbf{y}}": "layer $k$'s values, the ReLU, and the logits",
        r"p_k,\ \mathbf{e}_y": "the probability given to class $k$; the vector with a single 1, at $y$",
        r"f,\ \ell": "the attacker's objective and the loss, which are equal for an untargeted attack",
        r"\epsilon": r"the radius of the ball. The slides also use it for the step, which is $\alpha$ here",
        r"\eta": "PGM's step size. Other lessons use the letter for other things",
        "P": "the projection onto the ball and onto [0, 1]",
    },
    references=(
        "Szegedy et al., *Intriguing properties of neural networks*, ICLR 2014.",
        "Goodfellow, Shlens and Szegedy, *Explaining and harnessing adversarial examples*, ICLR 2015.",
        "Madry et al., *Towards deep learning models resistant to adversarial attacks*, ICLR 2018.",
        "Athalye et al., *Synthesizing robust adversarial examples*, ICML 2018.",
        "Yaoliang Yu, *Robustness*, CS480/680 lecture 17, University of Waterloo, 2024.",
    ),
)
