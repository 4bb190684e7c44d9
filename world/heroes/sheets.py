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
from world.heroes.layout import as_sheet_text

# Far more than a sheet holds, and little enough to read while an invite is drawn.
LONGEST = 2 * text.PAGE
_MOST_READINGS = 5


def _instead_of_a_start(preview: Preview, key: str) -> str:
    """The likeliest other reading of a line that was taken for a second character's name."""
    options = preview.questions[key].options if key in preview.questions else ()
    return next((each for each in options if each not in (Role.START, Role.SKIP)), Role.NOTES.value)


def _answers(preview: Preview) -> dict[str, str]:
    """What a hero's writer must have meant: one character, whose gear rolls and whose secrets are kept."""
    meant = {
        key: answer
        for key, question in preview.questions.items()
        for answer in ("aimed", Role.SECRET.value)
        if answer in question.options
    }
    starts = [line.key for line in preview.read_lines if line.role == Role.START]
    items = (line for line in preview.read_lines if line.role == Role.ITEM)
    quotes = {line.key: Role.NOTES.value for line in items if line.text.startswith(">")}
    return {key: _instead_of_a_start(preview, key) for key in starts[1:]} | quotes | meant


def _preview(written: str, has_attributes: bool) -> Preview:
    """Read a text until it raises no new question, since an answer changes how later lines are read."""
    answers: dict[str, str] = {}
    for _ in range(_MOST_READINGS):
        preview = understand(written.encode(), answers=answers, has_attributes=has_attributes)
        more = _answers(preview) | answers
        if more == answers:
            break
        answers = more
    return preview


@lru_cache(maxsize=128)  # Every open invite asks every few seconds.
def _read(title: str, written: str, has_attributes: bool) -> Sheet | str:
    """The sheet in a text, or else what is wrong with it."""
    if len(written) > LONGEST:
        return f"It is over {LONGEST:,} characters long."
    written = as_sheet_text(written, title)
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
