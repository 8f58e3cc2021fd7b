"""Drag the matching threshold, between the distances of edited copies and those of unrelated images."""

import numpy as np

from robustlab import hashing
from robustlab.hashing import survey
from robustlab.lessons.attacks.subject import Source, image_of
from robustlab.lessons.hashing import codes
from robustlab.models import datasets
from robustlab.stage import Axis, Bar, Bars, Frame, Scene, palette, plots, singly
from robustlab.stage.text import percent

NAMES = {
    "crop": "Cropped 10%",
    "darken": "20% darker",
    "jpeg": "JPEG 50",
    "flip": "Mirrored",
    "unrelated": "Unrelated",
}


def scene(source: Source) -> Scene:
    pictures, about = datasets.mnist("test")[0][:300], "The first 300 test digits"
    if source.is_photo:
        pictures = np.stack(
            [image_of(Source(source.model, photo=name))[0] for name in datasets.photo_credits()]
        )
        about = f"Only {len(pictures)} photographs"
    apart = survey.distances(codes.network(source), pictures)
    groups = {
        "edited": np.concatenate([apart[name] for name in survey.ORDINARY]),
        "unrelated": apart["unrelated"],
    }
    axis = Axis.over("threshold", "threshold", range(65), start=16)
    colours = {name: palette.ADVERSARIAL if name == "unrelated" else palette.CLEAN for name in apart}

    def frame(threshold: int) -> Frame:
        matched = {name: float((values <= threshold).mean()) for name, values in (apart | groups).items()}
        bars = [Bar(NAMES[name], matched[name], percent(matched[name]), colours[name]) for name in apart]
        edge = threshold + 0.5
        return Frame(
            {"spread": {"match": {"x": [-1, edge, edge, -1], "y": [0, 0, 2, 2]}}, "matched": {"bars": bars}},
            f"If hashes within {threshold} bits count as a match, **{percent(matched['edited'])}** of edited copies "
            f"are found, and **{percent(matched['unrelated'])}** of {len(apart['unrelated']):,} unrelated pairs "
            "match by mistake.",
            matched | {f"mean bits, {name}": float(values.mean()) for name, values in apart.items()},
        )

    shares = {
        name: np.bincount(values, minlength=hashing.BITS + 1) / len(values) for name, values in groups.items()
    }
    traces = {"match": plots.area(palette.MUTED, "Counts as a match", given=True)}
    for name, colour, dash in ("edited", palette.CLEAN, "solid"), ("unrelated", palette.ADVERSARIAL, "dot"):
        traces[name] = plots.line(colour, name.title(), np.arange(hashing.BITS + 1), shares[name], dash=dash)
        traces[name]["line"]["shape"] = "hvh"
    top = 1.05 * max(values.max() for values in shares.values())
    axes = plots.axis("bits that differ", -1, 80), plots.axis("share of pairs", 0, top, tickformat=".0%")
    means = [
        Bar(NAMES[name], values.mean() / hashing.BITS, f"{values.mean():.1f}", colours[name])
        for name, values in apart.items()
    ]
    return Scene(
        axis,
        {
            "spread": plots.plot("Distance between two hashes", *axes, traces),
            "means": Bars("Mean bits that differ, of 96"),
            "matched": Bars("Matched to the original"),
        },
        singly(frame),
        constant={"means": {"bars": means}},
        grid=("spread means", "spread matched"),
        columns=(1.7, 1),
        note=f"{about}, none used to build the hash. {codes.note(source)}",
    )
