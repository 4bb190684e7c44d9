"""When game sessions were played, in the campaign's time zone. Only what the whole table saw dates one."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from django.db.models import OuterRef, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce, Concat

from campaigns.log import append
from campaigns.log.format import TABLE
from campaigns.log.kinds import KINDS
from campaigns.models import Campaign, Entry, GameSession
from campaigns.sessions.pace import LONGEST_SITTING, Pace, seconds
from common.errors import Refused


class When(NamedTuple):
    """The times of a session's first entry and its latest play."""

    began: datetime
    ended: datetime
    is_open: bool

    @property
    def is_by_post(self) -> bool:
        return (self.ended - self.began).total_seconds() > LONGEST_SITTING

    @property
    def days(self) -> str:
        """As in "Friday 18 December 2026", or "4 December to 18 December 2026"."""
        began, ended = self.began, self.ended
        if not self.is_by_post or began.date() == ended.date():
            return f"{began:%A} {began.day} {began:%B %Y}"
        year = "" if began.year == ended.year else f" {began.year}"
        return f"{began.day} {began:%B}{year} to {ended.day} {ended:%B %Y}"

    @property
    def hours(self) -> str:
        """As in "19:10 to 22:05". Play by post has none."""
        if self.is_by_post:
            return ""
        if self.is_open:
            return f"from {self.began:%H:%M}"
        return " to ".join(dict.fromkeys(f"{time:%H:%M}" for time in (self.began, self.ended)))

    @property
    def length(self) -> str:
        """As in "40 min" or "2½ h". Play by post has none."""
        minutes = round((self.ended - self.began) / timedelta(minutes=1))
        if self.is_by_post or minutes < 1:
            return ""
        hours, half = divmod(round(minutes / 30), 2)
        return f"{minutes} min" if minutes < 60 else f"{hours}{'½' * half} h"


def session_now(campaign: Campaign) -> int:
    """The number of the session that is being played, or 0. The clock may have ended the stored one."""
    has_ended = Pace(**campaign.pace or {}).has_ended(seconds(append.now()))
    return 0 if has_ended else campaign.session


def _open_entries(campaign: Campaign) -> QuerySet[Entry]:
    """The entries that the whole table saw as they were made."""
    return Entry.objects.filter(campaign_id=campaign.pk, audience=TABLE, revealed=None)


def dated(campaign: Campaign, sessions: QuerySet[GameSession]) -> list[GameSession]:
    """Load some of a campaign's sessions, each with its `when`."""
    entries = _open_entries(campaign)
    within = entries.filter(seq__gte=OuterRef("first"), seq__lte=Coalesce(OuterRef("last"), campaign.seq))
    # As an expression, or the database would gather every play by the index of kinds, and sort them.
    plays = within.alias(named=Concat("kind", Value(""))).filter(
        named__in=[name for name, kind in KINDS.items() if kind.play]
    )
    found = sessions.annotate(
        began=Subquery(entries.filter(seq=OuterRef("first")).values("at")),
        ended=Subquery(plays.order_by("-seq").values("at")[:1]),
    )
    zone = ZoneInfo(campaign.time_zone)
    playing = session_now(campaign)
    for session in found:
        # Its first entry is missing from a damaged log, whose history must still open.
        first = session.began or session.ended or append.now()
        began = datetime.fromisoformat(first).astimezone(zone)
        ended = datetime.fromisoformat(session.ended or first).astimezone(zone)
        session.when = When(began, ended, session.number == playing)
    return list(found)


def last_seen(campaign: Campaign, session: GameSession) -> int:
    """The seq of a session's last open entry. Its own `last` may be a hidden one."""
    within = _open_entries(campaign).filter(seq__lte=session.last or campaign.seq)
    return within.order_by("-seq").values_list("seq", flat=True).first() or session.first


def seq_from(campaign: Campaign, typed: str, *, field: str) -> int:
    """The seq of the first open entry in or after a typed minute."""
    later = _open_entries(campaign).filter(at__gte=_minute(campaign, typed, field))
    if not (entry := later.order_by("at", "seq").first()):
        raise Refused("Nothing happened at the table after that time.", field=field)
    return entry.seq


def seq_until(campaign: Campaign, typed: str, *, field: str) -> int:
    """The seq of the last open entry in or before a typed minute."""
    earlier = _open_entries(campaign).filter(at__lte=f"{_minute(campaign, typed, field)}:59.999Z")
    if not (entry := earlier.order_by("at", "seq").last()):
        raise Refused("Nothing happened at the table before that time.", field=field)
    return entry.seq


def _minute(campaign: Campaign, typed: str, field: str) -> str:
    """Turn a date and time on the campaign's clock into the start of a time of the log."""
    try:
        local = datetime.fromisoformat(typed).replace(tzinfo=ZoneInfo(campaign.time_zone))
        return local.astimezone(UTC).isoformat()[:16]
    except (ValueError, OverflowError):
        raise Refused("Give a date and a time, such as 2026-12-18 19:30.", field=field) from None
