"""Entries about earlier entries. Nothing is edited: a later entry says what was done."""

import re
from collections.abc import Iterable, Mapping

from campaigns import gate
from campaigns.kinds import Amendment, Erased, Revealed, Struck
from campaigns.log.append import append
from campaigns.log.format import GMS, TABLE
from campaigns.log.kinds import KINDS, Copy, Facts
from campaigns.log.pen import Pen
from campaigns.log.tasks import borrowers
from campaigns.models import Campaign, Entry, Seat
from campaigns.pictures import places
from campaigns.signals import words_struck
from common import db
from common.errors import Conflict, Forbidden
from common.secret_blocks import without_secrets


def column_set_by(kind: str) -> str:
    """The column that an entry of this kind sets on its target, or nothing if it amends none."""
    declared = KINDS.get(kind)
    return declared.target_column if declared and issubclass(declared, Amendment) else ""


def may_strike(seat: Seat, entry: Entry) -> bool:
    """Whether this seat may strike the entry's words."""
    return seat.is_gm or (entry.facts.author_may_strike and seat.wrote(entry))


def check_strike(seat: Seat, entry: Entry) -> None:
    """Refuse unless the seat may strike the entry and the entry has words."""
    if not may_strike(seat, entry):
        raise Forbidden("Only a GM can delete these words.")
    if not entry.words:
        raise Conflict("This entry has no words to delete.")


def strike(pen: Pen, *, entry: Entry) -> None:
    """Erase an entry's words, if the seat may strike them."""
    check_strike(pen.seat, entry)
    erase_words(pen, entry=entry)


def erase_words(pen: Pen, *, entry: Entry) -> None:
    """Strike an entry's words, with their copies and pictures, for a caller that has checked permission."""
    words = entry.words
    facts = entry.facts
    _mark_struck(entry, by=pen.append(Struck(target=entry.seq)))
    erase_copies(pen, facts, words)
    if entry.audience != TABLE and "task" in words:  # A revealed answer shows its hidden call's task.
        for borrower in borrowers(entry):
            if borrower.revealed:
                pen.append(Erased(parts=[f"entry:{borrower.seq}"]))
    words_struck.send(Entry, pen=pen, entry=entry, words=words)
    places.delete_with(pen.campaign, words.values())


def erase_copies(pen: Pen, facts: Facts, words: Mapping[str, str]) -> None:
    """Erase struck words from the copies that these facts name."""
    readers = set()
    for copy in facts.copies(pen.campaign):
        standing = getattr(copy.row, copy.field)
        if copy.word in words and (left := _without(words[copy.word], standing, copy)) != standing:
            gate.update(copy.row, **{copy.field: left})
            # The table must not hear that a secret was erased.
            readers.add(GMS if without_secrets(left) == without_secrets(standing) else copy.audience)
    for audience in sorted(readers):
        pen.append(Erased(parts=list(facts.changes())), audience=audience)


def _without(struck: str, standing: str, copy: Copy) -> str:
    """Return a copy's text with the struck words erased from it."""
    if standing == struck:
        return copy.blank
    if copy.prose:
        return re.sub(rf"(?<!\w){re.escape(struck)}(?!\w)", "…", standing, count=1)
    return standing


def strike_in_bulk(campaign: Campaign, seat: Seat | None, seqs: Iterable[int]) -> None:
    """Strike these entries and their pictures, but not their copies, with no line in the feed.

    The caller holds the lock.
    """
    struck: list[str] = []
    for entry in campaign.entries.filter(seq__in=seqs, struck=None).order_by("seq"):
        struck += entry.words.values()
        _mark_struck(entry, by=append(campaign, seat, Struck(target=entry.seq, bulk=True)))
    places.delete_with(campaign, struck)


def _mark_struck(entry: Entry, *, by: Entry) -> None:
    """Clear an entry's words and search text, and record which entry struck them."""
    gate.update(entry, words_text=None, search="", struck=by.seq)


def reveal(pen: Pen, *, entry: Entry) -> None:
    """Show a hidden entry to the table, and log that. The caller has checked permission."""
    db.update(entry, audience=TABLE, revealed=pen.append(Revealed(target=entry.seq)).seq)
