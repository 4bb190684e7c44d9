"""An item's aim, its effect and its switch, and giving an item away."""

from campaigns.log.format import GMS, TABLE
from campaigns.log.pen import Pen
from characters.access import character_for, own_character, row_of
from characters.aims import Aim
from characters.effect_kinds import AimChanged, EffectChanged, ItemGiven
from characters.effects import Effect
from characters.kinds import Named, RowEdited, RowRemoved
from characters.logged import LoggedAim, LoggedEffect
from characters.models import CONDITION, ITEM, Character, Row
from characters.services import advances, rows
from characters.services.characters import logged, new_row
from characters.sheets import MAX_QUANTITY, MAX_ROWS, Line, check_lines, clean_line, line_of
from common import db, text
from common.errors import Conflict, Refused


def set_aim(pen: Pen, *, character: str, key: str, aim: Aim | None, was: str | None = None) -> None:
    """Sets or removes what an item rolls and does. `was` is the aim that the sender last saw, in words."""
    owner = own_character(pen.seat, character)
    row = row_of(owner, key)
    if row.kind != ITEM:
        raise Refused("Only an item or a talent can be aimed.")
    if aim == row.aim:
        return
    if was not in (None, str(row.aim or "")):
        raise Conflict(f"Someone else has changed what {row.name} rolls, to {row.aim or 'nothing'}.")
    db.update(row, aim_data=aim and aim.data)
    rows.log(pen, AimChanged, owner, row, after=LoggedAim.of(aim))


def set_effect(pen: Pen, *, character: str, key: str, effect: Effect | None, was: str | None = None) -> None:
    """Sets or removes the effect of an item or condition.

    `was` is the effect that the sender last saw, in words, and empty for none.
    """
    owner = own_character(pen.seat, character)
    row = row_of(owner, key)
    if row.kind not in (ITEM, CONDITION):
        raise Refused("Only an item, a talent or a condition has an effect.")
    if was is not None and effect != row.effect and was != str(row.effect or ""):
        raise Conflict(f"Someone else has changed {row.name}’s effect, to {row.effect or 'none'}.")
    _save_effect(pen, owner, row, effect)


def switch(pen: Pen, *, character: str, key: str, on: bool) -> None:
    """Switches a row's effect on or off."""
    owner = own_character(pen.seat, character)
    row = row_of(owner, key)
    if row.effect is None or row.effect.active is None:
        raise Conflict(f"{row.name} has no switch.")
    _save_effect(pen, owner, row, row.effect._replace(active=on))


def _save_effect(pen: Pen, owner: Character, row: Row, effect: Effect | None) -> None:
    """Check, store and log a row's new effect, if it differs from the old."""
    before = line_of(row)
    after = clean_line(*before._replace(effect=effect))
    if after == before:
        return
    # Judged as if there were one, since the effect would be there when there is.
    advances.check_effect(pen.seat, before._replace(quantity=1), after._replace(quantity=1))
    check_lines([after, *(line_of(other) for other in owner.effect_rows if other != row)])
    db.update(row, effect_data=after.effect and after.effect.data)
    had = LoggedEffect.of(before.effect)
    has = LoggedEffect.of(after.effect)
    rows.log(pen, EffectChanged, owner, row, before=had, after=has)


def give(pen: Pen, *, character: str, key: str, to: str, quantity: int | str = "") -> None:
    """Moves some of an item to another character, or with no `quantity` all of it."""
    giver = own_character(pen.seat, character)
    row = row_of(giver, key)
    if row.kind != ITEM:
        raise Refused("Only an item can be given.")
    if not row.quantity:
        raise Conflict(f"{giver.name} has no {row.name} left.")
    taker = character_for(pen.seat, text.clean(to, field="to", required=True, label="The receiver"))
    if taker == giver or taker.retired:
        raise Refused("Pick another character who is in play.", field="to")
    count = text.whole_number(str(quantity or row.quantity), field="quantity", low=1, high=row.quantity)
    had = line_of(row)
    gift = had._replace(quantity=count)
    left = had.quantity - count
    advances.check_effect(pen.seat, had, had._replace(quantity=left))
    advances.check_effect(pen.seat, None, gift)

    in_the_open = giver.sheet_audience == taker.sheet_audience == TABLE
    given = ItemGiven(**giver.named, **row.named, quantity=count, to=Named(**taker.named))
    pen.append(given, audience=TABLE if in_the_open else GMS)
    # Beside a closed sheet, an open one changes just as if a GM had edited it.
    _take_from_giver(pen, giver, row, left, is_news=not in_the_open and giver.sheet_audience == TABLE)
    _add_to_taker(pen, taker, row.key, gift, is_news=not in_the_open and taker.sheet_audience == TABLE)


def _set_quantity(pen: Pen, owner: Character, row: Row, quantity: int, is_news: bool) -> None:
    """Store an item's quantity, and log the change if `is_news`."""
    if is_news:
        rows.log(pen, RowEdited, owner, row, field="quantity", before=str(row.quantity), after=str(quantity))
    db.update(row, quantity=quantity)


def _take_from_giver(pen: Pen, giver: Character, row: Row, left: int, *, is_news: bool) -> None:
    """Leaves the giver with `left` of the item, and removes its row if that is none."""
    if left:
        _set_quantity(pen, giver, row, left, is_news)
        return
    if is_news:
        rows.log(pen, RowRemoved, giver, row, before=logged(line_of(row)))
    row.delete()


def _add_to_taker(pen: Pen, taker: Character, key: str, gift: Line, *, is_news: bool) -> None:
    """Adds the gift to the taker's sheet. It joins any of the same that the taker has."""
    for own in taker.rows.filter(kind=ITEM, name=gift.name, value=gift.value):
        if (own.effect, own.aim) == (gift.effect, gift.aim) and own.quantity + gift.quantity <= MAX_QUANTITY:
            _set_quantity(pen, taker, own, own.quantity + gift.quantity, is_news)
            return
    row = new_row(taker, gift, MAX_ROWS)
    rows.insert(taker, row, key)
    if is_news:
        rows.log_added(pen, taker, row)
