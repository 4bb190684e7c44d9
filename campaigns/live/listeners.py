"""One open stream, and reading what a campaign's streams have yet to be sent."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from campaigns.access import anyone_in
from campaigns.live.parts import Page, changes_in, drawings_for
from campaigns.live.sign_ins import SignedIn, still_good
from campaigns.live.unlogged import changes_since
from campaigns.log.kinds import InStory, Names
from campaigns.log.statements import following, seats_of
from campaigns.log.visibility import visible_among
from campaigns.models import Entry, Seat

BATCH = 100

# An event's data, from the entry, the seats' names and its reader. `_is_personal` says which may differ.
Render = Callable[[Entry, Names, Seat], str]


class Reply(NamedTuple):
    """What to send a listener, and where that leaves it."""

    chunk: bytes
    cursor: int
    more: bool = False
    last: bool = False
    tally: str = ""


@dataclass(eq=False, slots=True)
class Listener:
    """One open stream: who reads it, how far it has come, and how its entries are written."""

    seat: Seat
    cursor: int
    render: Render
    # Whether the sign-in or token that opened the stream is still good.
    signed_in: SignedIn
    # For scripts, which may take every event's data for an entry.
    bare: bool = False
    # The parts that a page shows. A script has none.
    page: Page | None = None
    # How far its page has come among the changes that make no entry.
    tally: str = ""
    # Whether the log or the listener's access may have changed since it was last read for.
    stale: bool = True
    waiting: "asyncio.Future[Reply] | None" = field(default=None, repr=False)

    def notice(self, name: str, data: str = "") -> bytes:
        """Encode a message that is not an entry: a named event for a page, a comment for a script."""
        return f": {name} {data}".rstrip().encode() + b"\n\n" if self.bare else _event(f"event: {name}", data)


def _event(first_line: str, data: str) -> bytes:
    """Encode one server-sent event."""
    lines = data.replace("\r", "").replace("\n", "\ndata: ")
    return f"{first_line}\ndata: {lines}\n\n".encode()


def _seats(campaign_id: int) -> dict[int, Seat]:
    """Read a campaign's seats by id, with a stand-in seat at id 0 for screens."""
    seats = seats_of(campaign_id)
    return {seat.pk: seat for seat in [*seats, anyone_in(seats[0].campaign)]} if seats else {}


def _parts(seats: dict[int, Seat], seen: dict[Listener, list[Entry]]) -> dict[Listener, bytes]:
    """Draw the parts that have changed for each listener.

    Only a change that a reader may see redraws a part, or the part's arrival would give the change away.
    """
    drawn = {}
    for listener, entries in seen.items():
        seat = seats.get(listener.seat.pk)
        page = listener.page
        if seat and page and (due := page.due(changes_in(entries) + changes_since(listener.tally, seat))):
            drawn[listener] = listener.notice("parts", drawings_for(seat.campaign).markup(seat, page, due))
    return drawn


def _why_ended(listener: Listener, signed_in: bool, seat: Seat | None) -> str:
    """Return why a stream must end, or an empty string if it may go on."""
    if not signed_in:
        return "signed-out" if listener.seat.pk else "removed"
    if seat is None or seat.user_id != listener.seat.user_id:
        return "removed"
    return "role" if seat.role != listener.seat.role else ""


def _is_personal(entry: Entry, seat: Seat, batch: list[Entry]) -> bool:
    """Whether an entry must be drawn for this seat alone, as a post or a card with a GM's buttons may be.

    A post's author may edit it. Its links, which a later edit may add, depend on the reader. So does
    whose stars it has, and the part that draws them is sent before the entries of their batch.
    """
    if entry.facts.is_personal or any(later.parent == entry.seq for later in batch):
        return True
    if entry.facts.has_gm_controls:
        return seat.is_gm
    may_link = "[[" in (entry.words_text or "") or entry.seq < seat.campaign.seq
    return entry.facts.in_story is InStory.POST and (may_link or entry.seat == seat.key)


def read(campaign_id: int, listeners: list[Listener]) -> list[Reply]:
    """Read what to send each listener next. It changes none, so a failed read can be tried again."""
    cursors = {listener.cursor for listener in listeners}
    batches = {cursor: following(campaign_id, cursor, BATCH) for cursor in cursors}
    seen = {listener: visible_among(listener.seat, batches[listener.cursor]) for listener in listeners}
    drawn_for = _seats(campaign_id)
    parts = _parts(drawn_for, seen)
    # Access is read last, so nobody gets anything written after they lost it.
    seats = _seats(campaign_id) if parts else drawn_for
    names = {seat.key: seat.name for seat in seats.values() if seat.pk}
    good = still_good({listener.signed_in for listener in listeners})
    rendered: dict[tuple[Render, int, str, int | None], bytes] = {}

    def message(listener: Listener, entry: Entry) -> bytes:
        """The entry as an event for this listener, rendered once for all who see it alike."""
        seat = seats[listener.seat.pk]
        reader = seat if _is_personal(entry, seat, batches[listener.cursor]) else seats[0]
        # With the audience, because an entry may be revealed between two batches.
        if (key := (listener.render, entry.seq, entry.audience, reader.pk)) not in rendered:
            rendered[key] = _event(f"id: {entry.seq}", listener.render(entry, names, reader))
        return rendered[key]

    def reply(listener: Listener) -> Reply:
        """This listener's redrawn parts and new entries, or the notice that ends its stream."""
        if reason := _why_ended(listener, listener.signed_in in good, seats.get(listener.seat.pk)):
            return Reply(listener.notice("end", reason), listener.cursor, last=True)
        batch = batches[listener.cursor]
        # Parts go first, so that a page whose cursor has passed an entry also has what the entry changed.
        chunk = parts.get(listener, b"") + b"".join(message(listener, entry) for entry in seen[listener])
        tally = drawn_for[listener.seat.pk].tally if listener.page else ""
        if tally != listener.tally:
            chunk += listener.notice("tally", tally)
        cursor = batch[-1].seq if batch else listener.cursor
        return Reply(chunk, cursor, more=len(batch) == BATCH, tally=tally)

    return [reply(listener) for listener in listeners]
