import hashlib

import numpy as np
import pytest
import torch

from robustlab import attacks, hashing
from robustlab.hashing import survey
from robustlab.hashing.networks import Projections
from robustlab.models import datasets
from robustlab.models.digits import as_input
from robustlab.stage import images

DIGITS = datasets.mnist("test")[0][500:700]


def test_md5_is_md5():
    assert hashing.hexadecimal(hashing.md5(DIGITS[0])) == hashlib.md5(DIGITS[0].tobytes()).hexdigest()


@pytest.mark.parametrize("edit", hashing.EDITS.values())
@pytest.mark.parametrize(
    "pixels", [DIGITS[0], np.random.default_rng(0).integers(256, size=(32, 32, 3), dtype=np.uint8)]
)
def test_an_edit_of_strength_zero_changes_nothing(edit, pixels):
    assert np.array_equal(edit(pixels, 0), pixels)
    assert edit(pixels, 1).shape == pixels.shape and not np.array_equal(edit(pixels, 1), pixels)


def test_ordinary_edits_move_the_digit_hash_far_less_than_a_change_of_digit():
    apart = survey.distances(hashing.load("digits"), DIGITS)
    assert max(apart[edit].mean() for edit in ("crop", "darken", "jpeg")) < 10
    assert 44 < apart["unrelated"].mean() < 50


def test_random_projections_change_a_bit_with_probability_angle_over_pi():
    first, noise = torch.randn(2, 500, 512, generator=torch.Generator().manual_seed(1))
    hashed = Projections(512)
    changed = (hashed(first) > 0) != (hashed(first + noise) > 0)  # They lie 45 degrees apart.
    assert float(changed.float().mean()) == pytest.approx(0.25, abs=0.01)


def attacked_hash(attack, pixels, goal, eps, steps):
    network, x = hashing.load("digits"), as_input(pixels[None])
    made = attacks.last(attack(network, x, goal, eps, steps))
    assert (made - x).abs().max() <= eps + 1e-6
    return hashing.bits(network, images.eight_bit(made[:, 0].numpy()))[0]


def test_both_attacks_work_on_the_saved_image():
    codes = hashing.bits(hashing.load("digits"), DIGITS[:7])
    evaded = [(attacked_hash(hashing.away, DIGITS[i], codes[i], 0.2, 10) != codes[i]).sum() for i in range(6)]
    collided = [
        (attacked_hash(hashing.towards, DIGITS[i], codes[i + 1], 0.4, 100) == codes[i + 1]).all()
        for i in range(6)
    ]
    assert min(evaded) > 30 and sum(collided) >= 4
