"""The same rule with other neighbourhoods: an unknown parameter, an estimated one, and groups."""

from dataclasses import replace

import numpy as np

from robustlab import stableopt
from robustlab.lessons.stableopt import drawing, phases
from robustlab.lessons.stableopt.drawing import marker, placed, relief, shares, spot, xy
from robustlab.lessons.stableopt.phases import Phase, Story
from robustlab.lessons.stableopt.settings import Settings, fixed
from robustlab.lessons.stableopt.steps import Player, on_a_line
from robustlab.stableopt import Problem
from robustlab.stage import Frame, Lines, Plot, Scene, palette, plots, singly

VARIATIONS = {"parameter": "Unknown parameter", "estimate": "Robust estimation", "groups": "Best group"}
ALIGNED = {"l": 52, "r": 14, "t": 8, "b": 4}
"""Margins that put one x at the same place in the map and in the plot below it."""


def scene(settings: Settings) -> Scene:
    return (_fields if settings.function == "groups" else _robot)(settings)


def _fields(settings: Settings) -> Scene:
    problem = stableopt.fields(kernel=settings.kernel, noise=settings.noise)
    (x,), places = problem.axes, problem.neighbourhoods
    story = Story(
        problem,
        (
            r"G = \mathrm{arg} \, \mathrm{max}_G \, \mathrm{min}_{x \in G} \, \mathrm{ucb}(x)",
            r"x = \mathrm{arg} \, \mathrm{min}_{x \in G} \, \mathrm{lcb}(x)",
            r"y = f(x) + z, \text{ then update}",
        ),
        "in that field",
        lambda group: f"field {problem.candidates[group]}",
        lambda step: f"plot {step.query - places.members(step.candidate)[0] + 1} from the left",
    )
    note = "f is an invented harvest from 40 plots in five fields. Which field's worst plot is best?"
    drawn = on_a_line(settings, story, area="field", note=note)
    fields = [x[places.members(group)] for group in range(len(problem.candidates))]
    names = {"tickvals": [field.mean() for field in fields], "ticktext": problem.candidates.tolist()}
    fences = [drawing.cells(field)[1] for field in fields]

    def fenced(plot: Plot) -> Plot:
        """The x axis names the fields, and fences stand between them."""
        heights = [*plot.layout["yaxis"]["range"], np.nan] * len(fences)
        lines = plots.line(palette.MUTED, "", np.repeat(fences, 3), heights, width=1, given=True)
        across = plots.axis("field", *drawing.cells(x), showgrid=False, **names)
        return replace(plot, traces={"fences": lines, **plot.traces}, layout={**plot.layout, "xaxis": across})

    panels = {key: fenced(panel) if isinstance(panel, Plot) else panel for key, panel in drawn.panels.items()}
    return replace(drawn, panels=panels)


def _robot_story(settings: Settings) -> tuple[Story, str]:
    known = settings.function == "estimate"
    bounds = (settings.estimate, settings.eps) if known else (None, None)
    problem = stableopt.robot(*bounds, kernel=settings.kernel, noise=settings.noise)
    theta, over = (r"\hat{\theta} + \delta", r"\delta") if known else (r"\theta", r"\theta")
    story = Story(
        problem,
        (
            rf"\tilde{{x}} = \mathrm{{arg}} \, \mathrm{{max}}_x \, \mathrm{{min}}_{over} \, \mathrm{{ucb}}(x, {theta})",
            rf"{over} = \mathrm{{arg}} \, \mathrm{{min}}_{over} \, \mathrm{{lcb}}(\tilde{{x}}, {theta})",
            rf"y = f(\tilde{{x}}, {theta}) + z, \text{{ then update}}",
        ),
        "over the possible loads",
        lambda candidate: f"x = {fixed(problem.candidates[candidate])}",
        lambda step: f"θ = {fixed(problem.points[step.query, 1])} kg",
    )
    load = f"of {settings.estimate:g} ± {settings.eps:g} kg" if known else "that is unknown"
    return (
        story,
        f"f is the speed of an invented robot, for leg stiffness x and a load θ {load}. Stronger blue is faster.",
    )


def _robot(settings: Settings) -> Scene:
    story, note = _robot_story(settings)
    problem, truth = story.problem, settings.truth
    x, places = problem.candidates, problem.neighbourhoods
    ours, theirs = (Player.of(settings, problem, method) for method in ("stableopt", "gp-ucb"))
    span = drawing.cover(drawing.prior_band(problem, settings.beta), problem.f)
    speeds = float(problem.f.min()), float(problem.f.max())
    loads = problem.points[places.members(0)[[0, -1]], 1]

    def frame(stop: int) -> Frame:
        t, phase = phases.locate(stop)
        step, belief, played = ours.at(t, phase)
        best, least = places.worst(belief.ucb), places.worst(belief.lcb)
        belief_map = {
            "image": relief(problem, shares(belief.mean, speeds)),
            "seen": placed(problem, ours.seen.after(played)[0]),
        }
        worst = {"band": drawing.outline(x, least, best), "worst": xy(x, best)}
        top, plain = belief.ucb.argmax(), theirs.rounds[t]
        candidate = places.owners[top] if phase == Phase.BOUNDS else step.candidate
        belief_map["ball"] = xy(x[[candidate] * 2], loads)
        if phase == Phase.BOUNDS:
            belief_map["top"], worst["low"] = placed(problem, top), spot(x[candidate], best[candidate], span)
        elif phase < Phase.OBSERVE:
            belief_map["plain"], worst["chosen"] = (
                placed(problem, plain.query),
                spot(x[candidate], best[candidate], span),
            )
        else:
            worst["report"] = spot(x[step.reported], least[step.reported], span)
            worst["plain"] = spot(x[plain.reported], least[plain.reported], span)
        if phase >= Phase.PERTURB:
            belief_map["query"] = placed(problem, step.query)
        return Frame(
            {"belief": belief_map, "worst": worst, "rule": {"lines": story.lines(phase)}},
            story.sentence(phase, step, plain, problem.initial + t, truth),
            phases.numbers(phase, step, plain, truth),
        )

    limits = plots.line(
        palette.INK, **drawing.box((x[0] - 1, x[-1] + 1), tuple(loads)), width=1.5, dash="dot", given=True
    )
    on_map = {
        "limits": limits,
        "seen": plots.points(palette.INK, "observed", size=7, cliponaxis=False, given=True),
        "ball": plots.line(palette.ROBUST, "possible loads", width=5),
        "top": marker(palette.GOLD, "highest ucb", "triangle-up"),
        "plain": marker(palette.BASELINE, "GP-UCB's query", "cross"),
        "query": marker(palette.ADVERSARIAL, "query", "x"),
    }
    on_truth = {"limits": limits}
    if truth:
        on_truth["optimum"] = plots.line(palette.ROBUST, "", **xy(x[[problem.optimum] * 2], loads), width=5)
    belief = drawing.map_plot("Posterior mean", problem, on_map, ("", "load θ"), margin=ALIGNED)
    across = belief.layout["xaxis"] | {"showticklabels": False, "title": None}
    return Scene(
        phases.axis(settings.rounds),
        {
            "belief": replace(belief, layout={**belief.layout, "xaxis": across}),
            "worst": _worst_plot(problem, span, truth),
            "rule": Lines("In every round", given=True),
            "truth": drawing.map_plot(
                "True f and its robust optimum" if truth else "The true f is hidden",
                problem,
                on_truth,
                ("stiffness x", "load θ"),
            ),
        },
        frames=singly(frame),
        batch=40,
        constant={"truth": {"image": relief(problem, shares(problem.f, speeds))}} if truth else {},
        grid=("belief rule", "worst truth"),
        columns=(1.6, 1),
        note=note,
    )


def _worst_plot(problem: Problem, span: drawing.Span, truth: bool) -> Plot:
    x = problem.candidates
    traces = {
        "band": plots.area(palette.CLEAN, "bounds", given=True),
        "worst": plots.line(palette.ROBUST, "worst-case ucb", width=4),
        **({"g": plots.line(palette.TRUTH, "true g", x, problem.g, width=2, dash="dash")} if truth else {}),
        "chosen": marker(palette.ROBUST, "choice", "diamond"),
        "low": marker(palette.ROBUST, "", "triangle-down"),
        "plain": marker(palette.BASELINE, "GP-UCB", "cross"),
        "report": marker(palette.ROBUST, "report", "star", 22),
    }
    return plots.plot(
        "",
        plots.axis("stiffness x", *drawing.cells(x)),
        plots.axis("worst speed", *span),
        traces,
        margin=ALIGNED,
    )
