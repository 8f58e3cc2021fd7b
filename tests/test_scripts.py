"""Copy as Python: every view's script runs by itself, and prints the numbers in the view's sentence."""

import io
import json
import re
from contextlib import redirect_stdout
from importlib import import_module
from urllib.parse import parse_qsl

import nbformat
import numpy as np
import orjson
import pytest
from PIL import Image

from robustlab import InputError
from robustlab.lessons import catalogue
from robustlab.lessons.scripts import script
from robustlab.models import datasets
from robustlab.stage import Controls
from robustlab.stage.additions import Addition
from robustlab.stage.scripts import fill
from robustlab.stage.sweep import Sweep
from robustlab.stage.uploads import Upload

NUMBER = re.compile(r"(?<![\w.])([<>]?)(-?\d+(?:,\d{3})*(?:\.(\d*))?)(?:e([-+]?\d+))?(%|/255)?", re.ASCII)
WORDING = re.compile(
    r"between 0 and 1|to 10⁻⁹|has spread 1|line at ε = 0|are not 0|weight is 0|[wZ] = 0|all weights are 0"
    r"|beyond n = 2,000|ℓ2|margin below 0"
)
"""Numbers that are part of a sentence's words, and are not computed."""
SLOW = re.compile(
    r"image=photo|view=regret|view=accuracy|view=mnist&(steps|eps|norm)|view=own|view=cost&rows=100000"
)
CHEAPER = {
    ("attacks", "accuracy"): "count=50&norm=l2&steps=3&eps=1",
    ("training", "mnist"): "count=50&steps=3&eps=0.1",
    ("training", "own"): "batches=200&batch=20",
    ("stableopt", "regret"): "rounds=4&function=two-hills",
}
"""In place of a default that takes seconds."""
MORE = {
    "attacks": [
        "view=drag&image=photo&eps=4/255",
        "view=drag&image=draw&attack=pgd&norm=l2&target=8&random_start=1&seed=3",
        "view=steps&attack=pgm&eta=100&t=4",
        *(f"view=gradient&t={t}" for t in (2, 4, 5, 8, 10)),
    ],
    "defences": ["view=blind&t=7", "view=prove&point=-0.3_0.5&turn=20&eps=0.45"],
    "hashing": ["view=edit&edit=jpeg&strength=0.9", "view=evade&image=photo&steps=1"],
    "losses": [
        "view=contamination&redescending=formula&rule=fixed",
        "view=outlier&redescending=formula&formula=|t|^1.5&safe_start=0",
        "view=contamination&points=1_9_a~0_0_r3~8_2_m5&redescending=cauchy&rule=fixed",
        "view=contamination&data=stackloss&kind=tails&eps=0.3",
        "view=outlier&data=phones&points=60_9_a~0_0_r3&rule=fixed&distance=100",
        "view=efficiency&data=stackloss&rule=fixed&eps=0.1",
        "view=variational&round=2",
    ],
    "lasso": ["view=geometry&w=own&weights=1 -2 0 4&draw=2", "view=break&change=guess&p=inf"],
    "gan": [
        "view=race&f=formula&step=20",
        "view=why&f=formula&formula=sin(9*a)&skew=0.1",
        "view=theorem&f=formula",
        "view=theorem&f=formula&formula=sqrt(a)",
        "view=race&step=100",
        "view=race&f=all&clip=0.1&step=20",
        "view=race&data=draw&penalty=0&step=60",
    ],
    "stableopt": [
        "view=drag&function=formula&eps=1",
        "view=steps&function=formula&formula=|x - 4|&step=5.4",
        "view=plane&function=formula&round=5",
        "view=search&step=6&function=draw&seed=4",
        *(f"view=steps&step=3.{line}&kernel=matern" for line in (2, 3)),
        *(f"view=variations&variation={name}&step=2.3" for name in ("groups", "estimate", "parameter")),
        "view=play&clicks=1_0~5_0",
        "view=play&budget=2&clicks=1_0~5_0~7_0&beta=2",
    ],
}
TABLE = "Tag;Größe 'a\"$x;b\n" + "".join(
    f"2024-01-{k + 1:02};{k * k % 7},5;{3 * k + k % 4}\n" for k in range(25)
)


def links():
    for path in catalogue.TOPICS:
        views = catalogue.lesson(path).views
        usual = [f"view={view.key}&{CHEAPER.get((path, view.key), '')}" for view in views]
        tries = [query[1:] for view in views for query in view.tries.values() if not SLOW.search(query)]
        for query in dict.fromkeys([*usual, *tries, *MORE.get(path, [])]):
            yield pytest.param(path, query, id=f"{path}?{query}")


def numbers(text):
    """Each number, with half a unit of its last digit."""
    for bound, digits, decimals, exponent, unit in NUMBER.findall(text.replace("−", "-")):
        scale = 10.0 ** int(exponent or 0) / {"": 1, "%": 100, "/255": 255}[unit]
        value, half = float(digits.replace(",", "")) * scale, 0.5 * 10.0 ** -len(decimals) * scale
        # A short whole number has lost the zeros after its point, and two digits are known all the same.
        exact = unit == "%" or exponent or decimals
        yield value, 2 * half if bound else half if exact else min(half, 0.05 * abs(value))


def missing(sentence, output):
    printed = [(value, min(half, 5e-4 * max(abs(value), 1))) for value, half in numbers(output)]
    return [
        value
        for value, half in numbers(WORDING.sub("", sentence))
        if not any(abs(value - other) <= half + slack + 1e-9 for other, slack in printed)
    ]


def run(text):
    with redirect_stdout(io.StringIO()) as output:
        exec(text, {})
    return output.getvalue()


def compared(path, query, files=None):
    """The script, what it prints, and the sentence."""
    lesson, link = catalogue.lesson(path), dict(parse_qsl(query))
    view, controls = lesson.view(link["view"]), Controls(link)
    controls.memory.files = files or {}
    sweep = Sweep(view.scene(view.controls(controls)))
    sweep.reach(stop := sweep.axis.opening(link))
    if view.key == "regret":  # Its frames improve with each seed.
        sweep.finish()
    text = script(lesson, view, controls.varied({}), sweep.axis).text
    assert not re.search(r"robustlab\.(lessons|stage|server)|import .*\b(lessons|stage|server)\b", text)
    return text, run(text), orjson.loads(sweep.frames[stop][1])["sentence"]


@pytest.mark.parametrize("path", catalogue.TOPICS)
def test_every_view_has_a_script(path):
    scripts = import_module(f"robustlab.lessons.{path}.scripts").SCRIPTS
    assert set(scripts) == {view.key for view in catalogue.lesson(path).views}


@pytest.mark.parametrize(("path", "query"), list(links()))
def test_the_script_prints_the_numbers_in_the_sentence(path, query, request):
    if "photo" in query:
        request.getfixturevalue("resnet_weights")
    text, output, sentence = compared(path, query)
    if "view=cost" in query:  # Times differ from run to run. The size and the methods do not.
        assert ("by the simplex" in sentence) == ("simplex" in output)
        sentence = sentence.partition("points")[0]
    assert output and missing(sentence, output) == [], f"{sentence}\n\n{output}\n{text}"
    assert len(text.splitlines()) <= 60


def test_the_comparison_notices_another_position():
    for path, query, other in (
        ("losses", "view=contamination&eps=0.2", "view=contamination&eps=0.21"),
        ("boosting", "view=rounds&round=20", "view=rounds&round=20&seed=1"),
    ):
        assert len(missing(compared(path, query)[2], compared(path, other)[1])) >= 2


@pytest.mark.parametrize(
    ("path", "query"),
    [
        ("losses", "view=contamination&data=upload&eps=0.2&decimal=comma&alphabet=cp1250"),
        ("lasso", "view=path&data=upload&response=2"),
        ("attacks", "view=drag&image=upload"),
        ("hashing", "view=edit&image=upload"),
    ],
)
def test_an_upload_becomes_a_line_that_reads_the_file(path, query, tmp_path, monkeypatch):
    picture = io.BytesIO()
    Image.fromarray(np.kron(255 - datasets.mnist("test")[0][3], np.ones((4, 4), np.uint8))).save(
        picture, "PNG"
    )
    key, content = ("file", picture.getvalue()) if "image" in query else ("table", TABLE.encode("cp1250"))
    name = "Zoë's $file.dat"
    (tmp_path / name).write_bytes(content)
    monkeypatch.chdir(tmp_path)
    text, output, sentence = compared(path, query, {key: Upload(name, content)})
    assert repr(name) in text and missing(sentence, output) == [], f"{sentence}\n\n{output}\n{text}"


@pytest.mark.parametrize("text", ["a", "it's", '"); print(1) #', "'\"\\\n$name", "x" * 99 + " y" * 99])
def test_text_stays_text(text):
    scope = {}
    exec(fill("one = $name\nmany = $names", name=text, names=[text, text]), scope)
    assert (scope["one"], scope["many"]) == (text, [text, text])


def test_the_notebook_is_valid_and_prints_the_same():
    lesson = catalogue.lesson("lasso")
    made = script(lesson, lesson.view("path"), Controls({"lam": "0.3"}))
    nbformat.validate(notebook := json.loads(made.notebook))
    cells = ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"]
    assert "lam = 0.3," in run("\n".join(cells)) == run(made.text)


def test_a_function_from_python_has_no_script_and_says_why():
    lesson, own = catalogue.lesson("gan"), Addition("transform", "cube", lambda a: a**3, preferred=True)
    with pytest.raises(InputError, match="“cube” is not part of robustlab"):
        script(lesson, lesson.view("why"), Controls({}, [own]))
