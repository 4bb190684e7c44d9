"""Words are never copied between entries, so some rolls have their task in another."""

from collections.abc import Iterable, Sequence

from campaigns import db
from campaigns.log.format import Facts
from campaigns.models import Entry


def task_seq(facts: Facts) -> int:
    """The call that a roll answers, or the roll that was re-judged, or else 0."""
    return int(facts.get("call") or facts.get("first") or 0) if "faces" in facts else 0


def tasks_at(campaign_id: int, seqs: Iterable[int], audiences: Sequence[str] | None) -> dict[int, str]:
    """By seq, from those of the entries that are in these audiences. None stands for all of them."""
    if not (wanted := sorted(set(seqs) - {0})):
        return {}
    entries = db.select(
        Entry, f"WHERE campaign_id = %s AND seq IN ({db.places(wanted)})", campaign_id, *wanted
    )
    seen = (entry for entry in entries if audiences is None or entry.audience in audiences)
    return {entry.seq: entry.words.get("task", "") for entry in seen}
