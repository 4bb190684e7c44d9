"""Advances: awarded by a GM, and spent on die steps and pips where the campaign charges for them.

Every sheet gets the building budget free, and each step past it costs an advance. Until its first roll, a
sheet is measured whole against the starting list, so it can be rearranged into whatever a new sheet could be.
From then on it keeps what was left of the budget, which only ever goes down.
"""

from collections.abc import Iterable, Mapping, Sequence

from campaigns.log.format import GMS, ROLL
from campaigns.log.pen import Pen
from campaigns.models import Entry, Role, Seat
from characters.access import own_character
from characters.budget import UNITS, Budget, budgets_of, scale_of
from characters.effects import improves
from characters.kinds import AdvancesAwarded
from characters.models import ABILITY, RATINGS, Character
from characters.sheets import Line, Sheet, line_of
from common import db
from common.errors import Conflict, Forbidden, Refused
from common.text import counted, name_key, whole_number
from rules.notation import parse_ability, parse_score
from rules.scores import HUMAN
from rules.twodx import SIDES, UNTRAINED

MAX_AWARD = 1000
# The field that holds what a sheet has left of each budget.
LEFT = {kind: f"{unit}s_left" for kind, unit in UNITS.items()}


def pays(seat: Seat) -> bool:
    """Whether this seat's changes are charged for. A GM's are free, so that mistakes can be mended."""
    return seat.campaign.charge_advances and not seat.is_gm


def has_rolled(character: Character, *, after: int = 0) -> bool:
    """Whether any of its ratings has been rolled since this seq. A roll that only GMs saw must not show."""
    later = Entry.objects.filter(campaign_id=character.campaign_id, character=character.key, seq__gt=after)
    return later.filter(kind=ROLL).exclude(rating="").exclude(audience=GMS).exists()


def unspent(budgets: Mapping[str, Budget], lines: Sequence[Line]) -> dict[str, int]:
    """What a sheet that has not been rolled has left, by field."""
    return {LEFT[kind]: max(budget.left(lines), 0) for kind, budget in budgets.items()}


def recount(pen: Pen, character: Character) -> None:
    """Measures a sheet against the budget again, unless it has been rolled."""
    if not has_rolled(character):
        db.update(character, **unspent(budgets_of(pen.campaign), _ratings(character, RATINGS)))


def _ratings(character: Character, kinds: Iterable[str]) -> list[Line]:
    """The character's rows of these kinds, as lines."""
    return [line_of(row) for row in character.rows.filter(kind__in=kinds)]


def check_new(seat: Seat, budgets: Mapping[str, Budget], sheet: Sheet) -> None:
    """Refuses a player's new sheet that is past the budget, since it has no advances to pay with."""
    if not pays(seat):
        return
    ask = "or ask a GM to add the sheet and hand it to you."
    for line in sheet.lines:
        check_effect(seat, None, line)
        if line.kind in RATINGS and not budgets[line.kind].is_on_scale(line):
            raise Forbidden(
                f"This campaign charges advances, so only a GM can put {sheet.name}’s {line.name} on scale "
                f"{scale_of(line)}. Leave it out, {ask}"
            )
    for budget in budgets.values():
        if (past := -budget.left(sheet.lines)) > 0:
            raise Forbidden(
                f"{sheet.name} is {counted(past, budget.unit)} past the building budget of {budget.size}. "
                f"Each costs an advance, and a new sheet has none. Lower something, {ask}"
            )


def check_effect(seat: Seat, before: Line | None, after: Line | None) -> None:
    """Refuses a player's change to a row's effect, if it would be an advance for nothing."""
    had, has = (line.effect if line and line.quantity else None for line in (before, after))
    if pays(seat) and improves(had, has):
        name = next(line.name for line in (before, after) if line)
        raise Forbidden(
            f"This campaign charges advances, so ask a GM about {name}. "
            "Only a GM grants or widens a helpful effect, or removes a harmful one."
        )


def charge(pen: Pen, character: Character, before: Line | None, after: Line | None) -> int:
    """Pays for a change to one row, from the budget and then in advances. Returns the advances spent."""
    check_effect(pen.seat, before, after)
    kind = next(line.kind for line in (before, after) if line)
    # An NPC's budget is counted when it is handed over.
    if kind not in RATINGS or character.seat_id is None:
        return 0
    if has_rolled(character):
        cost, left = _price_in_play(pen, getattr(character, LEFT[kind]), before, after)
    else:
        cost, left = _price_unrolled(pen, character, budgets_of(pen.campaign)[kind], before, after)
    cost = cost if pays(pen.seat) else 0
    if cost > character.advances:
        has = f"{character.name} has {character.advances}"
        raise Conflict(f"That costs {counted(cost, 'advance')}, and {has}.", field="value")
    if cost or left != getattr(character, LEFT[kind]):
        db.update(character, advances=character.advances - cost, **{LEFT[kind]: left})
    return cost


def _price_in_play(pen: Pen, left: int, before: Line | None, after: Line | None) -> tuple[int, int]:
    """The advances that a change costs, and the budget that it leaves. Lowering gives nothing back."""
    if pen.seat.is_gm:
        return 0, left
    if pays(pen.seat):
        if before and after and before.name != after.name:
            raise Forbidden("This campaign charges advances, so only a GM renames it once play begins.")
        if after and scale_of(after) not in ("", scale_of(before) if before else HUMAN):
            raise _scale_refused()
    gain = _gain(before, after)
    return max(gain - left, 0), max(left - gain, 0)


def _price_unrolled(
    pen: Pen, character: Character, budget: Budget, before: Line | None, after: Line | None
) -> tuple[int, int]:
    """The advances that a change costs a sheet that has not been rolled, and the budget that it leaves.

    Only what the change takes past the budget is paid for.
    """
    changed = {name_key(line.name) for line in (before, after) if line}
    others = [line for line in _ratings(character, [budget.kind]) if name_key(line.name) not in changed]
    had, has = (budget.left([*others, line] if line else others) for line in (before, after))
    is_same_rating = bool(before and after and len(changed) == 1)
    if pays(pen.seat) and after:
        was = before if is_same_rating else None
        if not (scale_of(was) == scale_of(after) if was else budget.is_on_scale(after)):
            raise _scale_refused()
        if len(changed) > 1 and any(row.effect and row.effect.on for row in character.effect_rows):
            raise Forbidden("An effect on this sheet names what it is on, so only a GM renames this.")
    gain = _gain(before, after) if is_same_rating else _gain(before, None) + _gain(None, after)
    return min(max(gain, had - has), max(-has, 0)), max(has, 0)


def _scale_refused() -> Forbidden:
    """The error for a player who tries to change a scale where advances are charged."""
    return Forbidden("This campaign charges advances, so only a GM changes a scale.")


def _gain(before: Line | None, after: Line | None) -> int:
    """The die steps or pips gained. An ability that is not on the sheet is untrained, and an attribute 0."""
    lines = (before, after)
    if any(line and line.kind == ABILITY for line in lines):
        old, new = (parse_ability(line.value) if line else UNTRAINED for line in lines)
        return sum(max(SIDES.index(b) - SIDES.index(a), 0) for a, b in zip(old.dice, new.dice, strict=True))
    had, has = (parse_score(line.value).steps if line else 0 for line in lines)
    return max(has - had, 0)


def award(pen: Pen, *, characters: Sequence[str], count: int | str) -> None:
    """Gives each character `count` advances. A negative count takes advances back."""
    pen.require(Role.GM)
    count = whole_number(str(count), field="count", low=-MAX_AWARD, high=MAX_AWARD)
    if not characters:
        raise Refused("Pick at least one character.", field="character")
    if not count:
        raise Refused("Award at least one advance, or take one back with -1.", field="count")
    for key in dict.fromkeys(characters):
        character = own_character(pen.seat, key)
        before = character.advances
        if before + count < 0:
            raise Refused(f"{character.name} has only {counted(before, 'advance')}.", field="count")
        db.update(character, advances=before + count)
        facts = AdvancesAwarded(**character.named, before=before, after=before + count)
        pen.append(facts, audience=character.sheet_audience)
