"""One colour per concept in the whole app, from Okabe and Ito's colour-blind safe hues.

Scenes use these light-theme values, and the stage swaps in the dark ones. Never rely on colour
alone: pair it with a dash, a symbol or a label.
"""

CLEAN = "#0072b2"
"""Clean data, the original image, the true class."""
ADVERSARIAL = "#c94f00"
"""The attack, outliers, and whatever the adversary has broken."""
ROBUST = "#00875f"
"""The robust method."""
TRUTH = "#1b2230"
"""The ground truth, usually dashed."""
BASELINE = "#b0508c"
"""The ordinary method that the robust one is compared with."""
GOLD = "#966700"
VIOLET = "#6a55c9"
TEAL = "#1592ab"
"""Three more, for further methods in a comparison."""
INK = TRUTH
MUTED = "#687385"
GRID = "#e4e8ee"
PAPER = "#fffffe"
"""The page's background, for outlines round markers."""

DARK = {
    CLEAN: "#56b4e9",
    ADVERSARIAL: "#ff8a47",
    ROBUST: "#2fcf9d",
    TRUTH: "#eef1f6",
    BASELINE: "#e595c6",
    GOLD: "#f0c33c",
    VIOLET: "#a999ff",
    TEAL: "#6fdbe8",
    MUTED: "#9aa5b6",
    GRID: "#29303d",
    PAPER: "#0e1117",
}


def rgb(colour: str) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(colour[1:])
    return red, green, blue


def tint(colour: str, opacity: float = 0.18) -> str:
    """A see-through version for fills."""
    return f"{_rgba(colour)}{opacity})"


def swaps() -> dict[str, str]:
    """What the stage replaces in the dark theme: each colour, and the start of its tints."""
    return DARK | {_rgba(light): _rgba(dark) for light, dark in DARK.items()}


def _rgba(colour: str) -> str:
    return "rgba({},{},{},".format(*rgb(colour))
