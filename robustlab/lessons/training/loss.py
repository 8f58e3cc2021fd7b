"""A change in the loss: for a linear classifier the adversary only shifts the loss curve."""

import math
from dataclasses import dataclass

import torch

from robustlab import attacks
from robustlab.lessons.training import points
from robustlab.lessons.training.points import AXIS
from robustlab.stage import Frame, Scene, palette, plots, singly
from robustlab.stage.text import number
from robustlab.training import linear, plane


@dataclass(frozen=True)
class Settings:
    norm: str
    degrees: float
    length: float
    steps: int
    reach: float
    seed: int


def scene(settings: Settings) -> Scene:
    (x, y), norm, angle = (
        plane.points("blobs", 10, settings.seed),
        settings.norm,
        math.radians(settings.degrees),
    )
    w = settings.length * torch.tensor([math.cos(angle), math.sin(angle)])
    model, margin = linear.Classifier(w), linear.margins(w, x, y)
    grid = torch.linspace(min(float(margin.min()), 0) - 0.5, max(float(margin.max()), 0) + 0.5, 80)
    dual = "‖w‖₁" if norm == "linf" else "‖w‖₂"

    def frame(eps: float) -> Frame:
        step = settings.reach * eps / settings.steps
        worst = attacks.pgd(
            model, x, y, eps, norm=norm, steps=settings.steps, step_size=step, bounds=None
        ).adversarial
        found, exact = attacks.loss(model(worst), y), linear.adversarial_loss(margin, w, eps, norm)
        shift, gap = eps * float(w.norm(linear.DUAL[norm])), float((exact - found).abs().max())
        verdict = (
            "they agree"
            if gap < 1e-4
            else "**PGD finds less**, because its steps do not reach the ball's edge"
        )
        return Frame(
            {
                "plane": points.attacked(x, worst, linear.margins(w, worst, y) > 0, eps, norm),
                "loss": {
                    "exact": {"x": grid.numpy(), "y": linear.adversarial_loss(grid, w, eps, norm).numpy()},
                    "found": {"x": margin.numpy(), "y": found.numpy()},
                },
            },
            f"At ε = {eps:g} the worst case takes ε{dual} = **{number(shift)}** off every margin. The mean loss is "
            f"**{exact.mean():.4f}** by the formula and **{found.mean():.4f}** by PGD: {verdict}.",
            {"shift": shift, "exact": float(exact.mean()), "pgd": float(found.mean())},
        )

    ends = torch.tensor([[-3.0], [3.0]]) * torch.tensor([-math.sin(angle), math.cos(angle)])
    boundary = plots.line(palette.INK, "⟨w, x⟩ = 0", **points.xy(ends), given=True)
    top = float(linear.adversarial_loss(grid[0], w, AXIS.values[-1], norm))
    plain = grid.numpy(), linear.adversarial_loss(grid, w, 0, norm).numpy()
    loss = plots.plot(
        "The loss that training sees",
        plots.axis("margin y⟨w, x⟩ before the attack", float(grid[0]), float(grid[-1])),
        plots.axis("", -0.04 * top, 1.04 * top),
        {
            "plain": plots.line(palette.CLEAN, "Logistic", *plain, dash="dot", given=True),
            "exact": plots.line(palette.ADVERSARIAL, "Adversarial, exact"),
            "found": plots.points(palette.INK, "Found by PGD", symbol="circle-open", size=11),
        },
    )
    panels = {"plane": points.plot("A fixed linear classifier", x, y, boundary=boundary), "loss": loss}
    return Scene(AXIS, panels, singly(lambda stop: frame(AXIS.values[stop])), columns=(1.2, 1))
