from dataclasses import replace

import numpy as np
import pytest

from robustlab import InputError, lasso
from robustlab.lasso import game
from robustlab.lasso.claims import Claim
from robustlab.lasso.proof import Proof

PLAIN = lasso.sparse()
DATA = {
    "plain": PLAIN,
    "diabetes": lasso.diabetes(),
    "exact": lasso.sparse(noise=0),
    "wide": lasso.sparse(6, 12),
    "repeated and constant": lasso.standardise(np.c_[PLAIN.X, PLAIN.X[:, 0], np.ones(40)], PLAIN.y),
}


def least_squares(data):
    return lasso.solve(data.X, data.y, 0).coef


def failures(proof):
    return [number for number, check in enumerate(proof.checks(), 1) if check.fails]


@pytest.mark.parametrize("name", DATA)
@pytest.mark.parametrize("lam", [0, 0.1, 0.55, 1.2])
def test_every_line_of_the_theorem_holds(name, lam):
    data = DATA[name]
    for w in (least_squares(data), np.zeros(len(data.names))):
        proof = Proof(data.X, data.y, lam, w)
        *lines, peer = proof.checks()
        assert [check.holds for check in lines] == [True] * 10
        assert peer.holds or (proof.solution.error < 1e-9 and "fits exactly" in peer.undecided)


def test_ascent_climbs_to_the_bound_that_chance_misses():
    proof = Proof(PLAIN.X, PLAIN.y, 0.2, least_squares(PLAIN))
    assert proof.adversary().left == pytest.approx(proof.claimed, rel=1e-6)
    assert proof.chance().left < 0.95 * proof.claimed


@pytest.mark.parametrize("name", DATA)
@pytest.mark.parametrize("lam", [0.01, 0.2, 1.1])
@pytest.mark.parametrize("seed", range(2))
def test_ascent_reaches_the_true_maximum_under_every_budget(name, lam, seed):
    data, w = DATA[name], least_squares(DATA[name])
    r = data.y - data.X @ w
    for budget, true in {
        "columns": np.linalg.norm(r) + lam * np.abs(w).sum(),
        "frobenius": np.linalg.norm(r) + lam * np.linalg.norm(w),
        "entries": np.linalg.norm(np.abs(r) + lam * np.abs(w).sum()),
    }.items():
        found = Proof(data.X, data.y, lam, w, Claim(budget), seed).adversary().left
        assert found == pytest.approx(true, rel=1e-7), budget


def test_the_game_finds_the_lassos_weights():
    found = game.minimax(PLAIN.X, PLAIN.y, 0.2)
    np.testing.assert_allclose(found.coef, lasso.solve(PLAIN.X, PLAIN.y, 0.2).coef, atol=1e-3)


@pytest.mark.parametrize(
    ("claim", "red"),
    [
        (Claim(budget="frobenius"), [7, 9]),
        (Claim(budget="entries"), [4, 5, 6, 9]),
        (Claim(power=2), [2, 5, 6, 8, 9]),
        (Claim(sign=1), [8]),
        (Claim(p=2), [4, 6, 9]),
        (Claim(p=np.inf), [4, 5, 6, 9]),
        (Claim(factor=2), [8, 9]),
        (Claim(budget="frobenius", p=2), []),
    ],
)
def test_a_wrong_claim_fails_at_its_own_lines(claim, red):
    assert failures(Proof(PLAIN.X, PLAIN.y, 0.1, least_squares(PLAIN), claim)) == red


def test_a_counterexample_is_within_budget_and_beats_the_claim():
    w = least_squares(PLAIN)
    Z = Proof(PLAIN.X, PLAIN.y, 0.1, w, Claim(budget="entries")).adversary().Z
    assert np.abs(Z).max() <= 0.1 + 1e-12
    assert np.linalg.norm((PLAIN.X + Z) @ w - PLAIN.y) > 1.5 * lasso.objective(PLAIN.X, PLAIN.y, w, 0.1)


def test_the_last_three_lines_catch_a_wrong_solution():
    proof = Proof(PLAIN.X, PLAIN.y, 0.1, least_squares(PLAIN))
    proof.solution = replace(proof.solution, objective=1.001 * proof.solution.objective)
    assert failures(proof) == [9, 10, 11]


@pytest.mark.parametrize("wrong", [{"budget": "rows"}, {"p": 0.5}, {"factor": -1}, {"sign": 0}])
def test_a_malformed_claim_is_refused(wrong):
    with pytest.raises(InputError):
        Claim(**wrong)
