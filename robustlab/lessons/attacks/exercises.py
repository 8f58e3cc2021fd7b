"""Exercises for the attacks lesson."""

import numpy as np

from robustlab.lessons import catalogue
from robustlab.stage.construction import State, constructed
from robustlab.stage.exercise import Exercise, Problem, Verdict, numbers, numeric


def first_flip(rng: np.random.Generator) -> Problem:
    from robustlab import models
    from robustlab.attacks import Attack
    from robustlab.models import digits

    model, radii = models.shared("mnist"), np.arange(41) / 100
    while True:
        index = int(rng.integers(10_000))
        x, y = digits.data("test", slice(index, index + 1))
        p = model(Attack("fgsm").sweep(model, x, y, radii.tolist()).adversarial).softmax(1).numpy()
        wrong, true = p.argmax(1) != int(y), p[:, int(y)]
        first, half = int(wrong.argmax()), int((true < 0.5).argmax())
        if first >= 5:
            break
    # The margin log p_y − log p_other is nearly straight between two stops.
    margin = np.log(true) - np.log(np.delete(p, int(y), axis=1).max(1))
    crossing = radii[first - 1] + 0.01 * margin[first - 1] / (margin[first - 1] - margin[first])
    return numeric(
        f"A camera stores pixels as whole numbers from 0 to 255. FGSM attacks test digit {index} on the ordinary "
        "network under $\\ell_\\infty$. By how many **grey levels** must it be allowed to move each pixel before "
        "the answer first changes? The slider's stops are too coarse, so estimate between them, to within 1.",
        f"?view=drag&digit={index}&eps=0",
        255 * crossing,
        within=1,
        why="The answer changes where the two leading classes are equally likely, between two stops.",
        mistakes=[
            (radii[first], "That is ε on the scale from 0 to 1. One grey level is 1/255 of that range."),
            (
                255 * radii[first],
                "That stop is already past the flip. Where are the two leading classes level?",
            ),
            (255 * radii[half - 1], "The true class still leads there. It need not have 50% to win."),
        ],
        otherwise="Compare the two leading classes at the stops on either side of the first flip.",
    )


def linear_margin(rng: np.random.Generator) -> Problem:
    w = rng.choice(np.arange(1, 10), 4, replace=False) * rng.permutation([1, 1, -1, -1])
    score = int(rng.integers(12, 40)) / 10
    return numeric(
        f"A linear classifier answers with the sign of $\\langle w, x\\rangle + b$, where $w = {tuple(w.tolist())}$. "
        f"At some $x$ the score is ${score}$. Ignoring the $[0, 1]$ box, what is the smallest $\\ell_\\infty$ "
        "radius ε that lets an attacker bring it to 0? Answer to within 1%.",
        "?view=gradient",
        score / np.abs(w).sum(),
        within=0.01 * score / np.abs(w).sum(),
        why="Every pixel moves by ε against its weight's sign, so the score falls by ε‖w‖₁.",
        mistakes=[
            (
                score / np.linalg.norm(w),
                "That is the radius under ℓ2. Under ℓ∞ every pixel may move by all of ε.",
            ),
            (score / np.abs(w).max(), "You moved one pixel. The ℓ∞ ball lets all of them move at once."),
            (score / max(abs(w.sum()), 0.5), "Pixels with negative weights should move the other way."),
        ],
        otherwise="Write down the Δx with ‖Δx‖∞ = ε that lowers ⟨w, Δx⟩ the most.",
    )


def one_step(rng: np.random.Generator) -> Problem:
    eps, step = 0.1, int(rng.integers(5, 9)) / 100
    order = rng.permutation(3)
    # One pixel meets the ball, one meets the box, and one moves freely.
    x = np.array([rng.integers(30, 70), rng.integers(1, 4), rng.integers(30, 70)])[order] / 100
    now = x + np.array([0.07, 0.01, 0.02])[order]
    slope = np.array([1, -1, -1])[order] * rng.integers(2, 40, 3) / 10
    free = now + step * np.sign(slope)
    in_ball = free.clip(x - eps, x + eps)
    right = in_ball.clip(0, 1)
    mistakes = [
        (free, "That is the step alone. Now project it."),
        (in_ball, "That is within ε of x, but it is not an image: look at the pixels' range."),
        (free.clip(0, 1), "The ball is centred on the original x, not on the last iterate."),
        (
            (now - step * np.sign(slope)).clip(x - eps, x + eps).clip(0, 1),
            "The attacker climbs the gradient.",
        ),
    ]

    def judge(given: str) -> Verdict:
        typed = np.array(numbers(given, 3))
        if np.abs(typed - right).max() < 0.002:
            return Verdict(True, "A signed step, then the ε-ball round the original, then [0, 1].")
        hints = [hint for wrong, hint in mistakes if np.abs(typed - wrong).max() < 0.002]
        return Verdict(
            False, hints[0] if hints else "Only the gradient's sign matters. Step first, then project."
        )

    def written(values: np.ndarray, gap: str = ", ") -> str:
        return gap.join(f"{value:.2f}" for value in values)

    return Problem(
        f"An image has three pixels, $x = ({written(x)})$. PGD under $\\ell_\\infty$, with ε = {eps} and step "
        f"{step}, has reached $({written(now)})$, where the gradient is $({written(slope)})$. "
        "Give the next iterate, as three numbers.",
        "?view=steps&t=3",
        written(right, "; "),
        judge,
        [written(wrong, "; ") for wrong, _ in mistakes],
    )


def another_target(rng: np.random.Generator) -> Problem:
    from robustlab import attacks, models
    from robustlab.models import digits

    model, radii = models.shared("mnist"), (np.arange(31) / 100).tolist()

    def says(target: int | None, radii: list[float]) -> list[int]:
        attacked = attacks.Attack("fgsm", target=target).sweep(model, x, y, radii).adversarial
        return model(attacked).argmax(1).tolist()

    while True:
        index = int(rng.integers(10_000))
        x, y = digits.data("test", slice(index, index + 1))
        answers = says(None, radii)
        easy = next((answer for answer in answers if answer != int(y)), int(y))
        reached = {k: says(k, radii) for k in range(10) if k not in (int(y), easy)}
        needs = sorted((radii[seen.index(k)], k) for k, seen in reached.items() if k in seen)
        if answers[0] == int(y) != easy and needs:
            break
    eps, cheapest = needs[0]

    def judge(state: State) -> Verdict:
        target = None if state["target"] == "none" else int(state["target"])
        if target in (None, int(y), easy):
            return Verdict(False, f"Choose a target other than {int(y)} and {easy}.")
        if state["eps"] > eps + 1e-9:
            return Verdict(False, "That ε is over the budget. Another target may need less.")
        if says(target, [state["eps"]]) != [target]:
            return Verdict(
                False, "The network does not say the target there. Try another target, or a larger ε."
            )
        return Verdict(
            True, "The attacker can choose the mistake, but some classes need a larger ε than others."
        )

    return constructed(
        f"Test digit {index} is a {int(y)}. With no target, FGSM first makes the network say {easy}. Choose a "
        f"**target** and an ε of at most **{eps:g}**, so that FGSM makes the network say that target, "
        f"and the target is neither {int(y)} nor {easy}.",
        catalogue.lesson("attacks"),
        {"view": "drag", "image": "digit", "digit": index, "model": "mnist", "attack": "fgsm", "eps": 0},
        judge,
        example={"target": cheapest, "eps": eps},
        wrong=[{"target": easy, "eps": eps}, {"target": cheapest, "eps": 0.4}, {"target": cheapest}],
    )


EXERCISES = (
    Exercise(
        "attacks.flip",
        "The smallest ε",
        "Of 255 grey levels, how many will it take to flip a digit?",
        first_flip,
        in_view=True,
    ),
    Exercise(
        "attacks.linear",
        "Why the sign?",
        "With twice as many pixels of similar weight, would the ε needed go up or down?",
        linear_margin,
    ),
    Exercise("attacks.step", "Be PGD", "Can a PGD step leave a pixel where it was? When?", one_step),
    Exercise(
        "attacks.target",
        "Choose the mistake",
        "Does every wrong class need the same ε?",
        another_target,
        "view",
        in_view=True,
    ),
)
