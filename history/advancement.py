"""How a game session left characters better off."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal, NamedTuple

from characters.effect_kinds import ItemGiven
from characters.kinds import (
    AboutRow,
    AboutSheet,
    AdvancesAwarded,
    CharacterMade,
    RowAdded,
    RowEdited,
    RowRemoved,
)
from characters.models import ABILITY, ITEM, RATINGS
from common.text import counted, listed, name_key
from rules.notation import parse_ability, parse_score
from rules.scores import on_lowest_scale
from rules.twodx import UNTRAINED


class Change(NamedTuple):
    """The little that is needed of an entry about a sheet."""

    what: Literal["made", "played", "award", "name", "value", "item"]
    character: str
    character_name: str
    row_kind: str = ""
    rating: str = ""
    before: str = ""  # Empty for a new row.
    after: str = ""  # Empty for a removed one.
    advances: int = 0  # Awarded or spent.
    quantity: int = 0  # Of an item, gained or lost.


def changes_in(facts: AboutSheet) -> list[Change]:
    """List what an entry changed that bears on advancement."""
    if isinstance(facts, AboutRow) and facts.row_kind == ITEM:
        return _items_in(facts)
    return [change] if (change := _growth_in(facts)) else []


def _items_in(facts: AboutRow) -> list[Change]:
    """List how an entry changed what characters carry."""
    item = Change("item", facts.character, facts.character_name, ITEM, facts.row_name)
    match facts:
        case RowAdded():
            return [item._replace(quantity=facts.after.quantity)]
        case RowRemoved():
            return [item._replace(quantity=-facts.before.quantity)]
        case RowEdited(field="quantity", before=str(before), after=str(after)) if (
            before + after
        ).isdecimal():
            return [item._replace(quantity=int(after or 0) - int(before or 0))]
        case RowEdited(field="name"):
            return [item._replace(what="name", before=facts.before or "", after=facts.after or "")]
        case ItemGiven():
            taken = item._replace(**dict(facts.to), quantity=facts.quantity)
            return [item._replace(quantity=-facts.quantity), taken]
    return []


def _growth_in(facts: AboutSheet) -> Change | None:
    """Return what an entry changed of a character's advances or ratings, if anything."""
    if isinstance(facts, CharacterMade):
        return Change("made", facts.character, facts.character_name)
    if isinstance(facts, AdvancesAwarded):
        return Change("award", facts.character, facts.character_name, advances=facts.after - facts.before)
    if not (isinstance(facts, AboutRow) and facts.row_kind in RATINGS):
        return None
    row = Change(
        "value", facts.character, facts.character_name, facts.row_kind, facts.rating, advances=facts.spent
    )
    if isinstance(facts, RowAdded):
        return row._replace(after=facts.after.value)
    if isinstance(facts, RowRemoved):
        return row._replace(before=facts.before.value)
    if isinstance(facts, RowEdited) and facts.field in ("name", "value"):
        return row._replace(what=facts.field, before=facts.before or "", after=facts.after or "")
    return None


def advancement(changes: Iterable[Change]) -> list[tuple[str, str]]:
    """Say what was gained in the end, as lines with their characters' keys: items, ratings and advances."""
    awarded: Counter[str] = Counter()
    names: dict[str, str] = {}
    # Filling in a new sheet is not advancing it, until it plays, or earns or spends an advance.
    being_made: set[str] = set()
    # By name, so that a row which is removed and put back is the same row.
    rows: dict[tuple[str, str, str], Change] = {}
    for change in changes:
        character = change.character
        names[character] = change.character_name
        if change.advances > 0 or change.what == "played":
            being_made.discard(character)
        if change.what == "made":
            being_made.add(character)
        elif change.what == "award":
            awarded[character] += change.advances
        elif change.what == "name":
            if earlier := rows.pop((character, change.row_kind, name_key(change.before)), None):
                rows[character, change.row_kind, name_key(change.after)] = earlier._replace(
                    rating=change.after
                )
        elif change.what != "played" and character not in being_made:
            row = (character, change.row_kind, name_key(change.rating))
            so_far = rows.get(row, change._replace(quantity=0))
            rows[row] = change._replace(before=so_far.before, quantity=so_far.quantity + change.quantity)
    lines = [
        (each.character, f"{names[each.character]} {_gain(each)}") for each in rows.values() if _is_gain(each)
    ]
    for count in sorted({count for count in awarded.values() if count > 0}):
        earners = [key for key in awarded if awarded[key] == count]
        who = listed([names[key] for key in earners]) + (" each" if len(earners) > 1 else "")
        lines.append((earners[0], f"{who} earned {counted(count, 'advance')}"))
    return lines


def _gain(change: Change) -> str:
    """Put a gain into words, to follow its character's name."""
    if change.row_kind == ITEM:
        return f"gained {change.rating}" + (f" ×{change.quantity}" if change.quantity > 1 else "")
    before, after = (value.removesuffix(" B") for value in (change.before, change.after))
    return f"raised {change.rating} from {before} to {after}" if before else f"gained {change.rating} {after}"


def _is_gain(change: Change) -> bool:
    """Whether a change to a sheet's row raised its level, or its quantity."""
    if change.row_kind == ITEM:
        return change.quantity > 0
    return bool(change.after) and _level(change.row_kind, change.after) > _level(
        change.row_kind, change.before
    )


def _level(row_kind: str, value: str) -> int:
    """Return a number for comparing two values of one rating.

    An ability that is not on the sheet is untrained.
    """
    if row_kind == ABILITY:
        return (parse_ability(value) if value else UNTRAINED).steps
    if not value:
        return 0
    score = parse_score(value)
    return on_lowest_scale(score.steps, score.scale)
