"""Taking back again, in a restored site, whatever the record says was taken back."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.contrib.auth.hashers import is_password_usable

from campaigns import kinds
from campaigns.access import anyone_in, outranks
from campaigns.log.amend import strike_in_bulk
from campaigns.log.append import lock
from campaigns.log.format import TABLE
from campaigns.log.pen import Pen, pen_for
from campaigns.models import Campaign, Role, Seat
from campaigns.services.seats import vacate
from common import db, text
from notify.discord.services import disconnect
from story.kinds import is_post
from story.striking import strike_words
from twofold.accounts.deleting import delete_account, empty_for_good, strike_words_of
from twofold.accounts.models import User, certain
from twofold.accounts.services import set_password
from twofold.backups import taken_back_file
from twofold.backups.recording import DISCORD_CHANGES, SEATINGS, record_password
from twofold.backups.taken_back_file import Deletion, DiscordChange, Line, SeatErasure, Seating, Strike, only


@dataclass
class Repeated:
    """What was done again. The lists hold names, for the host."""

    # Whether the record has anything on this site.
    known: bool = False
    passwords: list[str] = field(default_factory=list)
    deleted: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    roles: list[str] = field(default_factory=list)
    disconnected: list[str] = field(default_factory=list)
    struck: int = 0


def take_back_again() -> Repeated:
    """Repeat the removals, deletions, changes of password, strikes and disconnections in the record.

    It can be run again after a stop, and does nothing twice.
    """
    lines = taken_back_file.binding(taken_back_file.read(), set(_restores()))
    by_campaign = defaultdict(list)
    for line in lines:
        by_campaign[getattr(line, "campaign", "")].append(line)
    campaigns = Campaign.objects.filter(deleting=False).order_by("pk")
    done = Repeated(known=any(campaign.key in by_campaign for campaign in campaigns))
    heads = {campaign.pk: campaign.seq for campaign in campaigns}
    for campaign in campaigns:
        _reseat(campaign, only(Seating, by_campaign[campaign.key]), done)
    _delete_accounts(only(Deletion, lines), done)
    _carry_passwords(lines, done)
    for campaign in campaigns.all():
        _erase_seats(campaign, only(SeatErasure, by_campaign[campaign.key]))
        _strike(campaign, only(Strike, by_campaign[campaign.key]))
        _disconnect(campaign, only(DiscordChange, by_campaign[campaign.key]), done)
        done.struck += campaign.entries.filter(kind=kinds.Struck.kind, seq__gt=heads[campaign.pk]).count()
    return done


def let_stand() -> None:
    """Records that the host wants the site as it was. Call it once each log tells of the restore.

    Later restores then spare this site's backups, or an account that a thief deleted would go again.
    """
    logs = Campaign.objects.filter(deleting=False)
    newest = [taken_back_file.hash_of(campaign.entries.get(seq=campaign.seq).header) for campaign in logs]
    taken_back_file.merge([taken_back_file.AsItWas(headers=tuple(newest))])
    recorded = taken_back_file.newest_passwords(taken_back_file.read())
    for user in User.objects.all():
        for line in [recorded[trace] for trace in user.traces if trace in recorded][:1]:
            if line.hashed != user.password:
                user.password_chosen = line.at
                set_password(user=user, hashed=user.password)


def _restores() -> Iterator[str]:
    """Yield the hash of every entry that tells of a restore."""
    for campaign in Campaign.objects.all():
        restored = campaign.entries.filter(kind=kinds.BackupRestored.kind)
        yield from map(taken_back_file.hash_of, restored.values_list("header", flat=True))


@contextmanager
def _as_host(campaign: Campaign) -> Iterator[Pen]:
    """A GM's pen, whose entries name no seat."""
    with db.atomic():
        yield Pen(anyone_in(lock(campaign.pk), "", Role.GM.value))


def _reseat(campaign: Campaign, lines: list[Seating], done: Repeated) -> None:
    """Repeat a campaign's removals and changes of role.

    Nobody gets back a seat or a role that they lost. A role is raised only if no GM is left.
    """
    with _as_host(campaign) as pen:
        seatings = pen.campaign.entries.filter(kind__in=SEATINGS).order_by("seq")
        settled = {entry.facts_as(kinds.AboutSeat).seat: entry.at for entry in seatings}
        seated = pen.campaign.seats.exclude(user=None).order_by("pk")
        due = {seat: _role_due(seat, lines, since=settled.get(seat.key, "")) for seat in seated}
        has_gm = any(seat.is_gm and role == Role.GM for seat, role in due.items())
        for seat, role in due.items():
            if not role:
                _remove(pen, seat)
                done.removed.append(f"{seat.name} from “{campaign.name}”")
            elif outranks(seat.role, role) or (role == Role.GM and not has_gm):
                changed = {"seat": seat.key, "before": seat.role, "after": role}
                pen.append(kinds.RoleChanged.model_validate(changed))
                db.update(seat, role=role)
                done.roles.append(f"{seat.name} is a {Role(role).label} in “{campaign.name}”")


def _role_due(seat: Seat, lines: list[Seating], *, since: str) -> str:
    """Return the latest role of a seat's holder, or nothing if they have gone."""
    traces = certain(seat.user.traces if seat.user else ())
    theirs = [
        line
        for line in lines
        if line.at > since
        and (not traces.isdisjoint(line.account) or (line.seat == seat.key and not line.role))
    ]
    return max(theirs, key=lambda line: (line.at, line.seq)).role if theirs else seat.role


def _remove(pen: Pen, seat: Seat) -> None:
    """Log a seat's removal, and vacate it."""
    pen.append(kinds.SeatRemoved(seat=seat.key))
    vacate(seat)


def _delete_accounts(lines: list[Deletion], done: Repeated) -> None:
    """Delete again the accounts that the record says were deleted, but for some doubtful matches."""
    by_trace = defaultdict(list)
    for line in lines:
        for trace in certain(line.account) or line.account:
            by_trace[trace].append(line)
    for user in User.objects.order_by("pk"):
        found = [line for trace in user.traces for line in by_trace.get(trace, ())]
        if not found:
            continue
        shared = [seat for seat in user.seats.all() if seat.campaign.seats.exclude(user=None).count() > 1]
        # An id alone may have been someone else's, but whoever deleted an account also left its campaigns.
        has_left = Seat.objects.filter(former_user=user).exists()
        if shared and not has_left and not any(certain(line.account) for line in found):
            continue
        for seat in shared:
            with _as_host(seat.campaign) as pen:
                _remove(pen, seat)
        delete_account(user=user, strike=any(line.struck for line in found), heirs={})
        done.deleted.append(user.name)


def _carry_passwords(lines: list[Line], done: Repeated) -> None:
    """Give each account its newest recorded password."""
    recorded = taken_back_file.newest_passwords(lines)
    for user in User.objects.order_by("pk"):
        theirs = [recorded[trace] for trace in user.traces if trace in recorded]
        if line := max(theirs, key=lambda each: each.at, default=None):
            done.known = True
            if user.is_guest and not is_password_usable(line.hashed):
                continue
            if line.at >= user.password_chosen and line.hashed != user.password:
                with db.atomic():
                    db.update(user, password=line.hashed, password_chosen=line.at)
                    record_password(user)
                    if user.is_guest:
                        _name_former_guest(user)
                done.passwords.append(user.name)


def _name_former_guest(user: User) -> None:
    """Make a full account of a guest who chose a password after the backup.

    The record holds no names, so they sign in by their name at the table, numbered if it is taken.
    """
    name = text.told_apart(user.name, User.objects.filter(guest_of="").values_list("name", flat=True))
    db.update(user, name=name, name_key=text.name_key(name), guest_of="")


def _erase_seats(campaign: Campaign, lines: list[SeatErasure]) -> None:
    """Erase again the words of seats whose people struck them.

    It deals with those that have no account in this backup, or whose account is not known to have struck its
    words.
    """
    for seat in campaign.seats.filter(key__in={line.seat for line in lines}, user=None, former_user=None):
        if not campaign.entries.filter(kind=kinds.SeatStruck.kind, seat=seat.key).exists():
            strike_words_of(seat)
            with db.atomic():
                empty_for_good(pen_for(seat), struck=True)


def _strike(campaign: Campaign, lines: list[Strike]) -> None:
    """Repeat a campaign's strikes.

    The oldest goes first, so that a post takes with it any edit that only this backup has.
    """
    with _as_host(campaign) as pen:
        for line in sorted(lines, key=lambda each: each.seq):
            for entry in pen.campaign.entries.filter(seq=line.seq, struck=None):
                if taken_back_file.hash_of(entry.header) != line.header:
                    continue
                is_whisper = is_post(entry.facts) and entry.audience != TABLE
                if entry.words and (is_whisper or not line.bulk):
                    strike_words(pen, seq=entry.seq)
                else:
                    strike_in_bulk(pen.campaign, None, [entry.seq])


def _disconnect(campaign: Campaign, lines: list[DiscordChange], done: Repeated) -> None:
    """Disconnect Discord if its settings have changed since the backup.

    The record holds no address, so the channel must be connected again.
    """
    with _as_host(campaign) as pen:
        last = pen.campaign.entries.filter(kind__in=DISCORD_CHANGES).order_by("seq").last()
        if last and any(line.at > last.at for line in lines):
            disconnect(pen)
            if pen.entries:
                done.disconnected.append(f"“{campaign.name}”")
