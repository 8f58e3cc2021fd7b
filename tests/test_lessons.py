"""What every view of every lesson must do, without a browser."""

import inspect
import re
import subprocess
import sys
from urllib.parse import parse_qsl

import orjson
import plotly.graph_objects as go
import pytest

from robustlab import InputError
from robustlab.lessons import catalogue
from robustlab.stage import Controls, Plot, links
from robustlab.stage.sweep import Sweep, encode
from robustlab.stage.table import table
from robustlab.stage.text import html

VIEWS = [
    pytest.param(path, view, id=f"{path}-{view.key}")
    for path in catalogue.TOPICS
    for view in catalogue.lesson(path).views
]
NOT_A_NUMBER = re.compile(r"\b(nan|inf|None)\b")
WITHOUT_TORCH = "losses", "lasso", "boosting", "gan", "stableopt"
KEPT_CACHES = "robustlab.models", "robustlab.lessons.catalogue", "robustlab.stage", "robustlab.server"
MAY_REFUSE = {
    ("image", "upload"): "Choose a file",
    ("data", "upload"): "Choose a file",
    ("drawing", ""): "Draw a digit",
    ("sketch", ""): "Draw",
    ("weights", "<b>?</b>"): "number",
    ("formula", ""): "Type a formula",
    ("formula", "<b>?</b>"): "cannot come",
}
"""The only ends that may give a message in place of a picture, with words from that message."""


@pytest.fixture(autouse=True)
def _photographs(request):
    if request.node.callspec.params.get("path") in {"attacks", "hashing"}:
        request.getfixturevalue("resnet_weights")


def first_picture(view, values, stop=None):
    """The sweep once it has a frame."""
    controls = Controls(values)
    sweep = Sweep(view.scene(view.controls(controls)))
    while not sweep.frames:
        assert not sweep.done
        sweep.advance(sweep.axis.default if stop is None else stop % len(sweep.axis.values))
    assert sweep.axis.key not in {*controls.link, "view", "hide", "slide", "to"}
    assert_sound(sweep, values)
    return sweep


def assert_sound(sweep, values):
    news = orjson.loads(sweep.news())
    panels = news["head"]["panels"]
    for name, panel in panels.items():
        for key, axis in panel.get("layout", {}).items():
            if "axis" in key and "range" in axis:
                assert None not in axis["range"] and axis["range"][0] != axis["range"][1], (name, values)
    for frame in news["frames"].values():
        assert frame["sentence"] and not NOT_A_NUMBER.search(frame["sentence"]), (frame["sentence"], values)
        for name, shown in frame["panels"].items():
            assert set(shown) <= {
                *panels[name].get("traces", ()),
                "title",
                "image",
                "caption",
                "bars",
                "lines",
            }
            words = [
                shown.get("title", ""),
                shown.get("caption", ""),
                *(bar["text"] for bar in shown.get("bars", ())),
            ]
            words += [line["text"] + line["detail"] for line in shown.get("lines", ())]
            assert not NOT_A_NUMBER.search(" ".join(words)), (words, values)


@pytest.mark.parametrize(("path", "view"), VIEWS)
def test_opens_on_a_valid_picture(path, view):
    sweep = first_picture(view, {})
    for panel in sweep.scene.panels.values():
        if isinstance(panel, Plot):
            go.Figure(orjson.loads(encode({"data": list(panel.traces.values()), "layout": panel.layout})))
    assert len(table(sweep, next(iter(sweep.frames))).splitlines()) > 2
    assert first_picture(view, {}, stop=0) and first_picture(view, {}, stop=-1)


@pytest.mark.parametrize(("path", "view"), VIEWS)
def test_nonsense_in_a_link_falls_back_to_the_defaults(path, view):
    plain = Controls({})
    view.controls(plain)
    free_text = {key for key, ends in plain.extremes.items() if "" in ends}
    for nonsense in "nan", "-1e99", "1/0", "<script>", "∞":
        controls = Controls(dict.fromkeys(set(plain.link) - free_text, nonsense))
        view.controls(controls)
        assert controls.link == plain.link


@pytest.mark.parametrize(("path", "view"), VIEWS)
def test_each_control_at_its_ends_gives_a_picture(path, view):
    """A control that only appears once another has changed is visited too."""
    queue, seen, visited = [{}], set(), []
    for values in queue:
        controls = Controls(values)
        try:
            view.controls(controls)
            if controls.link not in visited:  # An end is often the default.
                visited.append(controls.link)
                first_picture(view, values)
        except InputError as refusal:
            key, end = [*values.items()][-1]
            assert (key, end) in MAY_REFUSE and MAY_REFUSE[key, end] in str(refusal), (values, refusal)
        for key in sorted(set(controls.extremes) - seen):
            seen.add(key)
            ends = controls.extremes[key]
            queue += [
                values | {key: end} for end in (ends[-1:] if "photo" in key else ends)
            ]  # Each takes seconds.


@pytest.mark.parametrize(("path", "view"), VIEWS)
def test_try_this_links_set_what_they_say(path, view):
    assert 2 <= len(view.tries) <= 3
    for query in view.tries.values():
        assert query.startswith("?view=") and " " not in query
        assert links.faults(catalogue.lesson(path), dict(parse_qsl(query[1:]))) == [], query


@pytest.mark.parametrize(("path", "view"), VIEWS)
def test_the_code_on_the_page_is_called_unless_the_page_says_that_it_ran_ahead(path, view):
    def bodies(listed):
        members = vars(listed).values() if inspect.isclass(listed) else [listed]
        functions = [
            getattr(each, "fget", getattr(each, "func", getattr(each, "__func__", each))) for each in members
        ]
        return {
            inspect.unwrap(each).__code__ for each in functions if inspect.isfunction(inspect.unwrap(each))
        }

    for module in [module for name, module in sys.modules.items() if name.startswith("robustlab")]:
        for cached in vars(module).values():  # Another test may have left the result.
            if hasattr(cached, "cache_clear") and not module.__name__.startswith(KEPT_CACHES):
                cached.cache_clear()
    called = set()

    def idle():
        return [listed.__qualname__ for listed in view.code if not called & bodies(listed)]

    sys.setprofile(lambda frame, event, _: called.add(frame.f_code))
    try:
        sweep = Sweep(view.scene(view.settings({})))
        while idle() and not sweep.done and not (view.stored and sweep.frames):
            sweep.advance(sweep.axis.default)
    finally:
        sys.setprofile(None)
    assert view.stored or idle() == []


@pytest.mark.parametrize(("path", "view"), [each for each in VIEWS if each.values[1].exportable])
def test_an_exported_view_asks_for_nothing_that_needs_the_app(path, view):
    sweep = first_picture(view, {})
    sentences = [orjson.loads(frame)["sentence"] for _, frame in sweep.frames.values()]
    words = " ".join([view.idea, view.maths, view.stored, sweep.scene.note, *sentences])
    assert not re.search(
        r"(?i).{0,40}(\bclick|the download|trained now|you can stop|sidebar|in the settings).*", words
    )


@pytest.mark.parametrize("path", WITHOUT_TORCH)
def test_a_lesson_that_needs_no_torch_does_not_import_it(path):
    script = f"""
import sys
from robustlab.stage import Controls
from robustlab.lessons import catalogue
from robustlab.server import routes, site
for view in catalogue.lesson({path!r}).views:
    view.scene(view.controls(Controls({{}})))
sys.exit("torch" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.parametrize("path", catalogue.TOPICS)
def test_every_formula_becomes_mathml(path):
    lesson = catalogue.lesson(path)
    for words in lesson.notation_list, *(text for view in lesson.views for text in (view.idea, view.maths)):
        assert not re.search(r".{0,30}[\\$].{0,30}", html(words))
