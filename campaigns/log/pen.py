"""Changing a campaign: one transaction, the lock first, then permission, and each request once."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from django.utils.crypto import salted_hmac

from campaigns.access import Person, require, seat_in
from campaigns.log.append import append, lock
from campaigns.log.format import TABLE, RawFacts
from campaigns.log.kinds import Facts
from campaigns.models import Campaign, Entry, Receipt, Role, Seat
from common import db
from common.errors import Conflict, Refused

_NONCE = re.compile(r"[ -~]{16,64}")


@dataclass
class Pen:
    """A seat's right to change its campaign, while the lock is held. Services take one first."""

    seat: Seat
    entries: list[Entry] = field(default_factory=list)

    @property
    def campaign(self) -> Campaign:
        return self.seat.campaign

    def require(self, role: Role) -> None:
        require(self.seat, role)

    def append(
        self,
        kind: Facts | str,
        facts: RawFacts | None = None,
        *,
        words: RawFacts | None = None,
        audience: str = TABLE,
    ) -> Entry:
        if isinstance(kind, Facts):
            facts, kind = kind.model_dump(exclude_defaults=True), kind.kind
        self.entries.append(append(self.campaign, self.seat, kind, facts, words=words, audience=audience))
        return self.entries[-1]


class Retry(NamedTuple):
    nonce: str
    request: str  # Any text that differs when the request does.


@contextmanager
def writing(user: Person, campaign: str, role: Role = Role.PLAYER) -> Iterator[Pen]:
    with db.atomic():
        if not db.is_sqlite():  # SQLite's transaction is itself the lock.
            db.run("SELECT 1 FROM campaigns_campaign WHERE key = %s FOR NO KEY UPDATE", campaign)
        yield Pen(seat_in(user, campaign, role))


def pen_for(seat: Seat) -> Pen:
    """The seat as it stands under its campaign's lock, even if it is empty. Call it inside `db.atomic`."""
    return Pen(lock(seat.campaign_id).seats.get(pk=seat.pk))


def write(
    user: Person,
    campaign: str,
    act: Callable[[Pen], object],
    *,
    role: Role = Role.PLAYER,
    retry: Retry | None = None,
) -> Pen:
    """Act and commit. A retry does not act: its pen holds the entries of the first time."""
    with writing(user, campaign, role) as pen:
        if retry is None:
            act(pen)
        else:
            _once(pen, retry, act)
    return pen


def _once(pen: Pen, retry: Retry, act: Callable[[Pen], object]) -> None:
    if not _NONCE.fullmatch(retry.nonce):
        raise Refused("A nonce is 16 to 64 printable ASCII characters.", field="nonce")
    # Keyed, so that struck words cannot be guessed from a receipt.
    asked = retry.request.encode(errors="replace")
    request = salted_hmac("receipt", asked, algorithm="sha256").hexdigest()[:16]
    for receipt in db.select(Receipt, "WHERE seat_id = %s AND nonce = %s", pen.seat.pk, retry.nonce):
        if receipt.request != request:
            raise Conflict("That nonce was already used for a different request. Send a new one.")
        made = Entry.objects.filter(campaign=pen.campaign, seq__range=(receipt.first, receipt.last))
        pen.entries = list(made.order_by("seq"))
        return
    act(pen)
    if pen.entries:
        first, last = pen.entries[0].seq, pen.entries[-1].seq
        db.insert(Receipt(seat_id=pen.seat.pk, nonce=retry.nonce, request=request, first=first, last=last))
