from io import BytesIO
from typing import IO

from campaigns.log.pen import Pen
from campaigns.models import new_key
from characters.access import own_character
from characters.models import Portrait
from common import db
from common.errors import Refused

SIZE = 320
MAX_BYTES = 15_000_000
MAX_PIXELS = 64_000_000
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF")


def resize(file: IO[bytes], size: int) -> bytes:
    """A small square WebP, without the camera's metadata. Call it before taking the lock."""
    from PIL import Image, ImageOps  # Here, to keep it out of an idle server's memory.

    if size > MAX_BYTES:
        raise Refused(f"A portrait can be up to {MAX_BYTES // 1_000_000} MB.", field="portrait")
    too_big = Refused(f"A portrait can be up to {MAX_PIXELS // 1_000_000} megapixels.", field="portrait")
    try:
        with Image.open(file, formats=_FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise too_big
            image.draft("RGB", (SIZE, SIZE))
            square = ImageOps.fit(ImageOps.exif_transpose(image).convert("RGBA"), (SIZE, SIZE))
    except Image.DecompressionBombError:
        raise too_big from None
    except (OSError, ValueError, SyntaxError):
        raise Refused("That file is not a JPEG, PNG, WebP or GIF picture.", field="portrait") from None
    square.save(webp := BytesIO(), "WEBP", quality=82)
    return webp.getvalue()


def is_resized(data: bytes) -> bool:
    """Whether its header is one that `resize` writes. No pixels are read."""
    from PIL import Image

    try:
        return Image.open(BytesIO(data), formats=["WEBP"]).size == (SIZE, SIZE)
    except (OSError, Image.DecompressionBombError):
        return False


def set_portrait(pen: Pen, *, key: str, webp: bytes | None) -> None:
    character = own_character(pen.seat, key)
    if webp is None and not character.portrait_key:
        return
    Portrait.objects.filter(character=character).delete()
    if webp:
        Portrait.objects.create(character=character, webp=webp)
    db.update(character, portrait_key=new_key() if webp else "")
    pen.append("sheet.portrait", {**character.named, "removed": webp is None}, audience=character.audience)
