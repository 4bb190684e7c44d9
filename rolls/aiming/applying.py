"""Applying an impact to a sheet, once, and taking it back when its roll no longer succeeds."""

from contextlib import suppress

from campaigns.log.format import TABLE
from campaigns.log.lookups import fact_is
from campaigns.log.pen import Pen
from campaigns.log.visibility import entry_for
from campaigns.models import Entry, Role, Seat
from characters.aims import Aim
from characters.kinds import RowAdded, RowEdited
from characters.models import Character, Row
from characters.services import conditions, rows
from characters.sheets import MAX_TRACKER
from common import text
from common.errors import Conflict, Refused
from rolls.aim_kinds import ImpactApplied, ImpactUndone
from rolls.aiming import impacts
from rolls.aiming.facts import Impact
from rolls.aiming.standing import Later, applications, applied_since, impact_in
from rolls.kinds import RollExplained, Throw
from rolls.services.judgings import first_seq, judgings


def roll_to_apply(seat: Seat, seq: int) -> Entry:
    """For a GM, the latest judging of a roll that has an impact on someone."""
    entry = entry_for(seat, seq)
    latest = judgings(seat.campaign, seq)[-1] if entry.rejudged else entry
    if latest.voided:
        raise Conflict("That roll has been voided.")
    if not (impact_in(latest) and latest.facts_as(Throw).toward):
        raise Conflict("That is not an aimed roll with a result to apply.")
    return latest


def foe_of(roll: Entry) -> Character | None:
    """Whom a roll was aimed at, even if they have left play."""
    toward = roll.facts_as(Throw).toward
    characters = Character.objects.filter(campaign_id=roll.campaign_id)
    return characters.filter(key=toward.character).first() if toward else None


def apply_impact(
    pen: Pen, *, seq: int, change: int | str | None = None, tracker: str = "", condition: str = ""
) -> Entry:
    """Applies a roll's impact, with any of its parts changed, and returns the roll's latest judging.

    A second time does nothing, unless it asks for something else.
    """
    pen.require(Role.GM)
    roll = roll_to_apply(pen.seat, seq)
    impact = impact_in(roll)
    assert impact
    asked = _changed(impact, change, tracker, condition)
    if done := applications([roll]).get(roll.seq):
        if asked != _as_thrown(impact) and asked != (done.tracker, done.change, done.condition):
            raise Conflict(f"That has been applied already, as {done.what}.")
        return roll
    _apply(pen, roll, impact, *asked)
    return roll


def _as_thrown(impact: Impact) -> tuple[str, int, str]:
    return impact.tracker, impact.change, impact.condition


def _changed(impact: Impact, change: int | str | None, tracker: str, condition: str) -> tuple[str, int, str]:
    """Checks what a GM changed, and returns the tracker, change and condition to apply."""
    if condition := text.clean(condition, field="condition"):
        if change is not None or tracker:
            raise Refused("A result changes a tracker or gives a condition, not both.", field="condition")
        return "", 0, condition
    if change is None and not tracker:
        return _as_thrown(impact)
    typed = str(impact.change if change is None else change)
    by = text.whole_number(typed, field="change", low=-MAX_TRACKER, high=MAX_TRACKER)
    return text.clean(tracker, field="tracker") or impact.tracker, by, ""


def _apply(pen: Pen, roll: Entry, impact: Impact, tracker: str, change: int, condition: str) -> None:
    """Changes the foe's sheet and logs that. Every refusal comes before anything is saved."""
    foe = foe_of(roll)
    if foe is None or foe.retired:
        raise Conflict(f"{foe.name if foe else 'That character'} is no longer in play.")
    so_far = len(pen.entries)
    is_changed = (tracker, change, condition) != _as_thrown(impact)
    if condition:
        conditions.inflict(pen, foe, condition)
    else:
        row = impacts.tracker_for(foe, tracker)
        if row is None and tracker == impact.tracker and not _names_its_tracker(pen, roll):
            row = impacts.tracker_for(foe, "")  # It has been renamed since.
        if row is None:
            lacked = tracker or "tracker"
            raise Conflict(f"{foe.name} has no {lacked} for that to change. Add one, or choose another.")
        tracker = row.name
        _move(pen, foe, row, change)
    applied = ImpactApplied(
        first=first_seq(roll),
        judging=roll.seq,
        tracker=tracker,
        change=change,
        condition=condition,
        changed=is_changed,
        edit=pen.entries[so_far].seq if pen.entries[so_far:] else None,
    )
    pen.append(applied, audience=roll.audience)


def _names_its_tracker(pen: Pen, roll: Entry) -> bool:
    aim = aim_of(pen, roll)
    return bool(aim and aim.tracker)


def _move(pen: Pen, foe: Character, tracker: Row, change: int) -> None:
    """Moves a tracker. It stops at 0, so that healing counts from there."""
    rows.move_tracker(pen, foe, tracker, max(change, -max(int(tracker.value), 0)))


def apply_if_at_once(pen: Pen, roll: Entry) -> None:
    """Applies a new impact if the campaign does that at once. Whatever needs judging waits for a GM.

    So does a hidden roll, which the change to a sheet would give away.
    """
    impact = impact_in(roll)
    if pen.campaign.apply_at_once and impact and roll.audience == TABLE:
        with suppress(Refused):
            _apply(pen, roll, impact, *_as_thrown(impact))


def aim_of(pen: Pen, roll: Entry) -> Aim | None:
    """What a roll's item does. That of a closed sheet is in an entry for the GMs."""
    facts = roll.facts_as(Throw)
    if facts.aim or not facts.character or facts.call:
        return facts.aim.aim if facts.aim else None
    first = first_seq(roll)
    # It follows its roll, with at most a report of the clock between them.
    near = pen.campaign.entries.filter(seq__range=(first + 1, first + 2), kind=RollExplained.kind)
    explained = near.filter(fact_is(RollExplained, "target", first)).first()
    logged = explained.facts_as(RollExplained).aim if explained else None
    return logged.aim if logged else None


def impact_when_rejudged(pen: Pen, roll: Entry, outcome: str | None) -> Impact | None:
    """The impact of a roll that is judged again. Its dice are thrown at most once, however often that is."""
    if outcome not in impacts.SUCCESSES or not (aim := aim_of(pen, roll)):
        return None
    thrown = filter(None, map(impact_in, judgings(pen.campaign, roll.seq)))
    return next(thrown, None) or impacts.impact_of(aim, foe_of(roll))


def follow_rejudging(pen: Pen, before: Entry, after: Entry) -> None:
    """Takes back the impact of a roll that no longer succeeds, or treats one that now does as new."""
    if not impact_in(after):
        take_back(pen, before)
    elif not impact_in(before):
        apply_if_at_once(pen, after)


def take_back(pen: Pen, roll: Entry) -> None:
    """Undoes what a roll's impact really did to a sheet, which may be less than its dice said."""
    if not (applied := applications([roll]).get(roll.seq)):
        return
    later: list[Later] = []
    edit = pen.campaign.entries.get(seq=applied.edit).facts if applied.edit else None
    foe = foe_of(roll)
    if foe and isinstance(edit, RowAdded | RowEdited) and (row := foe.rows.filter(key=edit.row).first()):
        if isinstance(edit, RowAdded):
            conditions.lift(pen, foe, row)
        else:
            later = applied_since(applied, edit, foe, row)
            _move(pen, foe, row, -edit.moved_by - sum(each.moved_by for each in later))
        # One of these may have met a limit that it would not have met without the roll, or the reverse.
        for each in later:
            so_far = len(pen.entries)
            _move(pen, foe, foe.rows.get(pk=row.pk), each.applied.change)
            moved_in = pen.entries[so_far].seq if pen.entries[so_far:] else None
            pen.append(each.applied.model_copy(update={"edit": moved_in}), audience=each.audience)
    pen.append(ImpactUndone(first=first_seq(roll), judging=roll.seq), audience=roll.audience)
