"""Each view of the lesson on boosting as a script."""

from robustlab.lessons.boosting import four as points
from robustlab.lessons.boosting.training import Settings
from robustlab.stage import Controls
from robustlab.stage.scripts import Code, fill

IMPORTS = """
    import numpy as np
    from robustlab import boosting
    """


def four(s: points.Settings, noise: float, _: Controls) -> Code:
    linear = "(1 - 2 * noise) * points.mean(axis=0)  # The linear loss falls for ever along this."
    return fill(
        """
        points = boosting.four_points(gamma=$gamma)
        noise = $noise
        w = $w

        print(f"With a share {noise} of the labels flipped, w = {w.round(5)}")
        print(f"It has turned {np.degrees(np.arctan2(w[1], w[0])):.2f} degrees")
        print((points @ w <= 0).sum(), "of", len(points), "points are wrong")
        """,
        gamma=s.gamma,
        noise=noise,
        w=fill(linear if s.loss == "linear" else "boosting.minimiser(points, noise, $loss)[0]", loss=s.loss),
    )


def sample(s: Settings, t: float) -> Code:
    return fill(
        """
        noise, t = $noise, $t
        sample = boosting.twenty_one($points, noise, seed=$seed)
        print(f"Errors against the clean labels at t = {t}, with {noise:.0%} noise:")
        """,
        noise=s.noise,
        t=t,
        points=s.points,
        seed=s.seed,
    )


def rounds(s: Settings, t: float, _: Controls) -> Code:
    return fill(
        """
        $sample
        for name, labels in {"noisy": sample.noisy, "clean": sample.clean}.items():
            for loss in "exponential", "logistic":
                run = boosting.boost(sample.X, labels, loss, rounds=t)
                print(f"{loss}, on {name} labels: {run.error(sample.X, sample.clean)[t]:.1%}")
        """,
        sample=sample(s, t),
    )


def losses(s: Settings, t: float, _: Controls) -> Code:
    return fill(
        """
        $sample
        for loss in "exponential", "logistic", "sigmoid":
            run = boosting.descend(sample.X, sample.noisy, loss, steps=t)
            print(f"{loss}: {run.error(sample.X, sample.clean)[t]:.1%}")
        """,
        sample=sample(s, t),
    )


SCRIPTS = {"four": four, "rounds": rounds, "losses": losses}
