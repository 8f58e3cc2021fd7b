"""Each view of the lesson on losses as a script."""

from textwrap import indent

import numpy as np

from robustlab.lessons.losses.breakdown import DISTANCES, Breakdown
from robustlab.lessons.losses.cost import SIMPLEX_ROWS
from robustlab.lessons.losses.efficiency import sizes
from robustlab.lessons.losses.outlier import traveller
from robustlab.lessons.losses.sample import Sample
from robustlab.lessons.losses.settings import OWN, Settings
from robustlab.lessons.losses.variational import Variational
from robustlab.lessons.scripts import own_columns, typed
from robustlab.stage import Controls
from robustlab.stage.scripts import Code, call, fill, only

IMPORTS = """
    from itertools import islice
    from pathlib import Path
    from timeit import repeat
    import numpy as np
    from robustlab import files, regression
    from robustlab.files.columns import select
    from robustlab.functions import Formula
    from robustlab.regression.absolute import by_simplex
    from robustlab.regression.contamination import contaminate
    from robustlab.regression.data import synthetic, table
    """
DISTANCE = Code(
    '''def distance(fit, other, X):
    """The root mean square gap between two lines."""
    return np.sqrt(np.mean((fit.predict(X) - other.predict(X)) ** 2))'''
)
CLICKED = """
    $data
    placed = $placed  # The rows that you added or moved.
    removed = $removed


    def clicked(X, y):
        points = dict(enumerate(zip(X[:, 0], y))) | placed
        kept = np.array([point for row, point in points.items() if row not in removed])
        return kept[:, :1], kept[:, 1]


    data_X, data_y = clicked(data.X, data.y)
    """


def loaded(sample: Sample, c: Controls) -> Code:
    """The lines that make `data` and, if there are clicks, the function `clicked`."""
    source, name = sample.source, c.texts["data"]
    if name == "upload":
        data = own_columns(c, source.data.predictors, source.data.response)
    elif name == "synthetic":
        data = call("data = synthetic", len(source.data.y), seed=source.seed)
    else:
        data = call("data = table", name)
    if sample.data is sample.base:
        return data
    points = np.column_stack([sample.data.X, sample.data.y])[sample.placed].tolist()
    return fill(
        CLICKED,
        data=data,
        placed=dict(zip(sample.ids[sample.placed].tolist(), map(tuple, points), strict=True)),
        removed=np.setdiff1d(np.arange(len(sample.base.y)), sample.ids).tolist(),
    )


def untouched(sample: Sample) -> Code:
    return Code("data.X, data.y" if sample.data is sample.base else "data_X, data_y")


def spoiled(sample: Sample, kind: str, eps: float, c: Controls) -> Code:
    """The lines that make `X`, `y` and `bad`."""
    clicked = "(X, y), bad = clicked(X, y), np.delete(bad, removed)"
    return fill(
        """
        $data
        eps, rng = $eps, np.random.default_rng([$seed, 1])
        X, y, bad = contaminate(data.X, data.y, $kind, noise=$noise, rng=rng).at(eps)
        $clicked
        """,
        data=loaded(sample, c),
        eps=eps,
        seed=sample.source.seed,
        kind=kind,
        noise=sample.noise,
        clicked=only(sample.data is not sample.base, clicked),
    )


def fitter(s: Settings) -> Code:
    """The function that fits the data under each loss."""
    lines = []
    for loss in s.losses:
        fourth = s.redescending if loss not in ("squared", "absolute", "huber") else None
        options = {"threshold": s.threshold_of(loss), "start": fourth and s.start}
        fit = call("regression.fit", Code("X, y"), typed(fourth or loss), **options)
        lines.append(fill("$loss: $fit,", loss=loss.removeprefix(OWN), fit=fit))
    return Code("def fits(X, y):\n    return {\n" + indent("\n".join(lines), 8 * " ") + "\n    }")


def contamination(s: Settings, eps: float, c: Controls) -> Code:
    clean = untouched(sample := Sample(s.source))
    return fill(
        """
        $fitter


        $distance


        $spoiled
        print(f"At eps = {eps}, {bad.sum()} of the {len(y)} points are bad")

        $before
        for loss, fit in fits(X, y).items():
            error = distance(fit, $goal, $clean_X)
            print(f"{loss}: slope {fit.coef[0]:.4g}, distance {error:.4g}")
        """,
        fitter=fitter(s),
        distance=DISTANCE,
        spoiled=spoiled(sample, s.kind, eps, c),
        clean_X=Code(clean.partition(",")[0]),
        before=only(not sample.base.truth, "before = fits($clean)  # No true line is known.", clean=clean),
        goal=Code("data.truth" if sample.base.truth else "before[loss]"),
    )


def outlier(s: Settings, moved: float, c: Controls) -> Code:
    sample = Sample(s.source)
    return fill(
        """
        $fitter


        $distance


        $data
        X, y = $clean
        row, moved = $row, $moved
        far_X, far_y = X.copy(), y.copy()
        $cell += moved

        before, after = fits(X, y), fits(far_X, far_y)
        print("When one point moves by", moved)
        for loss in after:
            print(f"{loss}: the fit moves by {distance(after[loss], before[loss], X):.4g}")

        # The point's influence is its residual under the squared loss. Huber's loss cuts it at eta.
        squared, huber = (far_y - after[loss].predict(far_X) for loss in ("squared", "huber"))
        eta = $eta
        print(f"Ratio of the influences: {abs(squared[row]) / min(abs(huber[row]), eta):.4g}")
        """,
        fitter=fitter(s),
        distance=DISTANCE,
        data=loaded(sample, c),
        clean=untouched(sample),
        row=traveller(sample),
        moved=moved,
        cell=Code("far_X[row, 0]" if s.kind == "leverage" else "far_y[row]"),
        eta=s.threshold or Code("1.345 * np.median(np.abs(huber)) / 0.6745"),
    )


def breakdown(s: Breakdown, eps: float, _: Controls) -> Code:
    return fill(
        """
        $distance


        data, count = synthetic(100, seed=$seed), $count
        bad = np.isin(np.arange(100), np.argsort(-data.X[:, 0])[:count])  # The largest x go first.
        print(count, "of", len(bad), "points move away. The error as their distance D grows:")

        for loss in "squared", "absolute", "huber", "tukey":
            errors = []
            for D in $distances:
                fit = regression.fit($X, data.y + D * bad, loss)
                errors.append(distance(fit, data.truth, data.X))
            verdict = "breaks down" if errors[-1] > 2 * errors[-2] else "stays bounded"
            print(f"{loss} {verdict}:", *(f"{error:.4g}" for error in errors))
        """,
        distance=DISTANCE,
        seed=s.seed,
        count=round(100 * eps),
        distances=DISTANCES.astype(int).tolist(),
        X=Code("data.X + D**0.5 * bad[:, None]" if s.way == "leverage" else "data.X"),
    )


def threshold(s: Settings, eta: float, c: Controls) -> Code:
    return fill(
        """
        $distance


        $spoiled

        eta = $eta
        huber = regression.fit(X, y, "huber", threshold=eta)
        inside = np.abs(y - huber.predict(X)) <= eta
        print(f"At eta = {eta}, the band holds {inside.sum()} of the {len(y)} points")
        for loss in "absolute", "squared":
            print(f"Distance from the {loss} fit: {distance(huber, regression.fit(X, y, loss), X):.4g}")
        """,
        distance=DISTANCE,
        spoiled=spoiled(Sample(s.source), s.kind, s.eps, c),
        eta=eta,
    )


def moreau(eta: float, t: float, _: Controls) -> Code:
    return fill(
        """
        t, eta = $t, $eta
        s = regression.soft_threshold(t, eta)
        print(f"At t = {t}, the best s is {s:.4g}, which leaves {t - s:.4g} as noise")

        _, minimum = regression.moreau_by_search(t, eta)
        print(f"Minimum by search: {minimum:.9f}")
        print(f"Huber's formula:   {regression.LOSSES['huber'].rho(t, eta):.9f}")
        """,
        t=t,
        eta=eta,
    )


def variational(s: Variational, position: float, c: Controls) -> Code:
    if s.fitting is None:
        return fill(
            """
            loss, t = regression.LOSSES[$loss], $t
            eta = loss.weight(t, c=1)
            cost, price = eta * t**2 / 2, loss.psi(eta, c=1)
            print(f"At t = {t}, the best weight is {eta:.4g}")
            print(f"The residual costs {cost:.5f} and the weight {price:.5f}, together {cost + price:.5f}")
            print(f"The loss is {loss.rho(t, c=1):.5f}")
            """,
            loss=s.loss,
            t=position,
        )
    fitting = s.fitting
    return fill(
        """
        $spoiled

        loss = $loss
        rounds = $rounds
        for k, step in enumerate(islice(rounds, $count)):
            r, c = y - step.fit.predict(X), step.threshold
            total, light = regression.LOSSES[loss].rho(r, c).sum() / c**2, (step.weights < 0.5).sum()
            print(f"Round {k}: c = {c:.4g}, loss {total:.6g}, {light} of {len(y)} under half weight")
        """,
        spoiled=spoiled(Sample(fitting.source), fitting.kind, fitting.eps, c),
        loss=s.loss,
        rounds=call(
            "regression.rounds", Code("X, y, loss"), threshold=fitting.threshold, start=fitting.start
        ),
        count=position + 1,
    )


def efficiency(s: Settings, eps: float, c: Controls) -> Code:
    sample = Sample(s.source)
    rows, count = sizes(*sample.data.X.shape)
    return fill(
        """
        $data
        X, _ = $clean
        line, noise = $line, $noise
        eps, rng = $eps, np.random.default_rng([$seed, 2])

        # Draw many samples around the line, each with its own noise and its own bad points.
        X = X[np.sort(rng.permutation(len(X))[:$rows])]
        clean = line.predict(X) + noise * rng.normal(size=($count, len(X)))
        samples = regression.prepare(X, contaminate(X, clean, $kind, noise, rng).at(eps)[1])

        # The unit of spread is that of least squares on clean data.
        j = min(set(range(X.shape[1])) - set(samples.redundant))
        unit = noise * np.linalg.norm(samples.x_basis[j]) / np.sqrt(len(X))
        slope = regression.fit(X, line.predict(X), "squared").coef[j]

        print(f"At eps = {eps}, the spread of the slope, and its variance against least squares:")
        spreads = {}
        for loss in "squared", "absolute", "huber":
            slopes = np.array([fit.coef[j] for fit in $sweep])
            spreads[loss] = np.sqrt(np.mean((slopes - slope) ** 2)) / unit
            print(f"{loss}: {spreads[loss]:.4g}, {(spreads[loss] / spreads['squared']) ** 2 - 1:+.1%}")
        """,
        data=loaded(sample, c),
        clean=untouched(sample),
        line=Code("data.truth" if sample.base.truth else 'regression.fit(data.X, data.y, "huber")'),
        noise=sample.noise,
        eps=eps,
        seed=s.source.seed,
        rows=rows,
        count=count,
        kind=s.kind,
        sweep=call("regression.sweep", Code("samples, loss"), threshold=s.threshold),
    )


def cost(predictors: int, n: float, _: Controls) -> Code:
    return fill(
        """
        n, rng = $n, np.random.default_rng(0)
        X = rng.normal(size=(n, $predictors))
        y = X.sum(axis=1) + rng.normal(size=n)
        problem = regression.prepare(X, y)

        jobs = {
            "least squares": lambda: regression.sweep(problem, "squared"),
            "absolute, interior point": lambda: regression.sweep(problem, "absolute"),
            $simplex
        }
        times = {name: 1000 * min(repeat(job, number=1, repeat=3)) for name, job in jobs.items()}
        print(f"For n = {n}, on this computer:")
        for name, time in times.items():
            print(f"{name}: {time:.4g} ms, {time / times['least squares']:.1f} times least squares")
        """,
        n=n,
        predictors=predictors,
        simplex=only(n <= SIMPLEX_ROWS, '"absolute, simplex": lambda: by_simplex(X, y),'),
    )


SCRIPTS = {
    "contamination": contamination,
    "outlier": outlier,
    "breakdown": breakdown,
    "eta": threshold,
    "moreau": moreau,
    "variational": variational,
    "efficiency": efficiency,
    "cost": cost,
}
