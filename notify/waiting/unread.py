"""The story that a seat may see, did not write and has not read.

Each query is of one campaign's entries, with no join or subquery. PostgreSQL has no statistics just after an
import or a restore, and then takes minutes over anything cleverer.
"""

from typing import NamedTuple

from django.db.models import F, Q, QuerySet

from campaigns.access import names
from campaigns.log.columns import among_others
from campaigns.log.format import TABLE
from campaigns.log.kinds import InStory, kinds_in_story, name_of
from campaigns.log.lookups import has_fact
from campaigns.models import Entry, Seat
from campaigns.models.entries import NAMES_OTHERS
from campaigns.seen import mark_seen, unseen_by
from rolls.kinds import Rolled
from story.kinds import Posted, PostEdited

# Counting stops one past this, so that a long absence costs no more than a short one.
MOST_COUNTED = 99
# Of the whispers and mentions that wait for one seat, the newest.
MOST_LISTED = 500


class Addressed(NamedTuple):
    """An unread post that whispers to a seat or mentions it."""

    # The post's own, or that of the edit which added the mention.
    seq: int
    post: int
    is_whisper: bool
    author: str


def _unread(seat: Seat, kinds: list[str]) -> QuerySet[Entry]:
    """Others' entries of these kinds that the seat has yet to see, unless struck or voided."""
    unseen = Entry.objects.visible_to(seat).filter(unseen_by(seat), kind__in=kinds, struck=None, voided=None)
    return unseen.exclude(seat=seat.key)


def _is_behind(seat: Seat) -> bool:
    """Whether the log has gone past what the seat has seen, in a campaign that is not archived."""
    return seat.seen < seat.campaign.seq and not seat.campaign.archived


def _story(seat: Seat) -> QuerySet[Entry, int]:
    """Return the seqs of the unread entries that are more than a small line of the feed.

    A roll inside a post or a roll is part of it.
    """
    kinds = kinds_in_story(InStory.HEADING, InStory.CARD, InStory.POST)
    inside = has_fact(Rolled, "inner") | has_fact(Rolled, "post")
    return _unread(seat, kinds).exclude(inside, kind=Rolled.kind).values_list("seq", flat=True)


def unread_by(seat: Seat) -> list[int]:
    """Return the seqs of the seat's unread story: all of them, or one more than `MOST_COUNTED`."""
    # In no order, or the database would read everything unread to sort it.
    return sorted(_story(seat)[: MOST_COUNTED + 1]) if _is_behind(seat) else []


def first_unread(seat: Seat, *, before: int) -> int | None:
    """The number of the seat's first unread entry of the story before this one, if any."""
    return _story(seat).filter(seq__lt=before).order_by("seq").first()


def addressed_to(seat: Seat) -> list[Addressed]:
    """Unread whispers and mentions, oldest first."""
    if not _is_behind(seat):
        return []
    calling = Q(others__contains=among_others(seat.key))
    if seat.is_gm:  # A whisper to the GMs has its writer's own seat for an audience.
        calling |= Q(kind=Posted.kind, audience=F("seat"))
    # By the index of entries that name someone, and in its order, so that no other post is read.
    posts = _unread(seat, [Posted.kind, PostEdited.kind]).filter(NAMES_OTHERS, calling)
    posts = posts.order_by("-kind", "-seq")
    rows = sorted(posts.values_list("seq", "parent", "audience", "seat")[:MOST_LISTED])
    known = names(seat.campaign_id) if rows else {}
    return [
        Addressed(seq, edited or seq, audience != TABLE, name_of(writer, known))
        for seq, edited, audience, writer in rows
    ]


def mark_opened(seat: Seat, post: int) -> None:
    """Mark a whisper or mention as seen when its link is opened. The story before it is still unread."""
    if seqs := [each.seq for each in addressed_to(seat) if each.post == post]:
        mark_seen(seat, [(seq, seq) for seq in seqs])
