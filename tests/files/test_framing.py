import io

import numpy as np
import pytest
import torch
from PIL import Image, ImageDraw

from robustlab import InputError, models
from robustlab.files import framing, read_image
from robustlab.models import datasets


def answers(pictures):
    return models.shared("mnist")(torch.tensor(np.stack(pictures))[:, None] / 255).argmax(1).numpy()


def on_paper(digit, rng):
    """As a phone sees it: small, off-centre, in blue ink, on grainy paper that is lit from one side."""
    ink = Image.new("L", (640, 480))
    ink.paste(Image.fromarray(digit).resize((260, 260), Image.Resampling.BICUBIC), (90, 150))
    share = np.asarray(ink)[..., None] / 255
    light = np.linspace(0.45, 0.95, 640)[None, :, None]
    colours = (1 - share) * [255, 248, 232] + share * [30, 40, 110]
    return (light * colours + rng.normal(0, 3, colours.shape)).clip(0, 255).astype(np.uint8)


def test_dark_digits_on_unevenly_lit_paper_are_read():
    digits, labels = datasets.mnist("test")
    photographs = [on_paper(digit, np.random.default_rng(0)) for digit in digits[:20]]
    assert all(map(framing.looks_like_digit, photographs))
    assert (answers([framing.digit(pixels) for pixels in photographs]) == labels[:20]).sum() >= 19


@pytest.mark.parametrize("size", [28, 56, 300])
@pytest.mark.parametrize("inverted", [False, True])
def test_either_polarity_at_any_size(size, inverted):
    digits, labels = datasets.mnist("test")
    pictures = [
        Image.fromarray(255 - d if inverted else d).resize((size, size)).convert("RGB") for d in digits[:20]
    ]
    assert (answers([framing.digit(np.asarray(picture)) for picture in pictures]) == labels[:20]).sum() >= 19


def test_a_small_thin_drawing_in_a_corner_is_read():
    seven, one = [[(0.1, 0.1), (0.3, 0.1), (0.17, 0.42)]], [[(0.8, 0.2), (0.8, 0.9)]]
    assert answers([framing.drawn(seven), framing.drawn(one)]).tolist() == [7, 1]


def test_photographs_are_not_taken_for_digits():
    for name in datasets.photo_credits():
        assert not framing.looks_like_digit(
            np.asarray(Image.open(datasets.PHOTOS / f"{name}.png").convert("RGB"))
        )


@pytest.mark.parametrize("ground", [(225, 222, 215), "white", "black"])
def test_an_object_on_a_plain_ground_is_a_photograph_and_a_pen_stroke_is_not(ground):
    for name in datasets.photo_credits():
        table = Image.new("RGB", (600, 450), ground)
        table.paste(Image.open(datasets.PHOTOS / f"{name}.png"), (180, 110))
        assert not framing.looks_like_digit(np.asarray(table)), name
    for width in 3, 10, 40:
        paper = Image.new("RGB", (600, 450), ground)
        ImageDraw.Draw(paper).line([(220, 110), (380, 110), (280, 340)], (70, 90, 190), width)
        assert framing.looks_like_digit(np.asarray(paper)), width


def test_a_large_photograph_is_decoded_small_and_upright():
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.linear_gradient("L").resize((4800, 3600)).convert("RGB").save(
        file := io.BytesIO(), "JPEG", exif=exif
    )
    assert read_image(file.getvalue(), enough=448).size == (450, 600)
    whole = framing.reduced(read_image(file.getvalue()))
    assert np.abs(framing.read(file.getvalue()) - whole.astype(int)).max() <= 3


@pytest.mark.parametrize("shape", [(1, 1), (3, 4000), (500, 400)])
def test_a_blank_picture_of_any_shape_is_called_blank(shape):
    pixels = framing.reduced(Image.new("RGB", shape, "ivory"))
    assert framing.photo(pixels).shape == (224, 224, 3)
    with pytest.raises(InputError, match="blank"):
        framing.digit(pixels)
