"""Keeping a vault's files byte for byte, reading a note's text from one, and writing it back."""

import re
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress

from common import db, text
from common.errors import Refused
from common.pictures import MAX_BYTES
from common.secret_blocks import eraser
from world.models import Note
from world.vault.models import Original, Piece
from world.vault.paths import title_of

PIECE_BYTES = 1_000_000
_MARKS = {b"\xef\xbb\xbf": "utf-8", b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}
_LINE_END = re.compile(r"\r\n?|\n")


def in_pieces(data: bytes) -> list[bytes]:
    """Compress a file, and cut it into pieces to store."""
    packed = zlib.compress(data, 1)
    return [packed[start : start + PIECE_BYTES] for start in range(0, len(packed), PIECE_BYTES)]


def from_pieces(pieces: list[bytes]) -> bytes:
    """Put a file together again, refusing pieces that are damaged or would swell past any file's limit."""
    unpacking = zlib.decompressobj()
    with suppress(zlib.error):
        data = unpacking.decompress(b"".join(pieces), MAX_BYTES + 1)
        if unpacking.eof:
            return data
    raise Refused("The file is damaged, or too large.")


def pieces_of(original: Original) -> list[bytes]:
    """Load an original's pieces, a query for each so that no read is long."""
    pieces = Piece.objects.filter(original=original).order_by("pk").values_list("data", flat=True)
    count = -(-original.size // PIECE_BYTES)
    return [bytes(data) for number in range(count) for data in pieces[number : number + 1]]


def bytes_of(original: Original) -> bytes:
    return from_pieces(pieces_of(original))


def _decoded(data: bytes) -> tuple[str, bytes]:
    """A file's characters, and its byte order mark if it has one."""
    mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
    if mark:
        return data.removeprefix(mark).decode(_MARKS[mark], errors="replace"), mark
    try:
        return data.decode(), mark
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace"), mark


def text_in(data: bytes) -> str:
    """A file's text as a note holds it."""
    return text.printable(_decoded(data)[0]).strip()


def written_like(data: bytes, body: str) -> bytes:
    """Write a text as this file was written: with its encoding, its line endings and its unchanged lines."""
    if body == text_in(data):
        return data
    written, mark = _decoded(data)
    ending = found[0] if (found := _LINE_END.search(written)) else "\n"
    as_typed = {text.printable(line): line for line in _LINE_END.split(written.strip())}
    lines = ending.join(line and as_typed.get(line, line) for line in body.split("\n"))
    return mark + (lines + written[len(written.rstrip()) :]).encode(_MARKS.get(mark, "utf-8"))


def erase(note: Note, erasers: Mapping[str, Callable[[str], str]]) -> None:
    """Erase from a note's file what is being erased from the note. If that is its name, all of it goes."""
    name = title_of(note.path)
    if note.path and erasers["title"](name) != name:
        note.originals.all().delete()
        db.update(note, path="")
    _rewrite(note, erasers["text"])


def erase_what_has_gone(note: Note) -> None:
    """Erase the lines of a note's file that no longer stand in the note, whoever wrote them."""
    standing = set() if note.removed else set(map(str.strip, note.text.split("\n")))
    _rewrite(note, lambda body: eraser(set(map(str.strip, body.split("\n"))) - standing - {""})(body))


def _rewrite(note: Note, change: Callable[[str], str]) -> None:
    """Change the text in a note's file. Its digest stays, so that the same file brings nothing back."""
    for original in note.originals.all():
        data = bytes_of(original)
        if (left := written_like(data, change(text_in(data)))) != data:
            pieces = in_pieces(left)
            original.pieces.all().delete()
            Piece.objects.bulk_create(Piece(original=original, data=piece) for piece in pieces)
            db.update(original, size=sum(map(len, pieces)))
