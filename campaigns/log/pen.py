"""Changing a campaign: one transaction, the lock first, then permission, and each request once."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple, TypeVar, cast

from django.utils.crypto import salted_hmac

from campaigns.access import Person, require, seat_in
from campaigns.log import statements
from campaigns.log.append import append, lock
from campaigns.log.format import TABLE
from campaigns.log.kinds import Facts
from campaigns.models import Campaign, Entry, Receipt, Role, Seat
from common import db
from common.errors import Conflict, Refused

_NONCE = re.compile(r"[ -~]{16,64}")

Outcome = TypeVar("Outcome")


class _Unready(Exception):
    """Ends a try, so that `write` can do some slow work with no lock held."""

    def __init__(self, name: Hashable, work: Callable[[], object]) -> None:
        self.name = name
        self.work = work


@dataclass
class Pen:
    """A seat's right to change its campaign, while the lock is held. Services take one first."""

    seat: Seat
    entries: list[Entry] = field(default_factory=list)
    # Whatever the reply needs that the entries do not hold. A resend gets it back.
    answer: str = ""
    # The names of what it has changed with no entry.
    unlogged: list[str] = field(default_factory=list)
    # What outlasts a try that `without_lock` ends. Only a pen from `write` can try again.
    kept: dict[Hashable, Any] = field(default_factory=dict)
    may_try_again: bool = False

    @property
    def campaign(self) -> Campaign:
        return self.seat.campaign

    def require(self, role: Role) -> None:
        """Refuse unless the acting seat has at least this role."""
        require(self.seat, role)

    def without_lock(self, name: Hashable, work: Callable[[], Outcome]) -> Outcome:
        """Return the outcome of slow reading that only the act can tell is needed.

        The first time, the transaction is undone, the work is done, and the act starts again.
        """
        if name not in self.kept:
            if self.may_try_again:
                raise _Unready(name, work)
            self.kept[name] = work()
        return cast(Outcome, self.kept[name])

    def append(self, facts: Facts, *, words: Mapping[str, str] | None = None, audience: str = TABLE) -> Entry:
        """Append an entry to the log as the acting seat, and keep it in `entries`."""
        self.entries.append(append(self.campaign, self.seat, facts, words=words, audience=audience))
        return self.entries[-1]


class Retry(NamedTuple):
    """A nonce, and texts by which to know its request again. A resend is one that shares any of them."""

    nonce: str
    # Made only of what was sent, so that it is the same in every release.
    request: str
    # The same for requests that are written differently and mean the same.
    meaning: str = ""
    # What earlier releases made of it. These are read only if neither of the others fits.
    former: Iterable[str] = ()

    @property
    def digests(self) -> list[str]:
        """The hashes of the request and of its meaning, leaving out either if it is empty."""
        return [_digest(text) for text in (self.request, self.meaning) if text]

    def repeats(self, receipt: Receipt) -> bool:
        """Whether this is the same request as the one that made the receipt."""
        kept = receipt.request.split()
        return any(digest in kept for digest in chain(self.digests, map(_digest, self.former)))


def _digest(request: str) -> str:
    """Hash a request with the site's key, so that struck words cannot be guessed from a receipt."""
    return salted_hmac("receipt", request.encode(errors="replace"), algorithm="sha256").hexdigest()[:16]


@contextmanager
def writing(user: Person, campaign: str, role: Role = Role.PLAYER) -> Iterator[Pen]:
    """Open a transaction, lock the campaign, check the person's role and yield their pen."""
    with db.atomic():
        yield Pen(seat_in(user, campaign, role, lock=True))


def pen_for(seat: Seat) -> Pen:
    """Lock a seat's campaign and return the seat's pen, even if it is empty. Call it in `db.atomic`."""
    return Pen(lock(seat.campaign_id).seats.get(pk=seat.pk))


def write(
    user: Person,
    campaign: str,
    act: Callable[[Pen], object],
    *,
    role: Role = Role.PLAYER,
    retry: Retry | None = None,
) -> Pen:
    """Act and commit. A resend does not act: its pen holds the entries and the answer of the first time."""
    kept: dict[Hashable, Any] = {}
    while True:
        try:
            return _try(user, campaign, act, role, retry, kept)
        except _Unready as unready:
            kept[unready.name] = unready.work()


def _try(
    user: Person,
    campaign: str,
    act: Callable[[Pen], object],
    role: Role,
    retry: Retry | None,
    kept: dict[Hashable, Any],
) -> Pen:
    """Make one try at `write`, in one transaction."""
    with writing(user, campaign, Role.SPECTATOR) as pen:
        pen.kept = kept
        pen.may_try_again = True
        # Before the role, which the first send may itself have given up.
        if retry and (receipt := receipt_for(user, campaign, retry)):
            made = pen.campaign.entries.filter(seat=pen.seat.key, seq__range=(receipt.first, receipt.last))
            return Pen(pen.seat, list(made.order_by("seq")), receipt.answer)
        pen.require(role)
        first = pen.campaign.seq + 1
        act(pen)
        if retry:
            Receipt.objects.create(
                user_id=user.pk,
                campaign_key=campaign,
                nonce=retry.nonce,
                request=" ".join(retry.digests),
                first=first,
                last=pen.campaign.seq,
                answer=pen.answer,
            )
    return pen


def receipt_for(user: Person, campaign: str, retry: Retry) -> Receipt | None:
    """Return the receipt of this request's first send, if any. Refuse a bad or reused nonce."""
    if not _NONCE.fullmatch(retry.nonce):
        raise Refused("A nonce is 16 to 64 printable ASCII characters.", field="nonce")
    receipt = statements.receipt_of(user.pk, campaign, retry.nonce)
    if receipt and not retry.repeats(receipt):
        raise Conflict("That nonce was already used for a different request. Send a new one.")
    return receipt
