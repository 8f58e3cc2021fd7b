"""Pictures as phones and editors save them."""

import io

import numpy as np
from PIL import Image, ImageFile, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from robustlab.errors import InputError

MOST_BYTES = 50_000_000
MOST_PIXELS = 110_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "GIF", "BMP", "TIFF")
TOO_LARGE = f"The picture has more than {MOST_PIXELS // 10**6} megapixels. Save a smaller copy."

register_heif_opener()
Image.MAX_IMAGE_PIXELS = MOST_PIXELS  # Pillow's own limit would warn about a 108-megapixel phone.


def read_image(data: bytes, *, enough: int | None = None) -> Image.Image:
    """The picture in a file: upright, 8-bit RGB, with anything transparent laid on white.

    With `enough`, a large photograph may be decoded at a reduced size, with no side shorter than that.
    """
    if not data:
        raise InputError("The file is empty.")
    if len(data) > MOST_BYTES:
        raise InputError(f"The file is over the limit of {MOST_BYTES // 10**6} MB. Save a smaller copy.")
    try:
        image = Image.open(io.BytesIO(data), formats=FORMATS)
        if image.width * image.height > MOST_PIXELS:
            raise Image.DecompressionBombError
        if enough:
            image.draft(None, (enough, enough))
        _scale_colour_key(image)
        ImageOps.exif_transpose(image, in_place=True)
        return _on_white(_eight_bit(image))
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise InputError(TOO_LARGE) from error
    except UnidentifiedImageError as error:
        raise InputError("The file is damaged, or is not a JPEG, PNG, WebP or HEIC picture.") from error
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        raise InputError("The picture is damaged or cut short. Save or copy it again.") from error


def _scale_colour_key(image: ImageFile.ImageFile) -> None:
    """Pillow scales a 16-bit colour PNG's pixels to 8 bits, but not its transparent colour."""
    if "transparency" in image.info and image.tile and image.tile[0].args == "RGB;16B":
        image.info["transparency"] = tuple(level >> 8 for level in image.info["transparency"])


def _eight_bit(image: Image.Image) -> Image.Image:
    """Pillow would clip 16-bit grey to white where it should scale it."""
    if not image.mode.startswith("I"):
        return image
    levels = np.asarray(image).clip(0, 65535)
    grey = ((levels.astype(np.uint32) + 128) // 257).astype(np.uint8)
    return Image.fromarray(np.where(levels == image.info.get("transparency"), np.uint8(255), grey))


def _on_white(image: Image.Image) -> Image.Image:
    if not image.has_transparency_data:
        return image if image.mode == "RGB" else image.convert("RGB")
    layer, paper = image.convert("RGBA"), Image.new("RGB", image.size, "white")
    paper.paste(layer, mask=layer)
    return paper
