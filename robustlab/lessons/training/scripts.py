"""Each view of the lesson on adversarial training as a script."""

from robustlab.lessons.attacks.scripts import attack, examples
from robustlab.lessons.attacks.settings import Settings
from robustlab.lessons.training import boundary as moving
from robustlab.lessons.training import loss as shifting
from robustlab.lessons.training import own as yours
from robustlab.lessons.training.points import HEIGHT, WIDTH
from robustlab.stage import Controls
from robustlab.stage.scripts import Code, call, fill, only
from robustlab.training.checkpoints import COUNT

IMPORTS = """
    from functools import partial
    from itertools import islice
    from math import cos, radians, sin
    import torch
    from robustlab import attacks, models, training
    from robustlab.attacks import curves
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
        def attack(model, x, y, eps):
            chosen = $attack
            return chosen.run(model, x, y, eps).adversarial


        $examples

        print("Accuracy at eps =", eps)
        for name, other in ("mnist", "mnist-robust"), ("mnist-robust", "mnist"):
            # Each digit has a breaking point: the smallest of the radii at which it is fooled.
            model = models.load(name)
            direct = curves.under(partial(attack, model), model, x, y, radii)
            transfer = curves.under(partial(attack, models.load(other)), model, x, y, radii)
            # The strongest attacks take minutes, so theirs are stored. attacks.evaluate runs them.
            stored = curves.stored(name + $ending)["worst"][: len(x)]
            worst = stored.minimum(direct.minimum(transfer)[: len(stored)])
            print(f"{name}: {curves.accuracy(worst, eps):.1%} in the worst case")
            print(f"  and {curves.accuracy(direct, eps):.1%} under this attack alone")
        """,
        attack=Code(attack(s, s.attack.method).replace("\n", "\n    ")),
        examples=examples(s, eps),
        ending=f"-{s.attack.norm}",
    )


def own(s: yours.Settings, batches: float, _: Controls) -> Code:
    r = s.recipe
    recipe = {"eps": r.eps, "batches": r.batches, "batch_size": r.batch_size}
    recipe |= {"attack_steps": r.attack_steps, "attack_step": r.attack_step, "seed": r.seed}
    finished = """

        *_, worst = curves.descending(model, x, y, radii=[k / 20 for k in range(9)])
        print(f"In the worst case over all our attacks: {curves.accuracy(worst.minimum(points), eps):.1%}")
        """
    return fill(
        """
        recipe = $recipe
        model, batches = digits.network(recipe.seed), $batches
        list(islice(training.updates(model, recipe), batches))
        model.eval().requires_grad_(False)

        # Each digit has a breaking point: the smallest of the radii at which it is fooled.
        x, y = digits.data("test", slice($count))
        attack, eps = $attack, $eps
        points = curves.ascending(model, x, y, attack, radii=$radii)
        print(f"After {batches} batches: {curves.accuracy(points, 0):.1%} of {len(y)} digits are right")
        print(f"Attacked at eps = {eps}: {curves.accuracy(points, eps):.1%}")
        $finished
        """,
        recipe=call("training.Recipe", **recipe),
        batches=batches,
        count=COUNT,
        attack=call("attacks.Attack", s.attack.method, steps=s.attack.steps),
        eps=s.eps,
        radii=sorted({*yours.RADII, s.eps}),
        finished=only(batches == r.batches, finished),
    )


SCRIPTS = {"boundary": boundary, "loss": loss, "mnist": mnist, "own": own}
