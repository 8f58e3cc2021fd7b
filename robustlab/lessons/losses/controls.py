"""The controls that choose the data, its contamination and the losses of a regression."""

from dataclasses import replace
from typing import Any

from robustlab.lessons.losses.sample import Source
from robustlab.lessons.losses.settings import Settings, round_number, round_numbers
from robustlab.lessons.own_table import own_table
from robustlab.regression import LOSSES
from robustlab.regression import data as tables
from robustlab.stage.controls import Controls
from robustlab.stage.text import number

DATA = {
    "synthetic": "Synthetic line",
    "stackloss": "Stack loss",
    "phones": "Phone calls",
    "stars": "Stars",
    "upload": "Your table",
}
CREDITS = {
    "stackloss": "21 days of a plant that oxidises ammonia (Brownlee, 1965).",
    "phones": "1964–69 were recorded in minutes, not calls (Rousseeuw and Leroy, 1987).",
    "stars": "The cluster CYG OB1, with four giants (Rousseeuw and Leroy, 1987).",
}
KINDS = {
    "vertical": "Vertical outliers",
    "leverage": "Leverage points",
    "tails": "Heavy tails (Cauchy)",
    "wide": "Five times the noise",
}
TITLES = {name: loss.title for name, loss in LOSSES.items()}


def source(c: Controls, rows: int) -> Source:
    """The data and the clicks on it. `rows` is the view's usual size of a synthetic sample."""
    name = c.choice(
        "data", "Data", DATA, help="A seeded line with Gaussian noise, a classic table, or your own."
    )
    if name == "synthetic":
        with c.more("Size and seed"):
            rows = int(
                c.scale(
                    "n", "Points", (10, 20, 30, 50, 100, 200, 1000), default=rows, help="The sample's size."
                )
            )
            seed = _seed(c)
        chosen = Source(tables.synthetic(rows, seed), f"y = 1 + x + Gaussian noise, seed {seed}.", seed=seed)
    elif name == "upload":
        own = own_table(c)
        chosen = Source(tables.Data(own.X, own.y, own.predictors, own.response), own.note)
    else:
        chosen = Source(tables.table(name), CREDITS[name])
    data = chosen.data
    if len(data.predictors) > 1:
        c.caption("Clicking to add points needs data with one predictor.")
        return chosen
    help = "Click on empty space to add a point, and on a point of the clean data to remove it."
    scope = name, data.predictors, data.response, len(data.y), chosen.seed
    clicks = c.clicks("points", "Click to add or remove points", help=help, scope=scope)
    return replace(chosen, clicks=tuple((click.x, click.y) for click in clicks))


def _seed(c: Controls) -> int:
    return c.seed(help="Decides the points, and which of them turn bad.")


def kind(c: Controls, *kinds: str) -> str:
    help = "What a bad point looks like: Huber's distribution H."
    return c.choice("kind", "Contamination", {key: KINDS[key] for key in kinds or KINDS}, help=help)


def spoiled(c: Controls, rows: int) -> Settings:
    """Data for a view whose slider is not ε. A real table has outliers of its own, so it starts with no more."""
    chosen = source(c, rows)
    c.scope("bad", chosen.data.truth is None)
    usual = 0.2 if chosen.data.truth else 0
    eps = c.slider(
        "bad", "Bad points ε", 0, 0.5, step=0.05, default=usual, help="The share that is contaminated."
    )
    return Settings(chosen, kind(c) if eps else "vertical", eps)


def threshold(
    c: Controls, data: Source, key: str = "eta", loss: str = "huber", default: str = "scaled"
) -> float | None:
    """A threshold in the units of y, or None for the tuning constant times the residuals' scale."""
    symbol, tuning = "η" if key == "eta" else key, LOSSES[loss].tuning
    help = "A fixed threshold, as on the slides; or a multiple of median|r|/0.6745, renewed at each step."
    rules = {"scaled": f"{tuning:g} × scale", "fixed": "Fixed"}
    if c.choice("rule", f"Threshold {symbol}", rules, default=default, help=help) == "scaled":
        return None
    size = tables.spread(data.data.y)
    stops, usual = round_numbers(size / 300, 10 * size), round_number(tuning * size / 4)
    c.scope(key, tuple(stops))
    return c.scale(key, symbol, stops, default=usual, text=number, help="In the units of y.")


def start(c: Controls, default: bool) -> str:
    help = "Start from least trimmed squares, which ignores the worse half of the points, not from least squares."
    return (
        "trimmed" if c.toggle("safe_start", "High-breakdown start", default=default, help=help) else "squared"
    )


def redescending(c: Controls) -> dict[str, Any]:
    options = {"none": "Off", "tukey": ""} | {
        name: title for name, title in TITLES.items() if name != "huber"
    }
    help = "A loss that stops listening to far points. It is not convex, so its start matters."
    loss = c.choice("redescending", "Redescending loss", options, help=help)
    return {} if loss == "none" else {"redescending": loss, "start": start(c, True)}
