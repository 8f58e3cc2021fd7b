"""One training loop for every transform. Several GANs run through it at once, on the same random numbers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from robustlab.errors import InputError, check_number
from robustlab.gan.data import SHAPES, Mixture, Score, drawn
from robustlab.gan.digits import Digits, mnist
from robustlab.gan.network import Adam, Array, Pass, Stack
from robustlab.gan.settings import DIGITS, PLANE, Player, Recipe
from robustlab.gan.transforms import LOGITS, TransformLike

Data = Mixture | Digits
DataLike = str | Data | ArrayLike

JUDGED = 2000  # samples behind a score
RUNAWAY = 30.0  # ten times as far out as any data


class Rules:
    """The players' settings as arrays, so that one operation applies each player's own."""

    def __init__(self, players: Sequence[Player], penalty: float = 0) -> None:
        def column(values: Iterable[float]) -> Array:
            return np.array(list(values), np.float32)[:, None, None]

        self.flip = column(player.flip for player in players)
        self.penalty = column(0 if player.transform.critic else penalty for player in players)
        self.side = column(-1 if player.transform.minimax else 1 for player in players)
        self.clips = [(k, player.clip) for k, player in enumerate(players) if player.clip]
        self.table = np.concatenate([player.transform.slopes for player in players], dtype=np.float32)
        self.zero = np.arange(len(players))[:, None, None] * len(LOGITS) + len(LOGITS) // 2
        self.reach, self.density = np.float32(LOGITS[-1]), np.float32(1 / (LOGITS[1] - LOGITS[0]))

    def slope(self, logits: Array) -> Array:
        """d f(σ(logit)) / d logit, from the nearest entry in each player's table."""
        cells = np.rint(np.fmin(np.fmax(logits, -self.reach), self.reach) * self.density)
        return self.table.take(cells.astype(np.intp) + self.zero)

    def feedback(self, logits: Array, flipped: NDArray[np.bool_]) -> Array:
        """How hard the generator is told to raise each fake's logit: −∂ f(1 − A(D)) / ∂ logit.

        The adversary A turns D into 1 − D, which negates the logit.
        """
        sign = np.where(flipped, np.float32(-1), np.float32(1))
        return sign * self.slope(self.side * sign * logits)


@dataclass(frozen=True, eq=False)
class Gan:
    """A generator and its discriminator after some steps of training."""

    data: Data
    player: Player
    step: int
    generator: Stack
    discriminator: Stack

    def _generate(self, n: int, seed: int) -> Array:
        check_number("The number of samples", n, 0, 100_000, whole=True)
        check_number("The seed", seed, 0, 2**64, whole=True)
        z = np.random.default_rng(seed).standard_normal((n, self.generator.sizes[0]), np.float32)
        return Pass(self.generator, n).forward(z.T)[0].T.copy()

    def sample(self, n: int, seed: int = 0) -> Array:
        """G(z) for n draws of z: points (n, 2) or pictures (n, 28, 28). One seed, one set of z."""
        return self.data.decode(self._generate(n, seed))

    def score(self) -> Score:
        """The modes covered and the quality of 2,000 samples."""
        return self.data.score(self.sample(JUDGED))

    @property
    def diverged(self) -> bool:
        """Whether most samples have run far away from all the data, or are no longer numbers."""
        return bool((np.abs(self._generate(256, 0)).max(1) < RUNAWAY).mean() < 0.5)

    def logits(self, points: ArrayLike) -> Array:
        """The discriminator's honest logit at each point."""
        x = np.asarray(points, np.float32)
        return Pass(self.discriminator, len(x)).forward(x.T)[0, 0].copy()

    def feedback(self, points: ArrayLike, flipped: ArrayLike) -> Array:
        """The direction in which the generator is told to move each point, given which scores are flipped."""
        x = np.asarray(points, np.float32)
        critic = Pass(self.discriminator, len(x))
        push = Rules([self.player]).feedback(critic.forward(x.T), np.asarray(flipped, bool))
        return critic.input_gradient(push)[0].T.copy()


class Game:
    """The state of a race: stacked generators and discriminators, their optimisers and the random numbers."""

    def __init__(self, data: Data, players: Sequence[Player], recipe: Recipe, seed: int) -> None:
        self.data, self.players, self.recipe = data, players, recipe
        self.rules = Rules(players, recipe.penalty)
        self.rng = np.random.default_rng([seed, 1])
        n, dimension = recipe.batch, data.points.shape[1]
        self.G = Stack.draw((recipe.noise, *recipe.hidden, dimension), 0, len(players), self.rng)
        self.D = Stack.draw((dimension, *recipe.hidden, 1), 0.2, len(players), self.rng)
        self.generate, self.judge_both, self.judge_fake = (
            Pass(self.G, n),
            Pass(self.D, 2 * n),
            Pass(self.D, n),
        )
        self.adam_G, self.adam_D = Adam(self.G.weights), Adam(self.D.weights)
        self.label = np.repeat(np.array([1, -1], np.float32), n)  # real, then fake
        self.steps = 0
        self.clip()

    def clip(self) -> None:
        """Hold each discriminator's weights within its threshold."""
        for k, threshold in self.rules.clips:
            self.D.weights[k].clip(-threshold, threshold, out=self.D.weights[k])

    @np.errstate(over="ignore", invalid="ignore")  # a run that blows up is reported by Gan.diverged
    def step(self) -> None:
        """One step for the discriminator, then one for the generator."""
        recipe, rules, rng, n = self.recipe, self.rules, self.rng, self.recipe.batch
        decay = min(1, 2 * (1 - self.steps / recipe.steps))  # the rates fall to 0 over the second half
        real = self.data.points[rng.integers(len(self.data.points), size=n)].T
        fake = self.generate.forward(rng.standard_normal((recipe.noise, n), np.float32))

        # The discriminator is honest: it climbs V = E f(D(x)) + E f(1 − D(G(z))), less the penalty.
        self.judge_both.input[..., :n], self.judge_both.input[..., n:] = real, fake
        logits = self.judge_both.forward()
        delta = np.divide(rules.penalty * logits - self.label * rules.slope(self.label * logits), n)
        self.adam_D.descend(self.judge_both.weight_gradient(delta), decay * recipe.discriminator_rate)
        self.clip()

        # The generator descends V, but each score that it sees is flipped with probability p.
        feedback = rules.feedback(self.judge_fake.forward(fake), flipped=rng.random(n) < rules.flip)
        delta = self.judge_fake.input_gradient(np.divide(feedback, -n))
        self.adam_G.descend(self.generate.weight_gradient(delta), decay * recipe.generator_rate)
        self.steps += 1

    def snapshot(self) -> list[Gan]:
        """Each player's GAN as it is now."""
        return [
            Gan(self.data, player, self.steps, self.G.member(k), self.D.member(k))
            for k, player in enumerate(self.players)
        ]


def load(data: DataLike) -> Data:
    """The data that a name or an array of points stands for."""
    if isinstance(data, Data):
        return data
    if not isinstance(data, str):
        return drawn(data)
    if data == "mnist":
        return mnist()
    if data not in SHAPES:
        raise InputError(f"Unknown data {data!r}. Pass rows of (x, y), or one of {', '.join(SHAPES)}, mnist.")
    return SHAPES[data]()


def race(
    data: DataLike,
    players: Sequence[Player],
    *,
    at: Iterable[int] | None = None,
    seed: int = 0,
    **changes: Any,
) -> Iterator[list[Gan]]:
    """Train the players side by side, and yield their GANs at each step in `at` (by default, the last).

    Training goes on only while the next snapshot is being asked for. Each player gets exactly the result
    that it would get alone. Other keywords change fields of the `Recipe`.
    """
    check_number("The seed", seed, 0, 2**64, whole=True)
    check_number("The number of players", len(players), 1, 256)
    source = load(data)
    recipe = replace(DIGITS if isinstance(source, Digits) else PLANE, **changes)
    stops = [recipe.steps] if at is None else list(at)
    for before, stop in zip([0, *stops], stops, strict=False):
        check_number("Each step in `at`, in rising order,", stop, before, recipe.steps, whole=True)
    game = Game(source, players, recipe, seed)

    def snapshots() -> Iterator[list[Gan]]:
        for stop in stops:
            while game.steps < stop:
                game.step()
            yield game.snapshot()

    return snapshots()


def train(
    data: DataLike = "ring",
    transform: TransformLike = "linear",
    flip: float = 0,
    clip: float | None = None,
    seed: int = 0,
    **changes: Any,
) -> Gan:
    """Train one GAN on "ring", "grid", "moons", "mnist" or rows of (x, y).

    `transform` is a name in TRANSFORMS or any function f of a score in (0, 1). Other keywords change fields
    of the `Recipe`: `penalty=0` switches off the logit penalty.
    """
    return next(race(data, [Player(transform, flip, clip)], seed=seed, **changes))[0]
