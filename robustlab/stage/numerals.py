"""Numbers as people type them."""

import math
import re


def parse(text: str) -> float | None:
    """Read 0.03, 0,03, 3e-2 or 8/255. Anything else, and anything that is not finite, gives None."""
    top, slash, bottom = text.replace(",", ".").replace("−", "-").partition("/")
    try:
        value = float(top) / (float(bottom) if slash else 1)
    except (ValueError, ZeroDivisionError):
        return None
    return value if math.isfinite(value) else None


def parse_several(text: str, count: int) -> list[float] | None:
    """Read `count` numbers parted by semicolons, spaces or commas. Brackets round them do not matter."""
    text = re.sub(r"\s*/\s*", "/", text)
    for gaps in r",?[\s;()\[\]]+,?", r"[\s;,()\[\]]+":  # A bare comma is a decimal one, if the count allows.
        values = [parse(word) for word in re.split(gaps, text) if word]
        if len(values) == count and None not in values:
            return [value for value in values if value is not None]
    return None


def write(value: float) -> str:
    """A number for a link."""
    return f"{value:.12g}"
