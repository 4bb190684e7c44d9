"""Reading a hero's text as the importer would, with nobody there to answer its questions."""

from dataclasses import replace
from functools import lru_cache

from characters.files.grammar import Role
from characters.files.preview import Preview
from characters.files.reading import understand
from characters.models import ABILITY, ATTRIBUTE, ITEM
from characters.sheets import Sheet
from characters.shorthand import with_foe_terms
from common import text
from common.errors import Refused
from rules.notation import parse_ability, parse_score
from rules.scores import on_lowest_scale

# Far more than a sheet holds, and little enough to read while an invite is drawn.
LONGEST = 2 * text.PAGE


def _answers(preview: Preview) -> dict[str, str]:
    """What a hero's writer must have meant: one character, whose gear rolls and whose secrets are kept."""
    meant = {
        key: answer
        for key, question in preview.questions.items()
        for answer in ("aimed", Role.SECRET.value)
        if answer in question.options
    }
    starts = [line.key for line in preview.read_lines if line.role == Role.START]
    return dict.fromkeys(starts[1:], Role.NOTES.value) | meant


def _preview(written: str, has_attributes: bool) -> Preview:
    guessed = understand(written.encode(), has_attributes=has_attributes)
    return understand(written.encode(), answers=_answers(guessed), has_attributes=has_attributes)


@lru_cache(maxsize=128)  # Every open invite asks every few seconds.
def _read(title: str, written: str, has_attributes: bool) -> Sheet | str:
    """The sheet in a text, or else what is wrong with it."""
    if len(written) > LONGEST:
        return f"It is over {LONGEST:,} characters long."
    preview = _preview(written, has_attributes)
    if preview.problems and not (titled := _preview(f"Name: {title}\n{written}", has_attributes)).problems:
        preview = titled
    if preview.problems:
        return " ".join(preview.problems[:3])
    if len(preview.sheets) > 1:
        names = text.listed([f"“{sheet.name}”" for sheet in preview.sheets[:3]])
        return f"It reads as several characters: {names}. Give each a note."
    if not preview.sheets[0].lines:
        return "It has no rows yet. Write some, such as “Stealth d8+d10, Health 8/8”."
    return with_foe_terms(replace(preview.sheets[0], portrait=None))


def sheet_in(written: str, *, title: str, has_attributes: bool) -> Sheet:
    """Read one sheet, or refuse. A text that starts with no name takes the title."""
    read = _read(title, written, has_attributes)
    if isinstance(read, str):
        raise Refused(read)
    return read


def known_for(sheet: Sheet) -> list[str]:
    """The names of a sheet's two best ratings and of its first item."""

    def size(value: str) -> int:
        score = parse_score(value)
        return on_lowest_scale(score.steps, score.scale)

    abilities = [line for line in sheet.lines if line.kind == ABILITY]
    attributes = [line for line in sheet.lines if line.kind == ATTRIBUTE]
    abilities.sort(key=lambda line: -parse_ability(line.value).steps)
    attributes.sort(key=lambda line: -size(line.value))
    items = [line for line in sheet.lines if line.kind == ITEM]
    return [line.name for line in (abilities + attributes)[:2] + items[:1]]
