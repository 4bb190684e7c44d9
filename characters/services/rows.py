"""Changes to one row of a sheet."""

from collections.abc import Iterable
from typing import Any

from campaigns.log.pen import Pen
from characters.access import own_character, row_of
from characters.aims import Aim
from characters.effects import Effect, clean_effect
from characters.kinds import AboutRow, HeadingRenamed, RowAdded, RowEdited, RowMoved, RowRemoved
from characters.models import ATTRIBUTE, CONDITION, ITEM, KINDS, RATINGS, TRACKER, Character, Removal, Row
from characters.services import advances, removals
from characters.services.characters import logged, new_row
from characters.sheets import MAX_QUANTITY, MAX_ROWS, MAX_TRACKER, Line, check_lines, clean_line, line_of
from characters.signals import trackers_changed
from characters.trackers import read_change
from common import db, text
from common.errors import Overtaken, Refused
from common.text import Edit
from rules.errors import RulesError
from rules.notation import parse_scale
from rules.scores import HUMAN


def log(pen: Pen, kind: type[AboutRow], owner: Character, row: Row, words: str = "", **facts: Any) -> None:
    """Appends an entry about a row, for those who may see that row."""
    about = kind(**owner.named, **row.named, **facts)
    pen.append(about, words={"text": words} if words else None, audience=owner.audience_for(row.kind))


def _signal_if_tracker(pen: Pen, owner: Character, row: Row) -> None:
    if row.kind == TRACKER:
        trackers_changed.send(Character, pen=pen, character=owner)


def arrange(rows: Iterable[Row]) -> None:
    """Number one kind's rows in this order, with each heading's rows together and those with none first."""
    rows = list(rows)
    order = list(dict.fromkeys(["", *(row.heading for row in rows)]))
    moved = []
    for position, row in enumerate(sorted(rows, key=lambda row: order.index(row.heading))):
        if row.position != position:
            row.position = position
            moved.append(row)
    Row.objects.bulk_update([row for row in moved if row.pk], ["position"])


def _of_kind(character: Character, kind: str) -> list[Row]:
    """The character's rows of one kind."""
    return list(character.rows.filter(kind=kind))


def add_row(pen: Pen, *, character: str, line: Line) -> Row:
    owner = own_character(pen.seat, character)
    row = new_row(owner, line, MAX_ROWS)
    insert(owner, row)
    log_added(pen, owner, row, spent=advances.charge(pen, owner, None, line))
    return row


def insert(owner: Character, row: Row, key: str = "") -> None:
    """Saves a row among those of its kind, at its position or else last.

    It keeps the `key` it had, if it can.
    """
    rows = _of_kind(owner, row.kind)
    if key and all(other.key != key for other in rows):
        row.key = key
    rows.insert(row.position, row)
    check_lines(map(line_of, rows))
    row.save()
    arrange(rows)


def log_added(pen: Pen, owner: Character, row: Row, **facts: Any) -> None:
    """Log that a row was added to a sheet, with an item's text as the entry's words."""
    words = row.value if row.kind == ITEM else ""
    log(pen, RowAdded, owner, row, words, after=logged(line_of(row)), **facts)
    _signal_if_tracker(pen, owner, row)


def _edited(row: Row, edit: Edit) -> Line:
    """The line that a row would become after this edit. Nothing is saved."""
    line = line_of(row)
    scale = row.value[-1] if row.kind == ATTRIBUTE else HUMAN
    if edit.field == "scale" and row.kind == ATTRIBUTE:
        return line._replace(value=row.value[:-1] + parse_scale(edit.value))
    field = text.one_of(edit.field, ("name", "value", "heading", "maximum", "quantity"), field="field")
    if field == "value" and row.kind != ITEM and not edit.value.strip():
        raise Refused(f"{row.name} needs a value. To take it off the sheet, remove it.", field=field)
    edited: dict[str, Any] = line._asdict() | {field: edit.value}
    return clean_line(**edited, scale=scale)


def _still_holds(row: Row, seen: Edit) -> bool:
    """Whether the row still has the value that someone last saw.

    What someone last saw may be their own last save, as they typed it: `5 c` for `5 C`.
    """
    try:
        return _edited(row, seen) == line_of(row)
    except (Refused, RulesError):
        return False


def edit_row(pen: Pen, *, character: str, key: str, edit: Edit) -> None:
    owner = own_character(pen.seat, character)
    row = row_of(owner, key)
    if (row.kind, edit.field) == (TRACKER, "value"):
        with text.refusals_at("value"):
            _change(pen, owner, row, edit.value, edit.was)
    elif edit.field == "quantity" and edit.value.startswith(("+", "-")):  # So that two people's both count.
        by = text.whole_number(edit.value.lstrip("+"), field="value", low=-MAX_QUANTITY, high=MAX_QUANTITY)
        _save(pen, owner, row, Edit("quantity", str(max(0, min(row.quantity + by, MAX_QUANTITY)))))
    else:
        _save(pen, owner, row, edit)


def _save(pen: Pen, owner: Character, row: Row, edit: Edit, *, is_move: bool = False) -> None:
    """Apply an edit to a row, charge any advances and log it. Refuses if the edit was overtaken."""
    before = line_of(row)
    after = _edited(row, edit)
    if after == before:
        return
    field = "value" if edit.field == "scale" else edit.field
    now, value = (str(getattr(line, field)) for line in (before, after))
    if edit.was is not None and not _still_holds(row, edit._replace(value=edit.was)):
        raise Overtaken(now[-1] if edit.field == "scale" else now)
    others = (
        [other for other in _of_kind(owner, row.kind) if other != row] if field in ("name", "heading") else []
    )
    if field == "name":
        check_lines([*map(line_of, others), after])
    spent = advances.charge(pen, owner, before, after)
    changed = {name: new for name, new in after._asdict().items() if new != getattr(before, name)}
    # A tracker that is filled in one go, as it is typed, was only being written down.
    if row.counts_up and field == "value" and not is_move and before.value == "0":
        changed["counts_up"] = after.maximum not in ("", after.value)
    db.update(row, **changed, name_key=text.name_key(after.name))
    if field == "name" and row.kind in RATINGS:
        _rename_in_effects(owner, before.name, after.name)
        _rename_in_aims(owner, before.name, after.name)
    if field == "heading":
        arrange([*others, row])
    if (row.kind, field) == (ITEM, "value"):
        log(pen, RowEdited, owner, row, value, field="text")
    else:
        if before.maximum != after.maximum and field == "value":  # Typed together, as 7/9.
            now, value = (f"{line.value}/{line.maximum}".rstrip("/") for line in (before, after))
        log(pen, RowEdited, owner, row, field=field, before=now, after=value, spent=spent)
    _signal_if_tracker(pen, owner, row)


def _rename_in_effects(owner: Character, old: str, new: str) -> None:
    """Makes effects follow a rating to its new name.

    An ability and an attribute may have shared the old one.
    """
    is_shared = owner.rows.filter(kind__in=RATINGS, name_key=text.name_key(old)).exists()
    for source in owner.effect_rows:
        if (effect := source.effect) and effect.on and effect.covers(old):
            kept = [name for name in effect.on if is_shared or text.name_key(name) != text.name_key(old)]
            renamed = clean_effect(effect.steps, effect.pips, [new, *kept], effect.active)
            db.update(source, effect_data=renamed and renamed.data)


def _rename_in_aims(owner: Character, old: str, new: str) -> None:
    """Makes aimed items follow a rating to its new name, unless another rating still has the old one."""
    key = text.name_key(old)
    if key != text.name_key(new) and owner.rows.filter(kind__in=RATINGS, name_key=key).exists():
        return
    for item in owner.rows.filter(aim_data__isnull=False):
        if item.aim and text.name_key(item.aim.rating) == key:
            db.update(item, aim_data=item.aim._replace(rating=new).data)


def change_tracker(pen: Pen, *, character: str, key: str, change: str, was: str | None = None) -> Row:
    """Applies a typed change, such as `-5` or `=7`, to a tracker.

    Two people's relative changes both count. Setting a value conflicts if it is not what it `was`.
    """
    owner = own_character(pen.seat, character)
    row = row_of(owner, key)
    if row.kind != TRACKER:
        raise Refused(f"{row.name} is not a tracker.")
    with text.refusals_at("change"):
        _change(pen, owner, row, change, was)
    return row


def adjust_tracker(pen: Pen, *, character: str, key: str, by: int) -> None:
    """Add a positive or negative amount to a tracker."""
    change_tracker(pen, character=character, key=key, change=f"{by:+}")


def _change(pen: Pen, owner: Character, row: Row, typed: str, was: str | None) -> None:
    """Apply what was typed to a tracker: a new value, an amount to add, or "value/maximum"."""
    if "/" in text.plain_signs(typed):  # With a new maximum, as 7/9.
        _save(pen, owner, row, Edit("value", typed.removeprefix("="), was))
        return
    amount, relative = read_change(typed, was)
    if relative:
        move_tracker(pen, owner, row, amount)
    else:
        _save(pen, owner, row, Edit("value", _within_limits(row, amount), was))


def _within_limits(tracker: Row, value: int) -> str:
    return str(max(-MAX_TRACKER, min(value, int(tracker.maximum or MAX_TRACKER))))


def move_tracker(pen: Pen, owner: Character, row: Row, by: int) -> None:
    """Moves a tracker, as far as its maximum. The caller has checked that this may be done."""
    _save(pen, owner, row, Edit("value", _within_limits(row, int(row.value) + by)), is_move=True)


def move_row(pen: Pen, *, character: str, key: str, up: bool) -> None:
    """Moves a row one place up or down. At the edge of its heading, it moves under the next heading."""
    owner = own_character(pen.seat, character)
    row = row_of(owner, key)
    rows = _of_kind(owner, row.kind)
    place = rows.index(row)
    to = place + (-1 if up else 1)
    if to == len(rows):
        return
    heading = rows[to].heading if to >= 0 else ""
    if heading != row.heading:
        db.update(rows[place], heading=heading)
        log(pen, RowEdited, owner, row, field="heading", before=row.heading, after=heading)
    elif to >= 0:
        rows[place], rows[to] = rows[to], rows[place]
        log(pen, RowMoved, owner, row, before=place + 1, after=to + 1)
    arrange(rows)
    _signal_if_tracker(pen, owner, row)


def rename_heading(pen: Pen, *, character: str, kind: str, edit: Edit) -> None:
    owner = own_character(pen.seat, character)
    heading = text.clean(edit.value, field="heading")
    before = text.clean(edit.was or "", field="heading")
    under = owner.rows.filter(kind=text.one_of(kind, KINDS, field="field"), heading=before)
    if not before or not under.exists():
        raise Refused("Someone else has renamed or emptied that heading.")
    if heading != before:
        under.update(heading=heading)
        arrange(_of_kind(owner, kind))
        pen.append(HeadingRenamed(**owner.named, before=before, after=heading), audience=owner.sheet_audience)


def as_kept(owner: Character, row: Row) -> dict[str, Any]:
    """What a removal holds of a row, so that it can be put back in its place."""
    return {
        "key": row.key,
        "place": _of_kind(owner, row.kind).index(row),
        "line": line_of(row)._replace(value="", effect=None, aim=None),
        "effect": row.effect_data,
        "aim": row.aim_data,
        "counts_up": row.counts_up,
    }


def remove_row(pen: Pen, *, character: str, key: str) -> None:
    owner = own_character(pen.seat, character)
    row = row_of(owner, key)
    line = line_of(row)
    had = _budget_left(owner, row.kind)
    spent = advances.charge(pen, owner, line, None)
    log(pen, RowRemoved, owner, row, before=logged(line), spent=spent)
    kept = as_kept(owner, row) | {
        "budget": had - _budget_left(owner, row.kind),
        "charged": advances.pays(pen.seat),
    }
    row.delete()
    if row.kind in RATINGS and not advances.has_rolled(owner):  # Its steps may now be spent elsewhere.
        kept["beside"] = _values(owner, row.kind)
    removals.keep(pen, owner, row=kept, value=row.value, spent=spent)
    _signal_if_tracker(pen, owner, row)


def _budget_left(owner: Character, kind: str) -> int:
    """How much of its starting budget the character has left for this kind of row."""
    return int(getattr(owner, advances.LEFT[kind])) if kind in RATINGS else 0


def _values(owner: Character, kind: str) -> dict[str, str]:
    """The values of the character's rows of one kind, by name key."""
    return dict(owner.rows.filter(kind=kind).values_list("name_key", "value"))


def restore_row(pen: Pen, owner: Character, removal: Removal) -> None:
    """Puts a row back.

    It is paid for like a new one if charging began since, or if its steps may have been spent elsewhere.
    What removing it cost comes back too, unless the sheet has been rolled without it.
    """
    kept = removal.row or {}
    line = Line(*kept["line"])._replace(value=removal.value, effect=Effect.read(kept.get("effect")))
    if aim := kept.get("aim"):
        line = line._replace(aim=Aim(**aim))
    if line.kind == CONDITION:  # It might have ended in the meantime.
        advances.check_effect(pen.seat, None, line)
    is_new = advances.pays(pen.seat) and not kept.get("charged")
    is_new |= "beside" in kept and kept["beside"] != _values(owner, line.kind)
    row = new_row(owner, line, kept["place"])
    row.counts_up = kept.get("counts_up", line.seems_to_count_up)
    insert(owner, row, kept["key"])
    is_refunded = line.kind in RATINGS and not advances.has_rolled(owner, after=removal.seq)
    refunded = removal.spent if is_refunded else 0
    db.update(owner, advances=owner.advances + refunded)
    spent = advances.charge(pen, owner, None, line) if is_new else 0
    # Removing it took from the budget, or else gave to it.
    if not is_new and (taken := kept.get("budget", 0)) and (is_refunded or taken < 0):
        db.update(owner, **{advances.LEFT[line.kind]: max(_budget_left(owner, line.kind) + taken, 0)})
    log_added(pen, owner, row, restored=True, spent=spent, refunded=refunded)
