"""A call or contest as one item. It is read from the log, since a moved campaign keeps no finished calls."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.db.models import Q
from markupsafe import Markup

from campaigns.log.format import TABLE
from campaigns.log.lookups import fact_is
from campaigns.log.reading import numbered
from campaigns.models import Entry, Seat
from common.macros import macros
from rolls.call_kinds import Asked, Called
from rolls.cards import sentences
from rolls.cards.markup import CardContext, item
from rolls.kinds import MAX_CALLED, Contest, Order, Throw
from rolls.models import Ask

MOST_ROWS = 30


class Thread(NamedTuple):
    """The entries of one call or contest, with its answers."""

    # The entries that made the call: one for each audience.
    calls: list[Entry]
    # Each judging of each answer, and the contests and orders that report them. Oldest first.
    results: list[Entry]

    @property
    def entries(self) -> list[Entry]:
        """The entries that made the call, then its results."""
        return self.calls + self.results

    @property
    def key(self) -> str:
        """The call's key."""
        return self.calls[0].facts_as(Called).call

    @property
    def asked(self) -> list[tuple[Entry, Asked]]:
        """Each character's part of the call, with the entry that asked for it."""
        return [(entry, asked) for entry in self.calls for asked in entry.facts_as(Called).asked]


def threads_of(campaign_id: int, entries: Sequence[Entry]) -> list[Thread]:
    """The whole of each call that any of these entries belongs to, whoever may see it."""
    calls = _calls_behind(campaign_id, entries)
    if not calls:
        return []
    log = Entry.objects.filter(campaign_id=campaign_id).order_by("seq")
    near = Q()
    for key, seq in calls.items():
        near |= Q(seq__range=(seq - MAX_CALLED, seq + MAX_CALLED)) & fact_is(Called, "call", key)
    bounds = (min(calls.values()) - MAX_CALLED, max(calls.values()) + MAX_CALLED)
    threads: dict[str, Thread] = defaultdict(lambda: Thread([], []))
    home: dict[int | None, Thread] = {}
    for entry in log.filter(near, kind=Called.kind, seq__range=bounds):
        home[entry.seq] = threads[entry.facts_as(Called).call]
        home[entry.seq].calls.append(entry)
    # An answer borrows its task from the call, and whatever follows from an answer borrows it from that.
    for _ in range(2):
        borrowers = list(log.filter(parent__in=list(home)).order_by()) if home else []
        lenders = home
        home = {}
        for entry in sorted(borrowers, key=lambda entry: entry.seq):
            if isinstance(entry.facts, Throw | Contest | Order):
                home[entry.seq] = lenders[entry.parent]
                home[entry.seq].results.append(entry)
    return list(threads.values())


def _calls_behind(campaign_id: int, entries: Sequence[Entry]) -> dict[str, int]:
    """Each call's key, and the seq of one entry that made it."""
    known = {entry.seq: entry for entry in entries}

    def fetch(seqs: set[int | None]) -> None:
        """Load into `known` those of these entries that it lacks."""
        if missing := {seq for seq in seqs if seq and seq not in known}:
            known.update((entry.seq, entry) for entry in numbered(campaign_id, missing))

    fetch({entry.parent for entry in entries if isinstance(entry.facts, Contest | Order)})
    fetch({entry.facts.call for entry in known.values() if isinstance(entry.facts, Throw)})
    return {entry.facts.call: seq for seq, entry in known.items() if isinstance(entry.facts, Called)}


def visible_threads(seat: Seat, threads: Iterable[Thread]) -> list[Thread]:
    """Cut each thread down to what this seat may see.

    An answer whose call it may not see is an item of its own.
    """
    seen = (Thread(*([e for e in part if seat.sees(e.audience)] for part in thread)) for thread in threads)
    return [thread for thread in seen if thread.calls]


def waited_for(seat: Seat, threads: Sequence[Thread]) -> set[tuple[str, str]]:
    """Return the keys of the call and the character for each answer that is still awaited."""
    if not threads:
        return set()
    asks = Ask.objects.visible_to(seat).filter(call__key__in=[thread.key for thread in threads])
    waiting = asks.filter(call__open=True, answer=None, character__retired=False)
    return set(waiting.values_list("call__key", "character__key"))


def thread_item(thread: Thread, context: CardContext, waiting: set[tuple[str, str]]) -> Markup:
    """Draw a call as one item, with a row for each character who was asked."""
    feed = macros("rolls/_entries.html")
    first = thread.calls[0]
    in_order = sorted(thread.results, key=lambda entry: entry.seq)
    answers = {entry.character: entry for entry in in_order if isinstance(entry.facts, Throw)}
    asked = {each.character: (entry, each) for entry, each in thread.asked}
    characters = list(asked | answers)

    def row(character: str) -> Markup:
        """Draw a character's answer to the call, or their unanswered row."""
        if character in answers:
            return item(answers[character], context, in_call=True)
        return Markup(feed.unanswered(*asked[character], context, (thread.key, character) in waiting))

    ends = [
        entry
        for entry in in_order
        if isinstance(entry.facts, Contest) or (isinstance(entry.facts, Order) and not entry.voided)
    ]
    audiences = {context.audience(entry) for entry in thread.calls}
    if any(entry.audience == TABLE for entry in thread.calls):
        audiences = {""}
    drawn = feed.call(
        first,
        context,
        said=sentences.sentence(first, context.names, first.words.get("task", "")),
        asked=[each for _, each in asked.values()],
        audience=audiences.pop() if len(audiences) == 1 else "Each roller and GMs",
        holds=sorted(entry.seq for entry in thread.entries),
        rows=[*map(row, characters[:MOST_ROWS]), *(item(entry, context, in_call=True) for entry in ends)],
        left_out=len(characters[MOST_ROWS:]),
    )
    return Markup(drawn)
