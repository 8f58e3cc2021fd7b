"""The controls of the Lasso lesson's views."""

from dataclasses import replace

from robustlab.lasso.claims import Claim
from robustlab.lessons.lasso.settings import WEIGHTS, Settings, Source
from robustlab.lessons.own_table import chosen_columns, own_table
from robustlab.stage.additions import Addition
from robustlab.stage.controls import Controls

DATA = {"sparse": "Synthetic", "diabetes": "Diabetes", "upload": "File"}
CHANGES = {
    "budget": "Another budget on Z",
    "squared": "The squared norm",
    "sign": "The wrong sign",
    "guess": "Your own penalty",
}
BUDGETS = {"columns": "Each column ≤ λ", "frobenius": "All of Z ≤ λ (Frobenius)", "entries": "Each entry ≤ λ"}
NORMS = {"1": "1", "1.5": "1.5", "2": "2", "inf": "∞"}


def source(c: Controls) -> Source:
    kind = c.selector(
        "data", "Data", DATA, c.offered("data"), help="Choose synthetic data, real data or your table."
    )
    if isinstance(kind, Addition):
        return Source("upload", table=chosen_columns(c, kind.thing))
    if kind == "upload":
        return Source(kind, table=own_table(c))
    if kind == "diabetes":
        return Source(kind)
    with c.more("Shape the data"):
        return Source(
            kind,
            c.integer("rows", "Rows", 3, 200, default=40, help="Try fewer rows than columns."),
            c.integer("columns", "Columns", 1, 40, default=8, help="y uses the first three."),
            c.slider("noise", "Noise", 0, 3, step=0.1, default=1, help="At 0 least squares fits exactly."),
            c.slider(
                "correlation",
                "Correlation",
                0,
                0.95,
                step=0.05,
                default=0.5,
                help="How alike the columns are.",
            ),
            c.toggle(
                "awkward", "Repeated and constant columns", help="Adds a copy of x1 and a column of ones."
            ),
            c.integer("seed", "Data seed", 0, 9999, default=0, help="Another seed draws other data."),
        )


def _attacked(c: Controls) -> Settings:
    data = source(c)
    weights = c.choice("w", "Weights w", WEIGHTS, help="The identity holds for every w, good or bad.")
    typed = ""
    if weights == "own":
        tip = "One number per column, with spaces between. Those left off the end are 0."
        typed = c.text("weights", "Your w", default="10 -5 3", limit=2000, help=tip)
    return Settings(data, weights, typed)


def _draw(c: Controls) -> int:
    return c.integer("draw", "Seed for Z", 0, 9999, default=0, help="Another seed draws other random Z.")


def _budget(c: Controls) -> float:
    return c.slider("lam", "Budget λ", 0, 1.1, step=0.01, default=0.2, help="Every column of X has length 1.")


def geometry(c: Controls) -> Settings:
    c.scope("lam")
    own = c.extra("perturbation", "Another Z", help="It is drawn with the worst Z.")
    return replace(_attacked(c), draw=_draw(c), own=own)


def proof(c: Controls) -> Settings:
    return replace(_attacked(c), lam=_budget(c), draw=_draw(c))


def broken(c: Controls) -> Settings:
    change = c.choice(
        "change", "What to change", CHANGES, help="Each makes a claim that looks like the theorem."
    )
    claim = Claim(power=2) if change == "squared" else Claim(sign=1)
    if change == "budget":
        others = {key: label for key, label in BUDGETS.items() if key != "columns"}
        claim = Claim(c.choice("budget", "Budget", others, help="The penalty stays λ‖w‖₁."))
    elif change == "guess":
        claim = Claim(
            c.choice(
                "against", "Budget", BUDGETS, help="Each budget has its own right penalty. Can you find it?"
            ),
            p=float(c.choice("p", "Norm of w", NORMS, default="2", help="The p in your penalty, c·λ‖w‖ₚ.")),
            factor=c.slider("factor", "Factor c", 0, 8, step=0.05, default=1, help="The c in your penalty."),
            exponent=1 + c.toggle("square", "Square the norm", help="Ridge regression squares the norm."),
        )
    c.restart("line", claim)
    return replace(proof(c), claim=claim)


def path(c: Controls) -> Settings:
    c.scope("lam")
    return Settings(source(c))
