"""Striking the words that version 1.0 logged openly, once their note has been taken back."""

from collections import defaultdict

from django.db.models import Q

from campaigns.log.amend import strike_in_bulk
from campaigns.log.format import TABLE
from campaigns.models import Campaign, Seat
from world import kinds

_WRITING = (kinds.NoteAdded.kind, kinds.NoteEdited.kind)
_TAKING_BACK = (kinds.NoteWithdrawn.kind, kinds.NoteRemoved.kind)


def withdrawn_entries(campaign: Campaign) -> list[int]:
    """The seqs of the open entries that hold the words of notes since taken back.

    Version 1.0 logged a shared note's words openly.
    """
    found: list[int] = []
    still_open: dict[str, list[int]] = defaultdict(list)
    about_notes = campaign.entries.filter(kind__in=[*_WRITING, *_TAKING_BACK]).defer("words_text", "search")
    unstruck = Q(audience=TABLE, struck=None)
    for entry in about_notes.filter(unstruck | Q(kind__in=_TAKING_BACK)).order_by("seq"):
        note = entry.facts_as(kinds.AboutNote).note
        if entry.kind in _WRITING:
            still_open[note].append(entry.seq)
        else:
            found += still_open.pop(note, [])
    return found


def strike_withdrawn(campaign: Campaign, seat: Seat | None = None) -> None:
    """Strike the words that 1.0 logged openly for notes since taken back. The caller holds the lock."""
    strike_in_bulk(campaign, seat, withdrawn_entries(campaign))
