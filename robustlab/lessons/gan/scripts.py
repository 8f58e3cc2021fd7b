"""Each view of the lesson on GANs as a script."""

from robustlab import gan
from robustlab.gan import store
from robustlab.lessons.gan import race as racing
from robustlab.lessons.gan import rates as counting
from robustlab.lessons.gan import why as feedback
from robustlab.lessons.gan.plane import EDGE
from robustlab.lessons.scripts import typed
from robustlab.stage import Controls
from robustlab.stage.additions import Addition
from robustlab.stage.scripts import Code, call, fill

IMPORTS = """
    import numpy as np
    from robustlab import gan
    from robustlab.functions import Formula
    from robustlab.gan import store
    from robustlab.gan.data import sketched
    """


def race(s: racing.Settings, step: float, _: Controls) -> Code:
    drawn = not isinstance(s.data, str)
    return fill(
        """
        data = $data
        transforms = $transforms
        players = [gan.Player(f, flip=$flip, clip=$clip) for f in transforms]

        # A whole run has $steps steps.
        (models,) = $race
        for model in models:
            score, samples = model.score(), model.sample(2000)
            far = len(samples) - (np.abs(samples).max(axis=1) <= $edge).sum()
            print(f"{model.player.transform.label} at step {model.step}", "(diverged)" * model.diverged)
            print(f"  {score.covered} of {len(score.counts)} modes, {score.quality:.1%} good samples")
            print(f"  {far} of {len(samples)} samples ({far / len(samples):.1%}) are far from the data")
        $winners
        """,
        data=fill("sketched($strokes)", strokes=[list(stroke) for stroke in s.data]) if drawn else s.data,
        transforms=list(gan.TRANSFORMS) if s.rival == "all" else fill('["log", $f]', f=typed(s.rival)),
        flip=s.flip,
        clip=s.clip,
        steps=racing.STEPS[-1],
        race=call(
            "gan.race", Code("data, players"), at=[int(step)], seed=s.seed, penalty=None if s.penalty else 0
        ),
        edge=EDGE,
        winners=fill(
            """
            wins = [model.score().success for f, model in zip(transforms, models) if f in gan.SYMMETRIC]
            print(sum(wins), "of", len(wins), "symmetric GANs cover every mode")
            """
            if s.rival == "all"
            else ""
        ),
    )


def why(s: feedback.Settings, p: float, _: Controls) -> Code:
    return fill(
        """
        p, scores = $p, np.linspace(0, 1, 100_001)[1:-1]
        print("At p =", p)
        for f in gan.TRANSFORMS["log"], gan.skewed($transform, skew=$skew):
            backwards = scores[gan.expected_feedback(f, p, scores) < -1e-12]
            print(f.label, gan.conditions(f))
            if backwards.size:
                print(f"  The feedback reverses from D = {backwards.min():.4f} to {backwards.max():.4f}")
            else:
                print("  The feedback never reverses")
        """,
        p=p,
        transform=typed(s.transform),
        skew=s.skew,
    )


def theorem(transform: str | Addition, p: float, _: Controls) -> Code:
    return fill(
        """
        f, p = $transform, $p
        q = np.r_[1e-12, np.arange(1, 100) / 100, 1 - 1e-12]  # The generator's chance of heads.
        P, Q = [0.5, 0.5], np.column_stack([q, 1 - q])

        print("At p =", p)
        for heads in 0.5, 0.51, 0.9, 1 - 1e-12:
            print(f"log: J = {gan.objective('log', p, P, [heads, 1 - heads]):.6g} at q = {heads}")

        J, honest = gan.objective(f, p, P, Q), gan.objective(f, 0, P, Q)
        if gan.conditions(f).robust:
            print(f"With f, J is {J[0] / honest[0]:.4g} times its value without flips")
        print("With f, the minimum is at q =", q[np.isclose(J, J.min(), rtol=1e-9)].round(3)[:2])
        """,
        transform=typed(transform),
        p=p,
    )


def rates(s: counting.Settings, position: float, _: Controls) -> Code:
    flip, clip = (store.FLIP, position or None) if s.against == "clip" else (position, None)
    return fill(
        """
        # These runs are stored. gan.train("ring", f, p, clip, seed).score() trains one again.
        p, clip = $flip, $clip
        transforms = $names
        print(f"At p = {p}, with clip = {clip}:")
        for recipe, name in {"slides": "the slides' recipe", "ring": "our penalty"}.items():
            for f in transforms:
                runs = store.outcomes(f, p, clip, recipe)
                print(f"{f}, with {name}: {sum(run.success for run in runs)} of {len(runs)} succeed")
        """,
        flip=flip,
        clip=clip,
        names=[name for name in s.transforms if clip or s.against != "clip" or name != "wasserstein"],
    )


def mnist(_: None, step: float, __: Controls) -> Code:
    return fill(
        """
        # These runs are stored. gan.train("mnist", f, p).score() trains one again, in minutes.
        stored, step = store.read("mnist"), $step
        row = stored.arrays["step"].tolist().index(step)
        covered, quality, diverged = (stored.arrays[name][row] for name in ("covered", "quality", "diverged"))

        print("At step", step)
        for k, (f, p) in enumerate(stored.settings["players"]):
            drawn = f"draws {covered[k]} of 10 digits, and {quality[k]:.1%} are recognised"
            print(f"{f} at p = {p}", "has diverged" if diverged[k] else drawn)
        """,
        step=step,
    )


SCRIPTS = {"race": race, "why": why, "theorem": theorem, "rates": rates, "mnist": mnist}
