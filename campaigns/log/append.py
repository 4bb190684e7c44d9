"""The one function that adds to a log."""

from datetime import UTC, datetime

from campaigns.log import format
from campaigns.log.columns import columns
from campaigns.log.format import TABLE, RawFacts
from campaigns.log.kinds import KINDS
from campaigns.log.wake import wake
from campaigns.models import Campaign, Entry, Seat
from common import db
from common.errors import Conflict


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def lock(campaign_id: int) -> Campaign:
    """For the few writers with no seat yet. Call it inside `db.atomic`."""
    return Campaign.objects.select_for_update(no_key=True).get(pk=campaign_id)


def append(
    campaign: Campaign,
    seat: Seat | None,
    kind: str,
    facts: RawFacts | None = None,
    *,
    words: RawFacts | None = None,
    audience: str = TABLE,
) -> Entry:
    """The caller holds the campaign's lock, and loaded the campaign after taking it."""
    if campaign.archived and not KINDS[kind].while_archived:
        raise Conflict("This campaign is archived, so it is read-only. A GM can reopen it in Settings.")
    facts = {"kind": kind, "audience": audience, **(facts or {})}
    words = {name: text for name, text in (words or {}).items() if text}
    # Time never runs backward in a log, so a range of dates is a range of seqs.
    seq, at = campaign.seq + 1, max(now(), campaign.at)
    key = seat.key if seat else None
    parts = format.compose(seq=seq, at=at, seat=key, previous=campaign.head, facts=facts, words=words)
    entry = Entry(
        campaign_id=campaign.pk,
        seq=seq,
        at=at,
        seat=key or "",
        header=parts.header,
        facts_text=parts.facts,
        words_text=parts.words,
        **columns(facts, words),
    )
    db.insert(entry)
    db.update(campaign, seq=seq, at=at, head=format.digest("header", parts.header))
    wake(campaign.pk)
    return entry
