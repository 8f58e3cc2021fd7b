"""Exercises for the lesson on defences. Each answer is read from a picture."""

import math

import numpy as np

from robustlab.lessons import catalogue
from robustlab.stage.construction import State, constructed
from robustlab.stage.exercise import Exercise, Problem, Verdict, numeric


def overstated(rng: np.random.Generator) -> Problem:
    from robustlab.attacks.curves import accuracy
    from robustlab.lessons.defences import cases
    from robustlab.lessons.defences.suspects import DEFENCES

    key, goal = str(rng.choice(["rounding", "noise", "softmax", "robust"])), int(rng.integers(15, 86))
    defence, points = DEFENCES[key], cases.stored(f"defence-{key}")
    radii = cases.axis(defence.norm).values

    def last(attack: str) -> float:
        return max(eps for eps in radii if accuracy(points[attack], eps) >= goal / 100)

    return numeric(
        f"A report on the defence “{defence.name}” wants to claim an accuracy of at least {goal}% under attack. "
        "What is the largest ε on the slider at which no attack in the view disproves this claim?",
        f"?view=break&defence={key}&eps=0",
        last("worst"),
        within=radii[1] / 4,
        why="A claim must hold for the worst case over all attacks, digit by digit.",
        mistakes=[
            (last("pgd"), "That is what PGD suggests. This defence hides its gradient from PGD."),
            (last("worst") + radii[1], "At that ε the worst case is already below the claim."),
        ],
        otherwise="Follow the curve of the worst case, and read its value in the sentence.",
    )


def loose(rng: np.random.Generator) -> Problem:
    from robustlab.lessons.defences import boxes

    degrees = 5 * int(rng.integers(5, 14))
    point = int(rng.integers(6, 11)) / 20, int(rng.integers(-2, 5)) / 20
    proof, attack = (boxes.limit(boxes.Settings(degrees, point), margin) for margin in ("bound", "least"))
    return numeric(
        f"Turn the first layer by {degrees}°, and take the point {point}. For some values of ε the proof fails "
        "although no attack exists. How wide is that range of ε? Answer to within 0.02.",
        f"?view=prove&turn={degrees}&point={point[0]}_{point[1]}&eps=0",
        attack - proof,
        within=0.02,
        why="The range starts where the bound reaches 0, and ends where the true smallest margin does.",
        mistakes=[
            (proof, "That is where the range starts. Find where it ends, and subtract."),
            (attack, "That is where the range ends. Find where it starts, and subtract."),
            (
                0,
                "A failed proof does not mean that an attack exists. Compare the box with the reachable set.",
            ),
        ],
        otherwise="Find the ε at which each of the two curves reaches 0.",
    )


def best_noise(rng: np.random.Generator) -> Problem:
    from robustlab.lessons.defences import smooth

    while True:
        point = int(rng.integers(-14, 15)) / 20, int(rng.integers(-10, 11)) / 20
        radii = [smooth.certificate(smooth.Settings(point), sigma).radius for sigma in smooth.AXIS.values]
        if max(radii) > max(0.08, radii[-1] + 0.04):
            break
    return numeric(
        f"Take the point {point}, with 1,000 noisy copies, 99.9% confidence and seed 0. What is the largest radius "
        "that smoothing certifies at any σ on the slider? Answer to within 0.015.",
        f"?view=smooth&place={point[0]}_{point[1]}&sigma=0.02",
        max(radii),
        within=0.015,
        why="The radius σ Φ⁻¹(p) is a product. More noise raises σ, but it lowers p.",
        mistakes=[
            (radii[-1], "That is the radius at the largest σ. More noise is not always better."),
            (radii[0], "That is the radius at the smallest σ. Drag σ, and watch the green curve."),
            (
                smooth.AXIS.values[int(np.argmax(radii))],
                "That is the best σ. Give the radius that it certifies.",
            ),
        ],
        otherwise="Drag σ to the highest point of the curve for smoothing, and read the sentence.",
    )


def defeat_the_proof(rng: np.random.Generator) -> Problem:
    from robustlab.lessons.defences import boxes

    point = int(rng.integers(8, 13)) / 20, int(rng.integers(-2, 4)) / 20

    def passage(degrees: float, eps: float) -> "boxes.Passage":
        return boxes.Passage(boxes.network(degrees), point, eps)

    degrees = 5 * int(rng.integers(5, 12))
    eps = math.floor(100 * boxes.limit(boxes.Settings(degrees, point), "bound") + 1.5) / 100
    goal = math.floor(100 * passage(degrees, eps).least) / 100

    def judge(state: State) -> Verdict:
        found = passage(state["turn"], state["eps"])
        if found.bound > 0:
            return Verdict(False, "The proof still holds. Make the boxes larger than the reachable set.")
        if found.least < goal:
            return Verdict(
                False, "The proof fails, but the true margin is too small. Find a looser box at a smaller ε."
            )
        return Verdict(True, "A turn makes the boxes loose, so the proof fails long before an attack exists.")

    return constructed(
        f"Set the **turn** and **ε** so that the proof fails, while the smallest margin that can really be reached is "
        f"still at least **{goal:g}**.",
        catalogue.lesson("defences"),
        {"view": "prove", "point": f"{point[0]:g}_{point[1]:g}", "turn": 0, "eps": 0},
        judge,
        example={"turn": degrees, "eps": eps},
        wrong=[{}, {"turn": 0, "eps": 0.5}],
    )


EXERCISES = (
    Exercise(
        "defences.claim", "An honest claim", "If PGD fails, is the defence robust?", overstated, in_view=True
    ),
    Exercise(
        "defences.gap", "A proof that fails", "If a proof fails, must an attack exist?", loose, in_view=True
    ),
    Exercise(
        "defences.noise",
        "How much noise?",
        "Does more noise always certify a larger radius?",
        best_noise,
        in_view=True,
    ),
    Exercise(
        "defences.loose",
        "Make the proof fail",
        "Can a proof fail far away from any attack?",
        defeat_the_proof,
        "view",
        in_view=True,
    ),
)
