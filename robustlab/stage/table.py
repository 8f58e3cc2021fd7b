"""The numbers behind one frame, for download."""

from collections.abc import Iterator

import orjson

from robustlab.files.spreadsheet import as_csv
from robustlab.stage.sweep import Recording


def table(sweep: Recording, stop: int) -> str:
    """CSV of the frame's named numbers, its bars, and every point that it plots."""
    return as_csv([("panel", "series", "x", "value"), *_rows(sweep, stop)])


def _rows(sweep: Recording, stop: int) -> Iterator[tuple[object, ...]]:
    head, frame = orjson.loads(sweep.head), orjson.loads(sweep.frames[stop][1])
    layers = head["constant"], orjson.loads(sweep.overview), frame["panels"]
    yield "", head["axis"]["label"], "", head["axis"]["values"][stop]
    for name, value in frame["numbers"].items():
        for index, item in enumerate(value) if isinstance(value, list) else [("", value)]:
            yield "", name, index, item
    for name, panel in head["panels"].items():
        shown = {key: value for layer in layers for key, value in layer.get(name, {}).items()}
        title = shown.get("title", panel["title"]) or name
        for bar in shown.get("bars", ()):
            yield title, bar["label"], "", bar["share"]
        for key, first in panel.get("traces", {}).items():
            trace = first | shown.get(key, {})
            series = first.get("meta", {}).get("legend") or key
            points = zip(trace.get("x", ()), trace.get("y", ()), strict=False)
            yield from ((title, series, x, y) for x, y in points if y is not None)
