"""What a seat has written: finding it, and erasing its words."""

from collections.abc import Iterator

from campaigns.log.amend import erase_words
from campaigns.log.format import TABLE, RawFacts
from campaigns.log.pen import Pen
from campaigns.models import Entry, Seat
from characters.models import ITEM, Portrait
from common import db

READ_BATCH = 500


def entries_of(seat: Seat, *, after: int = 0) -> Iterator[list[Entry]]:
    """The latest holder's, even those they may not see. Oldest first, in reads that hold up nobody's roll."""
    after = max(after, seat.since)
    clause = "WHERE campaign_id = %s AND seat = %s AND seq > %s ORDER BY seq LIMIT %s"
    while batch := db.select(Entry, clause, seat.campaign_id, seat.key, after, READ_BATCH):
        yield batch
        after = batch[-1].seq


def needs_striking(entry: Entry) -> bool:
    """Strikes are open, so striking only the hidden entries that have words would say which do."""
    return not entry.struck and bool(entry.words or entry.audience != TABLE)


def strike_all(pen: Pen, entries: list[Entry]) -> None:
    """Reads them again, because a GM may have struck one before the lock was taken."""
    for entry in Entry.objects.filter(pk__in=[each.pk for each in entries], struck=None).order_by("seq"):
        erase_words(pen, entry=entry)


def empty_sheets(pen: Pen) -> None:
    """The free text and portraits on this seat's sheets. Names and ratings are facts, and stay."""
    for character in pen.seat.characters.all():
        written = [field for field in ("concept", "notes") if getattr(character, field)]
        items = character.rows.filter(kind=ITEM).exclude(value="")
        changes: list[tuple[str, RawFacts]] = [
            *(("sheet.write", {"field": field}) for field in written),
            *(("sheet.edit", {**row.named, "field": "text"}) for row in items),
        ]
        if character.portrait_key:
            changes.append(("sheet.portrait", {"removed": True}))
        db.update(character, concept="", notes="", portrait_key="")
        items.update(value="")
        Portrait.objects.filter(character=character).delete()
        if not pen.campaign.archived:  # There the log takes only the strikes.
            for kind, facts in changes:
                pen.append(kind, {**character.named, **facts}, audience=character.audience)
