"""Which impacts stand applied. The log alone says so."""

from collections.abc import Iterable

from campaigns.models import Entry
from rolls.aim_kinds import ImpactApplied, ImpactUndone
from rolls.aiming.facts import Impact
from rolls.kinds import Throw
from rolls.services.judgings import first_seq


def impact_in(entry: Entry) -> Impact | None:
    """What an entry's success does, if it is an aimed roll that does anything."""
    return entry.facts.impact if isinstance(entry.facts, Throw) else None


def applications(entries: Iterable[Entry]) -> dict[int, ImpactApplied]:
    """How each roll's impact was applied, by the roll's seq. With no impact among them, it makes no query.

    It belongs to the roll, so whoever sees the roll may know it.
    """
    rolls = [entry for entry in entries if impact_in(entry)]
    if not rolls:
        return {}
    about = Entry.objects.filter(campaign_id=rolls[0].campaign_id, parent__in={*map(first_seq, rolls)})
    # Sorted here, or SQLite would walk the log in order.
    found = sorted(about.order_by(), key=lambda entry: entry.seq)
    latest = {
        each.parent: each.facts for each in found if isinstance(each.facts, ImpactApplied | ImpactUndone)
    }
    standing = {roll.seq: latest.get(first_seq(roll)) for roll in rolls}
    return {seq: facts for seq, facts in standing.items() if isinstance(facts, ImpactApplied)}


def impacts_in_words(entries: Iterable[Entry]) -> dict[int, str]:
    """What each roll's impact does, as a GM changed it if they did, by the roll's seq."""
    impacts = {entry: impact for entry in entries if (impact := impact_in(entry))}
    applied = applications(impacts)
    changed = {seq: facts.what for seq, facts in applied.items() if facts.changed}
    return {entry.seq: changed.get(entry.seq, impact.what) for entry, impact in impacts.items()}
