"""Step through the proof, or through a changed claim up to the line where it fails."""

from functools import cache

import numpy as np

from robustlab.lasso.claims import THEOREM
from robustlab.lasso.proof import LINES, Check, Proof
from robustlab.lessons.lasso import sketches
from robustlab.lessons.lasso.settings import Settings
from robustlab.lessons.lasso.statements import Statement, headline, statements
from robustlab.stage import Axis, Frame, Line, Lines, Scene, singly
from robustlab.stage.text import mathml, number

CAVEAT = "Numbers check a proof on one example. They do not replace it."
LARGEST_DOWNLOAD = 10_000
"""A counterexample with up to this many entries goes into the frame's numbers."""


def scene(settings: Settings) -> Scene:
    data, claim = settings.source.load(), settings.claim
    (w,) = settings.w(data.X, data.y, np.array([settings.lam]))
    proof = Proof(data.X, data.y, settings.lam, w, claim, settings.draw)
    words = statements(proof)

    @cache
    def check(index: int) -> Check:
        return LINES[index](proof)

    def listed(index: int, now: int) -> Line:
        """An experiment is indented and never ticked, because passing it proves nothing."""
        said = words[index]
        text = (
            f"\u2003({index + 1}) Experiment: {said.name}" if said.experiment else f"{index + 1}. {said.name}"
        )
        if index > now:
            return Line(text, "later")
        text = f"**{text}**" if index == now else text
        if check(index).undecided:
            return Line(f"{text} (no verdict)")
        if check(index).fails:
            return Line(text, "fail")
        return Line(text, "current" if index == now else "" if said.experiment else "ok")

    def frame(index: int) -> Frame:
        found, said = check(index), words[index]
        numbers = {"left": found.left, "right": found.right, "tolerance": found.tolerance, "w": w.tolist()}
        if found.fails and found.Z is not None and proof.X.size <= LARGEST_DOWNLOAD:
            columns = zip(data.names, proof.in_original_rows(found.Z).T.tolist(), strict=True)
            numbers |= {f"counterexample Z: {name}": column for name, column in columns}
        if found.w is not None:
            numbers["the other solver's w"] = found.w.tolist()
        kind = "Experiment, not part of the proof" if said.experiment else f"Line {index + 1}"
        card = [Line("", math=mathml(said.latex)), Line(said.reason)]
        return Frame(
            {
                "lines": {"lines": [listed(other, index) for other in range(len(LINES))]},
                "statement": {"title": f"{kind}: {said.name}", "lines": card},
                "sketch": sketches.sketch(proof, index + 1, found),
            },
            _verdict(index + 1, found, said),
            numbers,
        )

    # A changed claim opens where it first fails. Only the first nine lines depend on it.
    start = 0 if claim == THEOREM else next((index for index in range(8) if check(index).fails), 8)
    thinned = f" Checked on the first {len(proof.y):,} rows." * (len(proof.y) < len(data.y))
    return Scene(
        Axis.over("line", "line", range(1, len(LINES) + 1), start=start + 1),
        {
            "claim": Lines("", given=True),
            "lines": Lines(""),
            "statement": Lines("", given=True),
            "sketch": sketches.panel(),
        },
        singly(frame),
        batch=1,
        constant={
            "claim": {
                "lines": [
                    Line("**Theorem.**" if claim == THEOREM else "**Claim.**", math=mathml(headline(claim)))
                ]
            }
        },
        grid=("claim claim", "lines statement", "lines sketch"),
        columns=(1, 2.1),
        rows=(0, 1, 2.3),
        note=f"{CAVEAT} {settings.source.note(data)}{thinned}",
    )


def _verdict(line: int, check: Check, said: Statement) -> str:
    if np.isnan(check.right):
        return f"**No verdict on line {line}.** {check.undecided}"
    left, right = (
        f"**{number(value, 8)}** ({side})"
        for value, side in zip((check.left, check.right), said.sides, strict=True)
    )
    tolerance = f"tolerance {number(check.tolerance, 1)}"
    if check.holds and said.experiment:
        return (
            f"**This experiment finds no counterexample:** {left} {check.relation} {right}, with {tolerance}."
        )
    if check.holds:
        return f"✓ **Line {line} holds:** {left} {check.relation} {right}, with {tolerance}."
    if check.undecided:
        return f"**No verdict on line {line}:** {left} against {right}, {tolerance}. {check.undecided}"
    relation = ">" if check.left > check.right else "<"
    witness = f"The counterexample is {said.witness}."
    failure = "This experiment refutes the claim" if said.experiment else f"Line {line} fails"
    return f"✗ **{failure}:** {left} {relation} {right}, with {tolerance}. {witness}"
