"""Exercises for the hashing lesson."""

import math

import numpy as np

from robustlab.lessons import catalogue
from robustlab.stage.construction import State, constructed
from robustlab.stage.exercise import Exercise, Problem, Verdict, numeric

BITS = 96


def angle(rng: np.random.Generator) -> Problem:
    cosine = int(rng.integers(550, 950)) / 1000
    return numeric(
        "Each bit of the photographs' hash says on which side of a random hyperplane through 0 the features lie. "
        f"An edit leaves the features with a cosine similarity of {cosine} to the original's. How many of the 96 bits "
        "change, on average? Answer to within 0.3.",
        "?view=edit&image=photo",
        BITS * math.acos(cosine) / math.pi,
        within=0.3,
        why="A random hyperplane passes between two vectors at an angle θ with probability θ/π.",
        mistakes=[
            (BITS * (1 - cosine), "The chance of a change is proportional to the angle, not to its cosine."),
            (
                BITS * math.acos(cosine) / math.tau,
                "A hyperplane is a whole line in the vectors' plane, not a ray.",
            ),
            (BITS * (1 - math.acos(cosine) / math.pi), "That is how many bits stay the same."),
        ],
        otherwise="Draw both vectors in their plane, and a random line through 0. When does it separate them?",
    )


def threshold(rng: np.random.Generator) -> Problem:
    uploads, entries = (int(rng.integers(1, 10) * 10 ** rng.integers(3, 7)) for _ in range(2))

    def loosest(pairs: int) -> int:
        counts = [math.comb(BITS, apart) for apart in range(BITS // 2)]
        return max(t for t in range(BITS // 2) if pairs * sum(counts[: t + 1]) < 2**BITS)

    best = loosest(uploads * entries)
    return numeric(
        f"A service compares each of {uploads:,} innocent pictures with each of {entries:,} blocked ones. Suppose that "
        "unrelated hashes are 96 independent coin tosses. What is the largest threshold τ (a match is at most τ "
        "differing bits) at which fewer than one false match is expected?",
        "?view=threshold",
        best,
        within=0.1,
        why="Multiply the binomial tail by the number of pairs. Real hashes are not coin tosses, so they do worse.",
        mistakes=[
            (loosest(uploads), "Each picture has a chance of a false match with every entry."),
            (loosest(entries), "That protects one picture. Count all the pairs."),
            (best + 1, "At that threshold the expected number has just passed one."),
        ],
        otherwise="The distance is Binomial(96, ½). Expected false matches are pairs times its lower tail.",
    )


def evade(rng: np.random.Generator) -> Problem:
    signs = rng.permutation([1, -1, -1, 1])
    r = rng.choice(np.arange(1, 9), 4, replace=False) * signs
    levels, reach = rng.integers(60, 200, 4), int(np.abs(r).sum())
    margin = int(rng.integers(4 * reach, 20 * reach))
    bias = margin - int(r @ levels)
    return numeric(
        f"One bit of a hash is 1 when $\\langle r, x\\rangle {bias:+d} > 0$, with $r = {tuple(r.tolist())}$. "
        f"A picture has the grey levels $x = {tuple(levels.tolist())}$. The attacked picture is **saved**, "
        "so its levels are whole numbers. "
        "What is the smallest $\\ell_\\infty$ budget, in grey levels, that turns the bit to 0?",
        "?view=evade&image=photo",
        math.ceil(margin / reach),
        within=0.01,
        why="Each level of budget lowers the score by ‖r‖₁, and a saved picture cannot use a fraction of one.",
        mistakes=[
            (margin / reach, "That would do for real numbers, but saving the picture rounds them."),
            (math.ceil(margin / reach) - 1, "The score is still above 0 there. Round the other way."),
            (math.ceil(margin / np.abs(r).max()), "All four pixels may move at once."),
        ],
        otherwise="Work out the score, and how much of it one grey level on every pixel can remove.",
    )


def strongest_crop(rng: np.random.Generator) -> Problem:
    from robustlab import hashing
    from robustlab.models import datasets

    network, strengths = hashing.load("digits"), np.arange(41) / 40

    def changed(strengths: np.ndarray) -> np.ndarray:
        codes = hashing.bits(
            network, np.stack([pixels, *(hashing.EDITS["crop"](pixels, s) for s in strengths)])
        )
        return (codes[1:] != codes[0]).sum(axis=1)

    while True:
        index, tau = int(rng.integers(10_000)), int(rng.integers(4, 25))
        pixels = datasets.mnist("test")[0][index]
        best = float(strengths[changed(strengths) <= tau].max())
        if 0.1 < best < 1:
            break

    def judge(state: State) -> Verdict:
        if changed(np.array([state["strength"]]))[0] > tau:
            return Verdict(False, "That crop changes too many bits, so it no longer matches.")
        if state["strength"] < best - 1e-9:
            return Verdict(
                False, "That crop matches, but a stronger one matches too. The curve can fall again."
            )
        return Verdict(
            True, "The neural hash changes a few bits at a time. MD5 changes half of them at once."
        )

    return constructed(
        f"A service calls two pictures a match if their neural hashes differ in at most **{tau}** bits. Move the "
        f"slider to the **strongest crop** of test digit {index} that still matches the original.",
        catalogue.lesson("hashing"),
        {"view": "edit", "image": "digit", "digit": index, "edit": "crop", "strength": 0},
        judge,
        example={"strength": best},
        wrong=[{}, {"strength": 1}, {"strength": round(best - 0.025, 3)}],
    )


EXERCISES = (
    Exercise(
        "hashing.angle", "From angle to bits", "If features are 90% alike, do 10% of the bits change?", angle
    ),
    Exercise(
        "hashing.threshold", "Choose the threshold", "Is one false match in a million good enough?", threshold
    ),
    Exercise("hashing.evade", "Flip one bit", "Why can saving a picture undo an attack on its hash?", evade),
    Exercise(
        "hashing.crop",
        "The strongest crop",
        "How much of a digit can you cut away before its hash stops matching?",
        strongest_crop,
        "view",
        in_view=True,
    ),
)
