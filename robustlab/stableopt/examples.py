"""The lesson's problems. All but `polynomial` are our own, made up to show one thing each."""

from collections.abc import Callable

import numpy as np
from numpy.polynomial.polynomial import polyval

from robustlab.errors import check_choice, check_number
from robustlab.stableopt.checks import Floats
from robustlab.stableopt.gp import Kernel
from robustlab.stableopt.problems import Problem, in_groups, on_grid, with_parameter

LINE = np.linspace(0, 10, 201)
LINE_KERNEL = Kernel("rbf", length_scale=0.55, sd=1.25, mean=1.0)
PLANE_KERNEL = Kernel("rbf", length_scale=0.8, sd=70.0)
ROBOT_KERNEL = Kernel("rbf", length_scale=1.2, sd=1.25, mean=1.0)


def bump(x: Floats, centre: float, width: float) -> Floats:
    return np.exp(-(((x - centre) / width) ** 2) / 2)


CURVES: dict[str, Callable[[Floats], Floats]] = {
    "two-peaks": lambda x: 3 * bump(x, 2.5, 0.45) + 2 * bump(x, 7, 1.4),
    "three-peaks": lambda x: 3 * bump(x, 1.2, 0.4) + 2.4 * bump(x, 3.7, 0.7) + 1.7 * bump(x, 7.7, 1.5),
    "cliff": lambda x: 0.45 * x / (1 + np.exp(4 * (x - 7.5))),
    "constant": np.ones_like,
}


def random_function(kernel: Kernel, *axes: Floats, seed: int = 0, waves: int = 2000) -> Floats:
    """A draw from the prior on a grid, as a sum of waves whose frequencies follow the kernel's spectrum.

    Its covariance is exactly the kernel, and no matrix over pairs of points is needed.
    """
    check_number("The seed", seed, 0, 2**64, whole=True)
    rng = np.random.default_rng(seed)
    frequencies = rng.normal(size=(len(axes), waves)) / kernel.length_scale
    if kernel.name == "matern":  # its spectrum is Student's t with 2ν = 5 degrees of freedom
        frequencies /= np.sqrt(rng.chisquare(5, waves) / 5)
    factors = [np.exp(1j * np.outer(axis, omega)) for axis, omega in zip(axes, frequencies, strict=True)]
    total = rng.normal(size=waves) + 1j * rng.normal(size=waves)
    for factor in factors[:-1]:
        total = total[..., None, :] * factor
    return kernel.mean + kernel.sd * (total @ factors[-1].T).real / waves**0.5


def curve(
    name: str = "two-peaks",
    eps: float = 0.8,
    *,
    kernel: Kernel = LINE_KERNEL,
    noise: float = 0.1,
    seed: int = 0,
) -> Problem:
    """A function on [0, 10]: one of `CURVES`, or "draw" for a draw from the prior with this seed."""
    check_choice("curve", name, [*CURVES, "draw"])
    f = random_function(kernel, LINE, seed=seed) if name == "draw" else CURVES[name](LINE)
    return on_grid(f, LINE, eps=eps, kernel=kernel, noise=noise, initial=2)


def surface(
    name: str = "polynomial",
    eps: float = 0.5,
    *,
    kernel: Kernel = PLANE_KERNEL,
    noise: float = 0.1,
    seed: int = 0,
    size: int = 100,
) -> Problem:
    """A function on a size × size grid: one of `SURFACES`, or "draw" for a draw from the prior."""
    check_choice("surface", name, [*SURFACES, "draw"])
    check_number("The grid's size", size, 1, 1000, whole=True)
    x, y = np.linspace(-0.95, 3.2, size), np.linspace(-0.45, 4.4, size)
    f = random_function(kernel, x, y, seed=seed) if name == "draw" else SURFACES[name](x[:, None], y)
    return on_grid(f, x, y, eps=eps, kernel=kernel, noise=noise, initial=10)


def _polynomial(x: Floats, y: Floats) -> Floats:
    in_x = polyval(x, [0, -6.2, 4.7, 6.4, -21.2, 12.2, -2])
    in_y = polyval(y, [0, 10, -56.9, 74.8, -43.3, 11, -1])
    return in_x + in_y + x * y * (4.1 + 0.1 * x * y - 0.4 * y - 0.4 * x)


def _two_hills(x: Floats, y: Floats) -> Floats:
    return 60 * bump(x, 2.3, 0.45) * bump(y, 3.3, 0.45) + 45 * bump(x, 0.3, 1.1) * bump(y, 0.9, 1.1)


SURFACES = {"polynomial": _polynomial, "two-hills": _two_hills}


def polynomial(
    eps: float = 0.5, *, kernel: Kernel = PLANE_KERNEL, noise: float = 0.1, size: int = 100
) -> Problem:
    """The benchmark of the StableOpt paper: a polynomial whose highest peak is a poor robust choice."""
    return surface("polynomial", eps, kernel=kernel, noise=noise, size=size)


def robot(
    estimate: float | None = None,
    eps: float | None = None,
    *,
    kernel: Kernel = ROBOT_KERNEL,
    noise: float = 0.1,
) -> Problem:
    """A walking robot's speed, for leg stiffness x and a load of θ kg. The faster a gait, the fussier it is.

    The load is unknown, or known to lie within ε of an estimate.
    """
    x, theta = np.linspace(0, 10, 41), np.linspace(0, 6, 25)
    stiffness = x[:, None]
    speed = (
        3.2 * bump(stiffness, 1.5, 0.9) * bump(theta, 2, 0.9)
        + 2.4 * bump(stiffness, 5, 0.9) * bump(theta, 2.3, 2.0)
        + bump(stiffness, 8.5, 0.9) * (1.7 - 0.05 * theta)
    )
    return with_parameter(speed, x, theta, estimate=estimate, eps=eps, kernel=kernel, noise=noise)


def fields(*, kernel: Kernel = LINE_KERNEL, noise: float = 0.1) -> Problem:
    """The harvest from 40 plots along a road, in five fields. Which field's worst plot is best?"""
    x = (np.arange(40) + 0.5) / 4
    harvest = 0.6 + 2.6 * bump(x, 2.8, 0.45) + 1.5 * bump(x, 7, 1.3) + 0.9 * bump(x, 0.4, 0.6)
    return in_groups(harvest, x, groups=np.repeat(list("ABCDE"), 8), kernel=kernel, noise=noise, initial=2)
