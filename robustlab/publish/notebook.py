"""`robustlab.show`: any view as a stage in a notebook, with no server and no network."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, urlsplit

import orjson
from tqdm import tqdm

from robustlab.errors import InputError, check_choice
from robustlab.lessons import catalogue, scripts
from robustlab.publish import kinds
from robustlab.stage import Controls, Lesson, View, export, links
from robustlab.stage.additions import Addition
from robustlab.stage.scene import CHECKPOINT
from robustlab.stage.sweep import Sweep

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class Shown:
    """A finished view. It shows itself as the last line of a cell, or through IPython's `display`."""

    saved: export.Saved

    @property
    def numbers(self) -> "pd.DataFrame":
        """One row for each stop of the slider, with the frame's numbers and its sentence."""
        import pandas as pd

        sweep = self.saved.sweep
        frames = {stop: orjson.loads(frame) for stop, (_, frame) in sorted(sweep.frames.items())}
        rows = [
            each["numbers"] | {"sentence": each["sentence"].replace("**", "")} for each in frames.values()
        ]
        return pd.DataFrame(rows, pd.Index([sweep.axis.values[stop] for stop in frames], name=sweep.axis.key))

    def save(self, path: str | Path) -> Path:
        """Write the stage and the lesson's words as one HTML file, which works with no network."""
        file = Path(path).expanduser()
        file.write_text(export.page(self.saved), encoding="utf-8")
        return file

    def _repr_html_(self) -> str:
        return export.iframe(self.saved)

    def __repr__(self) -> str:
        return f"<The stage of “{self.saved.view.label}”. Open it in a notebook, or call .save('page.html').>"


def show(link: str, *, name: str | None = None, **things: Any) -> Shown:
    """Compute the view at a link such as "attacks?view=drag&norm=l2", with your own things in it.

    model=      a classifier of NCHW pixels in [0, 1], with `images=` and, if you have them, `labels=`,
                `classes=` (their names) and `normalize=(mean, std)`
    images=     alone, pictures for our own networks
    loss=       ρ(t), for /losses
    transform=  f(a), for /gan
    function=   f(x) or f(x, y), for /stableopt
    data=       a DataFrame, for /losses and /lasso
    attack=, fit=, perturbation=, rule=     the algorithms of the programming labs; see docs/labs.md

    They appear under `name`, or under the function's own name. A link that names no view opens the first
    one that can draw them.
    """
    torch = sys.modules.get("torch")
    with torch.inference_mode(False) if torch else nullcontext():  # Attacks need gradients.
        return _show(link, name, things)


def _show(link: str, name: str | None, things: Mapping[str, Any]) -> Shown:
    address = urlsplit(link.strip())
    path, values = address.path.strip("/").rpartition("/")[2], dict(parse_qsl(address.query, True))
    check_choice("lesson", path, catalogue.TOPICS)
    lesson, brought = catalogue.lesson(path), kinds.additions(things, name, preferred=True)
    view = _view_for(lesson, values, brought)
    controls = Controls(values, brought)
    scene = cache(partial(view.scene, view.controls(controls)))
    with _progress() as bar:
        if faults := links.faults(lesson, {"view": view.key} | values, brought, scene):
            raise InputError(" ".join(faults))
        sweep = Sweep(scene())
        bar.total = len(sweep.axis.values)
        while not sweep.done:
            sweep.advance(sweep.axis.default)
            bar.set_description(sweep.status or "Computing", refresh=False)
            bar.update(len(sweep.frames) - bar.n)
    start, hidden = sweep.axis.linked(values), values.get("hide") == "1"
    python = scripts.exported(lesson, view, Controls(values, brought), sweep.axis)
    return Shown(export.Saved(lesson, view, sweep.recording(), controls.summary, start, hidden, python))


def _view_for(lesson: Lesson, link: Mapping[str, str], brought: Sequence[Addition]) -> View:
    """The link's view or, without one, the first that uses all that was brought."""

    def uses_all(view: View) -> bool:
        controls = Controls(link, brought)
        try:
            view.controls(controls)
        except InputError:  # It is raised again if this view is chosen.
            return bool(controls.taken) or not brought
        return set(brought) <= controls.taken

    asked = [lesson.view(link["view"])] if "view" in link else lesson.views
    if view := next(filter(uses_all, asked), None):
        return view
    what = " with ".join(f"this {addition.kind}=" for addition in brought)
    if others := [view.key for view in lesson.views if uses_all(view)]:
        raise InputError(f"The view “{link['view']}” cannot draw {what}. Try view={', '.join(others)}.")
    raise InputError(f"With the settings in this link, no view of /{lesson.topic.path} draws {what}.")


@contextmanager
def _progress() -> Iterator[tqdm]:
    """A bar that counts frames. Its clock also runs during a slow frame."""
    file = sys.stdout if "ipykernel" in sys.modules else sys.stderr  # Jupyter paints stderr as an error.
    with tqdm(desc="Computing", unit="frame", file=file, leave=False, delay=0.3, miniters=0) as bar:
        before = CHECKPOINT.set(partial(bar.update, 0))
        try:
            yield bar
        finally:
            CHECKPOINT.reset(before)
