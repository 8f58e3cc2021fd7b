"""A small picture for each line of the proof, drawn from that line's own numbers.

The lines share one panel with no axes, so each sketch scales itself to the box and labels its lengths.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from robustlab.lasso.inputs import Array
from robustlab.lasso.proof import Check, Proof
from robustlab.lessons.lasso.geometry import arrows, xy
from robustlab.stage import Plot, palette, plots
from robustlab.stage.text import number

WIDTH = 2.4
Sketch = dict[str, Any]


def panel() -> Plot:
    return plots.plot(
        "",
        plots.axis("", -0.05, WIDTH + 0.05, visible=False),
        plots.axis("", -0.16, 1.16, visible=False),
        {
            "floor": plots.line(palette.MUTED, width=1.5),
            "limit": plots.line(palette.INK, width=2.5, dash="dash"),
            "clean": plots.line(palette.CLEAN, width=4),
            "attack": plots.line(palette.ADVERSARIAL, width=4),
            "rings": plots.points(palette.ROBUST, size=15, symbol="circle-open"),
            "dots": plots.points(palette.ADVERSARIAL, size=7),
            "words": plots.labels(palette.INK, position="middle right"),
        },
        square=True,
    )


def sketch(proof: Proof, line: int, check: Check) -> Sketch:
    """The picture for a line, counted from 1."""
    if np.isnan(check.right):
        return {}
    if line == 2 and proof.claim.power == 2:
        terms = [proof.error**2, check.right - proof.error**2]
        return _rulers(("The squared error", [check.left]), ("‖r‖₂² plus ‖Zw‖₂", terms))
    if line <= 2:
        assert check.Z is not None
        return _triangle(-proof.r, check.Z @ proof.w)
    if line <= 4:
        assert check.Z is not None
        parts = np.linalg.norm(check.Z, axis=0) * np.abs(proof.w)
        by_column = ("The columns' lengths, added", parts)
        if line == 3:
            return _rulers(("Their sum Zw, as a vector", [check.left]), by_column)
        return _rulers(by_column, ("The claimed penalty", [check.right]))
    if line <= 6:
        errors = proof.attacked(proof.random if line == 5 else proof.ascent)
        base = min(float(errors.min()), check.right)
        along = "The error under each random Z" if line == 5 else "The error after each step of ascent"
        return _under(errors, check.right, "the bound", f"{along}, from {number(base, 4)} up", base)
    if line == 7:
        sizes = proof.budget.lengths(proof.constructed).max(axis=0)
        along = "Each column's size"
        if proof.claim.budget == "frobenius":
            sizes = np.sqrt(np.square(proof.constructed).sum(axis=0).cumsum())
            along = "The size of Z as its columns are added"
        return _under(sizes, proof.lam, "λ", along, stems=True)
    if line == 8:
        terms = [proof.error**proof.claim.power, proof.claim.penalty(proof.w, proof.lam)]
        return _rulers(("Under the built Z", [check.left]), ("The error plus the penalty", terms))
    if line == 10:
        products = np.abs(proof.solution.dual @ proof.X)
        return _under(products, proof.lam, "λ", "Each column's product with v", stems=True)
    assert check.w is not None
    if line == 9:
        return _weights(proof.minimum[1], check.w, "○ the formula's weights   ● the game's")
    alpha = f"at alpha = {number(proof.alpha, 4)}" if proof.lam else "LinearRegression"
    return _weights(proof.solution.coef, check.w, f"○ our weights   ● scikit-learn, {alpha}")


def _words(*placed: tuple[complex, str], position: Sequence[str] | str = "middle right") -> Sketch:
    spots, text = zip(*placed, strict=True)
    return {"words": xy(spots) | {"text": text, "textposition": position}}


def _triangle(miss: Array, push: Array) -> Sketch:
    """−r, Zw and their sum, in the plane that they span."""
    a, b, c = (float(np.linalg.norm(side)) for side in (miss, push, miss + push))
    along = float(miss @ push) / a if a else 0.0
    corners = np.array([0, a, a + along + 1j * np.sqrt(max(b**2 - along**2, 0))])
    corners = corners / (max(np.ptp(corners.real) / (WIDTH - 0.9), corners[2].imag) or 1)
    corners += (WIDTH - corners.real.max() - corners.real.min()) / 2 + 0.5j * (1 - corners[2].imag)
    return {
        "clean": arrows(corners[:2], 0.08),
        "attack": arrows(corners[1:], 0.08),
        "limit": xy(corners[::2]),
    } | _words(
        (corners[:2].mean() - 0.09j, f"‖r‖₂ = {number(a, 4)}"),
        (corners[1:].mean() + 0.07 + 0.06j, f"‖Zw‖₂ = {number(b, 4)}"),
        (corners[::2].mean() - 0.07 + 0.09j, f"‖Zw − r‖₂ = {number(c, 4)}"),
        position=["middle center", "middle right", "middle left"],
    )


def _rulers(*sides: tuple[str, Sequence[float] | Array]) -> Sketch:
    """The left side above the right one, each as lengths laid end to end."""
    scale = WIDTH / (max(sum(parts) for _, parts in sides) or 1)
    top, bottom = (scale * np.cumsum([0, *parts]) for _, parts in sides)
    return {
        "attack": arrows(top + 0.7j, 0.07),
        "clean": arrows(bottom + 0.2j, 0.07),
        "floor": xy(bottom[-1] + np.array([0.1j, 0.3j, np.nan, 0.6j, 0.8j])),
    } | _words(
        *(
            (at, f"{name}: {number(sum(parts), 4)}")
            for at, (name, parts) in zip((0.88j, 0.38j), sides, strict=True)
        )
    )


def _under(
    values: Array, limit: float, name: str, along: str, base: float = 0, stems: bool = False
) -> Sketch:
    """Values that should stay under a limit."""
    scale = 1 / max(max(float(values.max()), limit) - base, 1e-6 * limit, 1e-6 * (limit == 0))
    tips = _across(len(values)) + 1j * scale * (values - base)
    level = 1j * scale * (limit - base)
    return (
        {"floor": xy([0, WIDTH]), "limit": xy([level, level + WIDTH]), "dots": xy(tips)}
        | ({"attack": xy(np.column_stack([tips.real, tips, tips * np.nan]))} if stems else {})
        | _words((level + 0.09j, f"{name} = {number(limit, 4)}"), (-0.1j, along))
    )


def _weights(ours: Array, theirs: Array, key: str) -> Sketch:
    low, high = min(ours.min(), theirs.min(), 0), max(ours.max(), theirs.max(), 0)
    scale = 0.95j / (high - low) if ours.any() or high - low > 1e-3 else 0
    zero, x = (0.08j - scale * low) if scale else 0.5j, _across(len(ours))
    return {
        "floor": xy([zero, zero + WIDTH]),
        "rings": xy(x + zero + scale * ours),
        "dots": xy(x + zero + scale * theirs),
    } | _words((-0.1j, key))


def _across(count: int) -> Array:
    return WIDTH * (np.arange(count) + 0.5) / count
