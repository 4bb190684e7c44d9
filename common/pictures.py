"""Uploaded pictures, made small, upright, sRGB and free of the camera's metadata, in bounded memory."""

import struct
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from io import BytesIO
from math import ceil, floor, sqrt
from typing import NamedTuple

from PIL import Image, ImageOps
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile
from pillow_heif import register_heif_opener

from common import colours
from common.errors import Refused
from common.view_options import Pool

# Uploads wait their turn here, on no thread that serves rolls.
POOL = Pool("pictures", 1)
MAX_BYTES = 15_000_000
WHOLE_SIDE = 1024
SQUARE_SIDE = 320
MIDDLE = 50
NEAR_THE_TOP = 5
FULL_SIDE = 3072
PAGE_SIDE = 1280
# An archive reads no file over 4 MB.
MAX_STORED = 3_900_000

MAX_MEMORY = 210_000_000
# What it takes to decode and shrink a pixel of each format. A JPEG's share depends on its sampling.
_BYTES_A_PIXEL = {"PNG": 13, "GIF": 13, "WEBP": 21, "AVIF": 25, "HEIF": 25}
# A phone's HEIC photograph has no transparency, and takes far less: by its mode, bits a sample and chroma.
_BYTES_A_PHOTO_PIXEL = {("RGB", 8, 420): 8.4, ("RGB", 10, 420): 12}
# So does a PNG with one frame, unless it is so wide that a strip is much of it.
_BYTES_A_STILL_PNG_PIXEL = 5.6
_WIDEST_STILL_PNG = 16_384
_STRIP = 16
_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
# Starts an animation's frame count. A still picture rarely holds it, and then only has a lower limit.
_ANIMATED_PNG = b"acTL"

_PAINT = (27, 32, 41, 255)
# Shrinking and compressing a picture carried a trace of each pixel this far, and then through its block.
_BLEED = 3
_BLOCK = 8

# One at a time, and always on one thread, since the allocator keeps freed memory for each thread.
_decoder = ThreadPoolExecutor(1, "pictures")
register_heif_opener(thumbnails=False, depth_images=False, aux_images=False, decode_threads=1)


class Picture(NamedTuple):
    """A picture as WebP, both whole and cropped square. Make one with `read_picture`."""

    webp: bytes  # The square.
    whole: bytes
    crop: int  # How far along the longer side the square is cut, from 0 to 100.


class Sizes(NamedTuple):
    """A picture as WebP, at the sizes for a page and for zooming. Make one with `read_sizes`."""

    page: bytes
    full: bytes  # For zooming. Empty where `page` is all there is.


class Box(NamedTuple):
    """A rectangle's edges, as fractions of a picture."""

    left: float
    top: float
    right: float
    bottom: float


def read_picture(data: bytes, crop: int | None = None) -> Picture:
    """Checks a picture from outside and encodes it again. It is slow: call it before taking a lock."""
    if crop is not None and not 0 <= crop <= 100:
        raise Refused("A picture’s crop is a whole number from 0 to 100.")
    with _checking(data):
        return _decoder.submit(_read, data, crop).result()


def read_sizes(data: bytes) -> Sizes:
    """Check and encode a picture as `read_picture` does, but uncropped and large enough for a map."""
    with _checking(data):
        return _decoder.submit(_read_sizes, data).result()


def check_header(data: bytes) -> None:
    """Refuse a picture whose format or size is wrong, without decoding any pixels."""
    with _checking(data):
        _decoder.submit(_opened, data).result()


@contextmanager
def _checking(data: bytes) -> Iterator[None]:
    """Refuse a file that is too large, and turn decoding errors within into refusals."""
    if len(data) > MAX_BYTES:
        raise Refused(f"A picture can be up to {MAX_BYTES // 1_000_000} MB. Save it as a JPEG, or resize it.")
    try:
        yield
    except Image.DecompressionBombError:
        raise Refused(
            f"That picture has too many megapixels. Resize it to {FULL_SIDE:,} pixels a side."
        ) from None
    except (OSError, ValueError, SyntaxError, RuntimeError, EOFError, struct.error):
        raise Refused("That file is not a JPEG, PNG, WebP, AVIF, HEIC or GIF picture.") from None


def recropped(picture: Picture, crop: int) -> Picture:
    """Cut a new square. The whole picture keeps its bytes, so moving the crop loses no quality."""
    return read_picture(picture.whole, crop)._replace(whole=picture.whole)


def painted_over(webp: bytes, boxes: Iterable[Box]) -> bytes:
    """A stored picture with these boxes painted out, and as much around them as could hold a trace."""
    with Image.open(BytesIO(webp), formats=["WEBP"]) as image:
        width, height = image.size
        for box in boxes:
            left, right = _whole_blocks(box.left * width, box.right * width)
            top, bottom = _whole_blocks(box.top * height, box.bottom * height)
            image.paste(_PAINT[: len(image.mode)], (left, top, right, bottom))
        # The quickest method, since a table is waiting for it.
        return _encoded(image, method=0)


def _whole_blocks(start: float, end: float) -> tuple[int, int]:
    """A stretch of pixels, widened by the bleed and then to the edges of the blocks that it touches."""
    return floor((start - _BLEED) / _BLOCK) * _BLOCK, ceil((end + _BLEED) / _BLOCK) * _BLOCK


def stored_size(data: bytes, side: int = WHOLE_SIDE) -> tuple[int, int] | None:
    """The size in a header such as `read_picture` writes, or None for any other. No pixels are read."""
    try:
        size = Image.open(BytesIO(data), formats=["WEBP"]).size
    except (OSError, Image.DecompressionBombError):
        return None
    return size if max(size) <= side else None


def _opened(data: bytes) -> Image.Image:
    """Open a picture without decoding it, refusing one that would take too much memory."""
    if data.startswith(_PNG_SIGNATURE):  # Merely opening an animated PNG allocates its canvas.
        size = struct.unpack_from(">II", data, 16)
        _check_cost(size, _BYTES_A_PIXEL["PNG"] if _ANIMATED_PNG in data else _BYTES_A_STILL_PNG_PIXEL)
    image = Image.open(BytesIO(data), formats=["JPEG", *_BYTES_A_PIXEL])
    _check_cost(image.size, _bytes_a_pixel(image))
    return image


def _decoded(data: bytes, side: int) -> Image.Image:
    """Decode a picture, shrink it to fit `side`, turn it upright and convert it to sRGB."""
    with _opened(data) as image:
        # A JPEG can be decoded at a half, a quarter or an eighth. Past 2,048, memory matters more than size.
        scale = max(max(image.size) // min(side, 2048), 1)
        if image.width * image.height * _bytes_a_pixel(image) > 0.7 * MAX_MEMORY:
            scale = max(scale, 4)
        image.draft("RGB", (max(image.width // scale, 1), max(image.height // scale, 1)))
        image.load()
        small = _shrunk(image, side)
        transform = colours.to_srgb(image)
        image.close()
    ImageOps.exif_transpose(small, in_place=True)
    return colours.in_srgb(small, transform)


def _shrunk(image: Image.Image, side: int) -> Image.Image:
    """Shrink a picture a strip at a time, since converting and resizing would each copy all of it."""
    width, height = (max(round(each * min(side / max(image.size), 1)), 1) for each in image.size)
    small = Image.new(colours.working_mode(image), (width, height))
    small.info = image.info
    step = image.height / height
    for top in range(0, height, _STRIP):
        rows = min(_STRIP, height - top)
        # With the rows that the filter reads on either side, so that no seam shows.
        first = max(int((top - 3) * step), 0)
        last = min(int((top + rows + 3) * step), image.height)
        strip = colours.in_eight_bits(image.crop((0, first, image.width, last))).convert(small.mode)
        box = (0, top * step - first, image.width, min((top + rows) * step, last) - first)
        small.paste(strip.resize((width, rows), box=box), (0, top))
    return small


def _read_sizes(data: bytes) -> Sizes:
    """Decode a picture and encode it at page size, and also at full size if it is larger than that."""
    image = _decoded(data, FULL_SIDE)
    full = b""
    if max(image.size) > PAGE_SIDE:
        while len(full := _encoded(image, method=2)) > MAX_STORED:
            image.thumbnail((max(image.size) * 3 // 4,) * 2)
        image.thumbnail((PAGE_SIDE, PAGE_SIDE))
    return Sizes(_encoded(image), full)


def _read(data: bytes, crop: int | None) -> Picture:
    """Decode a portrait and encode both the whole of it and a square crop."""
    whole = _decoded(data, WHOLE_SIDE)
    if crop is None:
        crop = NEAR_THE_TOP if whole.height > whole.width else MIDDLE
    square = ImageOps.fit(whole, (SQUARE_SIDE, SQUARE_SIDE), centering=(crop / 100, crop / 100))
    return Picture(_encoded(square), _encoded(whole), crop)


def _bytes_a_pixel(image: Image.Image) -> float:
    """Estimate the memory that each pixel takes while the image is decoded."""
    if image.format == "HEIF":
        sort = (image.mode, image.info["bit_depth"], image.info.get("chroma", 0))
        return _BYTES_A_PHOTO_PIXEL.get(sort, _BYTES_A_PIXEL["HEIF"])
    if isinstance(image, PngImageFile) and not image.custom_mimetype and max(image.size) <= _WIDEST_STILL_PNG:
        return _BYTES_A_STILL_PNG_PIXEL
    if not isinstance(image, JpegImageFile):
        return _BYTES_A_PIXEL[image.format or ""]
    # A JPEG is decoded at a fraction of its size, but one made of several scans keeps two bytes a sample.
    samples = [across * down for _, across, down, _ in image.layer]
    if not any(samples):
        raise ValueError("A JPEG has no samples.")
    return max(2 * sum(samples) / max(samples), 3)


def _check_cost(size: tuple[int, ...], bytes_a_pixel: float) -> None:
    """Refuse a picture that would take more than `MAX_MEMORY` to decode."""
    width, height = size
    most = int(MAX_MEMORY / bytes_a_pixel / 1_000_000)
    if width * height > most * 1_000_000 or max(size) > 65_535:
        fitting = min(width * sqrt(most * 1_000_000 / max(width * height, 1)), width * FULL_SIDE / max(size))
        raise Refused(
            f"That picture is {width:,} by {height:,} pixels, and one of its kind can be up to "
            f"{most} megapixels. Resize it to {max(int(fitting), 1):,} pixels wide."
        )


def _encoded(image: Image.Image, method: int = 4) -> bytes:
    """The image as WebP bytes."""
    image.save(webp := BytesIO(), "WEBP", quality=82, method=method)
    return webp.getvalue()
