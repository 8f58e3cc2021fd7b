"""Neural hashes, and two attacks on them."""

from robustlab import hashing
from robustlab.hashing import survey
from robustlab.lessons.attacks import controls as pick
from robustlab.lessons.attacks.subject import Source
from robustlab.lessons.hashing import TOPIC, attack, edit, threshold
from robustlab.models import datasets
from robustlab.stage import Controls, Lesson, View

EDITS = {"crop": "Crop", "darken": "Brightness", "jpeg": "JPEG compression", "flip": "Flip"}


def edit_controls(c: Controls) -> edit.Settings:
    image, kind = (
        pick.source(c, networks=False),
        c.choice("edit", "Edit", EDITS, help="What the slider does."),
    )
    c.scope("strength", kind)
    return edit.Settings(image, kind)


def threshold_controls(c: Controls) -> Source:
    kind = c.choice(
        "image", "Images", {"digit": "Digits", "photo": "Photographs"}, help="Each has its own hash."
    )
    return Source(pick.resnet(c)) if kind == "photo" else Source()


def evade_controls(c: Controls) -> attack.Settings:
    image = pick.source(c, networks=False)
    pick.share_eps(c, image, "linf")
    return attack.Settings(image, pick.steps(c, 10))


def collide_controls(c: Controls) -> attack.Settings:
    image, help = pick.source(c, networks=False), "The picture whose hash is to be copied."
    pick.share_eps(c, image, "linf")
    c.scope("steps", "collide")  # It needs several times as many as an evasion.
    if image.is_photo:
        names = {name: name.title() for name in datasets.photo_credits()}
        other = Source(
            image.model, photo=c.choice("match_photo", "Match", names, default="espresso", help=help)
        )
    else:
        other = Source(digit=c.integer("match", "Match test digit", 0, 9999, default=1, help=help))
    return attack.Settings(image, pick.steps(c, 40 if image.is_photo else 100), other)


HASH = r"""
    The hash keeps only the signs of a network's 96 scores:
    $$
    h(\mathbf{x}) = \operatorname{sign}\big(g(\mathbf{x})\big) \in \{-1, +1\}^{96}
    $$
    """

EDIT = View(
    "edit",
    "MD5 against a neural hash",
    edit_controls,
    edit.scene,
    idea="""
    A *hash* turns a file into a short string of bits. MD5 is a cryptographic hash: it is built so that any
    change at all flips about half of its bits. That is right for checking a
    download, and useless for finding a known picture that someone has cropped. A neural hash is built the
    other way: pictures that look alike should get nearly the same bits.

    This hash is our own teaching model, and not Apple's NeuralHash. The one for digits was trained to
    ignore zoom, dimming and a slight turn, but not mirroring.
    """,
    maths=HASH
    + r"""
    For digits, $g$ is trained *contrastively*: two variations of one digit should get close scores, and two
    different digits distant ones. For photographs,
    $g_j(\mathbf{x}) = \langle\mathbf{r}_j, \varphi(\mathbf{x})\rangle$, with
    fixed random directions $\mathbf{r}_j$ and ResNet-18's centred features $\varphi$. Features at an angle
    $\theta$ then differ in $96\,\theta/\pi$ bits on average.
    """,
    code=(hashing.bits, hashing.md5),
    tries={
        "Flip a photograph, as on the slides": "?view=edit&image=photo&edit=flip",
        "Where it breaks: an edit that it never trained for": "?view=edit&edit=flip",
    },
)

THRESHOLD = View(
    "threshold",
    "How close is a match?",
    threshold_controls,
    threshold.scene,
    idea="""
    An edited copy changes a few bits, so a matcher must allow some distance. That distance is the *threshold*.
    If it is too small, copies are missed. If it is too large, unrelated pictures match. A rate of mistakes that
    looks tiny here applies to every pair of a picture and a database entry, and a real system has billions of those.
    """,
    maths=HASH
    + r"""
    Two pictures match if their hashes differ in at most $\tau$ bits. If unrelated hashes were independent
    coin tosses, their distance would be binomial, with mean 48 and standard deviation
    $\sqrt{96}/2 \approx 4.9$. Real pictures resemble each other, so the measured spread is wider.
    """,
    code=(survey.distances,),
    tries={
        "The same for photographs": "?view=threshold&image=photo",
        "Where it breaks: to find mirrored digits, it matches unrelated ones": "?view=threshold&threshold=44",
    },
)

EVADE = View(
    "evade",
    "Same picture, other hash",
    evade_controls,
    attack.scene,
    idea="""
    The hash ignores the edits that it was prepared for, but it is a neural network, and has the same
    weakness as a classifier. A change chosen by the gradient moves the hash far more than
    an ordinary edit does. So a known picture can be changed until the filter no longer finds it. This is called
    *evasion*.
    """,
    maths=HASH
    + r"""
    The signs have no gradient, but the scores do. With $\mathbf{b} = h(\mathbf{x})$, PGD raises a smooth
    count of the changed bits:
    $$
    \max_{\|\Delta\mathbf{x}\|_\infty \le \epsilon} -\sum_{j=1}^{96}
    \tanh\big(b_j\, g_j(\mathbf{x} + \Delta\mathbf{x})\big)
    $$
    """,
    code=(hashing.away,),
    tries={
        "An invisible change to a photograph": "?view=evade&image=photo",
        "Where it breaks: too small an ε": "?view=evade&eps=0.01",
    },
)

COLLIDE = View(
    "collide",
    "Other picture, same hash",
    collide_controls,
    attack.scene,
    idea="""
    Two different pictures with the same hash are a *collision*. With one, a harmless picture can be made to
    match an entry on a list of forbidden pictures. This attack aims at all 96 bits, and the gradient finds
    them in a few dozen steps.

    A matcher with a threshold asks for less. The bits of real pictures are not independent coin tosses, so
    some unrelated pairs already match with no attack at all. [The second view](?view=threshold) counts them.
    """,
    maths=r"""
    To reach $\mathbf{b} = h(\mathbf{x}')$, the hash of another picture, projected ascent solves
    $$
    \max_{\|\Delta\mathbf{x}\|_\infty \le \epsilon} -\sum_{j=1}^{96}
    \max\big(0,\ m - b_j\, g_j(\mathbf{x} + \Delta\mathbf{x})\big)^2
    $$
    Each score must pass zero by a margin $m$, so that the collision survives saving.
    """,
    code=(hashing.towards,),
    tries={
        "Give a cat the hash of an espresso": "?view=collide&image=photo&photo=cat",
        "Where it breaks: too few steps to get every bit": "?view=collide&steps=3",
    },
)

LESSON = Lesson(
    TOPIC,
    (EDIT, THRESHOLD, EVADE, COLLIDE),
    notation={
        r"\mathbf{x},\ \Delta\mathbf{x},\ \epsilon": "a picture, the change to it, and the bound on that change",
        r"g,\ h": "the network's 96 scores, and their signs",
        r"\mathbf{b},\ m": "the bits to leave or to reach, and how far past zero an attack pushes a score",
        r"\tau": "the most bits in which two matching hashes may differ",
    },
    references=(
        "Struppek et al., *Learning to break deep perceptual hashing: the use case NeuralHash*, FAccT 2022.",
        "Charikar, *Similarity estimation techniques from rounding algorithms*, STOC 2002.",
        "Yaoliang Yu, *Robustness*, CS480/680 lecture 17, University of Waterloo, 2024.",
    ),
)
