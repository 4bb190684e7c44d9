"""The history's filters, as an address gives them and as the log is searched by them."""

import re
from collections.abc import Mapping
from datetime import UTC, date, datetime, time, timedelta
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from campaigns.log.format import KEY
from campaigns.log.kinds import KINDS, MAX_SEQ
from campaigns.log.search import Wanted
from campaigns.models import Campaign
from common import db, text
from common.errors import Refused
from rolls.feed.explain import OUTCOME_NAMES

NAMES = ("q", "character", "player", "rating", "outcome", "kind", "session", "from", "to", "before")
MAX_SEARCH = 200
MAX_WORDS = 12

# A family, such as `sheet`, stands for every kind that starts with it.
FAMILIES = {
    "roll": "Rolls",
    "sheet": "Sheet changes",
    "say": "Things said",
    "call": "Calls",
    "contest": "Contests",
    "order": "Orders",
    "rejudge": "Re-judgings",
    "void": "Voids",
    "reveal": "Reveals",
    "strike": "Strikes",
    "character": "Characters",
    "note": "Notes",
    "session": "Game sessions",
    "seat": "People",
    "invite": "Invites",
    "template": "The template",
    "campaign": "Settings",
}

# A binary search for the first entry from a time on, which works because time never runs backward in a log.
_FIRST_FROM = (
    "WITH RECURSIVE bounds(low, high) AS (SELECT 1, CAST(%s AS integer) UNION ALL SELECT "
    "CASE WHEN at < %s THEN seq + 1 ELSE low END, CASE WHEN at < %s THEN high ELSE seq END "
    "FROM bounds JOIN campaigns_entry ON campaign_id = %s AND seq = low + (high - low) / 2 WHERE low < high) "
    "SELECT max(low) FROM bounds"
)


class Filters(NamedTuple):
    q: str = ""
    character: str = ""
    player: str = ""
    rating: str = ""
    outcome: str = ""
    kind: str = ""
    session: int | None = None
    since: date | None = None
    until: date | None = None
    before: int | None = None

    @classmethod
    def sent(cls, query: Mapping[str, Any]) -> "Filters":
        given = {name: "" if query.get(name) is None else str(query[name]).strip() for name in NAMES}
        filters = cls(
            q=text.clean(given["q"], field="q", limit=MAX_SEARCH, label="The search"),
            character=_key(given["character"], "character"),
            player=_key(given["player"], "player"),
            rating=text.clean(given["rating"], field="rating"),
            outcome=given["outcome"] and text.one_of(given["outcome"], list(OUTCOME_NAMES), field="outcome"),
            kind=given["kind"],
            session=_number(given["session"], "session"),
            since=_date(given["from"], "from"),
            until=_date(given["to"], "to"),
            before=_number(given["before"], "before"),
        )
        if filters.kind not in ("", *KINDS):
            text.one_of(filters.kind, list(FAMILIES), field="kind")
        if len(filters.words) > MAX_WORDS:
            raise Refused(f"Search for at most {MAX_WORDS} words at a time.", field="q")
        if filters.since and filters.until and filters.until < filters.since:
            raise Refused("The last day comes before the first. Swap them.", field="to")
        return filters

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(text.fold(self.q).split()))

    def query(self) -> dict[str, str]:
        """The reverse of `sent`."""
        return {name: str(value) for name, value in zip(NAMES, self, strict=True) if value}

    def wanted(self, campaign: Campaign) -> Wanted:
        first, last = 1, min(campaign.seq, (self.before or MAX_SEQ) - 1)
        if self.session:
            sql = "SELECT first, last FROM campaigns_gamesession WHERE campaign_id = %s AND number = %s"
            if not (found := db.run(sql, campaign.pk, self.session)):
                raise Refused(f"This campaign has no session {self.session}.", field="session")
            first, last = found[0][0], min(last, found[0][1] or last)
        if self.since:
            first = max(first, _first_from(campaign, self.since))
        if self.until:
            last = min(last, _first_from(campaign, self.until + timedelta(days=1)) - 1)
        exact = {
            "character": self.character,
            "seat": self.player,
            "rating": text.name_key(self.rating),
            "outcome": self.outcome,
        }
        columns: dict[str, tuple[str, ...]] = {column: (value,) for column, value in exact.items() if value}
        if self.kind:
            columns["kind"] = tuple(kind for kind in KINDS if self.kind in (kind, kind.partition(".")[0]))
        return Wanted(first, last, columns, self.words)


def _key(typed: str, field: str) -> str:
    if not re.fullmatch(f"({KEY})?", typed):
        raise Refused(f"The {field} filter takes a key: 12 of the digits 0 to 9 and a to f.", field=field)
    return typed


def _number(typed: str, field: str) -> int | None:
    try:
        return text.whole_number(typed, field=field, low=1, high=MAX_SEQ) if typed else None
    except Refused:
        raise Refused(f"“{field}” takes a whole number from 1 to {MAX_SEQ:,}.", field=field) from None


def _date(typed: str, field: str) -> date | None:
    try:
        day = date.fromisoformat(typed) if typed else None
    except ValueError:
        raise Refused(f"“{field}” takes a date as year-month-day, such as 2025-03-14.", field=field) from None
    if day and not 1970 <= day.year <= 9998:
        raise Refused(f"“{field}” takes a date in the years 1970 to 9998.", field=field)
    return day


def _first_from(campaign: Campaign, day: date) -> int:
    moment = datetime.combine(day, time.min, ZoneInfo(campaign.time_zone)).astimezone(UTC)
    at = f"{moment:%Y-%m-%dT%H:%M:%S}.000Z"
    return int(db.run(_FIRST_FROM, campaign.seq + 1, at, at, campaign.pk)[0][0])
