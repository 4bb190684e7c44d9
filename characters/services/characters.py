"""Making characters, and changes to a character as a whole."""

from collections.abc import Sequence
from dataclasses import replace

from django.shortcuts import get_object_or_404

from campaigns.log.format import GMS, TABLE
from campaigns.log.pen import Pen
from campaigns.models import Role, new_key
from characters import shorthand
from characters.access import own_character
from characters.models import ATTRIBUTE, ITEM, TRACKER, Character, Portrait, Row
from characters.services import advances
from characters.services.template import starting_lines
from characters.sheets import LIMITS, Line, Sheet, clean_field, clean_sheet, sheet_of
from common import db, text
from common.errors import Refused
from common.text import Edit

MAX_CHARACTERS = 5000
MAX_PASTED = 200


def new_row(character: Character, line: Line, position: int) -> Row:
    return Row(
        character_id=character.pk, position=position, name_key=text.name_key(line.name), **line._asdict()
    )


def logged(line: Line) -> dict[str, str]:
    """A row's facts. An item's text is left to the words."""
    return {
        name: value
        for name, value in line._asdict().items()
        if value and (line.kind, name) != (ITEM, "value")
    }


def add_characters(pen: Pen, *, sheets: Sequence[Sheet], npc: bool = False) -> list[Character]:
    """NPCs start hidden; any other character belongs to the pen's seat."""
    pen.require(Role.GM if npc else Role.PLAYER)
    if pen.campaign.characters.count() + len(sheets) > MAX_CHARACTERS:
        raise Refused(f"A campaign holds at most {MAX_CHARACTERS:,} characters.")
    made = []
    for sheet in sheets:
        character = Character(
            campaign=pen.campaign,
            seat=None if npc else pen.seat,
            hidden=npc,
            name=sheet.name,
            concept=sheet.concept,
            notes=sheet.notes,
        )
        db.insert(character)
        rows = (
            (character.pk, new_key(), place, text.name_key(line.name), *line)
            for place, line in enumerate(sheet.lines)
        )
        db.insert_values(Row, ("character_id", "key", "position", "name_key", *Line._fields), rows)
        facts = {**character.named, "npc": npc, "rows": list(map(logged, sheet.lines))}
        words = {"concept": sheet.concept, "notes": sheet.notes}
        pen.append("character.create", facts, words=words, audience=character.audience)
        made.append(character)
    return made


def create_character(pen: Pen, *, name: str, concept: str = "") -> Character:
    """A new character, who starts with the campaign's template."""
    return add_characters(pen, sheets=[clean_sheet(name, concept, lines=starting_lines(pen.campaign))])[0]


def paste_npcs(pen: Pen, *, typed: str) -> list[Character]:
    """One NPC a line. A name alone starts with the template."""
    pen.require(Role.GM)
    bare_number = ATTRIBUTE if pen.campaign.has_attributes else TRACKER
    with text.about("npcs"):
        typed = text.clean(typed, field="npcs", limit=text.PAGE, required=True, label="The list")
        lines = [line for line in typed.split("\n") if line.strip()]
        if len(lines) > MAX_PASTED:
            raise Refused(f"Paste at most {MAX_PASTED} NPCs at a time.")
        sheets = [shorthand.read_sheet(line, bare_number=bare_number) for line in lines]
    usual = starting_lines(pen.campaign)
    return add_characters(
        pen, sheets=[replace(sheet, lines=sheet.lines or usual) for sheet in sheets], npc=True
    )


def copy_character(pen: Pen, *, original: Character, name: str = "") -> Character:
    """Into the pen's campaign. The caller has checked that this person may take the original."""
    sheet = replace(sheet_of(original), name=name or original.name)
    [copy] = add_characters(pen, sheets=[sheet], npc=original.seat_id is None and pen.seat.is_gm)
    if original.portrait_key:
        Portrait.objects.create(character=copy, webp=original.portrait.webp)
        db.update(copy, portrait_key=new_key())
    return copy


def duplicate_character(pen: Pen, *, key: str) -> Character:
    original = own_character(pen.seat, key, even_retired=True)
    stem = original.name.rstrip("0123456789")[: text.NAME - 5].rstrip()
    # A player's copy must not count its way around a hidden NPC's name.
    rivals = pen.campaign.characters.filter(name__startswith=stem)
    taken = set((rivals if original.hidden else rivals.filter(hidden=False)).values_list("name", flat=True))
    name = next(name for n in range(2, MAX_CHARACTERS + 3) if (name := f"{stem} {n}".strip()) not in taken)
    copy = copy_character(pen, original=original, name=name)
    if advances.pays(pen.seat, original):  # Or the copy could be improved for nothing.
        advances.set_ready(pen, key=copy.key, ready=True)
    return copy


def edit_character(pen: Pen, *, key: str, edit: Edit) -> None:
    character = own_character(pen.seat, key)
    field = text.one_of(edit.field, list(LIMITS), field="field")
    if field == "gm_note":
        pen.require(Role.GM)
    value, now = clean_field(field, edit.value), getattr(character, field)
    if not text.is_change(now, value, edit.was):
        return
    db.update(character, **{field: value})
    facts = {**character.named, "field": field}
    if field == "name":
        pen.append("character.rename", facts | {"before": now, "after": value}, audience=character.audience)
    else:
        audience = GMS if field == "gm_note" else character.audience
        pen.append("sheet.write", facts, words={"text": value}, audience=audience)


def set_hidden(pen: Pen, *, key: str, hidden: bool) -> None:
    pen.require(Role.GM)
    character = own_character(pen.seat, key, even_retired=True)
    if character.seat_id is not None:
        raise Refused("Only an NPC can be hidden.")
    if hidden != character.hidden:
        db.update(character, hidden=hidden)
        pen.append("character.hide" if hidden else "character.show", character.named)


def hand_over(pen: Pen, *, key: str, seat: str) -> None:
    """Give a sheet to a seat, which shows it; with no seat it becomes an NPC."""
    pen.require(Role.GM)
    character = own_character(pen.seat, key)
    players = pen.campaign.seats.exclude(user=None).exclude(role=Role.SPECTATOR)
    owner = get_object_or_404(players, key=text.clean(seat, field="seat")).pk if seat else None
    if owner != character.seat_id:
        db.update(character, seat_id=owner, hidden=False)
        pen.append("character.hand", {**character.named, "seat": seat or None}, audience=TABLE)


def set_retired(pen: Pen, *, key: str, retired: bool) -> None:
    character = own_character(pen.seat, key, even_retired=True)
    if retired != character.retired:
        db.update(character, retired=retired)
        pen.append("character.retire", {**character.named, "retired": retired}, audience=character.audience)
