"""Finding where a note's text may hold tables, without parsing it."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from common.markdown import markdown
from common.markdown.outline import BLOCK_ID, block_anchor, enclosed_in, headings
from common.remembering import remembered
from common.secret_blocks import without_secrets
from world.tables.ranges import DICE, dice_in, label
from world.tables.reading import tables_in
from world.tables.shapes import ANNOUNCES_A_ROLL, ROLL_COLUMN

# Stands for the whole note, among the ids of its parts.
WHOLE = "*"
# A passage ends at the first place after this many characters where it can.
PASSAGE = 4000

# Before a heading, a paragraph or a quote, or between two tables. No list or table goes on past these.
_BREAK = re.compile(r"\n(?=(#{1,6} .*))|\n\n(?=[^\s\d*+^|#-])|(?:\||\n\^[\w-]+) *\n\n(?=\|)")
_RULE = r"\n[ \t>|:]*+-[ \t:|-]*+(?=\n)"
_TABLE = rf"(?=.*\|).*+{_RULE}"
_ITEM = r"[ \t>]*+\d+[.)][ \t]"
_BULLET = r"[ \t>]*+[*+-][ \t]"
_ANY = re.compile(rf"\n(?:{_TABLE}|{_ITEM}|{_BULLET})")
_NUMBERED_OR_TABLE = re.compile(rf"\n(?:{_TABLE}|{_ITEM})")
_FIRST_CELL = re.compile(rf"\n(?={_TABLE})[ \t>]*+\|?(?P<name>[^|\n]*)")
_ROLLS = re.compile(rf"{DICE.pattern}|^[\s*_]*(?:{ROLL_COLUMN})[\s*_:]*$", re.IGNORECASE)
_ABOVE_A_LIST = re.compile(rf"\n(?!{_ITEM})(.*[^\s>].*+)(?=(?:\n[ >]*+)?\n{_ITEM})")
_NAMED_BLOCK = re.compile(
    rf"\n(?:[ \t>]*+\||{_ITEM}|{_BULLET}).*+(?:\n[ >]*+)?\n[ >]*+\^({BLOCK_ID})[ \t]*(?=\n|\Z)"
)


@remembered
def passages(text: str) -> list[str]:
    """Cut a text into pieces that can be drawn alone, and return those that may hold a list or a table.

    Each holds its secrets whole, and starts with the heading that it stands under.
    """
    cuts = [(0, "")]
    if len(text) > PASSAGE:
        is_enclosed = enclosed_in(text)
        heading = top[0] if (top := re.match(r"#{1,6} .*", text)) else ""
        for found in _BREAK.finditer(text):
            if not is_enclosed(place := found.end()):
                heading = found[1] or heading
                if place - cuts[-1][0] >= PASSAGE:
                    cuts.append((place, "" if found[1] else f"{without_secrets(heading)}\n\n"))
    pieces = (above + text[start:end] for (start, above), (end, _) in pairwise([*cuts, (len(text), "")]))
    return [piece for piece in pieces if _ANY.search(f"\n{piece}\n")]


class Filing(NamedTuple):
    """What a note's tags and folders say about its lists."""

    as_tables: bool
    nowhere: bool


def filing_of(tags: Iterable[str], path: str) -> Filing:
    """Read a note's tags, and the folders in its path."""
    names = [*tags, *path.split("/")[:-1]]
    return Filing(any(re.search(r"(?i)(?:\b|_|roll)tables?(?:\b|_)", name) for name in names), not names)


class Listed(NamedTuple):
    """What a note keeps of its tables, so that lists and links need not read it."""

    dice: str
    rolls: str
    gm_rolls: str


@remembered
def tables_listed(text: str, tags: Iterable[str], path: str) -> Listed:
    """Work out what a note keeps of its tables."""
    filing = filing_of(tags, path)
    open_text = without_secrets(text)
    rolls = _parts_that_roll(open_text, filing)
    gm_rolls = rolls if open_text == text else _parts_that_roll(text, filing)
    return Listed(_first_dice(open_text) if filing.as_tables else "", rolls, gm_rolls)


def _parts_that_roll(text: str, filing: Filing) -> str:
    """The ids of the headings and blocks that look as if they roll, each between spaces.

    Only drawing a table shows for certain, so this may name one that turns out not to.
    """
    if not _ANY.search(f"\n{text}\n"):
        return ""
    found = [block_anchor(block) for block in _NAMED_BLOCK.findall(f"\n{text}")] if "^" in text else []
    if _NUMBERED_OR_TABLE.search(f"\n{text}\n"):
        found += _sections_that_roll(text, filing)
    return f" {' '.join(dict.fromkeys(found))} " if found else ""


def _sections_that_roll(text: str, filing: Filing) -> Iterator[str]:
    """Yield the id of each heading with a table under it, and `WHOLE` if a link to the note should roll."""
    starts = [(0, "", ""), *((each.start, each.words, each.anchor) for each in headings(text))]
    for place, ((start, heading, anchor), (end, *_)) in enumerate(pairwise([*starts, (len(text), "", "")])):
        if _looks_as_if_it_rolls(f"\n{text[start:end]}\n", heading, filing):
            yield from [anchor] if anchor else []
            yield from [WHOLE] if filing.as_tables or (filing.nowhere and place <= 1) else []


def _looks_as_if_it_rolls(section: str, heading: str, filing: Filing) -> bool:
    """Whether the text under one heading seems to hold a table that wears a Roll button."""
    if not _NUMBERED_OR_TABLE.search(section):
        return False
    return bool(
        filing.as_tables
        or ANNOUNCES_A_ROLL.search(heading)
        or any(_ROLLS.search(table["name"]) for table in _FIRST_CELL.finditer(section))
        or any(map(ANNOUNCES_A_ROLL.search, _ABOVE_A_LIST.findall(section)))
        or ("^" in section and _NAMED_BLOCK.search(section))
    )


def _first_dice(text: str) -> str:
    """The dice of the first table in a text, as a label. It draws one passage at most."""
    if not (first := _NUMBERED_OR_TABLE.search(padded := f"\n{text}\n")):
        return ""
    if (table := _FIRST_CELL.match(padded, first.start())) and (dice := dice_in(table["name"])):
        return label(dice)
    passage = next((each for each in passages(text) if _NUMBERED_OR_TABLE.search(f"\n{each}\n")), "")
    offered = (each.table for each in tables_in(markdown(passage, as_note=True)) if each.table.offer)
    return next((label(each.dice) for each in offered), "")
