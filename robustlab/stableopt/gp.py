"""A Gaussian process on a finite domain, updated one observation at a time."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from robustlab.errors import LARGEST, InputError, check_choice, check_number
from robustlab.stableopt.checks import Floats

KERNELS = ("rbf", "matern")

# The least noise variance, as a share of the prior's. It keeps a repeated noiseless query from dividing by 0.
JITTER = 1e-10
# Observations × domain points: 1.6 GB.
MAX_STORED = 200_000_000


@dataclass(frozen=True)
class Kernel:
    """The prior: a constant mean, and an RBF or Matérn (ν = 5/2) covariance of height sd²."""

    name: str = "rbf"
    length_scale: float = 1.0
    sd: float = 1.0
    mean: float = 0.0

    def __post_init__(self) -> None:
        check_choice("kernel", self.name, KERNELS)
        check_number("The length scale", self.length_scale, low=1 / LARGEST)
        check_number("The prior's sd", self.sd, low=1 / LARGEST)
        check_number("The prior's mean", self.mean, low=-LARGEST)

    def __call__(self, points: Floats, x: Floats) -> Floats:
        """k(x, x′) for each row x′ of `points`."""
        squared = sum(
            ((column - at) / self.length_scale) ** 2 for column, at in zip(points.T, x, strict=True)
        )
        # Beyond exp(−100) the numbers change nothing, and their products are slow subnormals.
        if self.name == "rbf":
            return self.sd**2 * np.exp(-np.minimum(squared / 2, 100))
        r = np.minimum(np.sqrt(5 * squared), 100)
        return self.sd**2 * (1 + r + r**2 / 3) * np.exp(-r)


@dataclass(frozen=True, eq=False)
class Belief:
    """The posterior at every domain point, with its confidence bounds μ ± β^½ σ."""

    mean: Floats
    variance: Floats
    beta: float

    @cached_property
    def sd(self) -> Floats:
        return np.sqrt(np.maximum(self.variance, 0))

    @cached_property
    def ucb(self) -> Floats:
        return self.mean + self.beta**0.5 * self.sd

    @cached_property
    def lcb(self) -> Floats:
        return self.mean - self.beta**0.5 * self.sd


class GaussianProcess:
    """The posterior over `points` (one per row), with room for `capacity` observations.

    The posterior covariance is k(x, x′) − Σₜ vₜ(x) vₜ(x′), with one vector vₜ per observation. Only those
    vectors are stored, so nothing grows with the square of the domain.
    """

    def __init__(
        self, points: Floats, kernel: Kernel, noise: float, capacity: int, beta: float = 4.0
    ) -> None:
        check_number("The noise", noise)
        check_number("β", beta)
        if capacity * len(points) > MAX_STORED:
            raise InputError(
                f"{capacity:,} observations on {len(points):,} points is too much: their product may be at "
                f"most {MAX_STORED:,}. Use fewer rounds or a coarser grid."
            )
        self.points, self.kernel = np.asfortranarray(points), kernel
        self.noise_variance = max(noise**2, JITTER * kernel.sd**2)
        prior = np.ones(len(points))
        self.belief = Belief(kernel.mean * prior, kernel.sd**2 * prior, beta)
        self._v = np.empty((capacity, len(points)))
        self._count = 0
        self._last_visit: dict[int, tuple[int, float]] = {}

    def observe(self, i: int, y: float) -> Belief:
        """Condition on y = f(xᵢ) + noise. With c = cov(xᵢ, ·) and s² = c(xᵢ) + noise²:

        μ ← μ + c (y − μ(xᵢ)) / s²,    σ² ← σ² − c² / s².
        """
        check_number("The queried index", i, 0, len(self.points) - 1, whole=True)
        check_number("An observation", y, low=-LARGEST)
        if self._count == len(self._v):
            raise InputError(f"This process has room for {len(self._v)} observations. Raise its capacity.")
        c = self._covariance(i)
        s = (max(c[i], 0) + self.noise_variance) ** 0.5
        v = np.divide(c, s, out=self._v[self._count])
        self._last_visit[i] = self._count, s
        self._count += 1
        old = self.belief
        self.belief = Belief(old.mean + v * ((y - old.mean[i]) / s), old.variance - v**2, old.beta)
        return self.belief

    def _covariance(self, i: int) -> Floats:
        """cov(xᵢ, ·) now. A point seen before starts from its covariance at that time, not from the prior."""
        if i in self._last_visit:
            since, s = self._last_visit[i]
            then = self._v[since] * s
        else:
            since, then = 0, self.kernel(self.points, self.points[i])
        later = self._v[since : self._count]
        return then - later[:, i].copy() @ later


def fit_kernel(points: Floats, values: Floats, sample: int = 200) -> Kernel:
    """The RBF prior under which a fixed sample of a function's values is most likely, given 1% noise.

    Only priors whose bounds of ±2 sd hold the whole function are considered: an overconfident optimiser
    stops exploring before it has seen the best place.
    """
    mean, spread = float(values.mean()), float(values.std())
    span = float(np.ptp(points, axis=0).max()) or 1.0
    if spread <= 1e-12 * abs(mean):
        return Kernel("rbf", span, abs(mean) or 1.0, mean)
    chosen = np.random.default_rng(0).permutation(len(points))[:sample]
    # The extremes join the sample, which could miss a narrow feature altogether.
    chosen = np.union1d(chosen, [values.argmin(), values.argmax()])
    x, y = points[chosen], (values[chosen] - mean) / spread
    heights = np.abs(y).max() / 2 * np.geomspace(1, 30, 12)

    def fit(length_scale: float) -> tuple[float, float, float]:
        correlation = Kernel("rbf", length_scale)
        eigenvalues, basis = np.linalg.eigh([correlation(x, row) for row in x])
        variances = np.outer(heights**2, np.maximum(eigenvalues, 0)) + 0.01**2
        surprise = (np.log(variances) + (y @ basis) ** 2 / variances).sum(axis=1)
        return surprise.min(), length_scale, heights[surprise.argmin()]

    _, length_scale, height = min(map(fit, span * np.geomspace(0.002, 1, 24)))
    return Kernel("rbf", float(length_scale), spread * float(height), mean)
