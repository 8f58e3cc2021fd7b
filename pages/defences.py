"""Defences: honest evaluation, gradient masking, and proofs."""

from robustlab import attacks, certify
from robustlab.attacks import adaptive, evaluation
from robustlab.certify import intervals, reachable
from robustlab.lessons.attacks import controls as pick
from robustlab.lessons.attacks.subject import Source
from robustlab.lessons.defences import TOPIC, blind, boxes, breaking, cases, smooth, suspects, truth
from robustlab.stage import Controls, Lesson, View
from robustlab.training import certified


def break_controls(c: Controls) -> breaking.Settings | breaking.OwnSettings:
    if (image := pick.own(c, slow=True)) and image.own:
        norm = pick.norm(c)
        pick.share_eps(c, image, norm)
        c.scope("against", image.own)
        attack = c.choice(
            "against", "Second attack", suspects.UNAIDED, default="queries", help="It is drawn beside PGD."
        )
        return breaking.OwnSettings(image, attack, norm, pick.own_count(c, image.own))
    options = {key: defence.name for key, defence in suspects.DEFENCES.items()}
    key = c.choice("defence", "Defence", options, help="The first three are added to the ordinary network.")
    defence = suspects.DEFENCES[key]
    pick.share_eps(c, Source(), defence.norm)
    c.scope("against", key)
    help = "The attack that is drawn beside PGD. It starts as the one that suits the defence."
    attack = c.choice("against", "Second attack", suspects.NAMES, default=defence.answer, help=help)
    return breaking.Settings(key, attack, pick.digit(c))


def blind_controls(c: Controls) -> blind.Settings:
    own = pick.own(c)  # We have no surrogate for a user's model.
    options = {"queries": "Query-only"} | ({} if own else {"transfer": "Transfer"})
    method = c.choice(
        "method", "Attack", options, help="Ask the network for scores, or attack another network."
    )
    c.scope("t", method)
    names = {name: title for name, (title, _) in cases.NETWORKS.items()}
    image = own or Source(
        c.choice("model", "Network", names, help="The network under attack."), pick.digit(c)
    )
    norm = pick.norm(c)
    eps = pick.radius(c, image, norm, default=(8 / 255 if image.is_photo else 0.2) if norm == "linf" else 3)
    if method == "transfer":
        return blind.Settings(image, method, norm, eps)
    with c.more():
        return blind.Settings(image, method, norm, eps, c.seed(help="Decides the random squares."))


def place(c: Controls, key: str, default: tuple[float, float], size: float) -> tuple[float, float]:
    """The last place that was clicked in the picture."""
    clicks = c.clicks(key, "The point", help="Click the picture, or type two numbers.")
    inside = [(click.x, click.y) for click in clicks if abs(click.x) <= size and abs(click.y) <= size]
    return inside[-1] if inside else default


def prove_controls(c: Controls) -> boxes.Settings:
    help = "Layer 1 turns the plane by this angle, and layer 2 turns it back."
    degrees = c.slider("turn", "Turn, in degrees", 0, 90, step=5, default=45, help=help)
    return boxes.Settings(degrees, place(c, "point", boxes.POINT, boxes.INPUT[1]))


def truth_controls(c: Controls) -> truth.Settings:
    image = pick.own(c, one_image=False, slow=True) or Source()
    pick.share_eps(c, image, "linf")
    if image.own:
        return truth.Settings({}, pick.own_count(c, image.own), image.own)
    help = "How many of the first test digits are counted."
    return truth.Settings(count=int(c.scale("count", "Test digits", (50, 100, 200), default=200, help=help)))


def smooth_controls(c: Controls) -> smooth.Settings:
    stops, help = (10, 30, 100, 300, 1000, 3000, 10_000), "More copies give a tighter bound on p."
    samples = c.scale("samples", "Noisy copies", stops, default=1000, help=help)
    confidence = c.scale(
        "confidence",
        "Confidence",
        (0.9, 0.99, 0.999, 0.9999),
        default=0.999,
        text=lambda share: f"{100 * share:g}%",
        help="The probability that the certificate is right.",
    )
    point = place(c, "place", smooth.POINT, smooth.SIZE)
    with c.more():
        return smooth.Settings(point, int(samples), confidence, c.seed(help="Decides the noise."))


STORED = "The curves were computed ahead with this code, by `python -m robustlab.lessons.defences`."

BREAK = View(
    "break",
    "Break a defence",
    break_controls,
    breaking.scene,
    idea="""
    PGD follows the gradient. A defence can make the gradient useless and leave every adversarial example
    where it was. This is called **gradient masking**. PGD then fails, and the defence looks strong.

    - **Rounding** makes the loss a staircase, whose gradient is zero. A *straight-through gradient* ignores
      the rounding in the backward pass.
    - **Random noise** makes each gradient point in a different direction. The attacker *averages* many of them.
    - A **saturated softmax** gives probabilities of exactly 0 and 1, so the loss is flat. A *transfer attack*
      takes its gradient from another network.
    - **Our robust network** has learned to ignore small changes to a pixel, so its loss is almost flat near a
      digit. Under ℓ2 a few pixels may change a lot. Gradients at *noisy copies* of the digit find those pixels.

    A *query-only attack* reads the scores and uses no gradient. If it beats PGD, the gradient is masked. The
    **worst case** counts a digit as right only if every attack fails on it. Report that number:
    `attacks.evaluate` computes it for any model.
    """,
    maths=r"""
    For attacks $A_1, \dots, A_m$, each of which stays within $\epsilon$ of its input,
    $$
    \text{worst case} = \frac1n \sum_{i=1}^n \min_j \big[\!\big[ f(A_j(\mathbf{x}_i)) = y_i \big]\!\big]
    $$
    where $[\![\cdot]\!]$ is 1 if the statement is true and 0 otherwise. The minimum is inside the sum, so the
    worst case can lie below every single attack's curve. A random model is judged by the majority of 25 answers.

    If a defence computes $f(r(\mathbf{x}))$ with $r(\mathbf{x}) \approx \mathbf{x}$, the straight-through
    gradient is $\nabla\ell$ at $r(\mathbf{x})$. Averaging follows
    $\mathbb{E}\,\nabla\ell(\mathbf{x} + \mathbf{z})$ for random noise $\mathbf{z}$. In this view PGD climbs the
    cross-entropy, as most libraries do. The other attacks work on the logits, which cannot saturate.
    """,
    code=(suspects.textbook_pgd, adaptive.straight_through, adaptive.averaged, evaluation.evaluating),
    tries={
        "Our own robust network masks its gradient": "?view=break&defence=robust&eps=3",
        "Without a defence there is no warning sign": "?view=break&defence=none",
        "Where it breaks: the wrong attack for this defence": "?view=break&defence=robust&against=transfer",
    },
    stored=STORED,
)

BLIND = View(
    "blind",
    "Attack without gradients",
    blind_controls,
    blind.scene,
    idea="""
    Keeping a network's weights secret is no defence. Two kinds of *black-box attack* work without them.

    A **query-only attack** sends an image to the network and reads the scores; that is one *query*. It makes a
    small random rectangle brighter or darker, and undoes the change if the *margin* rises. The margin is the
    logit of the true class minus the largest other logit, so the answer is wrong when it is below 0.

    A **transfer attack** needs no queries. The attacker trains a *surrogate*, which is another network for the
    same task, and runs PGD on that. Networks that learn from the same data often share their mistakes.
    """,
    maths=r"""
    $$
    m(\mathbf{x}) = z_y(\mathbf{x}) - \max_{k \ne y} z_k(\mathbf{x})
    $$
    Random search proposes $\mathbf{x}' = \mathrm{P}(\mathbf{x}_t + \mathbf{s}_t)$, where $\mathbf{s}_t$ is zero
    outside a random rectangle and $\mathrm{P}$ projects onto the $\epsilon$-ball and $[0, 1]$. It sets
    $\mathbf{x}_{t+1} = \mathbf{x}'$ if $m(\mathbf{x}') \le m(\mathbf{x}_t)$, and $\mathbf{x}_{t+1} = \mathbf{x}_t$
    otherwise. The rectangles shrink as the search goes on. In the picture of a change, orange pixels became
    brighter and blue pixels became darker.
    """,
    code=(attacks.random_search, attacks.margin),
    tries={
        "A transfer attack": "?view=blind&method=transfer",
        "Queries fool the robust network under ℓ2": "?view=blind&model=mnist-robust&norm=l2&eps=4&t=1000",
        "Where it breaks: transfer to a different kind of network": (
            "?view=blind&method=transfer&model=mnist-robust&t=20"
        ),
    },
)

PROVE = View(
    "prove",
    "Prove it",
    prove_controls,
    boxes.scene,
    idea="""
    An attack that fails proves nothing, because a better attack may exist. A *proof* covers every input in the
    ε-ball at once. The simplest kind is **interval bound propagation**. It keeps a lowest and a highest value
    for each neuron. Together these intervals form a *box*. If the last box lies on one side of the decision
    boundary, no attack exists.

    The *reachable set* holds the values that the neurons can really take. A box must contain it, and a box
    cannot turn, so it also contains points that no input reaches. The next layer treats those points as real,
    and the error grows. The proof is therefore *sound* (what it proves is true) but not *complete* (it fails to
    prove some true statements).
    """,
    maths=r"""
    A box has a centre $\mathbf{c}$ and a radius $\mathbf{r}$. A linear layer gives
    $$
    \mathbf{c}' = W\mathbf{c} + \mathbf{b}, \qquad \mathbf{r}' = |W|\,\mathbf{r}
    $$
    where $|W|$ holds the absolute values of the weights. A ReLU never decreases, so it is applied to both ends,
    $\mathbf{c} - \mathbf{r}$ and $\mathbf{c} + \mathbf{r}$. A turn by the angle $\theta$ widens a square box by
    the factor $|\cos\theta| + |\sin\theta|$, and turning back widens it again.

    This network has one logit, and its sign is the answer. The margin is that logit, with the sign that makes it
    positive at the point. The reachable set is exact: it is a union of polygons, on each of which the network is
    linear.
    """,
    code=(intervals.through, reachable.through),
    tries={
        "Without a turn, the boxes are exact": "?view=prove&turn=0&eps=0.3",
        "Where it breaks: no attack, and no proof": "?view=prove&eps=0.25",
    },
)

TRUTH = View(
    "between",
    "The truth lies between",
    truth_controls,
    truth.scene,
    idea="""
    The *robust accuracy* is the share of the digits that no change within ε can make wrong. We cannot compute it
    for networks of this size, but we can bound it. The accuracy under our strongest attacks is an **upper
    bound**, and the share that interval bounds prove is a **lower bound**. For a digit in the grey gap, we have
    neither an attack nor a proof.

    The adversarially trained network resists the attacks, but its boxes grow too fast to prove anything. The
    *certified* network was trained on the interval bound itself, so it has learned to keep its boxes small.
    Its first layers are fixed so as to ignore small changes to a pixel. It is larger than the other two, and it
    makes more mistakes on the whole clean test set.
    """,
    maths=r"""
    $$
    \text{proven}(\epsilon) \le \text{robust accuracy}(\epsilon) \le \text{attacked}(\epsilon)
    $$
    Let $\bar{d}_k$ be the interval bound on $z_k - z_y$ over the $\epsilon$-ball. A digit is proven if
    $\bar{d}_k < 0$ for every $k \ne y$. Certified training minimises
    $$
    \log \sum_k e^{\bar{d}_k} \ge \max_{\|\Delta\mathbf{x}\|_\infty \le \epsilon} \ell(\mathbf{x} + \Delta\mathbf{x})
    $$
    which is an upper bound on the worst loss. Adversarial training minimises the loss that an attack finds,
    which is a lower bound on it.
    """,
    code=(certify.proven, intervals.worst_differences, certified.bound_on_loss),
    tries={
        "Even at a small ε, only one network has a proof": "?view=between&eps=0.02",
        "Where it breaks: above the training ε": "?view=between&eps=0.4",
    },
    stored=STORED + " The networks were trained ahead too.",
)

SMOOTH = View(
    "smooth",
    "Smoothness",
    smooth_controls,
    smooth.scene,
    idea="""
    The slides say that adversarial examples exist because $f$ is not sufficiently smooth. If we know how smooth
    a classifier is, we get a radius within which its answer cannot change.

    A **Lipschitz constant** is a limit on how fast the margin can change with the input. The margin divided by
    that constant is a safe radius. We get a constant by multiplying those of the layers, so it is too large, and
    the radius is too small. In a deep network it is far too small.

    **Randomised smoothing** builds a new classifier that is always smooth. It adds Gaussian noise to the input,
    and gives the answer that the network gives most often. The larger the majority, the larger the radius. We
    can only estimate the majority from samples, so the certificate has a *confidence level*, and the method
    *abstains* (gives no answer) when the vote is close. The certificate is about the smoothed classifier, not
    about the network. For images, the network must be trained with the same noise, or its votes are poor.
    """,
    maths=r"""
    If $|m(\mathbf{x}) - m(\mathbf{x}')| \le L\|\mathbf{x} - \mathbf{x}'\|_2$, the margin stays positive within
    the radius $m(\mathbf{x})/L$. With ReLUs, $L$ can be the product of the layers' spectral norms. (The spectral
    norm is the largest factor by which a matrix lengthens a vector.)

    The smoothed classifier is $g(\mathbf{x}) = \arg\max_k \Pr[f(\mathbf{x} + \sigma\mathbf{n}) = k]$, where
    $\mathbf{n}$ is standard normal. If its class has a probability of at least $p > 1/2$, then $g$ is constant
    within the $\ell_2$ radius
    $$
    R = \sigma\,\Phi^{-1}(p)
    $$
    We choose the class on 100 noisy copies. On new copies, $p$ is the Clopper–Pearson bound: the smallest
    probability that agrees with the count, at the chosen confidence level.
    """,
    code=(certify.lipschitz_radius, certify.smoothed),
    tries={
        "More copies certify more": "?view=smooth&samples=10000&sigma=0.1",
        "Where it breaks: too few copies to be sure": "?view=smooth&samples=10&sigma=0.4",
    },
)

LESSON = Lesson(
    TOPIC,
    (BREAK, BLIND, PROVE, TRUTH, SMOOTH),
    notation={
        r"\mathbf{x},\ y,\ \Delta\mathbf{x}": "an input, its label, and the attacker's change",
        r"f,\ z_k": "the classifier, and its logit for class $k$",
        r"m": "the margin: the true class's logit minus the largest other one",
        r"\ell": "the cross-entropy loss",
        r"\epsilon": "the radius of the attacker's ball",
        r"\mathbf{c},\ \mathbf{r}": "the centre and the radius of a box",
        r"L": "a Lipschitz constant of the margin",
        r"\sigma,\ \Phi": "the noise's standard deviation, and the standard normal distribution function",
    },
    references=(
        "Athalye, Carlini and Wagner, *Obfuscated gradients give a false sense of security*, ICML 2018.",
        "Croce and Hein, *Reliable evaluation of adversarial robustness with an ensemble of diverse "
        "parameter-free attacks*, ICML 2020.",
        "Andriushchenko et al., *Square Attack: a query-efficient black-box adversarial attack via random "
        "search*, ECCV 2020.",
        "Gowal et al., *On the effectiveness of interval bound propagation for training verifiably robust "
        "models*, 2018.",
        "Cohen, Rosenfeld and Kolter, *Certified adversarial robustness via randomized smoothing*, ICML 2019.",
        "Yaoliang Yu, *Robustness*, CS480/680 lecture 17, University of Waterloo, 2024.",
    ),
)
