"""The one way by which a picture's bytes reach a reader. All but GMs get it with its covers painted in."""

import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import lru_cache
from zipfile import ZipFile

from django.db import connection, transaction

from campaigns.models import Seat
from campaigns.pictures.models import Picture, PictureFile
from campaigns.pictures.places import picture_for
from common.pictures import Box, painted_over
from common.zips import Unsent, undated

# One painting at a time of each size, which bounds memory. A table that asks at once waits for the same one.
_painting = {"page": threading.Lock(), "full": threading.Lock()}
_ahead = ThreadPoolExecutor(1, "painting")


def webp_of(picture: Picture, seat: Seat, *, full: bool = False) -> bytes:
    """The bytes of a picture that this seat may see. It can be slow, so call it with no lock held."""
    for size in ("full", "page") if full else ("page",):
        if outline := picture.hidden_from(seat):
            with _painting[size]:
                webp = _painted(picture.pk, picture.key, size, outline)
        else:
            webp = _stored(picture.pk, size)
        if webp:
            return webp
    return b""


def _stored(picture_id: int, size: str) -> bytes:
    """One size of a picture as it was stored, or nothing if it has no such size."""
    return bytes(PictureFile.objects.filter(picture=picture_id).values_list(size, flat=True).first() or b"")


@lru_cache(maxsize=12)  # Or each phone at a table would wait for a painting of its own.
def _painted(picture_id: int, key: str, size: str, outline: tuple[Box, ...]) -> bytes:
    """One size of a picture, covered. `key` tells it from another that had its id before a restore."""
    whole = _stored(picture_id, size)
    return whole and painted_over(whole, outline)


def paint_ahead(picture: Picture, seat: Seat) -> None:
    """Start painting a picture for this seat on commit, while the news of it is on its way to their page."""

    def paint() -> None:
        with closing(connection):
            webp_of(picture, seat)

    transaction.on_commit(lambda: _ahead.submit(paint))


def webp_for(seat: Seat, key: str, *, full: bool = False) -> bytes | None:
    """Return a picture's bytes, or None if it is missing or hidden from the seat."""
    picture = picture_for(seat, key)
    return (picture and webp_of(picture, seat, full=full)) or None


def zip_pictures(zipped: ZipFile, unsent: Unsent, seat: Seat, keys: Iterable[str]) -> Iterator[bytes]:
    """Adds those that the seat may see to a zip that is being sent."""
    for key in sorted(keys):
        if webp := webp_for(seat, key, full=True):
            zipped.writestr(undated(f"pictures/{key}.webp"), webp)
            yield unsent.take()
