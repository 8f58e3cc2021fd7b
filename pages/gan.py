"""GANs whose generator hears a dishonest discriminator."""

from robustlab import gan
from robustlab.gan import reference, store
from robustlab.gan.digits import COMPONENTS, CONFIDENCE, CONTRAST
from robustlab.gan.settings import CRITIC_CLIP, PLANE
from robustlab.gan.training import JUDGED, Game
from robustlab.lessons.gan import TOPIC, digits, race, rates, theorem, why
from robustlab.lessons.gan.plane import GENERATED
from robustlab.lessons.gan.style import LABELS
from robustlab.stage import Controls, Lesson, View
from robustlab.stage.additions import Addition, Typed

SYMMETRIC = {name: LABELS[name] for name in gan.SYMMETRIC}
RIVALS = {name: label for name, label in LABELS.items() if name != "log"} | {"all": "All of them"}
DATA = {"ring": "Ring", "grid": "Grid", "moons": "Moons", "draw": "Draw"}
CLIPS = {f"{clip or 0:g}": f"{clip:g}" if clip else "None" for clip in store.CLIPS}
FORMULA = Typed("f", "a", "(a - 0.5)^3 + (a - 0.5)/2")
SMILE = (((0.3, 0.25),), ((0.7, 0.25),), ((0.15, 0.6), (0.3, 0.76), (0.5, 0.82), (0.7, 0.76), (0.85, 0.6)))


def penalty(c: Controls) -> bool:
    why_needed = "Our addition to the slides' method. It keeps the discriminator's sigmoid from saturating."
    return c.toggle("penalty", "Logit penalty", default=True, help=why_needed)


def symmetric(c: Controls) -> str | Addition:
    c.scope("p")
    help = "The transformation to compare with log. Ours are all symmetric."
    return c.selector("f", "Transformation f", SYMMETRIC, c.offered("transform"), typed=FORMULA, help=help)


def race_controls(c: Controls) -> race.Settings:
    c.heavy = True
    data = c.choice("data", "Data", DATA, help="What the GANs must learn.")
    strokes = (
        c.sketch("sketch", "Your data", default=SMILE, help="Draw dots and lines.")
        if data == "draw"
        else None
    )
    return race.Settings(
        data if strokes is None else strokes,
        c.selector(
            "f",
            "Compare the standard GAN with",
            RIVALS,
            c.offered("transform"),
            typed=FORMULA,
            help="All start from the same weights.",
        ),
        c.slider(
            "p",
            "Flip probability p",
            0,
            0.45,
            step=0.05,
            default=0.3,
            help="How often a score is flipped.",
            slow=True,
        ),
        float(c.choice("clip", "Weight clipping", CLIPS, help="The discriminator's largest weight.")) or None,
        penalty(c),
        c.seed(help="Sets the first weights, the batches and the flips."),
    )


def why_controls(c: Controls) -> why.Settings:
    f = symmetric(c)
    return why.Settings(
        f, c.slider("skew", "Skew", 0, 1, step=0.05, default=0, help="At 0, f is symmetric. At 1, it is log.")
    )


def rates_controls(c: Controls) -> rates.Settings:
    options = {"clip": "Clipping", "p": "Flip probability"}
    against = c.choice("against", "Against", options, help="The horizontal axis.")
    if against == "p":
        c.scope("p")
    shown = c.several(
        "show", "Transforms", LABELS, default=rates.Settings.transforms, help="The curves to draw."
    )
    return rates.Settings(against, shown)


def digits_controls(c: Controls) -> None:
    c.caption(
        "These runs take minutes, so they are stored. To train your own, see the idea below the picture."
    )


RACE = View(
    "race",
    "The race",
    race_controls,
    race.scene,
    idea=f"""
    A *generative adversarial network* (GAN) is a pair of networks. The *generator* turns random noise into
    samples, which we call fakes. The *discriminator* gives each point a score $D$ from 0 (fake) to 1 (real).
    The generator learns only from these scores. A *mode* is a separate cluster of the data, and a good
    generator covers every mode.

    Here an adversary flips each score to $1 - D$ on its way to the generator, with probability $p$. The
    discriminator itself trains honestly, and most of the feedback is still true. Yet the standard GAN's samples
    move far away from the data, and the picture zooms out to follow them. A *symmetric* GAN passes the scores
    through another function $f$, with $f(a) = -f(1 - a)$, and it still learns the data.

    Arrows show the direction in which some samples are told to move, and a share $p$ of them is flipped. A longer
    arrow is a stronger push. In the first steps, the flipped arrows are the long ones on the standard GAN's
    worst fakes.

    **We add one thing to the slides' method:** a penalty of {PLANE.penalty} · mean(logit²) on the
    discriminator, where the *logit* is its output before the sigmoid. Without the penalty, the scores get so close
    to 0 and 1 that the sigmoid is flat (it *saturates*). A symmetric $f$ then gives no feedback on poor fakes, and
    needs weight clipping even at $p = 0$. *Weight clipping* limits the size of the discriminator's weights.

    Every GAN has the same networks, optimiser and random numbers. The Wasserstein GAN's discriminator, called
    the *critic*, takes no penalty and is always clipped, at {CRITIC_CLIP} unless you choose another threshold.
    The non-saturating loss is a comparison that the theorem does not cover.
    """,
    maths=rf"""
    $$
    V(G, D) = \mathbb{{E}}_{{x \sim P}}\, f(D(x)) + \mathbb{{E}}_z\, f\big(1 - D(G(z))\big)
    $$
    The discriminator takes a step on $\max_D V(G, D)$, then the generator on $\min_G V(G, A(D))$, where
    $A(D) = 1 - D$ with probability $p$, and $D$ otherwise.

    | Name | Transform $f(a)$ |
    |---|---|
    | Standard | $\log a$ |
    | Linear, Tanh, Erf | $a - \frac12$, $\tanh(a - \frac12)$, $\operatorname{{erf}}(a - \frac12)$ |
    | Piece, Piece2 | Slope 1.5 in the middle and 0.5 at the ends, or the reverse, smoothly joined |
    | Wasserstein | The logit itself, so that a flip negates the critic |
    | Non-saturating | $\log a$, but the generator maximises $\log A(D)$ |

    The slides name these transforms without defining them, so the formulas are ours. The counts come from
    {JUDGED:,} samples. The picture shows the first {GENERATED}, and one more for any covered mode that they leave out.

    A sample is *good* when it lies within 3 standard deviations (sd) of the data. A mode is *covered* when its
    share of good samples is over 16% of its share of the data, which makes 2% of all samples on the ring.
    Each quarter of a moon counts as a mode. Each separate piece of a drawing is a mode, and a long piece
    must be covered in all of its parts.
    """,
    code=(reference.discriminator_step, reference.clip_weights, reference.generator_step, Game.step),
    stored="The first three functions are one step in plain torch. They do not run here: they are what our "
    "engine is tested against. The last function is the engine's step, which trains all the GANs at once.",
    tries={
        "Weight clipping rescues the standard GAN": "?view=race&clip=0.1",
        "All eight at once": "?view=race&f=all",
        "Where it breaks: without our penalty, symmetry is not enough": "?view=race&penalty=0",
    },
)

WHY = View(
    "why",
    "Why symmetry helps",
    why_controls,
    why.scene,
    idea="""
    When a score is flipped, the generator follows the mirror image of $f$, which is $-f(1 - a)$, in the wrong
    direction. If $f$ is its own mirror image, a flipped push is exactly as strong as an honest one. Most pushes
    are honest, so the average still points towards the real data.

    With log, the honest push on an obvious fake is very weak, and the flipped push is very strong. A few flipped
    scores then outweigh many honest ones. The fake gets worse, which makes the imbalance even larger.
    Clipping helps because it keeps $D$ near ½, outside the region where the feedback is reversed.
    """,
    maths=r"""
    With $D = \sigma(\ell)$, the generator is told on average to raise a fake's logit $\ell$ by
    $$
    D(1 - D)\,\big[(1 - p)\, f'(1 - D) - p\, f'(D)\big].
    $$
    For $f = \log$ this is $D - p$. If $f(a) = -f(1 - a)$, then $f'(D) = f'(1 - D)$, and it is $1 - 2p$ times
    the honest feedback. The skew $s$ replaces $f$ by $(1 - s) f(a) + s \log 2a$.
    """,
    code=(gan.expected_feedback, gan.conditions),
    tries={
        "Even rare flips reverse log's feedback somewhere": "?view=why&p=0.05",
        "Symmetry matters, not the shape": "?view=why&f=piece2&p=0.45",
        "Where it breaks: skew f, and the reversed region is back": "?view=why&skew=0.5",
    },
)

THEOREM = View(
    "theorem",
    "The theorem",
    symmetric,
    theorem.scene,
    idea="""
    This view has no networks. The data are a fair coin, and the generator is a coin that shows heads with
    chance $q$. Against the best discriminator, its objective $J(q)$ can be written down, and it should be
    lowest at $q = ½$. With log and any $p > 0$, a generator that never shows one side has $J = -\\infty$,
    which is lower than the value at the truth. With a symmetric $f$ the curve only flattens.

    Training holds the discriminator fixed during each of the generator's steps, so it does not descend $J$.
    The race therefore has no threshold at $p = ¼$.
    """,
    maths=r"""
    Let $J(Q) = V(Q, A(D^*))$, with $D^*$ the best honest discriminator. For $f = \log$, $D^* = P/(P + Q)$ and
    $$
    \begin{array}{l}
    J = -\log 4 + 2\,\mathrm{JSD}(P, Q) \\
    \qquad - \, p\,\big[\mathrm{KL}(P \| Q) + \mathrm{KL}(Q \| P)\big].
    \end{array}
    $$
    JSD is bounded and KL is not, so $J$ has no minimum. Near $Q = P$, the bracket is four times
    $2\,\mathrm{JSD}$, so the truth is a local minimum only for $p < \frac14$.

    For an increasing $f$ with $f(a) = -f(1 - a)$, $D^*$ is 1 where $P > Q$ and 0 where $P < Q$, and
    $$
    J = (1 - 2p)\, f(1) \sum_x |P(x) - Q(x)|.
    $$
    """,
    code=(gan.objective,),
    tries={
        "One flip in a hundred already makes J fall to −∞": "?view=theorem&p=0.01",
        "Just below p = ¼, the truth is still a local minimum": "?view=theorem&p=0.22",
        "Where it breaks: near p = ½ even a symmetric J is almost flat": "?view=theorem&p=0.49",
    },
)

RATES = View(
    "rates",
    "Success rates",
    rates_controls,
    rates.scene,
    idea="""
    One race could be luck, so we repeat it with ten seeds. The upper plot follows the slides' recipe, which has
    no logit penalty. There the standard GAN needs strict clipping. The symmetric GANs succeed at somewhat looser
    thresholds, but without clipping they fail too, even at $p = 0$, because the sigmoid saturates. So with our
    networks and optimiser, the advantage is much smaller than on the slides.

    The lower plot adds our logit penalty. The standard GAN still needs clipping, and the symmetric GANs do not.

    At the strictest thresholds our small discriminator is too weak to see the modes, and every GAN fails. A
    generator that spreads its samples all round the ring can still cover all 8 modes, so read the bars too.
    Symmetry also does not protect up to $p = ½$. The useful feedback shrinks by the factor $1 - 2p$ while the noise
    stays, so a fixed number of steps is no longer enough.

    The Wasserstein critic is symmetric too, and it takes no penalty in either plot. It fails in a few runs even at
    $p = 0$. Here it takes one step for each of the generator's, where its authors give it five. The non-saturating
    loss does not diverge, but it misses more modes as $p$ grows.
    """,
    maths=r"""
    A run succeeds when each of the 8 modes has over 2% of the samples within 3 sd of its centre. With $k$
    successes in $n$ runs and $z = 1.96$, Wilson's 95% interval is
    $$
    \frac{k + z^2/2 \pm z \sqrt{k(n - k)/n + z^2/4}}{n + z^2}.
    $$
    `python -m robustlab.gan.store` makes the runs, on seeds that the recipe was not tuned on.
    """,
    code=(store.store_ring, gan.Mixture.score, gan.Score.tally),
    stored="These runs are stored. `python -m robustlab.gan.store` made them with this code.",
    tries={
        "Add the other two GANs": "?view=rates&show=log,linear,wasserstein,nonsaturating",
        "Where the slides' recipe shows an advantage for symmetry": "?view=rates&clip=0.3",
        "Where it breaks: p close to ½": "?view=rates&against=p&p=0.45",
    },
)

MNIST = View(
    "mnist",
    "MNIST",
    digits_controls,
    digits.scene,
    idea=f"""
    This is the same training with the same adversary, on pictures of digits. With honest feedback both
    GANs learn. With flips the
    standard GAN collapses onto one saturated pattern, and the symmetric one goes on to draw digits.

    Besides the logit penalty, we add one thing here: the networks work on the {COMPONENTS} leading principal
    components of the pictures, which are turned back into pixels with {CONTRAST} times the contrast. That makes
    training faster, and the strokes less sharp. From Python you can use raw pixels, or pass `penalty=0`:

    ```python
    from robustlab import gan
    run = dict(flip=0.3, steps=10_000)
    gan.train("mnist", **run).sample(40)
    pixels = gan.mnist(components=None)
    gan.train(pixels, **run)
    ```
    """,
    maths=rf"""
    A picture is *recognised* when the digit classifier of the attacks lesson gives one digit a probability
    over {CONFIDENCE}. A digit is *drawn* when over 1.6% of {JUDGED:,} samples are recognised as it.
    The classifier can also be sure about a picture that is no digit at all, so look at the pictures too.
    """,
    code=(store.store_mnist, gan.mnist, gan.Digits.score),
    stored="These runs are stored. `python -m robustlab.gan.store mnist` made them with this code.",
    tries={
        "The end of training": "?view=mnist&step=50000",
        "Where it breaks: the standard GAN diverges within a hundred steps": "?view=mnist&step=98",
    },
)

LESSON = Lesson(
    TOPIC,
    (RACE, WHY, THEOREM, RATES, MNIST),
    notation={
        r"G,\ z": "the generator, and the random noise that it turns into a sample",
        r"D,\ \ell,\ \sigma": r"the discriminator's score in (0, 1), its logit, and the sigmoid: $D = \sigma(\ell)$",
        r"A,\ p": "the adversary, and the probability that it flips a score",
        r"f,\ a": "the transformation function, and a score given to it",
        r"V,\ J": "the value of the game, and the generator's objective against the best discriminator",
        r"P,\ Q": "the distributions of the data and of the generator's samples",
        r"\mathrm{JSD},\ \mathrm{KL}": "the Jensen–Shannon and Kullback–Leibler divergences",
    },
    references=(
        "Xu, Li and Jegelka, *Robust GANs against dishonest adversaries*, arXiv, 2018.",
        "Goodfellow et al., *Generative adversarial nets*, NIPS 2014.",
        "Arjovsky, Chintala and Bottou, *Wasserstein generative adversarial networks*, ICML 2017.",
    ),
)
