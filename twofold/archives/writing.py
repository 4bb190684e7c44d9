"""A campaign as a streamed zip, whose sheets agree with its log although play goes on meanwhile."""

from collections.abc import Iterator
from io import RawIOBase
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import orjson

from campaigns.access import Person, seat_in
from campaigns.log.export import as_lines, chain
from campaigns.log.pen import writing
from campaigns.models import Role, Seat
from characters.models import Portrait
from twofold.archives import layout, snapshot
from twofold.archives.snapshot import Record

_SHEETS_AT_ONCE = 5


class _Spool(RawIOBase):
    """Holds what the zip has written until it is sent."""

    def __init__(self) -> None:
        self._chunks: list[bytes] = []

    def write(self, chunk: Any) -> int:
        self._chunks.append(bytes(chunk))
        return len(chunk)

    def take(self) -> bytes:
        chunks, self._chunks = self._chunks, []
        return b"".join(chunks)


class _Contents:
    """Nearly everything is read without the lock. One short turn with it then reads what changed since."""

    def __init__(self, user: Person, campaign: str) -> None:
        self.user, self.campaign = user, campaign
        self.records: dict[str, list[Record]] = {}
        self._sent = 0

    def log(self) -> Iterator[bytes]:
        """Once this ends, `records` holds the campaign as it stood at the last line."""
        yield from self._lines(self._seat())
        before = self._seat().campaign
        keys, sheets = list(before.characters.order_by("pk").values_list("key", flat=True)), {}
        for start in range(0, len(keys), _SHEETS_AT_ONCE):
            sheets.update(snapshot.sheets(before, keys[start : start + _SHEETS_AT_ONCE]))
            yield b""
        yield from self._lines(self._seat())
        with writing(self.user, self.campaign, Role.GM) as pen:
            # Every change to a sheet logs an entry that names its character.
            since = pen.campaign.entries.filter(seq__gt=before.seq).values_list("kind", "character")
            sheets.update(snapshot.sheets(pen.campaign, {key for kind, key in since if kind != "roll"}))
            self.records = {**snapshot.all_but_sheets(pen.seat), layout.SHEETS: list(sheets.values())}
            tail = list(self._lines(pen.seat))
        yield from tail

    def _seat(self) -> Seat:
        return seat_in(self.user, self.campaign, Role.GM)

    def _lines(self, seat: Seat) -> Iterator[bytes]:
        for rows in filter(None, chain(seat, first=self._sent + 1)):
            self._sent = rows[-1][0]
            yield as_lines(rows)


def archive(user: Person, campaign: str) -> Iterator[bytes]:
    spool, contents = _Spool(), _Contents(user, campaign)
    # The quickest level: hashes, which are most of what is left after it, do not shrink at any.
    with ZipFile(spool, "w", ZIP_DEFLATED, compresslevel=1) as zipped:
        with zipped.open(layout.LOG, "w", force_zip64=True) as file:
            for lines in contents.log():
                file.write(lines)
                yield spool.take()
        for name, records in contents.records.items():
            with zipped.open(name, "w") as file:
                for record in records:
                    file.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))
                    yield spool.take()
        portraits = Portrait.objects.filter(character__campaign__key=campaign)
        for key in list(portraits.values_list("character__key", flat=True)):
            if portrait := portraits.filter(character__key=key).first():
                zipped.writestr(layout.portrait(key), bytes(portrait.webp))
                yield spool.take()
    yield spool.take()
