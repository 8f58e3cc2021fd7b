"""The controls that choose an image, a network and an attack."""

from dataclasses import replace
from typing import Any

from robustlab.attacks import Attack
from robustlab.lessons.attacks.settings import METHODS, Settings
from robustlab.lessons.attacks.subject import PHOTO_MODEL, Source, budget
from robustlab.models import datasets, weights
from robustlab.stage import images, strokes
from robustlab.stage.additions import Addition
from robustlab.stage.controls import Controls

A_THREE = strokes.decode("UPaLhKoMrRpXjcdekfqiunsumzf1X0Sw") or ()
ABOUT_METHODS = "FGSM takes one signed step and PGD several. PGM follows the raw gradient. Noise ignores it."
NETWORKS = {"mnist": "Ordinary", "mnist-robust": "Robust"}


def network(c: Controls) -> str:
    help = "One architecture, trained in the ordinary way or on PGD's examples."
    return c.choice("model", "Network", NETWORKS, help=help)


def own(c: Controls, *, layered: bool = False, one_image: bool = True, slow: bool = False) -> Source | None:
    """The user's own model and one of its images, if there is such a model and it is chosen.

    A `layered` view takes only models that it can cut into layers. A `slow` one attacks many images.
    """
    if not (offered := [each for each in c.offered("model") if each.thing.has_layers or not layered]):
        return None
    chosen = c.selector("own", "Model", {"none": "Ours"}, offered, help="An added model has its own images.")
    if isinstance(chosen, str):
        return None
    c.heavy = chosen.thing.is_photo or slow
    return Source(own=chosen, digit=_place(c, chosen, len(chosen.thing.x), slow) if one_image else 0)


def _place(c: Controls, among: Addition, count: int, slow: bool = False) -> int:
    c.scope("index", among)
    return (
        c.integer("index", "Image", 0, count - 1, default=0, help="Its place in the list.", slow=slow)
        if count > 1
        else 0
    )


def source(c: Controls, *, networks: bool = True, layered: bool = False) -> Source:
    if networks and (brought := own(c, layered=layered)):
        return brought
    kinds = {"digit": "Digit", "draw": "Draw", "photo": "Photo", "upload": "File"}
    help = "Digits go to an MNIST network, photographs to ResNet-18."
    kind = c.selector("image", "Image", kinds, c.offered("images"), help=help)
    chosen: dict[str, Any] = {}
    if kind == "digit":
        chosen["digit"] = digit(c)
    elif kind == "draw":
        chosen["strokes"] = c.sketch(
            "drawing", "Draw a digit", default=A_THREE, help="With a mouse or a finger."
        )
    elif kind == "photo":
        pictures = {name: datasets.PHOTOS / f"{name}.png" for name in datasets.photo_credits()}
        chosen["photo"] = c.gallery(
            "photo", "Photograph", pictures, default="paintbrushes", help="Its credit is under the picture."
        )
    else:
        from robustlab.files import framing

        if isinstance(kind, Addition):
            pixels = kind.thing[place := _place(c, kind, len(kind.thing))].transpose(1, 2, 0)
            chosen["pixels"] = images.eight_bit(pixels.repeat(3 // pixels.shape[2], axis=2))
            c.scope("shows", (kind, place))
        else:
            help = "JPEG, PNG, WebP or HEIC, up to 50 MB and 110 megapixels."
            file = c.upload("file", "Your picture", help=help)
            chosen["pixels"] = c.read(file, framing.read)
            c.scope("shows", file.id)
        guess = "digit" if framing.looks_like_digit(chosen["pixels"]) else "photo"
        shows = {"digit": "A digit", "photo": "A photograph"}
        kind = c.choice("shows", "It shows", shows, default=guess, help="This decides which network sees it.")
    if kind == "photo":
        return Source(resnet(c), **chosen)
    return Source(network(c) if networks else "mnist", **chosen)


def resnet(c: Controls) -> str:
    c.heavy = True
    if weights.find() is None:
        c.fetch("Downloading ResNet-18, once only", weights.download)
    return PHOTO_MODEL


def digit(c: Controls) -> int:
    return c.integer("digit", "Test digit", 0, 9999, default=0, help="Its place in MNIST's test set.")


def method(c: Controls, *allowed: str) -> str:
    return c.choice("attack", "Attack", {name: METHODS[name] for name in allowed}, help=ABOUT_METHODS)


def any_method(c: Controls) -> str | Addition:
    return c.selector("attack", "Attack", METHODS, c.offered("attack"), help=ABOUT_METHODS)


def norm(c: Controls) -> str:
    help = "ℓ∞ bounds the change to each pixel; ℓ2 bounds the length of the whole change."
    return c.choice("norm", "Norm", {"linf": "ℓ∞", "l2": "ℓ2"}, help=help)


def share_eps(c: Controls, image: Source, norm: str) -> None:
    """ε follows between the views in which it measures the same, as a main slider or among the settings."""
    c.scope("eps", (image.is_photo, norm))


def radius(c: Controls, image: Source, norm: str, default: float | None = None) -> float:
    stops = budget(image.is_photo, norm)
    share_eps(c, image, norm)
    help = "How far the image may move."
    return c.scale(
        "eps", "ε", stops.radii[1:], default=default or stops.start / stops.per, text=stops.text, help=help
    )


def target(c: Controls, image: Source, default: str = "none") -> int | None:
    options = {"none": "Any wrong class"} | {str(k): name for k, name in enumerate(image.names)}
    c.scope("target", image.own or image.is_photo)
    chosen = c.choice(
        "target",
        "Target",
        options,
        default=default,
        help="The class that the attack should make the network say.",
    )
    return None if chosen == "none" else int(chosen)


def steps(c: Controls, default: int) -> int:
    return c.integer(
        "steps", "Steps", 1, 100, default=default, help="How many gradient steps the attack takes."
    )


def reach(c: Controls) -> float:
    help = "Each step is this many times ε/steps. Below 1, PGD cannot reach the edge of the ball."
    return c.scale(
        "reach", "PGD step size, × ε/steps", (0.25, 0.5, 1, 1.5, 2.5, 5, 10, 25), default=2.5, help=help
    )


def count(c: Controls, default: int) -> int:
    return int(
        c.scale("count", "Test digits", (50, 100, 200, 500, 1000), default=default, help="More is slower.")
    )


def own_count(c: Controls, among: Addition) -> int:
    """How many of the user's images to attack. They share one batch, so large ones must be fewer."""
    x = among.thing.x
    most = min(len(x), 500, max(1, 1_600_000 // x[0].numel()))
    stops = [stop for stop in (1, 2, 5, 10, 20, 50, 100, 200) if stop < most] + [most]
    usual = [stop for stop in stops if stop == 1 or stop <= min(50, 200_000 / x[0].numel())][-1]
    c.scope("count", among)
    return (
        int(c.scale("count", "Images", stops, default=usual, help="More is slower.", slow=True))
        if most > 1
        else 1
    )


def tuned(c: Controls, image: Source, attack: Attack, *methods: str, **more: Any) -> Settings:
    """Add the secondary controls that these methods use. The attack's own values are the defaults."""
    if set(methods) == {"fgsm"}:
        return Settings(image, attack, **more)
    with c.more():
        if {"pgd", "pgm"} & set(methods):
            attack = replace(attack, steps=steps(c, attack.steps))
            help = "Start from a random point of the ε-ball, not from the image."
            start = c.toggle("random_start", "Random start", default=attack.random_start, help=help)
            attack = replace(attack, random_start=start)
        if "pgd" in methods:
            more["reach"] = reach(c)
        if "pgm" in methods:
            stops, help = (0.01, 0.1, 1, 10, 100, 1e3, 1e4, 1e6), "The raw gradient is multiplied by this."
            more["eta"] = c.scale("eta", "PGM step size η", stops, default=1, help=help)
        if attack.random_start or "noise" in methods:
            attack = replace(attack, seed=c.seed(help="Decides the noise and the random start."))
    return Settings(image, attack, **more)
