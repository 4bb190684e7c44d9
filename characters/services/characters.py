"""Making characters, and changes to a character as a whole."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from campaigns import gate
from campaigns.log.format import GMS
from campaigns.log.pen import Pen
from campaigns.models import Role, new_key
from characters import kinds, shorthand
from characters.access import own_character
from characters.budget import budgets_of
from characters.effect_kinds import FoeTermChanged
from characters.logged import LoggedAim, LoggedEffect, LoggedRow
from characters.models import ATTRIBUTE, FACE, HIDDEN, ITEM, SHEET, SHOWN, TRACKER, Character, Portrait, Row
from characters.services import advances
from characters.services.notes import admit_notes, show_notes, with_secrets_apart
from characters.services.template import starting_lines
from characters.sheets import (
    LIMITS,
    Line,
    Sheet,
    clean_difficulty,
    clean_field,
    clean_sheet,
    clean_target,
    sheet_of,
)
from characters.signals import entered_play, joined_party, left_play, showing_chosen
from common import db, text
from common.db import get_or_missing
from common.errors import Forbidden, Refused
from common.pictures import Picture
from common.text import Edit

MAX_CHARACTERS = 5000
# Counted apart, so that old fights never crowd out the roster.
MAX_EXTRAS = 10_000
MAX_PASTED = 200


def new_row(character: Character, line: Line, position: int) -> Row:
    """Make an unsaved row of the character's sheet from a line."""
    return Row(
        character_id=character.pk,
        position=position,
        name_key=text.name_key(line.name),
        **line._asdict(),
    )


def new_rows(character: Character, sheet: Sheet) -> Iterator[Row]:
    """Make the unsaved rows of a whole sheet."""
    for place, line in enumerate(sheet.lines):
        yield new_row(character, line, place)


def logged(line: Line) -> LoggedRow:
    """A row's facts. An item's text is left to the words."""
    given = {
        "value": "" if line.kind == ITEM else line.value,
        "effect": LoggedEffect.of(line.effect),
        "aim": LoggedAim.of(line.aim),
    }
    facts = line._asdict() | given
    return LoggedRow.model_validate({field: facts[field] for field in LoggedRow.model_fields})


def add_characters(
    pen: Pen, *, sheets: Sequence[Sheet], npc: bool = False, extra: bool = False
) -> list[Character]:
    """Checks, saves and logs a character for each sheet.

    With `npc`, all become hidden NPCs. Otherwise each is the pen's own, except a GM's NPCs. The table hears
    of a face-only `extra` from its scene, and not from here.
    """
    made = new_characters(pen, sheets=sheets, npc=npc, extra=extra)
    for character, sheet in zip(made, sheets, strict=True):
        character.extra = extra
        _save_new(pen, character, sheet)
        if character.face_only and not extra:
            pen.append(kinds.CharacterShown(**character.named, face_only=True))
    if made and not pen.seat.is_gm:
        joined_party.send(Character, pen=pen, character=made[0])
    return made


def add_ready_made(pen: Pen, *, sheet: Sheet) -> Character:
    """Gives the pen's seat a character that a GM wrote, with all that only a GM may give one."""
    pen.require(Role.PLAYER)
    check_room(pen, 1)
    character = _new(pen, replace(sheet, gm_note="", npc=False, hidden=False, face_only=False))
    for field in ("gm_note", "advances", "difficulty", "target"):
        setattr(character, field, getattr(sheet, field))
    _save_new(pen, character, sheet)
    joined_party.send(Character, pen=pen, character=character)
    return character


def new_characters(
    pen: Pen, *, sheets: Sequence[Sheet], npc: bool = False, extra: bool = False
) -> list[Character]:
    """Builds unsaved characters from sheets, with every check of `add_characters`."""
    pen.require(Role.GM if npc else Role.PLAYER)
    check_room(pen, len(sheets), extra=extra)
    sheets = [replace(sheet, hidden=True, face_only=False) if npc else sheet for sheet in sheets]
    made = [_new(pen, sheet) for sheet in sheets]
    played = [(character, sheet) for character, sheet in zip(made, sheets, strict=True) if character.seat_id]
    budgets = budgets_of(pen.campaign) if played else {}
    for character, sheet in played:
        advances.check_new(pen.seat, budgets, sheet)
        for field, left in advances.unspent(budgets, sheet.lines).items():
            setattr(character, field, left)
    return made


def check_room(pen: Pen, count: int, *, extra: bool = False) -> None:
    """Refuses if `count` more characters, or extras, would pass the campaign's limit."""
    most, what = (MAX_EXTRAS, "NPCs typed into scenes") if extra else (MAX_CHARACTERS, "characters")
    if pen.campaign.characters.filter(extra=extra).count() + count > most:
        raise Refused(f"A campaign holds at most {most:,} {what}.")


def _new(pen: Pen, sheet: Sheet) -> Character:
    """Make an unsaved character from a sheet, refusing a player what only a GM may add."""
    is_gm = pen.seat.is_gm
    if not is_gm and (sheet.hidden or sheet.face_only or sheet.gm_note):
        secret = "has a GM’s note" if sheet.gm_note else "is a hidden NPC"
        raise Forbidden(f"{sheet.name} {secret}, which only a GM can add.")
    character = Character(
        campaign=pen.campaign,
        seat=None if is_gm and (sheet.npc or sheet.hidden or sheet.face_only) else pen.seat,
        hidden=sheet.hidden,
        face_only=sheet.face_only,
        tags=sheet.tags,
        difficulty=sheet.difficulty if is_gm else None,
        target=sheet.target if is_gm else "",
        name=sheet.name,
        concept=sheet.concept,
        notes=sheet.notes,
        gm_note=sheet.gm_note,
        advances=0 if advances.pays(pen.seat) else sheet.advances,
        portrait_key=new_key() if sheet.portrait else "",
    )
    # One from elsewhere may link to things that stayed there.
    for field, value in admit_notes(pen.seat, character, field="notes", unmade=False).items():
        setattr(character, field, value)
    return character


def _save_new(pen: Pen, character: Character, sheet: Sheet) -> None:
    """Save a new character with its rows and portrait, and log it."""
    character.save()
    gate.index(character)
    Row.objects.bulk_create(new_rows(character, sheet))
    if sheet.portrait:
        Portrait.objects.create(character=character, **sheet.portrait._asdict())
    npc = character.seat_id is None
    rows = [logged(line) for line in sheet.lines]
    pen.append(
        kinds.CharacterMade(**character.named, npc=npc, rows=rows, advances=character.advances),
        words={"concept": sheet.concept, "notes": character.notes, "tags": sheet.tags},
        audience=character.sheet_audience,
    )


def create_character(pen: Pen, *, name: str, concept: str = "", portrait: Picture | None = None) -> Character:
    """A new character, who starts with the campaign's template."""
    sheet = clean_sheet(name, concept, lines=starting_lines(pen.campaign), portrait=portrait)
    return add_characters(pen, sheets=[sheet])[0]


def paste_npcs(pen: Pen, *, typed: str) -> list[Character]:
    """Makes a hidden NPC from each typed line. A name alone starts with the template."""
    pen.require(Role.GM)
    bare_number = ATTRIBUTE if pen.campaign.has_attributes else TRACKER
    text.clean(typed, field="npcs", limit=text.PAGE, required=True, label="The list", multiline=True)
    lines = [(number, line) for number, line in enumerate(typed.splitlines(), 1) if line.strip()]
    if len(lines) > MAX_PASTED:
        raise Refused(f"Paste at most {MAX_PASTED} NPCs at a time.", field="npcs")
    sheets = []
    for number, line in lines:
        try:
            sheets.append(shorthand.read_sheet(line, bare_number=bare_number))
        except Refused as refusal:
            raise Refused(f"Line {number}: {refusal.message}", field="npcs") from refusal
    usual = starting_lines(pen.campaign)
    return add_characters(
        pen, sheets=[replace(sheet, lines=sheet.lines or usual) for sheet in sheets], npc=True
    )


def copy_character(pen: Pen, *, original: Character) -> Character:
    """Copies a character into the pen's campaign. The caller has checked that this person may take it."""
    sheet = sheet_of(original, with_portrait=True)
    return add_characters(pen, sheets=[sheet], npc=sheet.npc and pen.seat.is_gm)[0]


def duplicate_character(pen: Pen, *, key: str) -> Character:
    """Copies a character within its campaign, under a numbered name and with no advances."""
    original = own_character(pen.seat, key, even_retired=True)
    stem = original.name.rstrip("0123456789")[: text.NAME - 5].rstrip()
    # A player's copy must not count its way around a hidden NPC's name.
    rivals = pen.campaign.characters.filter(name__startswith=stem)
    taken = set((rivals if original.hidden else rivals.filter(hidden=False)).values_list("name", flat=True))
    name = next(name for n in range(2, len(taken) + 3) if (name := f"{stem} {n}".strip()) not in taken)
    sheet = sheet_of(original, with_portrait=True)
    return add_characters(pen, sheets=[replace(sheet, name=name, advances=0, hidden=sheet.npc)])[0]


def edit_character(pen: Pen, *, key: str, edit: Edit) -> None:
    character = own_character(pen.seat, key)
    field = text.one_of(edit.field, list(LIMITS), field="field")
    if field == "gm_note":
        pen.require(Role.GM)
    now = getattr(character, field)
    if field in ("notes", "gm_note"):
        edit = edit.merged_with(now)
    value = clean_field(field, edit.value)
    if not text.is_change(now, value, edit.was):
        return
    fields = {field: value}
    if field == "notes":
        value = gate.admit(pen.seat, value, field=field, readers=character.sheet_audience, before=now)
        fields = with_secrets_apart(value, character.gm_note)
    gate.update(character, **fields)
    if field == "name":
        renamed = kinds.CharacterRenamed(**character.named, field="name", before=now, after=value)
        pen.append(renamed, audience=character.audience)
    else:
        written = kinds.SheetWritten.model_validate({**character.named, "field": field})
        audience = GMS if field == "gm_note" else character.sheet_audience
        pen.append(written, words={"text": fields[field]}, audience=audience)


def set_foe_term(pen: Pen, *, key: str, edit: Edit) -> None:
    """Sets the difficulty or the target of rolls that are aimed at a character. Empty is the scene's."""
    pen.require(Role.GM)
    character = own_character(pen.seat, key)
    field = text.one_of(edit.field, ("difficulty", "target"), field="field")
    clean = clean_difficulty if field == "difficulty" else clean_target
    with text.refusals_at("value"):
        value = clean(edit.value)
        was = None if edit.was is None else str(clean(edit.was) or "")
    if text.is_change(str(getattr(character, field) or ""), str(value or ""), was):
        db.update(character, **{field: value})
        changed = FoeTermChanged.model_validate(
            {**character.named, "field": field, "after": str(value or "")}
        )
        pen.append(changed, audience=character.audience)


def set_hidden(pen: Pen, *, key: str, hidden: bool) -> None:
    """Hides an NPC, or shows its whole sheet."""
    set_shown(pen, key=key, shown=HIDDEN if hidden else SHEET)


def set_shown(pen: Pen, *, key: str, shown: str = FACE) -> None:
    """Sets how much of an NPC the players see: nothing, its name and face, or its whole sheet."""
    pen.require(Role.GM)
    character = own_character(pen.seat, key, even_retired=True)
    shown = text.one_of(shown, SHOWN, field="shown")
    if character.extra:
        showing_chosen.send(Character, pen=pen, character=character, shown=shown)
    if shown == character.shown:
        return
    if character.seat_id is not None:
        raise Refused("Only an NPC can be hidden.", field="shown")
    was_hidden = character.hidden
    db.update(character, hidden=shown == HIDDEN, face_only=shown == FACE)
    if shown == SHEET:
        show_notes(pen.seat, character)
    if character.hidden:
        pen.append(kinds.CharacterHidden(**character.named))
        left_play.send(Character, pen=pen, character=character)
    else:
        pen.append(kinds.CharacterShown(**character.named, face_only=character.face_only))
        if was_hidden:
            entered_play.send(Character, pen=pen, character=character)


def hand_over(pen: Pen, *, key: str, seat: str) -> None:
    """Give a sheet to a seat, which shows it; with no seat it becomes an NPC."""
    pen.require(Role.GM)
    character = own_character(pen.seat, key)
    players = pen.campaign.seats.exclude(user=None).exclude(role=Role.SPECTATOR)
    owner = get_or_missing(players, key=text.clean(seat, field="seat")).pk if seat else None
    if owner != character.seat_id:
        was_hidden = character.hidden
        was_read = character.shown == SHEET
        if character.extra:
            check_room(pen, 1)
        db.update(character, seat_id=owner, hidden=False, face_only=False, extra=False)
        if not was_read:
            show_notes(pen.seat, character, unmade=False)
        advances.recount(pen, character)
        pen.append(kinds.CharacterHanded(**character.named, seat=seat or None))
        if was_hidden:
            entered_play.send(Character, pen=pen, character=character)


def set_retired(pen: Pen, *, key: str, retired: bool) -> None:
    character = own_character(pen.seat, key, even_retired=True)
    if retired != character.retired:
        db.update(character, retired=retired)
        pen.append(kinds.CharacterRetired(**character.named, retired=retired), audience=character.audience)
        if retired:
            left_play.send(Character, pen=pen, character=character)
