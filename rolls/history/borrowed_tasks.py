"""Words are never copied between entries, so some rolls have their task in another."""

from collections.abc import Iterable, Sequence

from campaigns.log.format import RawFacts
from campaigns.log.reading import numbered
from campaigns.log.visibility import among


def task_seq(facts: RawFacts) -> int:
    """The call that a roll answers, or the roll that was re-judged, or else 0."""
    return int(facts.get("call") or facts.get("first") or 0) if "faces" in facts else 0


def tasks_at(campaign_id: int, seqs: Iterable[int], audiences: Sequence[str] | None) -> dict[int, str]:
    """By seq, from those of the entries that are in these audiences. None stands for all of them."""
    entries = numbered(campaign_id, set(seqs) - {0})
    return {entry.seq: entry.words.get("task", "") for entry in entries if among(audiences, entry.audience)}
