"""Each view of the lesson on attacks as a script."""

from itertools import pairwise

from robustlab.attacks import NORMS
from robustlab.lessons.attacks import rotation as turning
from robustlab.lessons.attacks.gradient import DIGIT_LAYERS, PHOTO_LAYERS
from robustlab.lessons.attacks.settings import METHODS, Settings
from robustlab.lessons.attacks.subject import Source
from robustlab.lessons.defences import cases
from robustlab.lessons.scripts import own_file
from robustlab.stage import Controls
from robustlab.stage.scripts import Code, call, fill, only

IMPORTS = """
    from functools import partial
    from pathlib import Path
    import numpy as np
    import torch
    from robustlab import attacks, hashing, models
    from robustlab.attacks import curves
    from robustlab.attacks.backprop import backpropagate
    from robustlab.attacks.transformations import Views, over_views, transform
    from robustlab.files import framing
    from robustlab.hashing import survey
    from robustlab.models import datasets, digits
    """


def pixels(source: Source, c: Controls, name: str = "pixels") -> Code:
    """The lines that load an 8-bit image."""
    if source.photo:
        line = "$name = framing.read((datasets.PHOTOS / $file).read_bytes())"
        return fill(line, name=Code(name), file=f"{source.photo}.png")
    if source.pixels is not None:
        frame = Code("photo" if source.is_photo else "digit")
        lines = "$file\n$name = framing.$frame(framing.read(content))"
        return fill(lines, name=Code(name), file=own_file(c, "file"), frame=frame)
    if source.strokes is not None:
        strokes = [list(stroke) for stroke in source.strokes]
        return fill("strokes = $strokes\n$name = framing.drawn(strokes)", name=Code(name), strokes=strokes)
    return fill('$name = datasets.mnist("test")[0][$digit]', name=Code(name), digit=source.digit)


def subject(source: Source, c: Controls) -> Code:
    """The lines that make `model`, `x`, `y` and `says`."""
    if source.photo or source.pixels is not None or source.strokes is not None:
        image = fill(
            """
            $pixels
            x = digits.as_input(pixels[None])
            y = int(model(x).argmax())  # There is no true label, so this is the first answer.
            """,
            pixels=pixels(source, c),
        )
    else:
        image = fill('x, y = digits.data("test", [$digit])', digit=source.digit)
    return fill(
        """
        model, names = models.$load($model), models.class_names($model)
        $image


        def says(image):
            p = model(image).softmax(1)[0]
            return f"{names[p.argmax()]} ({p.max():.1%})"


        print("Class:", names[y])
        print("Answer for the original:", says(x))
        """,
        load=Code("quick" if source.is_photo else "load"),  # The page's own network, to the last bit.
        model=source.model,
        image=image,
    )


def attack(s: Settings, method: str) -> Code:
    """The attack, for a variable `eps`."""
    loops, chosen = method in ("pgd", "pgm"), s.attack
    steps = {"pgd": fill("$reach * eps / $steps", reach=s.reach, steps=chosen.steps), "pgm": s.eta}
    start = loops and chosen.random_start
    return call(
        "attacks.Attack",
        method,
        chosen.norm,
        steps=chosen.steps if loops else None,
        step_size=steps.get(method),
        target=s.target,
        random_start=start or None,
        seed=chosen.seed if start or method == "noise" else None,
    )


def outcome(target: int | None, norm: str) -> Code:
    """The lines that judge `adversarial`."""
    return fill(
        """
        print(f"At eps = {eps:.4g}:", says(adversarial))
        print(f"Size of the change: {(adversarial - x).norm($order):.4g}")
        print("Rounded to 8 bits:", says((255 * adversarial).round() / 255))
        $target
        """,
        order=Code("torch.inf") if norm == "linf" else NORMS[norm].order,
        target=only(target is not None, 'print("Target:", names[$target])', target=target),
    )


def radius(eps: float, source: Source) -> float | Code:
    """ε for a photograph is written in 255ths, if it is a round number of them."""
    levels = round(255 * eps, 2)
    return fill("$levels / 255", levels=levels) if source.is_photo and levels / 255 == eps > 0 else eps


def drag(s: Settings, eps: float, c: Controls) -> Code:
    return fill(
        """
        $subject

        eps = $eps
        attack = $attack
        adversarial = attack.run(model, x, y, eps).adversarial
        $outcome
        """,
        subject=subject(s.source, c),
        eps=radius(eps, s.source),
        attack=attack(s, s.attack.method),
        outcome=outcome(s.target, s.attack.norm),
    )


def steps(s: Settings, t: float, c: Controls) -> Code:
    return fill(
        """
        $subject

        eps, t = $eps, $t
        attack = $attack
        adversarial = list(attack.iterates(model, x, y, eps))[t].x
        f = attacks.loss(model(adversarial), y, attack.target).item()
        print(f"After {t} of {attack.steps} steps, f = {f:.4g}")
        $outcome
        """,
        subject=subject(s.source, c),
        eps=radius(s.eps, s.source),
        t=t,
        attack=attack(s, s.attack.method),
        outcome=outcome(s.target, s.attack.norm),
    )


def gradient(s: Settings, t: float, c: Controls) -> Code:
    backward = """

        for k in 3, 2, 1, 0:
            print(f"Backward to h{k}: the largest gradient is {slopes[k].abs().max():.4g}")
        """
    step = """

        sign = slopes[0].sign()
        print((sign > 0).sum().item(), "pixels go up and", (sign < 0).sum().item(), "go down")
        eps = $eps
        adversarial = attacks.fgsm(model, x, y, eps).adversarial
        $outcome
        """
    return fill(
        """
        $subject

        layers = [model[first:last] for first, last in $ends]
        h, slopes = backpropagate(layers, x, y)
        for k in 0, 1, 2, 3:
            print(f"h{k}: {h[k].numel()} values, {(h[k] > 0).float().mean():.1%} above zero")
        print(f"Loss: {attacks.loss(h[-1], y).item():.4g}")
        $backward
        $step
        """,
        subject=subject(s.source, c),
        ends=list(pairwise([0, *(PHOTO_LAYERS if s.source.is_photo else DIGIT_LAYERS)])),
        backward=only(t >= 5, backward),
        step=only(t >= 10, step, eps=radius(s.eps, s.source), outcome=outcome(None, "linf")),
    )


def rotation(s: turning.Settings, position: float, c: Controls) -> Code:
    degrees, zoom = (0, 0.4 * s.reach) if s.zooming else (40 * s.reach, 0)
    return fill(
        """
        $subject

        eps, target, steps = $eps, $target, $steps
        views = $views
        ordinary = attacks.pgd(model, x, y, eps, steps=steps, target=target).adversarial
        run = over_views(model, x, y, eps, views, target=target, steps=steps, seed=$seed)
        images = {"Original": x, "Ordinary attack": ordinary, "Over many views": attacks.last(run)}

        angle, zoom = $angle, $zoom
        print(f"At an angle of {angle} degrees and a zoom of {zoom}:")
        for name, image in images.items():
            seen = transform(image, torch.tensor([angle]), torch.tensor([zoom]))
            print(f"{name}:", says((255 * seen).round() / 255))
        """,
        subject=subject(s.source, c),
        eps=radius(s.eps, s.source),
        target=s.target,
        steps=s.steps,
        views=call("Views", degrees=degrees, zoom=zoom, samples=2 if s.source.is_photo else 8),
        seed=s.seed,
        angle=0 if s.zooming else position,
        zoom=position if s.zooming else 1,
    )


def examples(s: Settings, eps: float) -> Code:
    """The lines that make `x`, `y`, `eps` and `radii`."""
    return fill(
        """
        x, y = digits.data("test", slice($count))
        eps, radii = $eps, [k / $per for k in range($stops)]
        """,
        count=s.count,
        eps=eps,
        per=round(1 / (radii := cases.axis(s.attack.norm).values)[1]),
        stops=len(radii),
    )


def accuracy(s: Settings, eps: float, _: Controls) -> Code:
    return fill(
        """
        def attack(method, x, y, eps):
            chosen = {
                "noise": $noise,
                "pgm": $pgm,
                "fgsm": $fgsm,
                "pgd": $pgd,
            }
            return chosen[method].run(model, x, y, eps).adversarial


        model = models.load($model)
        $examples

        # Each digit has a breaking point: the smallest of the radii at which it is fooled.
        # The strongest attacks take minutes, so theirs are stored. attacks.evaluate runs them.
        worst = curves.stored($stored)["worst"][: len(x)]
        print("Accuracy at eps =", eps)
        for method in "noise", "pgm", "fgsm", "pgd":
            points = curves.under(partial(attack, method), model, x, y, radii)
            worst = worst.minimum(points[: len(worst)])
            print(f"{method}: {curves.accuracy(points, eps):.1%}")
        print(f"Worst case: {curves.accuracy(worst, eps):.1%}")
        """,
        model=s.source.model,
        examples=examples(s, eps),
        stored=f"{s.source.model}-{s.attack.norm}",
        **{method: Code(attack(s, method).replace("\n", "\n" + 8 * " ")) for method in METHODS},
    )


SCRIPTS = {"drag": drag, "steps": steps, "accuracy": accuracy, "gradient": gradient, "rotation": rotation}
