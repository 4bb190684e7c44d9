"""Who knows which of a note's secrets, and keeping that true as the note changes."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

from campaigns.log.format import TABLE
from campaigns.models import Entry, Seat
from common.secret_blocks import has_secret, with_revealed
from world.reveals.keys import KeyedSecret, keyed_secrets, keys_after
from world.reveals.models import Reveal

if TYPE_CHECKING:
    from world.models import Note

# For each secret's key, the seq of the post that told each audience.
Told = Mapping[str, Mapping[str, int]]


def told_in(campaign_id: int, notes: Collection[int]) -> dict[int, Told]:
    """Who has been told the secrets of the notes with these ids, for each note that has any revealed."""
    rows = list(Reveal.objects.filter(note__in=notes).order_by("seq").values_list("note", "secret", "seq"))
    posts = Entry.objects.filter(campaign_id=campaign_id, seq__in=[seq for *_, seq in rows], struck=None)
    audiences = dict(posts.values_list("seq", "audience"))
    told: dict[int, dict[str, dict[str, int]]] = defaultdict(dict)
    for note, secret, seq in rows:
        if seq in audiences:
            told[note].setdefault(secret, {})[audiences[seq]] = seq
    return dict(told)


def told_of(note: "Note") -> Told:
    """Who has been told each of a note's revealed secrets."""
    return told_in(note.campaign_id, [note.pk]).get(note.pk, {})


def known_secrets(note: "Note", seat: Seat) -> list[KeyedSecret]:
    """The note's secrets that this seat has been told."""
    told = told_of(note) if note.pk and has_secret(note.text) else {}
    known = {key for key, audiences in told.items() if TABLE in audiences or seat.key in audiences}
    return [each for each in keyed_secrets(note.text) if each.key in known] if known else []


def text_with_known(note: "Note", seat: Seat) -> str:
    """A note's text with only the secrets that this seat has been told, which are open in it."""
    return with_revealed(note.text, {each.secret for each in known_secrets(note, seat)})


def follow_text(note: "Note", before: str) -> None:
    """Keep each reveal with its secret as a note's text changes. One whose words change is a secret again."""
    reveals = list(Reveal.objects.filter(note=note)) if has_secret(before) else []
    keys = keys_after(before, note.text) if reveals else {}
    for reveal in reveals:
        if reveal.secret not in keys:
            reveal.delete()
        elif keys[reveal.secret] != reveal.secret:
            reveal.secret = keys[reveal.secret]
            reveal.save()
