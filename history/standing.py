"""The entries of a stretch of the log that still count."""

from collections.abc import Iterator

from django.db.models import QuerySet

from campaigns.models import Entry
from rolls.kinds import Rejudged

# The entries of one read, which must not keep SQLite's writer waiting.
_READ = 500


def standing(entries: QuerySet[Entry], first: int, last: int) -> Iterator[Entry]:
    """Yield in order those of one campaign's entries from `first` to `last` that are not void.

    A re-judged roll keeps the place where it was made, as it was last judged.
    """
    entries = entries.filter(voided=None, rejudged=None).only("seq", "seat", "kind", "facts_text", "search")
    for start in range(first, last + 1, _READ):
        stretch = (start, min(start + _READ - 1, last))
        made = entries.filter(seq__range=stretch).exclude(kind=Rejudged.kind)
        rejudged = entries.filter(parent__range=stretch, kind=Rejudged.kind)
        yield from sorted(
            [*made, *rejudged],
            key=lambda entry: entry.facts.first if isinstance(entry.facts, Rejudged) else entry.seq,
        )
