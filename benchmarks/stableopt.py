"""StableOpt beside the same loop on scikit-learn's and BoTorch's Gaussian processes.

The peers get our minimum filter and our noise, so only the posterior differs, and they must make the
same queries for a time to count.
"""

import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import torch
from botorch.models import SingleTaskGP
from botorch.settings import validate_input_scaling
from gpytorch import kernels, means, settings
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, Matern

from benchmarks.timing import Row, race, seconds
from robustlab import stableopt
from robustlab.stableopt import Belief, Kernel, Problem
from robustlab.stableopt.algorithm import luck, safest
from robustlab.stableopt.checks import Floats

BOTORCH_BATCH = 40

Posterior = Callable[[Problem, list[int], list[float]], tuple[Floats, Floats]]


def scikit_learn(problem: Problem, seen: list[int], y: list[float]) -> tuple[Floats, Floats]:
    prior = problem.kernel
    shape = RBF(prior.length_scale) if prior.name == "rbf" else Matern(prior.length_scale, nu=2.5)
    model = GaussianProcessRegressor(
        ConstantKernel(prior.sd**2) * shape, alpha=problem.noise**2, optimizer=None
    )
    mean, sd = model.fit(problem.points[seen], y).predict(problem.points, return_std=True)
    return mean, sd**2


def botorch(problem: Problem, seen: list[int], y: list[float]) -> tuple[Floats, Floats]:
    prior, points, targets = problem.kernel, torch.tensor(problem.points), torch.tensor(np.c_[y])
    shape = kernels.RBFKernel() if prior.name == "rbf" else kernels.MaternKernel(nu=2.5)
    covariance = kernels.ScaleKernel(shape).double()
    shape.lengthscale = torch.tensor(prior.length_scale, dtype=torch.float64)
    covariance.outputscale = torch.tensor(prior.sd**2, dtype=torch.float64)
    with torch.no_grad(), settings.fast_pred_var(), validate_input_scaling(False):
        model = SingleTaskGP(
            points[seen],
            targets,
            torch.full_like(targets, problem.noise**2),
            covar_module=covariance,
            mean_module=means.ZeroMean(),
            outcome_transform=None,
        )
        # Small batches are its fastest form: one batch of all points would build their joint covariance.
        batches = np.resize(np.arange(len(points)), (len(points) // BOTORCH_BATCH + 1, BOTORCH_BATCH))
        posterior = model.posterior(points[batches])
        mean, variance = posterior.mean.numpy().ravel(), posterior.variance.numpy().ravel()
        return mean[: len(points)], variance[: len(points)]


def peer_run(posterior: Posterior, problem: Problem, rounds: int, seed: int) -> tuple[list[int], int]:
    """StableOpt's queries and final report, with one call to the peer per round."""
    drawn = luck(problem, rounds, seed)
    seen, y, past = drawn.starts.tolist(), drawn.start_y.tolist(), {}

    def believe() -> Belief:
        mean, variance = posterior(problem, seen, [value - problem.kernel.mean for value in y])
        return Belief(mean + problem.kernel.mean, variance, beta=4)

    belief = believe()
    for z in drawn.noise:
        candidate, query = stableopt.select(belief, problem.neighbourhoods)
        past[candidate] = problem.neighbourhoods.members(candidate)
        seen.append(query)
        y.append(problem.f[query] + z)
        belief = believe()
        reported = safest(belief, past)
    return seen[problem.initial :], reported


def compared(job: str, problem: Problem, rounds: int, repeats: int, seed: int = 7) -> Iterator[Row]:
    ours = partial(stableopt.optimize, problem, rounds=rounds, seed=seed)
    run = ours()

    def checked(posterior: Posterior) -> None:
        if peer_run(posterior, problem, rounds, seed) != (run.queries.tolist(), run.reported[-1]):
            raise AssertionError(f"{posterior.__name__} made other decisions in: {job}")

    for name, peer, target in ("BoTorch", botorch, 10), ("scikit-learn", scikit_learn, 2):
        yield race(job, ours, {name: partial(checked, peer)}, target=target, repeats=repeats)


def cost(size: int) -> tuple[float, float]:
    """Seconds and peak megabytes to build the benchmark on a size × size grid and run 100 rounds."""

    def job() -> None:
        stableopt.optimize(stableopt.polynomial(size=size))

    tracemalloc.start()
    job()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return seconds(job), peak / 1e6


def rows() -> Iterator[Row]:
    matern = stableopt.polynomial(kernel=Kernel("matern", length_scale=1.5, sd=70))
    plane, large = stableopt.polynomial(), stableopt.polynomial(size=317)
    yield from compared("StableOpt, 100 rounds, 100 × 100 grid", plane, 100, 3)
    yield from compared("The same with a Matérn kernel", matern, 100, 1)
    yield from compared("StableOpt, 30 rounds, 201 points", stableopt.curve(), 30, 5)
    yield from compared("StableOpt, 100 rounds, 317 × 317 grid", large, 100, 1)
    (small_time, small_memory), (time, memory) = cost(100), cost(317)
    yield Row("Time at ten times the grid", f"{time:.2f} s, {time / small_time:.1f}× the {small_time:.3f} s")
    yield Row(
        "Peak memory at ten times the grid",
        f"{memory:.0f} MB, {memory / small_memory:.1f}× the {small_memory:.0f} MB",
        "linear: under 11×",
        memory < 11 * small_memory,
    )
