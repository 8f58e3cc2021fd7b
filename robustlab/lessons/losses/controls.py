"""The controls that choose the data, its contamination and the losses of a regression."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

from robustlab.lessons.losses.sample import Sample, Source
from robustlab.lessons.losses.settings import Settings, round_number, round_numbers
from robustlab.lessons.own_table import chosen_columns, own_table
from robustlab.regression import LOSSES
from robustlab.regression import data as tables
from robustlab.regression.losses import Array
from robustlab.stage import clicks, numerals
from robustlab.stage.additions import Addition, Typed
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
    "stackloss": "The rows are 21 days at a plant that oxidises ammonia (Brownlee, 1965).",
    "phones": "The years 1964–69 were recorded in minutes, not in calls (Rousseeuw and Leroy, 1987).",
    "stars": "The star cluster CYG OB1 has four giant stars (Rousseeuw and Leroy, 1987).",
}
KINDS = {
    "vertical": "Vertical outliers",
    "leverage": "Leverage points",
    "tails": "Heavy tails (Cauchy)",
    "wide": "Five times the noise",
}
TITLES = {name: loss.title for name, loss in LOSSES.items()}


def source(c: Controls, rows: int) -> Source:
    """The data, before any click. `rows` is the view's usual size of a synthetic sample."""
    name = c.selector(
        "data",
        "Data",
        DATA,
        c.offered("data"),
        help="A seeded line with Gaussian noise, a classic table, or your own.",
    )
    if name == "synthetic":
        with c.more("Size and seed"):
            rows = int(
                c.scale(
                    "n", "Points", (10, 20, 30, 50, 100, 200, 1000), default=rows, help="The sample's size."
                )
            )
            seed = _seed(c)
        note = f"The data is y = 1 + x + Gaussian noise, with seed {seed}."
        return Source(tables.synthetic(rows, seed), note, seed=seed)
    if isinstance(name, Addition) or name == "upload":
        own = chosen_columns(c, name.thing) if isinstance(name, Addition) else own_table(c)
        return Source(tables.Data(own.X, own.y, own.predictors, own.response), own.note)
    return Source(tables.table(name), CREDITS[name])


def origin(c: Controls) -> Hashable:
    """The scope of a setting that belongs to one table, so that a new table opens untouched."""
    return c.memory.files["table"].id if c.texts["data"] == "upload" else c.texts["data"]


def position(c: Controls, key: str, meaning: Hashable, usual: float = 0) -> float:
    """Where the main slider is. Views that give it the same meaning on the same table share it."""
    c.scope(key, (meaning, origin(c)))
    value = numerals.parse(c.address().get(key, ""))
    return usual if value is None else value


def clicked(c: Controls, source: Source, away: Callable[[Sample], Array]) -> Source:
    """The source with the clicks on it, which every view of the same data shares.

    `away` marks the rows that the view now draws away from their place. A typed place does not remove those.
    """
    data = source.data
    if len(data.predictors) > 1:
        c.caption("You can add and move points only in data with one predictor.")
        return source
    help = "Click on empty space to add a point. Click on a point to remove it, or drag it to move it."
    scope = origin(c), data.predictors, data.response, len(data.y), source.seed
    made = c.clicks("points", "Add, move or remove points", help=help, scope=scope)
    if not all(click.act for click in made):  # Settled once, so that it means the same at every later ε.
        made = Sample(replace(source, clicks=made)).settle(away(Sample(source)))
        c.set("points", text := clicks.encode(made))
        c.link["points"] = text
    return replace(source, clicks=made)


def bad_at(eps: float) -> Callable[[Sample], Array]:
    return lambda sample: sample.drawn("vertical").at(eps)[2]


def _seed(c: Controls) -> int:
    return c.seed(help="Decides the points, and which of them turn bad.")


def kind(c: Controls, *kinds: str) -> str:
    help = "This sets what a bad point looks like. It is the distribution H in Huber's model."
    return c.choice("kind", "Contamination", {key: KINDS[key] for key in kinds or KINDS}, help=help)


def spoiled(c: Controls, rows: int) -> Settings:
    """Data for a view whose slider is not ε. A real table has outliers of its own, so it starts with no more."""
    chosen = source(c, rows)
    c.scope("bad", origin(c))
    usual = 0.2 if chosen.data.truth else 0
    eps = c.slider(
        "bad", "Bad points ε", 0, 0.5, step=0.05, default=usual, help="The share that is contaminated."
    )
    how = kind(c) if eps else "vertical"
    return Settings(clicked(c, chosen, bad_at(eps)), how, eps)


def threshold(
    c: Controls, data: Source, key: str = "eta", loss: str = "huber", default: str = "scaled"
) -> float | None:
    """A threshold in the units of y, or None for the tuning constant times the residuals' scale."""
    symbol, tuning = "η" if key == "eta" else key, LOSSES[loss].tuning
    help = "The slides fix the threshold. The scale, median|r|/0.6745, estimates the noise anew at each step."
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
    help = (
        "The influence of a redescending loss falls back to 0 for far points. It is not convex, so its start "
        "matters. In your own loss, t is the residual divided by the threshold."
    )
    typed = Typed("ρ", "t", "log(cosh(t))")
    loss = c.selector(
        "redescending", "Redescending or own loss", options, c.offered("loss"), typed=typed, help=help
    )
    return {} if loss == "none" else {"redescending": loss, "start": start(c, True)}
