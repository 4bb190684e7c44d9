"""Which impacts stand applied. The log alone says so."""

from collections.abc import Iterable
from typing import NamedTuple

from campaigns.log.reading import numbered
from campaigns.models import Entry
from characters.kinds import RowEdited
from characters.models import Character, Row
from rolls.aim_kinds import ImpactApplied, ImpactUndone
from rolls.aiming.facts import Impact
from rolls.kinds import Throw
from rolls.services.judgings import first_seq

# Further back than this many results, a roll is taken back without applying the later ones again.
MOST_LOOKED_THROUGH = 60


class Later(NamedTuple):
    """An impact that stands applied to a tracker, after one that is being taken back."""

    applied: ImpactApplied
    audience: str
    moved_by: int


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


def applied_since(applied: ImpactApplied, edit: RowEdited, foe: Character, tracker: Row) -> list[Later]:
    """The impacts on a tracker since the one that made this edit, if they are all that has moved it since."""
    kinds = (ImpactApplied.kind, ImpactUndone.kind)
    about = Entry.objects.filter(campaign_id=foe.campaign_id, kind__in=kinds, seq__gt=applied.edit or 0)
    found = list(about.order_by("seq")[: MOST_LOOKED_THROUGH + 1])
    latest = {entry.parent: entry for entry in found if entry.parent != applied.first}
    standing = {
        entry: entry.facts
        for entry in sorted(latest.values(), key=lambda entry: entry.seq)
        if isinstance(entry.facts, ImpactApplied) and entry.facts.tracker == applied.tracker
    }
    seqs = [seq for facts in standing.values() for seq in (facts.first, facts.edit) if seq]
    logged = {entry.seq: entry.facts for entry in numbered(foe.campaign_id, seqs)}
    later = [
        Later(facts, entry.audience, getattr(logged.get(facts.edit or 0), "moved_by", 0))
        for entry, facts in standing.items()
        if (toward := getattr(logged[facts.first], "toward", None)) and toward.character == foe.key
    ]
    explained = str(int(tracker.value) - sum(each.moved_by for each in later)) == edit.after
    return later if explained and len(found) <= MOST_LOOKED_THROUGH else []
