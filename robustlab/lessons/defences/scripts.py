"""Each view of the lesson on defences as a script."""

from robustlab.lessons.attacks.scripts import outcome, subject
from robustlab.lessons.defences import blind as guessing
from robustlab.lessons.defences import boxes, breaking, cases, truth
from robustlab.lessons.defences import smooth as smoothing
from robustlab.stage import Controls
from robustlab.stage.scripts import Code, fill

IMPORTS = """
    import numpy as np
    import torch
    from torch import nn
    from robustlab import attacks, certify, models
    from robustlab.attacks import curves
    from robustlab.certify import intervals, reachable
    from robustlab.models import digits
    from robustlab.training import plane
    """


def broken(s: breaking.Settings, eps: float, _: Controls) -> Code:
    return fill(
        """
        # These runs are stored. attacks.evaluate(model, x, y, eps) tests a defence of your own.
        points, eps = curves.stored($name), $eps
        left = {name: curves.accuracy(points[name], eps) for name in ("pgd", $attack, "worst")}

        print("At eps =", eps)
        for name, share in left.items():
            print(f"{name}: {share:.1%} of the digits are right")
        print(f"PGD overstates the accuracy by {100 * (left['pgd'] - left['worst']):.0f} points")
        """,
        name=f"defence-{s.defence}",
        eps=eps,
        attack=s.attack,
    )


def blind(s: guessing.Settings, position: float, c: Controls) -> Code:
    queries = """
        margins = []


        def ask(image):
            margins.append(attacks.margin(model(image), y))
            return -margins[-1]


        for step in attacks.random_search(ask, x, eps, norm=$norm, queries=$most, seed=$seed):
            if len(margins) > t or min(margins) < 0:
                break
        adversarial = step.x
        print(f"Query {len(margins) - 1} gives a margin of {margins[-1].item():.4g}")
        print(f"The lowest margin so far is {min(margins).item():.4g}")
        """
    transfer = """
        surrogate = models.load($surrogate)
        attack = attacks.Attack("pgd", $norm, steps=$steps)
        adversarial = list(attack.iterates(surrogate, x, y, eps))[t].x
        print(f"After step {t}, the surrogate's margin is {attacks.margin(surrogate(adversarial), y).item():.4g}")
        """
    values = {"most": guessing.QUERIES[-1], "steps": guessing.STEPS, "surrogate": s.surrogate}
    return fill(
        """
        $subject

        eps, t = $eps, $t
        $attack
        $outcome
        """,
        subject=subject(s.source, c),
        eps=s.eps,
        t=position,
        attack=fill(queries if s.method == "queries" else transfer, norm=s.norm, seed=s.seed, **values),
        outcome=outcome(None, s.norm),
    )


def prove(s: boxes.Settings, eps: float, _: Controls) -> Code:
    values = [part.numpy().round(7).tolist() for part in boxes.network(s.degrees).parameters()]
    return fill(
        """
        weights = $weights
        biases = $biases
        model = nn.Sequential(nn.Linear(2, 2), nn.ReLU(), nn.Linear(2, 2), nn.ReLU(), nn.Linear(2, 1))
        for layer, weight, bias in zip(model[::2], weights, biases):
            layer.weight.data, layer.bias.data = torch.tensor(weight), torch.tensor(bias)
        model.double().requires_grad_(False)

        # Pass the square around x through the layers, once as a box and once exactly.
        x, eps = torch.tensor([$point]).double(), $eps
        box, pieces = intervals.around(x, eps, None), reachable.square(x[0].numpy(), eps)
        for layer in model:
            box, pieces = intervals.through(layer, box), reachable.through(layer, pieces)

        side = 1 if model(x) > 0 else -1
        print(f"At eps = {eps}, the box gives a margin of at least {(side * box.centre - box.radius).item():.4g}")
        print(f"The smallest margin that can be reached is {(side * np.concatenate(pieces)).min():.4g}")
        """,
        weights=values[::2],
        biases=values[1::2],
        point=list(s.point),
        eps=eps,
    )


def between(s: truth.Settings, eps: float, _: Controls) -> Code:
    return fill(
        """
        x, y = digits.data("test", slice($count))
        eps = $eps

        print(f"At eps = {eps}, the true robust accuracy lies between these:")
        for name in $names:
            proven = certify.proven(models.load(name), x, y, eps).float().mean()
            # The attacks take minutes, so their results are stored. attacks.evaluate runs them.
            attacked = curves.accuracy(curves.stored(f"{name}-linf")["worst"][: len(x)], eps)
            print(f"{name}: {proven:.1%} proven, and {attacked:.1%} under attack")
        """,
        count=s.count,
        eps=eps,
        names=tuple(cases.NETWORKS),
    )


def smooth(s: smoothing.Settings, sigma: float, _: Controls) -> Code:
    return fill(
        """
        model = plane.network()
        list(plane.updates(model, *plane.points("moons", 60), eps=0, norm="l2"))
        model.requires_grad_(False)

        x, sigma, samples, confidence = torch.tensor([$point]), $sigma, $samples, $confidence
        (found,) = certify.smoothed(model, x, sigma, samples=samples, confidence=confidence, seed=$seed)
        print(f"At sigma = {sigma}, {found.share:.1%} of {samples} noisy copies agree")
        if found.label is None:
            print("Smoothing abstains")
        else:
            print(f"With confidence {confidence}, the answer stays the same within {found.radius:.4g}")
        print(f"Lipschitz radius: {certify.lipschitz_radius(model, x, model(x).argmax()).item():.4g}")
        """,
        point=list(s.point),
        sigma=sigma,
        samples=s.samples,
        confidence=s.confidence,
        seed=s.seed,
    )


SCRIPTS = {"break": broken, "blind": blind, "prove": prove, "between": between, "smooth": smooth}
