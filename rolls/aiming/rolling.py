"""Making an aimed roll: at the foe's own difficulty or target, or else the scene's."""

from collections.abc import Sequence

from campaigns.log.pen import Pen
from campaigns.models import Entry, Seat
from characters.access import character_for, own_character, rows_of
from characters.models import ATTRIBUTE, ITEM, Character, Row
from common import text
from common.errors import Conflict, Refused
from rolls.aiming import applying
from rolls.aiming.impacts import Aiming
from rolls.services import rolling
from rolls.services.rolling import Attempt
from rolls.terms import Terms

MOST_AT_ONCE = 30


def foe_for(seat: Seat, key: str) -> Character:
    """The character to aim at. One that is hidden from the seat is exactly like one that is missing."""
    foe = character_for(seat, key)
    if foe.retired:
        raise Conflict(f"{foe.name} is no longer in play.")
    return foe


def terms_against(foe: Character | None) -> dict[str, object]:
    """The terms that a foe has of its own, as `Terms.at` takes them."""
    if foe is None:
        return {}
    target = {"mode": "target", "against": foe.target} if foe.target else {}
    return {"difficulty": foe.difficulty, **target}


def item_named(character: Character, rows: list[Row], name: str) -> Row:
    """Finds an aimed item by name, and prefers one that has not run out."""
    aimed = [row for row in rows if row.kind == ITEM and row.aim]
    if found := [row for row in aimed if row.name_key == text.name_key(name)]:
        return max(found, key=lambda row: row.quantity > 0)
    like = rolling.names_like(name, (row.name for row in aimed))
    hint = f" Did you mean {like[0]}?" if like else ""
    raise Refused(f"{character.name} has no item called {name} that rolls.{hint}", field="item")


def rating_of(pen: Pen, character: Character, rows: list[Row], name: str, kind: str | None = None) -> Row:
    """The rating of this name. With no `kind`, an ability comes before an attribute of the same name."""
    key = text.name_key(name)
    kinds = sorted(row.kind for row in rows if row.name_key == key and row.is_rating)
    usual = None if pen.campaign.has_abilities else ATTRIBUTE
    return rolling.row_named(character, rows, name, kind or next(iter(kinds), usual))


def roll_aimed(
    pen: Pen, roller: Character, row: Row, terms: Terms, attempt: Attempt, aiming: Aiming
) -> Entry:
    """Rolls a rating at a foe or with an item, and applies the impact if the campaign does that at once."""
    if aiming.item and not aiming.item.quantity:
        raise Conflict(f"{roller.name} has no {aiming.item.name} left.")
    entry = rolling.roll_rating(pen, roller, row, terms, attempt, aiming=aiming)
    applying.apply_if_at_once(pen, entry)
    return entry


def aim(
    pen: Pen,
    *,
    characters: Sequence[str],
    attempt: Attempt,
    toward: str = "",
    item: str = "",
    rating: str = "",
    kind: str | None = None,
    terms: Terms | None = None,
) -> list[Entry]:
    """Rolls an item or a rating, by its name, for each character of a group."""
    keys = list(dict.fromkeys(characters))
    if not 0 < len(keys) <= MOST_AT_ONCE:
        raise Refused(f"From 1 to {MOST_AT_ONCE} characters can roll at once.")
    if attempt.faces.strip() and len(keys) > 1:
        raise Refused("Real dice are for one roll. Choose which of the group rolls.", field="faces")
    rollers = [own_character(pen.seat, key) for key in keys]
    foe = foe_for(pen.seat, toward) if toward else None
    terms = terms or Terms.at(pen.campaign, terms_against(foe))
    planned = []
    for roller in rollers:
        roller.effect_rows = rows = rows_of(roller)
        aiming = Aiming(foe, item_named(roller, rows, text.clean(item, field="item")) if item else None)
        name = aiming.aim.rating if aiming.aim else text.clean(rating, field="rating")
        planned.append((roller, rating_of(pen, roller, rows, name, kind), aiming))
    return [roll_aimed(pen, roller, row, terms, attempt, aiming) for roller, row, aiming in planned]
