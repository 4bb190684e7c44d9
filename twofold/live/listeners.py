"""One open stream, and reading what a campaign's streams have yet to be sent."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field

from campaigns import db
from campaigns.log.visibility import sees
from campaigns.models import Entry, Seat
from campaigns.sentences import Names

BATCH = 100

# An event's data, from the entry, the seats' names and the campaign's key. It must not depend on the reader.
Render = Callable[[Entry, Names, str], str]


@dataclass(eq=False)
class Listener:
    seat: Seat
    cursor: int
    render: Render
    # Whether the sign-in or token that opened the stream is still good.
    signed_in: Callable[[], bool]
    stale: bool = True
    ended: bool = False
    waiting: "asyncio.Future[bytes] | None" = field(default=None, repr=False)


def event(name: str, data: str) -> bytes:
    return f"event: {name}\ndata: {data}\n\n".encode()


def _why_ended(listener: Listener, now: Seat | None) -> str:
    if not listener.signed_in():
        return "signed-out"
    if now is None or now.user_id != listener.seat.user_id:
        return "removed"
    return "role" if now.role != listener.seat.role else ""


def read(campaign_id: int, listeners: list[Listener]) -> list[tuple[bytes, bool]]:
    """For each listener, what to send and whether more is waiting. Moves their cursors."""
    query = "WHERE campaign_id = %s AND seq > %s ORDER BY seq LIMIT %s"
    batches = {
        cursor: db.select(Entry, query, campaign_id, cursor, BATCH)
        for cursor in {listener.cursor for listener in listeners}
    }
    # Access is read after the entries, so nobody gets one written after they lost it.
    seats = {seat.pk: seat for seat in db.select(Seat, "WHERE campaign_id = %s", campaign_id)}
    names = {seat.key: seat.name for seat in seats.values()}
    rendered: dict[tuple[Render, int], bytes] = {}
    replies = []
    for listener in listeners:
        if reason := _why_ended(listener, seats.get(listener.seat.pk)):
            listener.ended = True
            replies.append((event("end", reason), False))
            continue
        batch, chunks = batches[listener.cursor], []
        for entry in batch:
            if sees(listener.seat, entry.audience):
                if (key := (listener.render, entry.seq)) not in rendered:
                    data = listener.render(entry, names, listener.seat.campaign.key)
                    lines = data.replace("\r", "").replace("\n", "\ndata: ")
                    rendered[key] = f"id: {entry.seq}\ndata: {lines}\n\n".encode()
                chunks.append(rendered[key])
            listener.cursor = entry.seq
        replies.append((b"".join(chunks), len(batch) == BATCH))
    return replies
