"""What a card or a post shows of its stars. `story.stars` gives and counts them."""

from typing import NamedTuple

from campaigns.log.kinds import InStory
from campaigns.models import Entry
from rolls.kinds import Rejudged, Result, Rolled


class Stars(NamedTuple):
    names: tuple[str, ...] = ()
    # Whether the reader gave one of them, and whether the reader made the entry.
    has_given: bool = False
    is_own: bool = False


def starred_as(entry: Entry) -> int | None:
    """The seq that an entry's stars name, or None unless it is a post or a roll that still stands."""
    facts = entry.facts
    if facts.in_story is InStory.POST:
        return None if entry.struck else entry.seq
    is_inner = isinstance(facts, Rolled) and facts.inner
    if not isinstance(facts, Result) or is_inner or entry.voided or entry.rejudged:
        return None
    return facts.first if isinstance(facts, Rejudged) else entry.seq
