"""MNIST: the stored runs' samples over training, with the digit classifier's verdict."""

import numpy as np

from robustlab.gan import store
from robustlab.gan.digits import CONFIDENCE
from robustlab.lessons.gan.style import LABELS, family_colour, history, history_plot
from robustlab.stage import Axis, Frame, Picture, Scene, images, plots, singly
from robustlab.stage.panels import Panel
from robustlab.stage.text import percent

COLUMNS = 8


def scene(_: None = None) -> Scene:
    stored = store.read("mnist")
    runs, players, steps = stored.arrays, stored.settings["players"], stored.arrays["step"].tolist()
    keys = [f"{name}-{'flipped' if flip else 'honest'}" for name, flip in players]
    # A diverged run scores 0, since the classifier can be sure of such junk.
    scores = {field: runs[field] * ~runs["diverged"] for field in ("covered", "quality")}
    course = [
        {f"{key} {field}": scores[field][stop, k].item() for k, key in enumerate(keys) for field in scores}
        for stop in range(len(steps))
    ]

    def frame(stop: int) -> Frame:
        shown, numbers, said = {"history": history(keys, steps, course[: stop + 1])}, dict[str, float](), []
        for k, (key, (name, flip)) in enumerate(zip(keys, players, strict=True)):
            lost = bool(runs["diverged"][stop, k])
            covered, quality = (course[stop][f"{key} {field}"] for field in scores)
            sheet = np.block([list(row) for row in runs["pictures"][stop, k].reshape(-1, COLUMNS, 28, 28)])
            verdict = f"**{covered} of 10** digits, {percent(quality)} recognised"
            shown[key] = {"image": images.png(sheet / 255), "caption": "**diverged**" if lost else verdict}
            numbers |= {f"{key} covered": covered, f"{key} quality": quality, f"{key} diverged": lost}
            numbers |= {f"{key} digit {d}": int(count) for d, count in enumerate(runs["counts"][stop, k])}
            if flip:
                drawn = f"**{covered} of 10** digits, and {percent(quality)} of its samples are recognised"
                who = "the standard GAN" if name == "log" else LABELS[name]
                said.append(f"{who} has **diverged**" if lost else f"{who} draws {drawn}")
        return Frame(shown, f"At step {steps[stop]:,} with p = {store.FLIP}, {'. '.join(said)}.", numbers)

    panels: dict[str, Panel] = {}
    lines = {}
    for key, (name, flip) in zip(keys, players, strict=True):
        colour = family_colour(name)
        panels[key] = Picture(f"{LABELS[name]}, p = {flip:g}", colour=colour)
        lines[key] = plots.line(colour, f"{name}, p = {flip:g}", dash="solid" if flip else "dot")
    panels["history"] = history_plot(lines, 10, steps, ("digits drawn", "recognised"))
    return Scene(
        Axis.over("step", "step", steps, start=0, text="{:,.0f}".format),
        panels,
        frames=singly(frame),
        grid=[" ".join([*row, "history"]) for row in (keys[:2], "..", keys[2:])],
        rows=(1, 0.1, 1),  # The empty row parts the captions from the next titles.
        columns=(1, 1, 0.8),
        note=f"These are stored runs from one seed, with our logit penalty. The samples are not picked. A sample is "
        f"recognised when our classifier is over {CONFIDENCE:.0%} sure of it. A diverged run scores 0.",
    )
