"""Extras: characters made for one scene, as by `Wrecker ×5: Blades 2d8, Health 5/5`."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from django.db.models import QuerySet

from campaigns.log.format import GMS
from campaigns.log.pen import Pen
from campaigns.models import Seat, new_key
from characters import shorthand
from characters.kinds import CharacterHidden
from characters.models import ATTRIBUTE, FACE, HIDDEN, SHEET, SHOWN, TRACKER, Character
from characters.services.characters import add_characters, set_shown
from characters.services.notes import show_notes
from characters.services.template import starting_lines
from characters.sheets import Sheet, sheet_of
from common import db, text
from common.errors import Conflict, Refused
from scenes.models import Member
from scenes.stage import Stage

MAX_COPIES = 30
MAX_ROWS_AT_ONCE = 300

# A letter x counts only beside its number and apart from the name, so that Max 2 and Agent X 9 are names.
_COUNT = re.compile(
    r" ?[×✕*] ?(\d{1,9})$| x(\d{1,9})$| ?\([×✕x] ?(\d{1,9})\)$|^(\d{1,9})(?: ?[×✕*]| ?x )", re.IGNORECASE
)
_NUMBERED = re.compile(r"(.*) (\d{1,4})")


class Extras(NamedTuple):
    """A request for extras: their sheet, how many, how they are shown and whether they take one turn."""

    sheet: Sheet
    copies: int = 1
    shown: str = FACE
    together: bool = False
    # A copy of someone in the roster must not pass for them.
    numbered: bool = False


class Hiding(NamedTuple):
    """An NPC of the roster that players know, and that is to be hidden once its scene is live."""

    character: Character


Joiner = Character | Hiding | Extras


class Typed(NamedTuple):
    name: str
    copies: int | None
    rows: str


def read_line(line: str) -> Typed:
    """Splits a line such as `Wrecker ×5: Blades 2d8` into its name, count and rows."""
    name, _, rows = line.replace("：", ":").partition(":")
    name = " ".join(name.split())
    if found := _COUNT.search(name):
        return Typed(_COUNT.sub("", name, count=1).strip(), int(found[found.lastindex or 0]), rows.strip())
    return Typed(name, None, rows.strip())


def roster(seat: Seat) -> QuerySet[Character]:
    """The characters that this seat can see, without extras or the retired."""
    return Character.objects.visible_to(seat).filter(retired=False, extra=False)


def search(seat: Seat, name: str) -> list[int]:
    """The ids of those in the roster whose names or tags hold every word, any with the very name first."""
    words = text.fold(name).split()
    key = text.name_key(name)
    found = [
        (text.name_key(its) != key, pk)
        for pk, its, tags in roster(seat).values_list("pk", "name", "tags")
        if (folded := text.fold(f"{its} {tags}")) and all(word in folded for word in words)
    ]
    return [pk for _, pk in sorted(found)]


def begun(seat: Seat, name: str, leaving_out: Collection[int] = ()) -> Character | None:
    """Whom in the roster a half-typed name means: the one of that name, or the first whose name it begins.

    Each word may be the start of any word, so `eel` means Brother Eel, but `rat` does not mean a pirate.
    """
    typed = text.fold(name).split()
    for character in roster(seat).filter(pk__in=search(seat, name)[:1]):
        if text.name_key(character.name) == text.name_key(name):
            return character
    for pk, its in roster(seat).exclude(pk__in=leaving_out).values_list("pk", "name") if typed else ():
        if all(f" {word}" in f" {text.fold(its)}" for word in typed):
            return roster(seat).get(pk=pk)
    return None


def from_roster(
    character: Character, copies: int | None, shown: str | None = None, together: bool = False
) -> Joiner:
    """What to add to a cast for a character of the roster.

    The character itself, or with a number its copies. Unless `shown` is given, the hidden stay hidden.
    """
    if character.retired or character.extra:
        why = "belongs to one scene" if character.extra else "is retired"
        raise Conflict(f"{character.name} {why}, and so cannot be added.")
    if copies is None and (shown != HIDDEN or character.hidden):
        return character
    if character.seat_id is not None:
        what = "be hidden" if copies is None else "have copies"
        raise Refused(f"{character.name} is a player’s character. Only an NPC can {what}.")
    if copies is None:
        return Hiding(character)
    shown = shown or (HIDDEN if character.hidden else FACE)
    sheet = sheet_of(character, with_portrait=True)
    square = sheet.portrait and sheet.portrait._replace(whole=b"")
    return Extras(replace(sheet, notes="", portrait=square), copies, shown, together, numbered=True)


def from_line(seat: Seat, line: str, shown: str | None = None, together: bool = False) -> Joiner:
    """What to add to a cast for a typed line.

    A name with no rows is someone in the roster, or else starts with the campaign's template.
    """
    name, copies, rows = read_line(text.clean(line, field="line", limit=text.PAGE, required=True))
    if not rows and name:
        known = roster(seat).filter(pk__in=search(seat, name)[:1]).first()
        if known and text.name_key(known.name) == text.name_key(name):
            return from_roster(known, copies, shown, together)
    if not rows and re.search(r"[×✕*] ?\d| x\d", name):
        raise Refused("Put a colon after the number, as in Wrecker ×5: Blades 2d8, Health 5/5.")
    bare_number = ATTRIBUTE if seat.campaign.has_attributes else TRACKER
    sheet = shorthand.read_sheet(f"{name}: {rows}" if rows else name, bare_number=bare_number)
    sheet = replace(sheet, lines=sheet.lines or starting_lines(seat.campaign))
    return Extras(sheet, 1 if copies is None else copies, shown or FACE, together)


def check_size(wanted: Sequence[Extras]) -> None:
    """Refuse no copies of an extra, or too many extras or sheet rows at once."""
    if not all(each.copies for each in wanted) or sum(each.copies for each in wanted) > MAX_COPIES:
        raise Refused(f"Add from 1 to {MAX_COPIES} NPCs at a time.")
    if sum(each.copies * len(each.sheet.lines) for each in wanted) > MAX_ROWS_AT_ONCE:
        raise Refused(f"Those sheets come to more than {MAX_ROWS_AT_ONCE} rows. Add fewer at a time.")


def stem_of(name: str) -> str:
    """A name's key without its number, which alike extras share: `wrecker` for `Wrecker 2`."""
    return text.name_key(found[1] if (found := _NUMBERED.fullmatch(name)) else name)


def _names(stage: Stage, wanted: Extras) -> list[str]:
    """Names for new extras, numbered on from those in the scene.

    Visible ones ignore the numbers of hidden ones, since a gap would give those away.
    """
    stem = wanted.sheet.name[: text.NAME - 5].rstrip()
    rivals = [
        member.character.name
        for member in stage.members
        if stem_of(member.character.name) == text.name_key(stem)
        and not (member.enters_hidden and wanted.shown != HIDDEN)
    ]
    if wanted.copies == 1 and not (rivals or wanted.numbered):
        return [wanted.sheet.name]
    return _numbered_after(rivals, stem, wanted.copies)


def _numbered_after(names: Sequence[str], stem: str, count: int) -> list[str]:
    """Names with this stem, and the numbers that follow the highest among these."""
    last = max((int(found[2]) if (found := _NUMBERED.fullmatch(name)) else 1 for name in names), default=0)
    return [f"{stem} {(last + n) % 10_000}" for n in range(1, count + 1)]


def _make_way_for(stage: Stage, names: Sequence[str]) -> None:
    """Gives later numbers to the hidden extras whose names new, visible ones are taking.

    It is not logged: an entry for the GMs would leave the table a telling gap in the numbers.
    """
    taken = set(map(text.name_key, names))
    alike = [each for each in stage.members if stem_of(each.character.name) == stem_of(names[0])]
    hidden = [each.character for each in alike if each.enters_hidden and each.character.extra]
    if clashing := [character for character in hidden if text.name_key(character.name) in taken]:
        in_use = [*names, *(each.character.name for each in alike)]
        stem = found[1] if (found := _NUMBERED.fullmatch(names[0])) else names[0][: text.NAME - 5].rstrip()
        for character, name in zip(clashing, _numbered_after(in_use, stem, len(clashing)), strict=True):
            db.update(character, name=name)


def make(pen: Pen, stage: Stage, wanted: Extras) -> list[Member]:
    """Saves the extras as characters, and returns their members, which are not yet saved."""
    shown = text.one_of(wanted.shown, SHOWN, field="shown")
    now = shown if stage.live else HIDDEN
    sheet = replace(wanted.sheet, npc=True, hidden=now == HIDDEN, face_only=now == FACE, advances=0)
    names = _names(stage, wanted)
    _make_way_for(stage, names)
    made = add_characters(pen, sheets=[replace(sheet, name=name) for name in names], extra=True)
    group = new_key()
    entrance = "" if now == shown else shown
    return [
        Member(character=character, group=group if wanted.together else new_key(), entrance=entrance)
        for character in made
    ]


def apply_entrances(pen: Pen, members: Sequence[Member]) -> None:
    """Shows or hides each member as the GM chose when adding it, now that its scene is live."""
    for character in (each.character for each in members if each.entrance == HIDDEN):
        if character.seat_id is None:  # It may have been handed to a player since.
            set_shown(pen, key=character.key, shown=HIDDEN)
            character.hidden = True
            character.face_only = False
    for shown in (FACE, SHEET):
        waiting = [each.character for each in members if each.entrance == shown and each.character.hidden]
        for character in waiting:
            character.hidden = False
            character.face_only = shown == FACE
            if shown == SHEET:
                show_notes(pen.seat, character)
        ids = [character.pk for character in waiting]
        Character.objects.filter(pk__in=ids).update(hidden=False, face_only=shown == FACE)
    Member.objects.filter(pk__in=[member.pk for member in members]).update(entrance="")


def drop_entrance(pen: Pen, character: Character, shown: str, **signal: object) -> None:
    """Stops an extra from being shown as its scene starts, since the GM has now chosen how to show it."""
    was_waiting = character.appearances.exclude(entrance="").update(entrance="")
    if was_waiting and shown == character.shown:  # No other entry will tell the GMs' pages.
        pen.append(CharacterHidden(**character.named), audience=GMS)
