"""Clicks on a plot, as a link carries them: `1.5_2~3_4_r17`, oldest first."""

import re
from typing import NamedTuple

from robustlab.stage import numerals

MOST = 200
ONE = re.compile(r"([^_]+)_([^_]+)(?:_(a|[rm][0-9]{1,9}))?")
ACTS = {"": "", "a": "add", "r": "remove", "m": "move"}


class Click(NamedTuple):
    """A place on the plot, in the data's units.

    A trace whose points can be taken hold of numbers them in its `customdata`. On such a plot the browser
    reports what was under the pointer: `act` is "add" on empty space, "remove" on a point, and "move" for a
    point that was dragged to (x, y). A typed place has no `act`.
    """

    x: float
    y: float
    act: str = ""
    point: int | None = None


def decode(text: str) -> tuple[Click, ...]:
    """The clicks that can be read."""
    clicks = []
    for found in filter(None, map(ONE.fullmatch, text.split("~")[:MOST])):
        x, y, act = numerals.parse(found[1]), numerals.parse(found[2]), found[3] or ""
        if x is not None and y is not None:
            clicks.append(Click(x, y, ACTS[act[:1]], int(act[1:]) if act[1:] else None))
    return tuple(clicks)


def encode(clicks: tuple[Click, ...]) -> str:
    def one(click: Click) -> str:
        act = click.act[:1] + ("" if click.point is None else str(click.point))
        return "_".join(filter(None, [numerals.write(click.x), numerals.write(click.y), act]))

    return "~".join(map(one, clicks))
