"""StableOpt on a line, phase by phase, with GP-UCB beside it on the same noise."""

from dataclasses import dataclass

from robustlab.lessons.stableopt import drawing, phases
from robustlab.lessons.stableopt.drawing import Observations, Shown, marker, spot, xy
from robustlab.lessons.stableopt.phases import Phase, Story
from robustlab.lessons.stableopt.settings import Settings, fixed
from robustlab.stableopt import Belief, Problem, Round
from robustlab.stage import Frame, Lines, Scene, palette, plots, singly


@dataclass(frozen=True)
class Player:
    """One method's whole run."""

    rounds: list[Round]
    seen: Observations

    @classmethod
    def of(cls, settings: Settings, problem: Problem, method: str) -> "Player":
        rounds = list(settings.play(problem, method))
        return cls(rounds, Observations.of(problem, settings.seed, rounds))

    def at(self, t: int, phase: Phase) -> tuple[Round, Belief, int]:
        """Round t + 1, the belief on show in this phase of it, and how many rounds that belief has seen."""
        step = self.rounds[t]
        return (step, step.after, t + 1) if phase == Phase.OBSERVE else (step, step.before, t)


def scene(settings: Settings) -> Scene:
    problem = settings.curve()
    (x,) = problem.axes
    story = Story(
        problem,
        (
            r"\tilde{x} = \mathrm{arg} \, \mathrm{max}_x \, \mathrm{min}_\delta \, \mathrm{ucb}(x + \delta)",
            r"\delta = \mathrm{arg} \, \mathrm{min}_\delta \, \mathrm{lcb}(\tilde{x} + \delta)",
            r"y = f(\tilde{x} + \delta) + z, \text{ then update}",
        ),
        "in its ball",
        lambda candidate: f"x = {fixed(x[candidate])}",
        lambda step: f"x = {fixed(x[step.query])} (δ = {fixed(x[step.query] - x[step.candidate])})",
    )
    return on_a_line(settings, story)


def on_a_line(settings: Settings, story: Story, *, area: str = "ε-ball", note: str = "") -> Scene:
    problem, truth = story.problem, settings.truth
    (x,), places = problem.axes, problem.neighbourhoods
    ours, theirs = (Player.of(settings, problem, method) for method in ("stableopt", "gp-ucb"))
    span = drawing.cover(drawing.prior_band(problem, settings.beta), problem.f, ours.seen.y, theirs.seen.y)
    floor = span[0] + 0.04 * (span[1] - span[0])

    def picture(player: Player, t: int, phase: Phase) -> Shown:
        step, belief, played = player.at(t, phase)
        shown = drawing.posterior(problem, belief, *player.seen.after(played))
        if phase == Phase.OBSERVE:
            shown["query"] = xy(x[step.query], step.y)
            shown["report"] = xy(x[places.centres[step.reported]], floor)
        if player is theirs:
            if Phase.BOUNDS < phase < Phase.OBSERVE:
                shown["query"] = spot(x[step.query], belief.ucb[step.query], span)
            return shown
        worst, top = places.worst(belief.ucb), belief.ucb.argmax()
        candidate = places.owners[top] if phase == Phase.BOUNDS else step.candidate
        shown["ball"] = drawing.neighbourhood(problem, candidate, span)
        if phase == Phase.BOUNDS:
            ball = places.members(candidate)
            shown["top"] = spot(x[top], belief.ucb[top], span)
            shown["low"] = spot(x[ball[belief.ucb[ball].argmin()]], worst[candidate], span)
        elif phase < Phase.OBSERVE:
            shown["worst"] = xy(x, worst[places.owners])
            shown["chosen"] = spot(x[places.centres[candidate]], worst[candidate], span)
        if phase == Phase.PERTURB:
            shown["query"] = spot(x[step.query], belief.lcb[step.query], span)
        return shown

    def frame(stop: int) -> Frame:
        t, phase = phases.locate(stop)
        step, plain = ours.rounds[t], theirs.rounds[t]
        return Frame(
            {
                "robust": picture(ours, t, phase),
                "plain": picture(theirs, t, phase),
                "rule": {"lines": story.lines(phase)},
            },
            story.sentence(phase, step, plain, problem.initial + t, truth),
            phases.numbers(phase, step, plain, truth),
        )

    robust = {
        "top": marker(palette.GOLD, "highest ucb", "triangle-up"),
        "low": marker(palette.ROBUST, "its worst case", "triangle-down"),
        "worst": plots.line(palette.ROBUST, "worst-case ucb", width=4),
        "chosen": marker(palette.ROBUST, "choice", "diamond"),
        "ball": drawing.strip(palette.ADVERSARIAL, area),
        "query": marker(palette.ADVERSARIAL, "query", "x"),
        "report": marker(palette.ROBUST, "report", "star", 22),
    }
    plain = {"query": marker(palette.BASELINE, "", "x"), "report": marker(palette.BASELINE, "", "star", 20)}
    return Scene(
        phases.axis(settings.rounds),
        {
            "robust": drawing.posterior_plot("StableOpt", problem, span, robust, truth=truth),
            "rule": Lines("In every round", given=True),
            "plain": drawing.posterior_plot(
                "GP-UCB, on the same noise", problem, span, plain, truth=truth, legend=False
            ),
        },
        frames=singly(frame),
        grid=("robust rule", "robust plain"),
        columns=(1.6, 1),
        rows=(0, 1),
        note=note
        or f"Both start from the same {problem.initial} random observations. "
        "The slider's 3.2 means round 3, line 2.",
    )
