"""Notes that were shared or shown, as the story and the chronicle tell of them."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Case, TextField, Value, When

from campaigns.log.reading import numbered
from campaigns.models import Entry, Seat
from campaigns.pictures.places import ADDRESS
from common.secret_blocks import without_secrets
from common.text import PAGE
from world.kinds import NoteShared, NoteShown
from world.models import Note

HANDING_OUT = (NoteShared.kind, NoteShown.kind)


class Handout(NamedTuple):
    key: str
    title: str
    # The key of its cover, or else of its first picture outside a secret, if it has either.
    picture: str


def shared_to_be_shown(entries: Iterable[Entry], seat: Seat) -> set[int]:
    """The seqs of entries that shared a note which the log's next entry shows to the same audience."""
    shared = {e.seq: (e.facts.note, e.audience) for e in entries if isinstance(e.facts, NoteShared)}
    following = numbered(seat.campaign_id, [seq + 1 for seq in shared]) if shared else []
    return {
        entry.seq - 1
        for entry in following
        if isinstance(entry.facts, NoteShown) and shared[entry.seq - 1] == (entry.facts.note, entry.audience)
    }


def handouts_in(entries: Iterable[Entry], seat: Seat) -> dict[int, Handout]:
    """By seq, the note that each entry shared or showed, if the seat may still read it."""
    keys = {each.seq: each.facts.note for each in entries if isinstance(each.facts, NoteShared | NoteShown)}
    if not keys:
        return {}
    short_text = Case(When(length__lte=PAGE, then="text"), default=Value(""), output_field=TextField())
    notes = Note.objects.visible_to(seat).filter(key__in=set(keys.values()))
    found = {}
    for key, title, named, text in notes.values_list("key", "title", "open_pictures", short_text):
        picture = ADDRESS.search(named) or ADDRESS.search(without_secrets(text))
        found[key] = Handout(key, title, picture[1] if picture else "")
    return {seq: found[key] for seq, key in keys.items() if key in found}
