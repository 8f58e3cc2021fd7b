import base64
import io
import re

import numpy as np
import orjson
import pytest
from PIL import Image

from robustlab import stableopt
from robustlab.lessons import catalogue
from robustlab.lessons.stableopt.settings import fixed
from robustlab.stage import Controls
from robustlab.stage.memory import Memory
from robustlab.stage.sweep import Sweep


def scene(view, **link):
    chosen = catalogue.lesson("stableopt").view(view)
    return chosen.scene(chosen.controls(Controls({key: str(value) for key, value in link.items()})))


def frame(view, at, **link):
    made = scene(view, **link)
    return made.frames([made.axis.locate(at)])[0]


def clicks(*places):
    return "~".join(f"{x}_0" for x in places)


def test_the_phases_draw_the_decision_that_the_algorithm_made():
    problem = stableopt.curve()
    (x,), run = problem.axes, stableopt.optimize(problem, rounds=7)
    bounds, choose, perturb, observe = (
        frame("steps", 7 + line / 10).panels["robust"] for line in (1, 2, 3, 4)
    )
    assert "chosen" not in bounds and "query" not in choose
    assert choose["chosen"]["x"] == pytest.approx([x[run.candidates[-1]]])
    assert choose["chosen"]["y"] == choose["worst"]["y"].max()
    assert perturb["query"]["x"] == pytest.approx([x[run.queries[-1]]])
    assert perturb["ball"]["x"].min() < perturb["query"]["x"] < perturb["ball"]["x"].max()
    assert (len(perturb["seen"]["x"]), len(observe["seen"]["x"])) == (8, 9)
    assert observe["seen"]["y"][-1] == pytest.approx(run.y[-1])
    assert observe["mean"]["y"] == pytest.approx(run.belief.mean, abs=1e-6)


@pytest.mark.parametrize("link", [{}, *({"variation": name} for name in ("parameter", "estimate", "groups"))])
def test_each_phase_highlights_its_line_and_a_hidden_truth_stays_hidden(link):
    view = "variations" if link else "steps"
    for line, shown in enumerate(scene(view, **link).frames(range(4, 8))):
        assert [each.state for each in shown.panels["rule"]["lines"]].index("current") == line
    for truth in 0, 1:
        sweep = Sweep(scene(view, truth=truth, rounds=2, **link)).finish()
        traces = {name for panel in sweep.scene.panels.values() for name in getattr(panel, "traces", ())}
        assert (b"regret" in sweep.news(), bool(traces & {"f", "g", "optimum"})) == (truth, truth)
        assert truth or not sweep.scene.constant


@pytest.mark.parametrize("view", ["search", "steps", "plane", "variations"])
def test_a_story_opens_at_its_start(view):
    assert scene(view).axis.default == 0


@pytest.mark.parametrize(
    ("view", "link"),
    [("search", {}), ("steps", {}), ("variations", {}), ("variations", {"variation": "estimate"})],
)
def test_every_x_that_a_sentence_names_is_marked(view, link):
    made, named = scene(view, rounds=6, **link), 0
    for shown in made.frames(range(len(made.axis.values))):
        marked = set()
        for name, panel in made.panels.items():
            for key in getattr(panel, "traces", {}).keys() & shown.panels.get(name, {}).keys():
                (low, high), trace = panel.layout["yaxis"]["range"], shown.panels[name][key]
                if len(trace["x"]) == 1 and low - 1e-6 <= trace["y"][0] <= high + 1e-6:
                    marked.add(fixed(trace["x"][0]))
        places = set(re.findall(r"x = (\d+\.\d\d)", shown.sentence))
        assert places <= marked, shown.sentence
        named += len(places)
    assert named >= 12


def test_the_introduction_draws_functions_through_the_observations_and_then_runs_gp_ucb():
    shown = frame("search", 1, noise=0).panels["belief"]
    for x, y in zip(shown["seen"]["x"], shown["seen"]["y"], strict=True):
        assert shown["draws"]["y"][shown["draws"]["x"] == x] == pytest.approx([y] * 4, abs=1e-3)
    run = stableopt.optimize(stableopt.curve(), "gp-ucb", 20)
    last = frame("search", 41).panels["belief"]
    assert last["mean"]["y"] == pytest.approx(run.belief.mean, abs=1e-6)
    assert last["best"]["x"] == pytest.approx([2.5], abs=0.11)
    assert abs(frame("search", 41, beta=0).panels["belief"]["best"]["x"][0] - 2.5) > 1


def test_eps_follows_between_views_only_on_the_same_domain():
    memory = Memory("drag")
    controls = Controls(memory)
    catalogue.lesson("stableopt").view("drag").controls(controls)
    controls.set("eps", "1.5")
    for view, eps in {"steps": 1.5, "play": 1.5, "plane": 0.5, "regret": 0.5}.items():
        memory.view = view
        assert catalogue.lesson("stableopt").view(view).controls(Controls(memory)).eps == eps


def test_dragging_eps_moves_the_optimum_in_one_jump_where_the_sentence_says():
    made = scene("drag")
    frames = made.frames(range(len(made.axis.values)))
    (jump,) = np.flatnonzero(np.diff([each.numbers["robust optimum"] for each in frames]) > 1) + 1
    assert "also the robust optimum" in frames[0].sentence and "jumped" not in frames[jump - 1].sentence
    assert f"jumped at ε = {made.axis.labels[jump]}." in frames[-1].sentence


def test_the_map_is_the_right_way_round():
    """f is deepest in colour round its peak, at the top right."""
    url = scene("plane", rounds=1).constant["truth"]["image"]
    depth = np.array(Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))))[..., 3]
    down, across = np.argwhere(depth == depth.max()).mean(axis=0) / depth.shape
    assert (-0.95 + 4.15 * across, 4.4 - 4.85 * down) == pytest.approx((2.82, 4.01), abs=0.06)


def test_the_2d_view_shows_the_chosen_methods_run():
    run = stableopt.optimize(stableopt.polynomial(), "stable-gp-ucb", 30, seed=4)
    assert frame("plane", 20, method="stable-gp-ucb", seed=4, rounds=30).numbers["regret"] == run.regret[19]


def test_the_regret_view_fills_in_seed_by_seed_and_ends_on_the_means():
    sweep, counts = Sweep(scene("regret", rounds=5, seed=3)), []
    while not sweep.done:
        sweep.advance(0)
        counts.append(sweep.numbers[4]["seeds"])
    assert counts[:20] == list(range(1, 21))
    problem, curves = stableopt.polynomial(), orjson.loads(sweep.overview)["curves"]
    for method in stableopt.METHODS:
        runs = np.array([stableopt.optimize(problem, method, 5, seed).regret for seed in range(3, 23)])
        assert curves[method]["y"] == pytest.approx(runs.mean(axis=0))
        assert sweep.numbers[4][method] == pytest.approx(runs[:, 4].mean())
        upper = runs.mean(axis=0) + 2 * runs.std(axis=0, ddof=1) / 20**0.5
        assert curves[f"{method}-band"]["y"][:5] == pytest.approx(upper)


def test_the_game_gives_nothing_away_until_a_point_is_named():
    made = scene("play", budget=2, clicks=clicks(1, 5))
    assert not {"f", "g"} & {*made.panels["you"].traces, *made.panels["rival"].traces}
    assert "name your point" in made.frames([0])[0].prompt


def test_copying_stableopts_moves_draws_with_it_and_later_clicks_do_not_count():
    problem = stableopt.curve("draw", seed=5)
    (x,), run = problem.axes, stableopt.optimize(problem, rounds=6, seed=5)
    moves = *x[run.queries], x[run.reported[-1]], x[problem.optimum]
    shown = frame("play", 4, seed=5, budget=6, clicks=clicks(*moves))
    assert shown.numbers == {"your regret": run.regret[-1], "StableOpt regret": run.regret[-1]}
    assert shown.panels["you"]["optimum"]["x"] == pytest.approx([x[problem.optimum]])
    np.testing.assert_array_equal(shown.panels["you"]["mean"]["y"], shown.panels["rival"]["mean"]["y"])
    assert re.search(rf"ε-regret {fixed(run.regret[-1])}.*It is a draw", shown.sentence)


@pytest.mark.parametrize(("named", "verdict"), [(7, "You win"), (0, "StableOpt wins")])
def test_the_lower_regret_wins(named, verdict):
    assert (
        verdict in frame("play", 4, function="two-peaks", budget=3, clicks=clicks(1, 1, 99, named)).sentence
    )
