"""Reading the entries that a chronicle may tell, a page's worth at a time."""

import time
from collections.abc import Iterator
from contextlib import nullcontext
from typing import NamedTuple

from django.db.models import Q, QuerySet

from campaigns.log.lookups import has_fact
from campaigns.models import Entry
from common import db
from history.chronicle.book import Book
from rolls.call_kinds import Called
from rolls.kinds import Contest, Rolled, Said
from scenes.kinds import SceneEnded, SceneStarted
from story.kinds import Posted
from world.handouts import HANDING_OUT

# A run ends once it has so many characters of text.
MOST_TEXT = 100_000
# One read takes at most so many entries, from so many seqs, and so holds up no roll.
_READ = 250
_SEQS = 5000


class Run(NamedTuple):
    """The entries that may be told from `first` to `last`, oldest first."""

    entries: list[Entry]
    first: int
    last: int
    is_last: bool


def _may_be_told(book: Book) -> QuerySet[Entry]:
    """The reader's entries, less bookkeeping and the rolls that plainly did not matter."""
    has_task = Q(search__gt="") | Q(parent__isnull=False)
    is_notable = Q(outcome__in=("critical", "fumble")) | Q(rejudged__isnull=False)
    rolls = Q(kind=Rolled.kind) & (
        has_task | is_notable | has_fact(Rolled, "post") | has_fact(Rolled, "impact")
    )
    in_character = Q(kind=Posted.kind) & (Q(character__gt="") | has_fact(Posted, "narration"))
    posts = Q(kind__in=(Posted.kind, Said.kind)) if book.talk else in_character
    others = Q(kind__in=(SceneStarted.kind, SceneEnded.kind, Called.kind, Contest.kind, *HANDING_OUT))
    return Entry.objects.visible_to(book.reader).filter(posts | rolls | others).defer("header", "search")


def _read(book: Book, start: int, at_once: int) -> Iterator[Entry]:
    """Yield the entries that may be told, from a seq on. Nothing is held open between two."""
    entries = _may_be_told(book).order_by("seq")
    is_long = False
    for first, last in book.spans:
        first = max(first, start)
        while first <= last:
            end = min(first + _SEQS - 1, last)
            with db.queued_read() if is_long else nullcontext():
                batch = list(entries.filter(seq__range=(first, end))[:at_once])
            yield from batch
            is_long = True
            first = (batch[-1].seq if len(batch) == at_once else end) + 1
            time.sleep(0)  # Lets a waiting roll take the lock before the next batch does.


def runs(book: Book, start: int, most: int) -> Iterator[Run]:
    """Cut a book into runs of about `most` entries, by what its reader sees alone. A post keeps its rolls."""
    entries: list[Entry] = []
    text = 0
    for entry in _read(book, start, min(most + 20, _READ)):
        is_inline = isinstance(entry.facts, Rolled) and entry.facts.post
        if (len(entries) >= most or text >= MOST_TEXT) and not is_inline:
            yield Run(entries, start, entries[-1].seq, False)
            start = entries[-1].seq + 1
            entries = []
            text = 0
        entries.append(entry)
        text += len(entry.words_text or "")
    yield Run(entries, start, book.seat.campaign.seq, True)
