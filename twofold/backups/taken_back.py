"""What people have taken back since a backup was made, which restoring must not bring back."""

from collections.abc import Mapping
from typing import NamedTuple

from django.db.models import Max
from django.db.models.functions import Coalesce

from campaigns.access import anyone_in
from campaigns.kinds import SeatStruck, Struck
from campaigns.log.amend import erase_words, strike_in_bulk
from campaigns.log.append import append
from campaigns.log.format import GMS, TABLE
from campaigns.log.kinds import Facts
from campaigns.log.pen import Pen
from campaigns.models import Campaign, Entry, Seat
from common import db
from twofold.accounts.deleting import strike_words_of
from twofold.accounts.models import User


class Present(NamedTuple):
    """The site that is being replaced. Only columns that 1.0 had are read, since it may not be migrated."""

    # By account: its name's key and its password's hash.
    accounts: dict[int, tuple[str, str]]
    # By the keys of its campaign and its own: each seat's latest holder.
    holders: dict[tuple[str, str], int | None]
    # The campaign's key, seq and header of each struck entry, and whether it was struck in bulk.
    struck: list[tuple[str, int, str, bool]]
    # The seats of those who deleted their accounts and struck their words.
    erased: list[tuple[str, str]]
    last_written: str


def last_written() -> str:
    """The time of the newest entry in any log."""
    return Campaign.objects.aggregate(at=Max("at"))["at"] or ""


def _holders() -> dict[tuple[str, str], int | None]:
    seats = Seat.objects.values_list("campaign__key", "key", Coalesce("user", "former_user"))
    return {(campaign, key): holder for campaign, key, holder in seats}


def read_present() -> Present:
    struck, erased = [], []
    for pk, key in Campaign.objects.values_list("pk", "key"):
        log = Entry.objects.filter(campaign_id=pk)
        for text in log.filter(kind=Struck.kind).order_by("seq").values_list("facts_text", flat=True):
            facts = Struck.model_validate_json(text)
            for header in log.filter(seq=facts.target).values_list("header", flat=True):
                struck.append((key, facts.target, header, facts.bulk))
        erased += [(key, seat) for seat in log.filter(kind=SeatStruck.kind).values_list("seat", flat=True)]
    users = User.objects.values_list("pk", "name_key", "password")
    accounts = {pk: (name, password) for pk, name, password in users}
    return Present(accounts, _holders(), struck, erased, last_written())


class _HostsPen(Pen):
    def append(self, facts: Facts, *, words: Mapping[str, str] | None = None, audience: str = TABLE) -> Entry:
        return append(self.campaign, None, facts, words=words, audience=audience)


def take_back_again(present: Present) -> bool:
    """In the restored copy. Returns False, having done nothing, if that is another site's."""
    holders = _holders()
    if holders.keys().isdisjoint(present.holders):
        return False
    # An id alone may have gone to someone else since an earlier restore.
    seated = {holder for seat, holder in holders.items() if present.holders.get(seat) == holder}
    with db.atomic():
        for user in User.objects.all():
            name, password = present.accounts.get(user.pk, ("", user.password))
            if user.pk in seated or name == user.name_key:
                db.update(user, password=password)
        for campaign, key in present.erased:
            if (holder := holders.get((campaign, key))) and holder not in present.accounts:
                strike_words_of(Seat.objects.get(campaign__key=campaign, key=key))
        campaigns = Campaign.objects.in_bulk(field_name="key")
        for key, seq, header, bulk in present.struck:
            for entry in Entry.objects.filter(campaign__key=key, seq=seq, header=header, struck=None):
                if bulk:
                    strike_in_bulk(campaigns[key], None, [seq])
                else:
                    erase_words(_HostsPen(anyone_in(campaigns[key], GMS)), entry=entry)
    return True
