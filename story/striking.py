"""Striking the words of an entry, with those of the entries that belong to it."""

from campaigns.kinds import Erased
from campaigns.log import amend
from campaigns.log.format import TABLE
from campaigns.log.pen import Pen
from campaigns.log.reading import numbered
from campaigns.log.visibility import entry_for
from campaigns.models import Entry
from rolls.call_kinds import Called
from rolls.kinds import MAX_CALLED
from story.kinds import Posted, PostEdited, is_post
from story.posts import edits_of, read_posts


def strike_words(pen: Pen, *, seq: int) -> None:
    """Strikes an entry's words, with every version of a post and each player's entry of a hidden call."""
    entry = entry_for(pen.seat, seq)
    if isinstance(entry.facts, PostEdited):
        entry = entry_for(pen.seat, entry.facts.post)
    if is_post(entry.facts):
        _strike_post(pen, entry)
        return
    amend.strike(pen, entry=entry)
    if isinstance(entry.facts, Called):
        near = pen.campaign.entries.filter(seq__range=(seq - MAX_CALLED, seq + MAX_CALLED))
        for other in near.filter(kind=Called.kind, struck=None).order_by("seq"):
            if other.facts_as(Called).call == entry.facts.call:
                amend.erase_words(pen, entry=other)


def _strike_post(pen: Pen, post: Entry) -> None:
    """Strike every version of a post, and its rolls' tasks. The rolls stay."""
    amend.check_strike(pen.seat, post)
    rolls = read_posts([post])[post.seq].judgings
    tasks = [roll for roll in numbered(post.campaign_id, rolls) if roll.words]
    edits = list(edits_of(post).values_list("seq", flat=True))
    # The log's strikes are open, but a whisper's need not be announced in the feed.
    hidden = [entry.seq for entry in (post, *tasks) if entry.audience != TABLE]
    amend.strike_in_bulk(pen.campaign, pen.seat, edits + hidden)
    for entry in (post, *tasks):
        if entry.audience == TABLE:
            amend.erase_words(pen, entry=entry)
    if isinstance(post.facts, Posted) and post.facts.secret:  # Its readers lose the secret in its note too.
        pen.append(Erased(parts=["notes"]), audience=post.audience)
