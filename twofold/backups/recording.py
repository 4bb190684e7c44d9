"""Keeping the record in step with the database.

A change is recorded just after it commits. The database knows all that the record does of its own history, so
`catch_up` mends whatever a crash or a full disk left out, and adds what came before there was a record.
"""

import logging
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from django.db import transaction

from campaigns import kinds
from campaigns.log.reading import in_order, numbered
from campaigns.models import Campaign, Entry, Seat
from notify.discord.kinds import DiscordConnected, DiscordMirrored
from twofold.accounts.models import DeletedAccount, User
from twofold.backups import taken_back_file
from twofold.backups.taken_back_file import (
    Deletion,
    DiscordChange,
    Line,
    Password,
    SeatErasure,
    Seating,
    Strike,
)

SEATINGS = (kinds.Joined.kind, kinds.RoleChanged.kind, kinds.SeatRemoved.kind, kinds.Left.kind)
DISCORD_CHANGES = (DiscordConnected.kind, DiscordMirrored.kind)
_RECORDED = (kinds.Struck.kind, kinds.SeatStruck.kind, *SEATINGS, *DISCORD_CHANGES)

logger = logging.getLogger(__name__)


def catch_up() -> None:
    """Add to the record whatever the database knows and the record lacks."""
    taken_back_file.merge(known_lines())


def known_lines() -> list[Line]:
    """All that the database knows to have been taken back."""
    lines: list[Line] = [*map(_password, User.objects.order_by("pk"))]
    lines += map(_deletion, DeletedAccount.objects.order_by("pk"))
    for campaign in Campaign.objects.filter(deleting=False).order_by("pk"):
        for kind in _RECORDED:
            for batch in in_order(campaign.entries.filter(kind=kind)):
                lines += _lines_of(campaign, batch)
    return lines


def record_entry(entry: Entry, **signal: Any) -> None:
    """Add an entry to the record once it commits, if a restore must not undo it."""
    if entry.kind in _RECORDED:
        _on_commit(lambda: list(_lines_of(entry.campaign, [entry])))


def record_password(user: User) -> None:
    """Add an account's new password to the record once it commits."""
    _on_commit(lambda: [_password(user)])


def record_deletion(deleted: DeletedAccount) -> None:
    """Add an account's deletion to the record once it commits."""
    _on_commit(lambda: [_deletion(deleted)])


def _on_commit(lines: Callable[[], Sequence[Line]]) -> None:
    """Add lines to the record once the transaction commits. A failure is logged, not raised."""

    def add() -> None:
        try:
            taken_back_file.add(lines())
        except Exception:
            # The change is committed, so its request must still succeed.
            logger.exception("Could not add to %s, and will catch up within an hour.", taken_back_file.path())

    transaction.on_commit(add)


def _password(user: User) -> Password:
    """The record's line for a user's present password."""
    return Password(account=user.traces, hashed=user.password, at=user.password_chosen)


def _deletion(deleted: DeletedAccount) -> Deletion:
    """The record's line for a deleted account."""
    return Deletion(account=deleted.traces, struck=deleted.struck)


def _lines_of(campaign: Campaign, entries: list[Entry]) -> Iterator[Line]:
    """Yield the record's lines for these entries: strikes, changes to seats and changes to Discord."""
    strikes = {each.facts.target: each.facts for each in entries if isinstance(each.facts, kinds.Struck)}
    for struck in numbered(campaign.pk, strikes):
        header = taken_back_file.hash_of(struck.header)
        bulk = strikes[struck.seq].bulk
        yield Strike(campaign=campaign.key, seq=struck.seq, header=header, bulk=bulk)
    for entry in entries:
        facts = entry.facts
        if isinstance(facts, kinds.SeatStruck):
            yield SeatErasure(campaign=campaign.key, seat=facts.seat)
        elif not entry.seat:
            continue  # A restore repeated something, and this is not the time at which it was done.
        elif isinstance(facts, kinds.AboutSeat):
            yield _seating(campaign.seats.get(key=facts.seat), entry)
        elif entry.kind in DISCORD_CHANGES:
            yield DiscordChange(campaign=campaign.key, at=entry.at)


def _seating(seat: Seat, entry: Entry) -> Seating:
    """The record's line for an entry about a seat, with its holder and role."""
    facts = entry.facts
    holder = seat.user or seat.former_user
    role = facts.after if isinstance(facts, kinds.RoleChanged) else getattr(facts, "role", "")
    account = holder.traces if holder and entry.seq > seat.since else ()
    return Seating(
        campaign=seat.campaign.key, seat=seat.key, account=account, at=entry.at, seq=entry.seq, role=role
    )
