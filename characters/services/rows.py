"""Changes to one row of a sheet."""

from collections.abc import Iterable

from campaigns.log.format import RawFacts
from campaigns.log.pen import Pen
from characters.access import own_character, row_of, rows_of
from characters.models import ATTRIBUTE, ITEM, RATINGS, TRACKER, Character, Row
from characters.services import advances
from characters.services.characters import logged, new_row
from characters.sheets import MAX_TRACKER, Line, check_lines, clean_line, line_of
from characters.steps import STEPS, stepped
from common import db, text
from common.errors import Refused
from common.text import Edit
from rules.notation import parse_scale
from rules.scores import HUMAN


def _log(
    pen: Pen, kind: str, character: Character, row: Row, facts: RawFacts, words: RawFacts | None = None
) -> None:
    pen.append(kind, {**character.named, **row.named, **facts}, words=words, audience=character.audience)


def _arrange(rows: Iterable[Row]) -> None:
    """Number one kind's rows in this order, with each heading's rows together and those with none first."""
    rows = list(rows)
    order = list(dict.fromkeys(["", *(row.heading for row in rows)]))
    for position, row in enumerate(sorted(rows, key=lambda row: order.index(row.heading))):
        if row.position != position:
            db.update(row, position=position)


def _of_kind(character: Character, kind: str) -> list[Row]:
    return [row for row in rows_of(character) if row.kind == kind]


def add_row(pen: Pen, *, character: str, line: Line) -> Row:
    owner = own_character(pen.seat, character)
    siblings = _of_kind(owner, line.kind)
    check_lines([*map(line_of, siblings), line])
    spent = advances.charge(pen, owner, None, line)
    row = new_row(owner, line, len(siblings))
    db.insert(row)
    _arrange([*siblings, row])
    words = {"text": line.value} if line.kind == ITEM else None
    _log(pen, "sheet.add", owner, row, {"after": logged(line), **spent}, words)
    return row


def _edited(row: Row, edit: Edit) -> Line:
    line = line_of(row)
    scale = row.value[-1] if row.kind == ATTRIBUTE else HUMAN
    if edit.field == "scale" and row.kind == ATTRIBUTE:
        return line._replace(value=row.value[:-1] + parse_scale(edit.value))
    if edit.field == "step" and row.kind in RATINGS:  # Relative, so that quick taps all count.
        return line._replace(
            value=str(stepped(row.rating, text.one_of(edit.value, list(STEPS), field="step")))
        )
    field = text.one_of(edit.field, ("name", "value", "heading", "maximum"), field="field")
    if field == "value" and row.kind != ITEM and not edit.value.strip():
        raise Refused(f"{row.name} needs a value. To take it off the sheet, remove it.", field=field)
    return clean_line(*line._replace(**{field: edit.value}), scale=scale)


def edit_row(pen: Pen, *, character: str, key: str, edit: Edit) -> tuple[Character, Row]:
    owner = own_character(pen.seat, character)
    row = row_of(owner, key)
    _save(pen, owner, row, edit)
    return owner, row


def _save(pen: Pen, owner: Character, row: Row, edit: Edit) -> None:
    before, after = line_of(row), _edited(row, edit)
    if after == before:
        return
    field = "value" if edit.field in ("scale", "step") else edit.field
    now, value = (getattr(line, field) for line in (before, after))
    if edit.field == "scale":
        text.is_change(now[-1], value[-1], edit.was)
    else:
        text.is_change(now, value, edit.was)
    others = (
        [other for other in _of_kind(owner, row.kind) if other != row] if field in ("name", "heading") else []
    )
    if field == "name":
        check_lines([*map(line_of, others), after])
    spent = advances.charge(pen, owner, before, after)
    db.update(row, **after._asdict(), name_key=text.name_key(after.name))
    if field == "heading":
        _arrange([*others, row])
    if (row.kind, field) == (ITEM, "value"):
        _log(pen, "sheet.edit", owner, row, {"field": "text"}, {"text": value})
    else:
        if before.maximum != after.maximum and field == "value":  # Typed together, as 7/9.
            now, value = (f"{line.value}/{line.maximum}".rstrip("/") for line in (before, after))
        _log(pen, "sheet.edit", owner, row, {"field": field, "before": now, "after": value, **spent})


def adjust_tracker(pen: Pen, *, character: str, key: str, by: int) -> None:
    """Relative, so that taps from two people both count. It stops at the maximum."""
    owner = own_character(pen.seat, character)
    row = row_of(owner, key)
    if row.kind != TRACKER:
        raise Refused(f"{row.name} is not a tracker.")
    value = max(-MAX_TRACKER, min(int(row.value) + by, int(row.maximum or MAX_TRACKER)))
    _save(pen, owner, row, Edit("value", str(value)))


def move_row(pen: Pen, *, character: str, key: str, up: bool) -> None:
    """At the edge of its heading, a row moves under the next heading."""
    owner = own_character(pen.seat, character)
    row = row_of(owner, key)
    rows = _of_kind(owner, row.kind)
    place = rows.index(row)
    to = place + (-1 if up else 1)
    if to == len(rows):
        return
    heading = rows[to].heading if to >= 0 else ""
    if heading != row.heading:
        facts = {"field": "heading", "before": row.heading, "after": heading}
        db.update(rows[place], heading=heading)
        _log(pen, "sheet.edit", owner, row, facts)
    elif to >= 0:
        rows[place], rows[to] = rows[to], rows[place]
        _log(pen, "sheet.move", owner, row, {"before": place + 1, "after": to + 1})
    _arrange(rows)


def rename_heading(pen: Pen, *, character: str, kind: str, edit: Edit) -> None:
    owner = own_character(pen.seat, character)
    heading = text.clean(edit.value, field="heading")
    rows = _of_kind(owner, kind)
    under = [row for row in rows if row.heading == edit.was]
    if not under:
        raise Refused("Someone else has renamed or emptied that heading.")
    if heading != edit.was:
        for row in under:
            db.update(row, heading=heading)
        _arrange(rows)
        facts = {**owner.named, "before": edit.was, "after": heading}
        pen.append("sheet.heading", facts, audience=owner.audience)


def remove_row(pen: Pen, *, character: str, key: str) -> None:
    owner = own_character(pen.seat, character)
    row = row_of(owner, key)
    spent = advances.charge(pen, owner, line_of(row), None)
    _log(pen, "sheet.remove", owner, row, {"before": logged(line_of(row)), **spent})
    row.delete()
