"""The words and formulas of the proof's lines, for the theorem or for a changed claim."""

import math
from dataclasses import dataclass

from robustlab.lasso.claims import Claim
from robustlab.lasso.proof import RANDOM_DRAWS, Proof

SIZES = {"columns": r"\text{each }\|z_j\|_2", "frobenius": r"\|Z\|_F", "entries": r"\text{each }|Z_{ij}|"}
SPENDING = {
    "columns": "The budget keeps each column's length within λ.",
    "frobenius": "Here the squared lengths of all columns sum to at most λ².",
    "entries": "Here each entry may reach λ, so a column's length may reach λ√n.",
}


@dataclass(frozen=True)
class Statement:
    name: str
    latex: str
    reason: str
    sides: tuple[str, str] = ("the left side", "the right side")
    witness: str = "the Z in the picture"
    """What refutes the line when it fails."""
    experiment: bool = False
    """It tries the claim on examples, and is no step of the proof."""


def penalty(claim: Claim) -> str:
    factor = "" if claim.factor == 1 else f"{claim.factor:g}"
    p = r"\infty" if claim.p == math.inf else f"{claim.p:g}"
    return rf"{factor}\lambda\|w\|_{{{p}}}" + "^2" * (claim.exponent == 2)


def headline(claim: Claim) -> str:
    return rf"{_worst(claim)} = {_norm('y-Xw', claim)} + {penalty(claim)}"


def _worst(claim: Claim) -> str:
    return rf"\underset{{Z:\,{SIZES[claim.budget]} \le \lambda}}{{\max}}\ {_norm('(X+Z)w-y', claim)}"


def _norm(inside: str, claim: Claim) -> str:
    return rf"\|{inside}\|_2" + "^2" * (claim.power == 2)


def statements(proof: Proof) -> list[Statement]:
    """One for each of `proof.LINES`."""
    claim = proof.claim
    attacked, shifted = _norm("(X+Z)w-y", claim), _norm("Zw-r", claim)
    bound = f"{_norm('r', claim)} + {penalty(claim)}"
    pushes = r"\sum_j |w_j|\,\|z_j\|_2"
    slope = r"\operatorname{sign}(w_j)" if claim.p == 1 else r"(\nabla\|w\|_p)_j"
    return [
        Statement(
            "Expand", f"{attacked} = {shifted}", "Multiply out, and write r = y − Xw for the residual."
        ),
        Statement(
            "Split off the residual",
            rf"{shifted} \le {_norm('r', claim)} + \|Zw\|_2",
            "By the triangle inequality, the length of a sum is at most the sum of the lengths."
            if claim.power == 1
            else "The triangle inequality is about norms. A squared norm has a cross term.",
        ),
        Statement(
            "Split by column",
            rf"\|Zw\|_2 \le {pushes}",
            "Zw is a weighted sum of Z's columns, so the triangle inequality applies again.",
        ),
        Statement("Use the budget", rf"{pushes} \le {penalty(claim)}", SPENDING[claim.budget]),
        Statement(
            "Random Z",
            rf"{attacked} \le {bound}",
            f"We try the bound from lines 1 to 4 on {RANDOM_DRAWS} random Z that use the whole budget.",
            ("the worst random Z", "the bound"),
            "a random Z",
            experiment=True,
        ),
        Statement(
            "Gradient ascent",
            rf"{attacked} \le {bound}",
            "An adversary raises the error by gradient ascent from Z ≈ 0. It does not know the formula.",
            ("the adversary", "the bound"),
            "the adversary's Z",
            experiment=True,
        ),
        Statement(
            "Build an allowed Z",
            rf"z_j = {'+' if claim.sign > 0 else '-'}\lambda\,{slope}\,u:\quad {SIZES[claim.budget]} \le \lambda",
            "Here u is the unit vector along r, or any unit vector if r = 0.",
            ("its size", "λ"),
            "the built Z",
        ),
        Statement(
            "It attains the bound",
            f"{attacked} = {bound}",
            "Every column pushes along −r, so the lengths add up."
            if claim.sign < 0
            else "With this sign every column pushes along +r, which reduces the error at first.",
            ("the built Z", "the bound"),
            "the built Z",
        ),
        Statement(
            "The minima agree",
            rf"\underset{{w}}{{\min}}\ {_worst(claim)} = \underset{{w}}{{\min}}\ {bound}",
            "This follows if both sides are equal for every w. We compute the left side without the formula.",
            ("the game", "the formula"),
            "the game's w",
        ),
        Statement(
            "The dual certifies it",
            r"\|r^*\|_2 + \lambda\|w^*\|_1 = y^\top v",
            "If ‖v‖₂ ≤ 1 and no column's product with v exceeds λ, no w can score below yᵀv.",
            ("the objective", "the dual bound"),
            "the solver's w",
        ),
        Statement(
            "scikit-learn",
            r"w^* \text{ solves Lasso at }\alpha = \lambda\|r^*\|_2 / n",
            "At this alpha the two problems have the same solution. We compare the objectives of both answers.",
            ("scikit-learn's w", "ours"),
            "scikit-learn's w",
            experiment=True,
        ),
    ]
