"""Uploaded pictures, made small, upright and free of the camera's metadata, in bounded memory."""

import struct
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from typing import NamedTuple

from PIL import Image, ImageOps
from PIL.JpegImagePlugin import JpegImageFile

from common.errors import Refused

MAX_BYTES = 15_000_000
WHOLE_SIDE = 1024
SQUARE_SIDE = 320
MIDDLE = 50
NEAR_THE_TOP = 5

MAX_MEMORY = 210_000_000
# What it takes to decode and shrink a pixel of each format. A JPEG's share depends on its sampling.
_BYTES_A_PIXEL = {"PNG": 13, "GIF": 13, "WEBP": 21, "AVIF": 25}
_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"

# One at a time, and always on one thread, since the allocator keeps freed memory for each thread.
_decoder = ThreadPoolExecutor(1, "pictures")


class Picture(NamedTuple):
    """Make one with `read_picture`."""

    webp: bytes  # The square.
    whole: bytes
    crop: int  # How far along the longer side the square is cut, from 0 to 100.


def read_picture(data: bytes, crop: int | None = None) -> Picture:
    """Checks a picture from outside and encodes it again. It is slow: call it before taking a lock."""
    if len(data) > MAX_BYTES:
        raise Refused(f"A picture can be up to {MAX_BYTES // 1_000_000} MB.")
    if crop is not None and not 0 <= crop <= 100:
        raise Refused("A picture’s crop is a whole number from 0 to 100.")
    try:
        return _decoder.submit(_read, data, crop).result()
    except Image.DecompressionBombError:
        raise Refused("That picture has too many megapixels. Make it smaller.") from None
    except (OSError, ValueError, SyntaxError, RuntimeError, struct.error):
        raise Refused("That file is not a JPEG, PNG, WebP, AVIF or GIF picture.") from None


def recropped(picture: Picture, crop: int) -> Picture:
    """The whole picture keeps its bytes, so moving the crop never wears it down."""
    return read_picture(picture.whole, crop)._replace(whole=picture.whole)


def stored_size(data: bytes) -> tuple[int, int] | None:
    """The size in a header such as `read_picture` writes, or None for any other. No pixels are read."""
    try:
        size = Image.open(BytesIO(data), formats=["WEBP"]).size
    except (OSError, Image.DecompressionBombError):
        return None
    return size if max(size) <= WHOLE_SIDE else None


def _read(data: bytes, crop: int | None) -> Picture:
    if data.startswith(_PNG_SIGNATURE):  # Merely opening an animated PNG allocates its canvas.
        _check_cost(struct.unpack_from(">II", data, 16), _BYTES_A_PIXEL["PNG"])
    with Image.open(BytesIO(data), formats=["JPEG", *_BYTES_A_PIXEL]) as image:
        _check_cost(image.size, _bytes_a_pixel(image))
        scale = max(max(image.size) // WHOLE_SIDE, 1)
        image.draft("RGB", (max(image.width // scale, 1), max(image.height // scale, 1)))
        whole = image.convert("RGBA" if image.has_transparency_data else "RGB")
    whole.thumbnail((WHOLE_SIDE, WHOLE_SIDE))
    ImageOps.exif_transpose(whole, in_place=True)
    if crop is None:
        crop = NEAR_THE_TOP if whole.height > whole.width else MIDDLE
    square = ImageOps.fit(whole, (SQUARE_SIDE, SQUARE_SIDE), centering=(crop / 100, crop / 100))
    return Picture(_encoded(square), _encoded(whole), crop)


def _bytes_a_pixel(image: Image.Image) -> float:
    if not isinstance(image, JpegImageFile):
        return _BYTES_A_PIXEL[image.format or ""]
    # A JPEG is decoded at a fraction of its size, but one made of several scans keeps two bytes a sample.
    samples = [across * down for _, across, down, _ in image.layer]
    if not any(samples):
        raise ValueError("A JPEG has no samples.")
    return max(2 * sum(samples) / max(samples), 3)


def _check_cost(size: tuple[int, ...], bytes_a_pixel: float) -> None:
    width, height = size
    most = int(MAX_MEMORY / bytes_a_pixel / 1_000_000)
    if width * height > most * 1_000_000 or max(size) > 65_535:
        raise Refused(
            f"That picture is {width:,} by {height:,} pixels, and one of its kind can be up to "
            f"{most} megapixels. Make it smaller."
        )


def _encoded(image: Image.Image) -> bytes:
    image.save(webp := BytesIO(), "WEBP", quality=82)
    return webp.getvalue()
