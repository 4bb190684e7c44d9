"""Entries about earlier entries. Nothing is edited: a later entry says what was done."""

from campaigns.log.columns import search_text
from campaigns.log.format import TABLE
from campaigns.log.pen import Pen
from campaigns.models import Entry, Seat
from common import db
from common.errors import Conflict, Forbidden

# The kind of an amending entry, and the column of its target that holds its seq.
AMENDMENTS = {"void": "voided", "rejudge": "rejudged", "reveal": "revealed", "strike": "struck"}


def may_strike(seat: Seat, entry: Entry) -> bool:
    return seat.is_gm or (entry.kind == "say" and entry.seat == seat.key)


def strike(pen: Pen, *, entry: Entry) -> None:
    if not may_strike(pen.seat, entry):
        raise Forbidden("Only a GM can strike these words.")
    if not entry.words:
        raise Conflict("This entry has no words to strike.")
    erase_words(pen, entry=entry)


def erase_words(pen: Pen, *, entry: Entry) -> None:
    """Strike with no permission check, for a caller that has made its own."""
    seq = pen.append("strike", {"target": entry.seq}).seq
    db.update(entry, words_text=None, search=search_text(entry.raw_facts, {}), struck=seq)


def reveal(pen: Pen, *, entry: Entry) -> None:
    db.update(entry, audience=TABLE, revealed=pen.append("reveal", {"target": entry.seq}).seq)
