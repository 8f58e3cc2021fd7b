"""The true robust accuracy lies between what attacks leave and what a proof covers."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from robustlab import models
from robustlab.attacks import curves
from robustlab.lessons.defences import cases
from robustlab.lessons.defences.cases import NETWORKS, Case
from robustlab.lessons.defences.drawing import NOW, SHARE, curve, eps_axis, upright
from robustlab.stage import Frame, Scene, palette, plots, singly
from robustlab.stage.additions import Addition


@dataclass(frozen=True)
class Settings:
    networks: Mapping[str, Case] = field(
        default_factory=lambda: {title: Case(name) for name, (title, _) in NETWORKS.items()}
    )
    """By title."""
    count: int = cases.FEWER
    own: Addition | None = None
    """A user's model, which replaces the networks."""


def scene(settings: Settings) -> Scene:
    own = settings.own
    networks = {own.name: Case.of(own, settings.count)} if own else settings.networks
    first = next(iter(networks.values()))
    axis = first.axis("linf")
    axis, panels = replace(axis, default=axis.locate(0.3) or axis.default), {}
    points = {
        title: (case.unproven()[: settings.count], case.worst("linf")[: settings.count])
        for title, case in networks.items()
    }
    for index, (title, (unproven, worst)) in enumerate(points.items()):
        low, high = curve(unproven, axis.values), curve(worst, axis.values)
        traces = {
            "gap": plots.area(
                palette.MUTED, "Unknown", [*low["x"], *high["x"][::-1]], low["y"] + high["y"][::-1]
            ),
            "now": NOW,
            "attacked": plots.line(palette.ADVERSARIAL, "Attacked", **high, dash="dash"),
            "proven": plots.line(palette.ROBUST, "Proven", **low),
            "ends": plots.line(palette.INK, width=5, mode="lines+markers", marker={"size": 9}),
        }
        panels[f"network-{index}"] = plots.plot(title, eps_axis(axis), SHARE, traces)

    def frame(stop: int) -> Frame:
        eps, shown, numbers, ranges = axis.values[stop], {}, dict[str, float](), []
        for name, (title, pair) in zip(panels, points.items(), strict=True):
            low, high = (curves.accuracy(row, eps) for row in pair)
            shown[name] = {"now": upright(eps), "ends": upright(eps, low, high)}
            numbers |= {f"{title}, proven": low, f"{title}, attacked": high}
            span = " to ".join(dict.fromkeys(f"{100 * share:.3g}%" for share in (low, high)))
            ranges.append(f"**{span}** for {title if own else f'the {title.lower()} network'}")
        listed = " and ".join(filter(None, [", ".join(ranges[:-1]), ranges[-1]]))
        return Frame(shown, f"At ε = {axis.labels[stop]} the true robust accuracy is {listed}.", numbers)

    stored = all(case.is_stored for case in networks.values())
    record = models.record("mnist-certified")
    note = (
        f"Stored runs on the first {settings.count} MNIST test digits, under ℓ∞. On all 10,000, the certified network "
        f"gets {record['clean']:.1%} right, and {record['proven']:.1%} are proven at ε = {record['eps']:g}."
    )
    return Scene(axis, panels, singly(frame), note=note if stored else first.note)
