"""Each view of the lesson on adversarial training as a script."""

from robustlab.lessons.attacks.scripts import attack
from robustlab.lessons.attacks.settings import Settings
from robustlab.lessons.training import boundary as moving
from robustlab.lessons.training import loss as shifting
from robustlab.lessons.training import own as yours
from robustlab.lessons.training.points import HEIGHT, WIDTH
from robustlab.stage import Controls
from robustlab.stage.scripts import Code, call, fill

IMPORTS = """
    from itertools import islice
    from math import cos, radians, sin
    import torch
    from robustlab import attacks, models, training
    from robustlab.models import digits
    from robustlab.training import linear, plane
    """


def boundary(s: moving.Settings, eps: float, _: Controls) -> Code:
    return fill(
        """
        x, y = plane.points($shape, $count, seed=$seed)
        eps, norm = $eps, $norm

        for radius in 0, eps:
            model = plane.network(seed=$seed)
            list(plane.updates(model, x, y, radius, norm))
            right = (model(x).argmax(1) == y).float().mean()
            safe = plane.worst_cases(model, x, y, eps, norm)[1].float().mean()
            print(f"Trained at eps = {radius}: {right:.1%} right, and {safe:.1%} under attack")

        print(f"No classifier can pass {plane.best_possible(x, y, eps, norm):.1%}")
        *_, band = plane.regions(model, eps, norm, width=$width, height=$height)
        print(f"{band.mean():.1%} of the picture is within eps of the boundary")
        """,
        shape=s.shape,
        count=s.count,
        seed=s.seed,
        eps=eps,
        norm=s.norm,
        width=WIDTH,
        height=HEIGHT,
    )


def loss(s: shifting.Settings, eps: float, _: Controls) -> Code:
    return fill(
        """
        x, y = plane.points("blobs", 10, seed=$seed)
        w = $length * torch.tensor([cos(radians($degrees)), sin(radians($degrees))])
        eps, norm = $eps, $norm
        print(f"At eps = {eps}, every margin falls by {eps * w.norm(linear.DUAL[norm]):.4g}")

        exact = linear.adversarial_loss(linear.margins(w, x, y), w, eps, norm)
        print(f"Mean loss by the formula: {exact.mean():.5f}")

        model = linear.Classifier(w)
        pgd = attacks.Attack("pgd", norm, steps=$steps, step_size=$reach * eps / $steps, bounds=None)
        found = attacks.loss(model(pgd.run(model, x, y, eps).adversarial), y)
        print(f"Mean loss by PGD: {found.mean():.5f}")
        """,
        seed=s.seed,
        length=s.length,
        degrees=s.degrees,
        eps=eps,
        norm=s.norm,
        steps=s.steps,
        reach=s.reach,
    )


def mnist(s: Settings, eps: float, _: Controls) -> Code:
    return fill(
        """
        networks = {name: models.load(name) for name in ("mnist", "mnist-robust")}
        x, y = digits.data("test", slice($count))
        eps = $eps
        attack = $attack

        print("At eps =", eps)
        for name, model in networks.items():
            adversarial = attack.run(model, x, y, eps).adversarial
            for other, judge in networks.items():
                print(f"{other} on examples for {name}: {training.accuracy(judge, adversarial, y):.1%}")
        """,
        count=s.count,
        eps=eps,
        attack=attack(s, s.attack.method),
    )


def own(s: yours.Settings, batches: float, _: Controls) -> Code:
    r = s.recipe
    steps = {"attack_steps": r.attack_steps, "attack_step": r.attack_step}
    return fill(
        """
        recipe = $recipe
        model, batches = digits.network(recipe.seed), $batches
        list(islice(training.updates(model, recipe), batches))

        x, y = digits.data("test", slice(100))
        attack, eps = $attack, $eps
        print(f"After {batches} batches: {training.accuracy(model, x, y):.1%} of {len(y)} digits right")
        print(f"Attacked at eps = {eps}: {training.accuracy(model, x, y, attack, eps):.1%}")
        """,
        recipe=call(
            "training.Recipe", eps=r.eps, batches=r.batches, batch_size=r.batch_size, **steps, seed=r.seed
        ),
        batches=batches,
        attack=call("attacks.Attack", s.attack.method, steps=s.attack.steps),
        eps=s.eps,
    )


SCRIPTS = {"boundary": boundary, "loss": loss, "mnist": mnist, "own": own}
