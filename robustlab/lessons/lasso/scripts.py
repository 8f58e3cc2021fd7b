"""Each view of the lesson on the Lasso as a script."""

import math
from dataclasses import asdict

from robustlab.lasso.claims import THEOREM
from robustlab.lasso.proof import LINES
from robustlab.lessons.lasso.settings import MOST_PREDICTORS, Settings, Source, typed_weights
from robustlab.lessons.scripts import own_columns
from robustlab.stage import Controls
from robustlab.stage.scripts import Code, call, fill, only

IMPORTS = """
    from pathlib import Path
    import numpy as np
    from robustlab import files, lasso
    from robustlab.files.columns import select
    from robustlab.lasso.claims import Claim
    from robustlab.lasso.proof import Proof
    """


def problem(source: Source, lam: float, c: Controls) -> Code:
    """The lines that make `X`, `y` and `lam`."""
    if source.table:
        columns = own_columns(c, source.table.predictors, source.table.response)
        data = fill("$columns\ndata = lasso.standardise(data.X, data.y)", columns=columns)
    elif source.kind == "diabetes":
        data = Code("data = lasso.diabetes()")
    else:
        shape = {"noise": source.noise, "correlation": source.correlation, "seed": source.seed}
        data = call("data = lasso.sparse", source.rows, source.columns, **shape)
    awkward = """
        # Add a copy of the first column, and a constant one.
        data = lasso.standardise(np.c_[data.X, data.X[:, 0], np.ones(len(data.y))], data.y)
        """
    lines = "$data\n$awkward\nX, y, lam = data.X, data.y, $lam"
    return fill(lines, data=data, awkward=only(source.awkward, awkward), lam=lam)


def weights(s: Settings) -> Code:
    if s.weights == "robust":
        return Code("w = lasso.solve(X, y, lam).coef  # The robust fit.")
    if s.weights == "squares":
        return Code("w = lasso.solve(X, y, lam=0).coef  # Least squares.")
    typed = typed_weights(s.typed, MOST_PREDICTORS).tolist()
    count = max((place for place, value in enumerate(typed, 1) if value), default=1)
    return fill("w = np.zeros(X.shape[1])\nw[:$count] = $typed", count=count, typed=typed[:count])


def geometry(s: Settings, lam: float, c: Controls) -> Code:
    return fill(
        """
        $problem
        $weights

        error, pushes = np.linalg.norm(y - X @ w), lam * np.abs(w)
        print(f"At lam = {lam}, the columns can add {pushes.sum():.6g} to the error of {error:.6g}")

        # Each column pushes in a random direction of the picture's plane, written as a complex number.
        turns = np.exp(2j * np.pi * np.random.default_rng($seed).random(len(w)))
        print(f"Random directions: {abs(error + pushes @ turns):.6g}")

        Z = lasso.worst_case(X, y, w, lam)
        print(f"The worst Z: {np.linalg.norm((X + Z) @ w - y):.6g}")
        """,
        problem=problem(s.source, lam, c),
        weights=weights(s),
        seed=s.draw,
    )


def proof(s: Settings, line: float, c: Controls) -> Code:
    changed = {name: value for name, value in asdict(s.claim).items() if value != getattr(THEOREM, name)}
    changed |= {"p": Code("np.inf")} if s.claim.p == math.inf else {}
    return fill(
        """
        $problem
        $weights
        claim = $claim

        check = Proof(X, y, lam, w, claim, seed=$seed).$method()
        print("Line $line:", check.undecided or ("holds" if check.holds else "fails"))
        print(f"Left side {check.left:.9g}, right side {check.right:.9g}")
        print(f"Tolerance: {check.tolerance:.4g}")
        """,
        problem=problem(s.source, s.lam, c),
        weights=weights(s),
        claim=call("Claim", **changed) if changed else Code("Claim()  # The theorem as it stands."),
        seed=s.draw,
        method=Code(LINES[int(line) - 1].__name__),
        line=line,
    )


def path(s: Settings, lam: float, c: Controls) -> Code:
    return fill(
        """
        $problem
        robust, squares = lasso.solve(X, y, lam), lasso.solve(X, y, lam=0)

        print(f"At lam = {lam}, {np.count_nonzero(robust.coef)} of {X.shape[1]} weights are not zero")
        for name, fit in {"Robust fit": robust, "Least squares": squares}.items():
            worst = lasso.objective(X, y, fit.coef, lam)
            print(f"{name}: error {worst:.6g} at worst, and {fit.error:.6g} without an attack")
        print(f"Duality gap: {robust.gap:.1e}")
        """,
        problem=problem(s.source, lam, c),
    )


SCRIPTS = {"geometry": geometry, "proof": proof, "break": proof, "path": path}
