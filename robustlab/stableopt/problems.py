"""A problem is a finite domain, a function on it, and a neighbourhood for each candidate."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from robustlab.errors import LARGEST, InputError, check_number
from robustlab.functions import values_of
from robustlab.stableopt.checks import Floats, finite_array
from robustlab.stableopt.gp import Kernel, fit_kernel
from robustlab.stableopt.neighbourhoods import SLACK, Listed, Neighbourhoods, balls

MAX_POINTS = 1_000_000
MAX_AXES = 6
HIGHEST = 1_000_000_000

# f(x, y, ...) with one argument per axis, or its values in the shape of the grid.
Function = Callable[..., ArrayLike] | ArrayLike


@dataclass(frozen=True, eq=False)
class Problem:
    """max over candidates of g, where g is the minimum of f over a candidate's neighbourhood."""

    axes: tuple[Floats, ...]
    points: Floats  # the domain, one point per row; the last axis varies fastest
    f: Floats  # the true value at each point
    candidates: NDArray  # what each candidate is: a point, a value of x, or a group's label
    neighbourhoods: Neighbourhoods
    kernel: Kernel
    noise: float  # the sd of an observation
    initial: int  # random observations before round 1

    def __post_init__(self) -> None:
        check_number("The noise", self.noise)
        check_number("The number of initial observations", self.initial, 0, 1000, whole=True)
        if not isinstance(self.kernel, Kernel):
            raise InputError(f"The kernel must be like Kernel('rbf', length_scale=1), not {self.kernel!r}.")

    @cached_property
    def g(self) -> Floats:
        return self.neighbourhoods.worst(self.f)

    @cached_property
    def optimum(self) -> int:
        """The candidate with the best worst case."""
        return int(self.g.argmax())

    def regret(self, candidate: int) -> float:
        """The ε-regret: max g − g(candidate)."""
        return float(self.g[self.optimum] - self.g[candidate])

    def with_function(self, function: Callable[..., ArrayLike]) -> "Problem":
        """The same problem for f(x) or f(x, y), with the prior's mean and sd changed to suit it."""
        f = values_of(function, "f", dict(zip("xy", self.points.T, strict=False)))
        if np.abs(f).max() > HIGHEST:
            raise InputError(f"f reaches {f[np.abs(f).argmax()]:.3g}. Scale it to stay within ±{HIGHEST:,}.")
        sd = 0.65 * float(np.abs(f - f.mean()).max()) if np.ptp(f) > 1e-50 else 1
        return replace(self, f=f, kernel=replace(self.kernel, mean=float(f.mean()), sd=sd))


def on_grid(
    f: Function,
    *axes: ArrayLike,
    eps: float,
    kernel: Kernel | None = None,
    noise: float | None = None,
    initial: int = 3,
) -> Problem:
    """max over x of min over δ in Δ_ε(x) of f(x + δ), on the grid that `axes` span.

    f is evaluated once on the whole grid, which gives the true regret; the optimiser sees only noisy
    queries. By default the kernel is fitted to a sample of f, and the noise is 1% of f's sd.
    """
    grid, points, values = _tabulate(f, axes)
    return Problem(
        grid,
        points,
        values,
        points,
        balls(grid, points, eps),
        *_model(points, values, kernel, noise),
        initial,
    )


def with_parameter(
    f: Function,
    x: ArrayLike,
    theta: ArrayLike,
    *,
    estimate: float | None = None,
    eps: float | None = None,
    kernel: Kernel | None = None,
    noise: float | None = None,
    initial: int = 3,
) -> Problem:
    """max over x of min over θ of f(x, θ): over all θ, or over those within ε of an estimate."""
    (xs, thetas), points, values = _tabulate(f, (x, theta))
    if estimate is None and eps is None:
        estimate, eps = float(np.median(thetas)), LARGEST
    if estimate is None or eps is None:
        raise InputError("Give the estimate of θ and ε together, or neither.")
    check_number("The estimate of θ", estimate, low=-LARGEST)
    check_number("ε", eps)
    distance = np.abs(thetas - estimate)
    possible = distance <= eps + (SLACK - 1) * np.ptp(thetas)
    if not possible.any():
        raise InputError(f"No θ on the grid is within ε = {eps:g} of the estimate {estimate:g}.")
    index = np.arange(len(points)).reshape(len(xs), len(thetas))
    ranges = Listed(list(index[:, possible]), index[:, distance.argmin()], index.ravel() // len(thetas))
    return Problem((xs, thetas), points, values, xs, ranges, *_model(points, values, kernel, noise), initial)


def in_groups(
    f: Function,
    *axes: ArrayLike,
    groups: ArrayLike,
    kernel: Kernel | None = None,
    noise: float | None = None,
    initial: int = 3,
) -> Problem:
    """max over groups G of min over x in G of f(x). `groups` holds a label for each grid point."""
    grid, points, values = _tabulate(f, axes)
    if np.shape(groups) != tuple(map(len, grid)):
        raise InputError(f"groups needs one label per grid point: shape {tuple(map(len, grid))}.")
    labels, owners, sizes = np.unique(np.ravel(groups), return_inverse=True, return_counts=True)
    lists = np.split(owners.argsort(kind="stable"), sizes.cumsum()[:-1])
    partition = Listed(lists, np.array([members[len(members) // 2] for members in lists]), owners)
    return Problem(grid, points, values, labels, partition, *_model(points, values, kernel, noise), initial)


def _model(
    points: Floats, values: Floats, kernel: Kernel | None, noise: float | None
) -> tuple[Kernel, float]:
    return kernel or fit_kernel(points, values), 0.01 * float(values.std()) if noise is None else noise


def _tabulate(f: Function, axes: Sequence[ArrayLike]) -> tuple[tuple[Floats, ...], Floats, Floats]:
    """The checked axes, the grid's points, and f at each of them."""
    check_number("The number of axes", len(axes), 1, MAX_AXES, whole=True)
    grid = tuple(finite_array("An axis", axis) for axis in axes)
    if any(axis.ndim != 1 or not axis.size or np.any(np.diff(axis) <= 0) for axis in grid):
        raise InputError("Each axis must be a list of increasing numbers, like np.linspace(0, 1, 101).")
    shape = tuple(map(len, grid))
    check_number("The number of grid points", math.prod(shape), 1, MAX_POINTS, whole=True)
    points = np.stack(np.meshgrid(*grid, indexing="ij")).reshape(len(grid), -1).T
    if callable(f):
        f = values_of(f, "f", dict(zip("xyzuvw", points.T, strict=False)))
    values = finite_array("The function's values", f)
    if values.shape not in (shape, (len(points),)):
        raise InputError(f"f must give one number per point of the {shape} grid, not shape {values.shape}.")
    return grid, points, values.ravel()
