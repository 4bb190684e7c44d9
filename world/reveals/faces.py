"""The faces that a GM taps to reveal a secret: inside a drawn note, and in Who knows."""

import re
from typing import NamedTuple

from django.utils.text import Truncator
from markupsafe import Markup

from campaigns.models import Seat
from common.macros import macros
from common.secret_blocks import NAMED
from common.secret_spellings import Secret, find_secrets
from world.models import Note
from world.players import players_in
from world.reveals.keys import keyed_secrets
from world.reveals.knowing import told_in, told_of
from world.reveals.models import Reveal
from world.wording import bare_words

# Each has a button for every player, so a page of more would be slow to draw and to load.
MOST_WITH_FACES = 60
MOST_LISTED = 100
_GIST = 90
# Only where the renderer has closed a secret's element, and so never inside an attribute.
_PLACE = re.compile(
    f"(?:GMs only(?={NAMED}\\w+{NAMED}</p>))?{NAMED}(\\w+){NAMED}(</span>|</p>)|{NAMED}\\w*{NAMED}?"
)


class Revealed(NamedTuple):
    """A secret that somebody has been told."""

    note: Note
    key: str
    gist: str
    audiences: list[str]


def keys_in(text: str, note: Note, *, start: int | None = None, lead: int = 0) -> dict[Secret, str]:
    """The keys of the secrets in a piece of a note's text. Another text's have none.

    Where it is known, the piece is at `start` in the note, and follows `lead` characters of other text.
    """
    secrets = [secret for secret in find_secrets(text) if secret.start >= lead][:MOST_WITH_FACES]
    if start is None:
        start = note.text.find(text[: secrets[-1].end]) if secrets else -1
    keyed = keyed_secrets(note.text) if secrets and start >= 0 else []
    by_start = {each.secret.start - start + lead: each.key for each in keyed}
    return {secret: by_start[secret.start] for secret in secrets if secret.start in by_start}


def with_faces(html: Markup, note: Note, seat: Seat, keys: dict[Secret, str]) -> Markup:
    """Put a row of faces where each of these secrets was named as it was drawn."""
    players = players_in(seat)
    told = told_of(note)
    row = macros("world/reveals/_faces.html").faces
    known = set(keys.values()) if players else set()

    def faces(place: re.Match[str]) -> str:
        key, closing = place.groups("")
        if key not in known:
            return f"{'GMs only' if closing == '</p>' else ''}{closing}"
        label = "Secret · tap who learns it" if closing == "</p>" else ""
        return f"{label}{row(seat, note, key, list(told.get(key, ())), players)}{closing}"

    return Markup(_PLACE.sub(faces, html))


def revealed_in(seat: Seat) -> list[Revealed]:
    """List the revealed secrets of the notes that were revealed from last, for a GM."""
    newest = Reveal.objects.filter(note__campaign_id=seat.campaign_id).order_by("-seq")[:MOST_LISTED]
    told = told_in(seat.campaign_id, set(newest.values_list("note", flat=True)))
    return [
        Revealed(note, each.key, _gist(each.words), list(told[note.pk][each.key]))
        for note in Note.objects.visible_to(seat).filter(pk__in=told).order_by("pk")
        for each in keyed_secrets(note.text)
        if each.key in told[note.pk]
    ]


def _gist(words: str) -> str:
    """How a secret starts, with an ellipsis if there is more."""
    return Truncator(bare_words(words[: 4 * _GIST])).chars(_GIST)
