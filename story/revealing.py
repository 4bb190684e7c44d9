"""Revealing one of a note's secrets, which posts it to those who learn it, and taking it back."""

from collections.abc import Iterable

from campaigns.log.format import TABLE
from campaigns.log.pen import Pen
from campaigns.models import Role
from common.errors import Conflict, Refused
from story.narrating import narrate
from story.striking import strike_words
from world.models import Note
from world.reveals.keys import keyed_secrets
from world.reveals.knowing import told_of
from world.services import note_for, players_in


def reveal(pen: Pen, *, note: str, secret: str, to: Iterable[str]) -> None:
    """Tell a secret to the table or to these players' seats, unless they know it already."""
    source, words = _secret_in(pen, note, secret)
    wanted = list(dict.fromkeys(to))
    if not set(wanted) <= {TABLE, *_players(pen)}:
        raise Refused("One of the readers is not a player in this campaign.", field="readers")
    told = told_of(source).get(secret, {})
    for audience in [] if TABLE in told else [each for each in wanted if each not in told]:
        post = narrate(pen, words, source=source, audience=audience, secret=True)
        source.reveals.create(secret=secret, seq=post.seq)


def take_back(pen: Pen, *, note: str, secret: str, audience: str = TABLE) -> None:
    """Take a secret back from everyone or from one seat, by striking the posts that told it.

    If the whole table knew, and one seat loses it, each of the other players is told again.
    """
    source, _ = _secret_in(pen, note, secret)
    told = told_of(source).get(secret, {})
    for losing in [each for each in told if audience in (TABLE, each) or each == TABLE]:
        strike_words(pen, seq=told[losing])
    if TABLE in told and audience != TABLE:
        reveal(pen, note=note, secret=secret, to=[key for key in _players(pen) if key != audience])


def _players(pen: Pen) -> list[str]:
    """The keys of the players' seats."""
    return list(players_in(pen.campaign).values_list("key", flat=True))


def _secret_in(pen: Pen, note: str, secret: str) -> tuple[Note, str]:
    """Return a note and the words of its secret with this key. Only a GM can."""
    pen.require(Role.GM)
    source = note_for(pen.seat, note)
    for each in keyed_secrets(source.text):
        if each.key == secret:
            return source, each.words
    raise Conflict("That secret has been changed or removed, so nobody was told. Look at the note again.")
