"""The feed as one seat reads it: a page at a time, oldest first, with each call as one item."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from markupsafe import Markup

from campaigns.access import names
from campaigns.log.kinds import MAX_SEQ, kinds_in_story
from campaigns.log.statements import nearest
from campaigns.models import Entry, Seat
from rolls.cards.markup import is_small_line
from rolls.kinds import Rolled
from story.feed.bookkeeping import done_to_sheets_of
from story.feed.markup import FEED_LENGTH, FeedContext, item
from story.feed.threads import Thread, thread_item, threads_of, visible_threads, waited_for
from story.kinds import is_post

# A small line takes almost no room, so a page may hold this many entries.
_LONGEST = 2 * FEED_LENGTH
_MOST_UNREAD = 100
# A page of long posts ends with the one that takes it past this many characters.
_MOST_TEXT = 60_000
# A link takes as long to draw as this many characters.
_LINK = 100


class Drawn(NamedTuple):
    """An item of the feed, with the first and last seq that it covers."""

    first: int
    last: int
    item: Markup


def opening(seat: Seat, at: int = 0) -> dict[str, object]:
    """The newest page, or a longer one from the entry `at`, or else from the first unread entry."""
    entries, more = _ending_at(seat, seat.campaign.seq + 1)
    first = entries[0].seq if more else 1
    if more and 0 < (read := at - 1 if at else seat.seen) < first:
        entries, last = _starting_after(seat, read, _MOST_UNREAD)
        return _page(seat, entries, read + 1, last, earlier=True, later=last < seat.campaign.seq)
    return _page(seat, entries, first, seat.campaign.seq, earlier=more)


def before(seat: Seat, seq: int) -> dict[str, object]:
    """Return the context for the page of the feed that ends just before this seq."""
    entries, more = _ending_at(seat, seq)
    return _page(seat, entries, entries[0].seq if more else 1, seq - 1, earlier=more)


def after(seat: Seat, seq: int) -> dict[str, object]:
    """Return the context for the page of the feed that starts just after this seq."""
    entries, last = _starting_after(seat, seq, _LONGEST)
    return _page(seat, entries, min(seq + 1, MAX_SEQ), last, later=last < seat.campaign.seq)


def fitting(entries: list[Entry]) -> list[Entry]:
    """Return as many of the first entries as fit a page's limit on text."""
    texts = ((each.words_text or "") if is_post(each.facts) else "" for each in entries)
    sizes = accumulate((len(text) + _LINK * text.count("[[") for text in texts), initial=0)
    return [entry for entry, before in zip(entries, sizes, strict=False) if before < _MOST_TEXT]


def _ending_at(seat: Seat, seq: int) -> tuple[list[Entry], bool]:
    """A page's entries, and whether there are earlier ones."""
    found = nearest(seat, kinds_in_story(), seq, _LONGEST + 1, later=False)
    entries = []
    room = FEED_LENGTH
    for entry in fitting(found[:_LONGEST]):
        entries.append(entry)
        if not (room := room - (not is_small_line(entry))):
            break
    return entries[::-1], len(found) > len(entries)


def _starting_after(seat: Seat, seq: int, most: int) -> tuple[list[Entry], int]:
    """A page's entries, and the seq that it reaches: the log's last, if no story is left over."""
    found = nearest(seat, kinds_in_story(), seq, most + 1, later=True)
    entries = fitting(found[:most])
    return entries, entries[-1].seq if len(found) > len(entries) else seat.campaign.seq


def _page(
    seat: Seat, story: list[Entry], first: int, last: int, earlier: bool = False, later: bool = False
) -> dict[str, object]:
    """The template context for the feed from `first` to `last`, with rolls folded into calls and posts."""
    entries = [*(entry for entry in story if entry.facts.is_story), *done_to_sheets_of(seat, first, last)]
    threads = visible_threads(seat, threads_of(seat.campaign_id, entries))
    held = {entry.seq for thread in threads for entry in thread.entries}
    posts = {entry.seq for entry in entries if is_post(entry.facts)}
    held |= {entry.seq for entry in entries if isinstance(entry.facts, Rolled) and entry.facts.post in posts}
    drawn = draw(seat, [entry for entry in entries if entry.seq not in held], threads)
    return {
        "seat": seat,
        # A call that was made before this page stands where it was last answered.
        "entries": sorted(drawn, key=lambda each: each.first if each.first >= first else each.last),
        "earlier": min(each.seq for each in [*story, *entries]) if earlier else None,
        "later": last if later else None,
    }


def draw(seat: Seat, entries: Sequence[Entry], threads: Sequence[Thread]) -> list[Drawn]:
    """Draw entries and calls as items of the feed.

    The caller has checked that the seat may see all of them.
    """
    every = [*entries, *(entry for thread in threads for entry in thread.entries)]
    if not every:
        return []
    asked = [each.character for thread in threads for _, each in thread.asked]
    context = FeedContext.of_story(every, names(seat.campaign_id), seat, asked)
    waiting = waited_for(seat, threads)
    return [Drawn(entry.seq, entry.seq, item(entry, context)) for entry in entries] + [
        Drawn(
            each.calls[0].seq,
            max(entry.seq for entry in each.entries),
            thread_item(each, context.cards, waiting),
        )
        for each in threads
    ]
