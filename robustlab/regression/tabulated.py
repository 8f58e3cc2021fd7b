"""A loss from any function ρ of the residual, in units of the threshold.

ρ is evaluated once, on a fine grid, and differentiated there. So it needs no derivative, and a slow Python
function costs no more than a fast one.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from robustlab.errors import LARGEST, InputError
from robustlab.functions import values_of
from robustlab.regression.losses import HUBER, Array, Loss, Threshold

SIZES = np.geomspace(1e-4, 1e8, 2**14)
"""Nearer to 0 the loss is taken to be a parabola. Beyond these, or once it overflows, its slope stays the same."""
MUST_BE_FINITE = 10


@dataclass(frozen=True)
class Tabulated(Loss):
    """Its unit functions take the residual with its sign, since ρ need not be symmetric."""

    def rho(self, t: Array, c: Threshold) -> Array:
        return c**2 * self.unit_rho(t / c)

    def weight(self, t: Array, c: Threshold) -> Array:
        return self.unit_weight(t / c)


def tabulate(rho: Callable[..., Any]) -> Tabulated:
    """The loss ρ(t) − ρ(0). It must not fall as t moves away from 0."""
    lowest = values_of(rho, "ρ", {"t": 0})
    right, left = (_side(rho, sign * SIZES, lowest) for sign in (1, -1))
    grid, values, slopes = np.column_stack([left[:, ::-1], np.zeros(3), right])
    if not slopes.any():
        raise InputError("ρ is the same for every t, so every line fits equally well.")

    def unit_weight(u: Array) -> Array:
        u = np.where(u == 0, SIZES[0], u)
        return np.interp(u, grid, slopes) / u

    def unit_rho(u: Array) -> Array:
        inside = np.clip(u, grid[0], grid[-1])
        return np.interp(u, grid, values) + (u - inside) * np.interp(u, grid, slopes)

    def unit_psi(eta: Array) -> Array:
        return (values - eta[..., None] * grid**2 / 2).max(axis=-1)

    loss = Tabulated("Your loss", HUBER.tuning, unit_rho, unit_weight, unit_psi, may_overshoot=True)
    return replace(loss, tuning=_efficient_threshold(loss))


def _side(rho: Callable[..., Any], t: Array, lowest: Array) -> Array:
    """t, ρ and ρ′ as rows, on one side of 0 and as far out as ρ is finite."""
    near = np.abs(t) <= MUST_BE_FINITE
    values = np.r_[values_of(rho, "ρ", {"t": t[near]}), values_of(rho, "ρ", {"t": t[~near]}, overflow=True)]
    usable = np.logical_and.accumulate(values < LARGEST)
    if not usable[near].all():
        raise InputError(f"At t = {t[usable.argmin()]:.3g}, ρ is larger than {LARGEST:g}.")
    t, values = t[usable], values[usable]
    fall = np.maximum.accumulate(np.r_[lowest, values])[1:] - values
    for index in np.flatnonzero(fall > 1e-7 * np.abs(values) + 1e-12)[:1]:
        raise InputError(f"At t = {t[index]:.3g}, ρ falls. A loss must not fall as t moves away from 0.")
    rise = np.diff(values)
    for index in np.flatnonzero(rise[1:-1] > 10 * (rise[:-2] + rise[2:]) + 1e-5 * np.abs(values[2:-1]))[:1]:
        raise InputError(
            f"At t = {t[index + 1]:.3g}, ρ jumps. Its pieces must meet, since the fit follows its slope."
        )
    values -= lowest
    return np.array([t, values, np.sign(t) * np.gradient(values, np.abs(t), edge_order=2).clip(0)])


def _efficient_threshold(loss: Loss) -> float:
    """The threshold that is 95% efficient under Gaussian noise, as ours are. If none is, Huber's.

    The efficiency is E[z ψ(z)]² / E[ψ(z)²].
    """
    z, c = np.linspace(-6, 6, 1200), np.geomspace(0.05, 50, 200)
    density, psi = np.exp(-(z**2) / 2) / np.exp(-(z**2) / 2).sum(), loss.influence(z, c[:, None])
    efficiency = (psi @ (z * density)) ** 2 / (psi**2 @ density + 1e-300)
    for k in np.flatnonzero((efficiency[:-1] < 0.95) & (efficiency[1:] >= 0.95))[:1]:
        return float(np.interp(0.95, efficiency[k : k + 2], c[k : k + 2]))
    return HUBER.tuning
