"""A drawing, short enough for a URL: two characters a point on a 64 × 64 grid, and a dot between strokes."""

import string

Point = tuple[float, float]
Strokes = tuple[tuple[Point, ...], ...]
ALPHABET = string.ascii_uppercase + string.ascii_lowercase + string.digits + "-_"
LAST = len(ALPHABET) - 1
MOST_CHARACTERS = 3000


def encode(strokes: Strokes) -> str:
    return ".".join(
        "".join(ALPHABET[round(v * LAST)] for point in stroke for v in point) for stroke in strokes
    )


def decode(code: str) -> Strokes | None:
    """The strokes, or None if this is no drawing."""
    parts = [part for part in code.split(".") if part]
    if len(code) > MOST_CHARACTERS or any(len(part) % 2 or set(part) - set(ALPHABET) for part in parts):
        return None
    values = [[ALPHABET.index(character) / LAST for character in part] for part in parts]
    return tuple(tuple(zip(stroke[::2], stroke[1::2], strict=True)) for stroke in values)
