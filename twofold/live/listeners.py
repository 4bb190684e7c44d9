"""One open stream, and reading what a campaign's streams have yet to be sent."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from campaigns.log.kinds import Names
from campaigns.log.reading import following
from campaigns.models import Entry, Seat
from common import db
from twofold.live.sign_ins import SignedIn, still_good

BATCH = 100

# An event's data, from the entry, the seats' names and the campaign's key. It must not depend on the reader.
Render = Callable[[Entry, Names, str], str]


class Reply(NamedTuple):
    """What to send a listener, and where that leaves it."""

    chunk: bytes
    cursor: int
    more: bool = False
    last: bool = False


@dataclass(eq=False, slots=True)
class Listener:
    seat: Seat
    cursor: int
    render: Render
    # Whether the sign-in or token that opened the stream is still good.
    signed_in: SignedIn
    # For scripts, which may take every event's data for an entry.
    bare: bool = False
    # Whether the log or the listener's access may have changed since it was last read for.
    stale: bool = True
    waiting: "asyncio.Future[Reply] | None" = field(default=None, repr=False)

    def notice(self, name: str, data: str = "") -> bytes:
        """Anything that is not an entry: a named event for a page, a comment for a script."""
        lines = f": {name} {data}".rstrip() if self.bare else f"event: {name}\ndata: {data}"
        return f"{lines}\n\n".encode()


def _why_ended(listener: Listener, signed_in: bool, holders: dict[int, tuple[int | None, str]]) -> str:
    if not signed_in:
        return "signed-out"
    user_id, role = holders.get(listener.seat.pk, (None, ""))
    if user_id != listener.seat.user_id:
        return "removed"
    return "role" if role != listener.seat.role else ""


def read(campaign_id: int, listeners: list[Listener]) -> list[Reply]:
    """It changes no listener, so a read that fails can be tried again."""
    batches = {
        cursor: following(campaign_id, cursor, BATCH)
        for cursor in {listener.cursor for listener in listeners}
    }
    # Access is read after the entries, so nobody gets one written after they lost it.
    seats = db.run(
        "SELECT id, user_id, role, key, name FROM campaigns_seat WHERE campaign_id = %s", campaign_id
    )
    holders = {pk: (user_id, role) for pk, user_id, role, _, _ in seats}
    names = {key: name for *_, key, name in seats}
    good = still_good({listener.signed_in for listener in listeners})
    rendered: dict[tuple[Render, int, str], bytes] = {}

    def message(listener: Listener, entry: Entry) -> bytes:
        # With the audience, because an entry may be revealed between two batches.
        if (key := (listener.render, entry.seq, entry.audience)) not in rendered:
            data = listener.render(entry, names, listener.seat.campaign.key)
            lines = data.replace("\r", "").replace("\n", "\ndata: ")
            rendered[key] = f"id: {entry.seq}\ndata: {lines}\n\n".encode()
        return rendered[key]

    def reply(listener: Listener) -> Reply:
        if reason := _why_ended(listener, listener.signed_in in good, holders):
            return Reply(listener.notice("end", reason), listener.cursor, last=True)
        batch = batches[listener.cursor]
        chunk = b"".join(message(listener, entry) for entry in batch if listener.seat.sees(entry.audience))
        return Reply(chunk, batch[-1].seq if batch else listener.cursor, more=len(batch) == BATCH)

    return [reply(listener) for listener in listeners]
