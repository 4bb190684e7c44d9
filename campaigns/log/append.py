"""The one function that adds to a log."""

import logging
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta

from campaigns.kinds import ClockWentBack
from campaigns.log import format
from campaigns.log.columns import columns
from campaigns.log.format import GMS, TABLE
from campaigns.log.kinds import Facts
from campaigns.log.wake import wake
from campaigns.models import Campaign, Entry, Seat
from campaigns.sessions.following import follow
from campaigns.signals import entry_appended
from common import db
from common.errors import Conflict

# Clocks are corrected by small steps all the time, and servers that share a database differ a little.
CLOCK_SLACK = timedelta(minutes=10)

logger = logging.getLogger(__name__)


def now() -> str:
    """The present time as the log writes it: ISO 8601 in UTC, to the millisecond."""
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def lock(campaign_id: int) -> Campaign:
    """Lock and load a campaign, for the few writers with no seat yet. Call it inside `db.atomic`."""
    return Campaign.objects.select_for_update(no_key=True).get(pk=campaign_id)


def append(
    campaign: Campaign,
    seat: Seat | None,
    facts: Facts,
    *,
    words: Mapping[str, str] | None = None,
    audience: str = TABLE,
) -> Entry:
    """Add an entry to a campaign's log, and wake its streams on commit.

    The caller holds the campaign's lock, and loaded the campaign after taking it.
    """
    if campaign.archived and not facts.while_archived:
        raise Conflict("This campaign is archived, so it is read-only. A GM can reopen it in Settings.")
    words = {name: text for name, text in (words or {}).items() if text}
    for name, text in words.items():
        if len(text) > facts.words.get(name, 0):
            raise ValueError(f"A “{facts.kind}” entry does not declare “{name}” words of this length.")
    logged = {"kind": facts.kind, "audience": audience, **facts.model_dump(exclude_defaults=True)}
    clock = now()
    previous_at = ""
    if _well_before(clock, campaign.at):
        # A header's time never goes back, so the facts carry the clock's until it has caught up.
        logged["clock"] = clock
        previous_at = campaign.entries.get(seq=campaign.seq).at
    seq = campaign.seq + 1
    at = max(clock, campaign.at)
    key = seat.key if seat and seat.key else None
    parts = format.compose(seq=seq, at=at, seat=key, previous=campaign.head, facts=logged, words=words)
    is_open = audience == TABLE
    turned = follow(campaign, seq, format.time_of(at, logged), facts if is_open else None)
    entry = Entry.objects.create(
        campaign_id=campaign.pk,
        seq=seq,
        at=format.time_of(at, logged),
        seat=key or "",
        header=parts.header,
        facts_text=parts.facts,
        words_text=parts.words,
        turns_session=(turned and is_open) or None,
        **columns(logged, words),
    )
    db.update(campaign, seq=seq, at=at, head=format.digest("header", parts.header), pace=campaign.pace)
    entry_appended.send(Entry, entry=entry)
    wake(campaign.pk)
    if _well_before(clock, previous_at):
        logger.warning(
            "This computer’s clock says %s, but campaign %s has an entry dated %s. Check the clock.",
            clock,
            campaign.key,
            previous_at,
        )
        append(campaign, None, ClockWentBack(before=previous_at, after=clock), audience=GMS)
    return entry


def _well_before(time: str, other: str) -> bool:
    """Whether `time` is more than `CLOCK_SLACK` before `other`."""
    return time < other and datetime.fromisoformat(other) - datetime.fromisoformat(time) > CLOCK_SLACK
