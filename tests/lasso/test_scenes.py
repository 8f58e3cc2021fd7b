import numpy as np
import pytest

from robustlab import InputError, lasso
from robustlab.files.columns import Selection
from robustlab.lessons import catalogue
from robustlab.lessons.lasso import checks, geometry, path
from robustlab.lessons.lasso import controls as lasso_controls
from robustlab.lessons.lasso.settings import Settings, Source, typed_weights
from robustlab.stage import Controls
from robustlab.stage.memory import Memory


def at(scene, value=None):
    return scene.frames([scene.axis.default if value is None else scene.axis.locate(value)])[0]


def own(X, y, left_out=0):
    names = tuple(f"<i>{j}</i>" for j in range(X.shape[1]))
    return Settings(Source("upload", table=Selection(X, y, names, "y", left_out)))


def test_the_drawn_worst_case_ends_at_the_true_worst_error():
    data = lasso.sparse()
    w = lasso.solve(data.X, data.y, 0).coef
    worst = np.linalg.norm((data.X + lasso.worst_case(data.X, data.y, w, 0.25)) @ w - data.y)
    frame = at(geometry.scene(Settings()), 0.25)
    drawn = frame.panels["plane"]
    assert np.nanmax(drawn["worst"]["x"]) == pytest.approx(worst, rel=1e-6)
    assert drawn["reach"]["x"].max() == pytest.approx(worst, rel=1e-6)
    assert frame.numbers["random Z"] < worst


def test_the_path_shows_the_reference_fit_and_never_loses_at_worst():
    scene = path.scene(Settings(Source("diabetes")))
    assert "**5 of 10** weights" in at(scene, 0.1).sentence
    assert at(scene, 0.3).numbers["objective"] == pytest.approx(1500.178144)
    frames = scene.frames(range(len(scene.axis.values)))
    assert "every weight is 0" in frames[-1].sentence
    for frame in frames:
        squares, robust = (frame.panels["errors"][name]["y"] for name in ("squares", "robust"))
        assert squares[0] - 1e-9 <= robust[0] <= robust[1] <= squares[1] + 1e-9


@pytest.mark.parametrize(
    ("link", "line"),
    [
        ({}, 7),
        ({"budget": "entries"}, 4),
        ({"change": "squared"}, 2),
        ({"change": "sign"}, 8),
        ({"change": "guess"}, 4),
        ({"change": "guess", "p": "1", "factor": "2"}, 8),
    ],
)
def test_a_broken_claim_opens_red_on_its_first_false_line(link, line):
    frame = at(checks.scene(lasso_controls.broken(Controls(link))))
    assert f"Line {line} fails" in frame.sentence
    states = [shown.state for shown in frame.panels["lines"]["lines"]]
    passed = ["" if before in (5, 6) else "ok" for before in range(1, line)]
    assert states == [*passed, "fail"] + ["later"] * (11 - line)


def test_an_experiment_refutes_a_bound_that_is_slightly_too_small():
    link = {"change": "guess", "against": "entries", "p": "1", "factor": "6"}
    assert "refutes the claim" in at(checks.scene(lasso_controls.broken(Controls(link))), 6).sentence


def test_lambda_follows_between_views_and_a_line_does_not():
    memory = Memory("path")

    def visit(view, **changes):
        memory.view = view
        controls = Controls(memory)
        catalogue.lesson("lasso").view(view).controls(controls)
        for key, text in changes.items():
            controls.set(key, text)
        return controls.address()

    visit("path", lam="0.25")
    assert visit("geometry") == visit("proof") == {"lam": "0.25"}
    visit("proof", line="11")
    assert "line" not in visit("break")
    assert visit("break", line="3")["line"] == visit("break")["line"] == "3"
    visit("break", change="sign")
    assert "line" not in visit("break")


def test_the_downloaded_counterexample_refutes_the_claim_on_the_data_itself():
    settings = lasso_controls.broken(Controls({"change": "guess"}))
    data, numbers = settings.source.load(), at(checks.scene(settings), 6).numbers
    Z, w = np.transpose([numbers[f"counterexample Z: {name}"] for name in data.names]), np.array(numbers["w"])
    assert np.linalg.norm(Z, axis=0).max() <= 0.2 + 1e-9
    claimed = np.linalg.norm(data.y - data.X @ w) + 0.2 * np.linalg.norm(w)
    assert np.linalg.norm((data.X + Z) @ w - data.y) == pytest.approx(numbers["left"])
    assert numbers["left"] > claimed == pytest.approx(numbers["right"])


@pytest.mark.parametrize(
    "link",
    [
        {"noise": "0", "lam": "0"},
        {"lam": "1.1", "w": "robust"},
        {"awkward": "1", "w": "own", "weights": ""},
        {"rows": "3", "lam": "0.05"},
        {"columns": "1"},
    ],
)
def test_degenerate_data_turns_no_line_red(link):
    for frame in checks.scene(lasso_controls.proof(Controls(link))).frames(range(11)):
        assert any(words in frame.sentence for words in ("holds", "no counterexample", "fits exactly"))


def test_a_table_in_any_units_keeps_its_names_as_text_and_counts_its_gaps():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((50_000, 3)) * [1e-9, 1e4, 5] + [0, 1.7e9, 2000]
    scene = path.scene(own(X, X @ [2e9, 1e-4, 0] + 7, left_out=12))
    numbers = at(scene, 0).numbers
    assert [numbers[f"in the data's units: <i>{j}</i>"] for j in range(2)] == pytest.approx([2e9, 1e-4])
    assert numbers["intercept in the data's units"] == pytest.approx(7, abs=1e-4)
    assert at(scene).numbers["least squares in the data's units: <i>0</i>"] == pytest.approx(2e9)
    assert at(scene, 0).panels["fit"]["lines"][1].text == "<i>0</i>: **2e9** (2e9)"
    assert "12 left out" in scene.note
    assert scene.panels["weights"].traces["name0"]["text"] == ["&lt;i&gt;0&lt;/i&gt; "]


def test_too_many_predictors_are_refused():
    with pytest.raises(InputError, match="up to 150 predictors"):
        path.scene(own(np.eye(151), np.arange(151.0)))


def test_typed_weights():
    assert typed_weights("1, −2,5; 1/4", 4).tolist() == [1, -2.5, 0.25, 0]
    for text, cause in [("1 2 3", "only 2 columns"), ("1 two", "two"), ("1e200", "1e200")]:
        with pytest.raises(InputError, match=cause):
            typed_weights(text, 2)
