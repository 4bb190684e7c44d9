"""The heroes and fights of a shipped adventure, from its files."""

import re
from typing import NamedTuple

from characters import shorthand
from common.markdown.outline import headings
from common.secret_blocks import without_secrets
from scenes.services.extras import read_line
from twofold.adventures.shelf import shelf
from world.heroes.sheets import sheet_in

NUMBERS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_HERO = re.compile(r"^hero: true$", re.MULTILINE)
# Past any quote's or list's sign: a name, a colon, and rows among which is a tracker with a maximum.
_OPPONENTS = re.compile(r"^[>\- ]*([^:\n|]+: .*\w \d+/\d+.*)$", re.MULTILINE)
_LEAVE_OUT = re.compile(r"[Ww]ith (two|three) heroes, leave out ([^.;]+)")


class Fight(NamedTuple):
    title: str
    # Each line's sheet, and how many it brings in.
    opponents: list
    # For each size of party, the words that say whom to leave out.
    leaving_out: dict

    def against(self, size):
        """The opponents of a party of this size, less those whom the text leaves out."""
        counts = {sheet.name: copies for sheet, copies in self.opponents}
        for words in filter(None, re.split(r",? and |, ", self.leaving_out.get(size, ""))):
            named = [name for name in counts if name.lower().removeprefix("the ") in words.lower()]
            assert named, f"{self.title} has nobody to leave out as “{words}”."
            name = max(named, key=len)
            counts[name] -= NUMBERS.get(words.split()[0], counts[name])
        return [(sheet, counts[sheet.name]) for sheet, _ in self.opponents if counts[sheet.name] > 0]


def folders():
    """The folder of each shipped adventure."""
    return [adventure.folder for adventure in shelf().values()]


def notes_in(folder):
    """The text of each note, by its path."""
    return {path: path.read_text("utf-8") for path in sorted(folder.rglob("*.md"))}


def heroes_in(folder):
    """The heroes' sheets."""
    has_attributes = shelf()[folder.name].rules != "2dx"
    sheets = []
    for path, text in notes_in(folder).items():
        if _HERO.search(text):
            written = re.sub(r"!\[\[.*?\]\]", "", without_secrets(text)).strip()
            sheets.append(sheet_in(written, title=path.stem, has_attributes=has_attributes))
    return sheets


def fights_in(folder):
    """A fight for each heading whose own text has armed opponents, hidden or not."""
    fights = []
    for text in notes_in(folder).values():
        found = [] if _HERO.search(text) else headings(text)
        for heading, following in zip(found, [*found[1:], None], strict=False):
            part = text[heading.start : following.start if following else None]
            opponents = [_opponents(line) for line in _OPPONENTS.findall(part)]
            if any(line.aim for sheet, _ in opponents for line in sheet.lines):
                leaving_out = {NUMBERS[size]: words for size, words in _LEAVE_OUT.findall(part)}
                fights.append(Fight(heading.words, opponents, leaving_out))
    return fights


def _opponents(line):
    name, copies, rows = read_line(line)
    return shorthand.read_sheet(f"{name}: {rows}"), copies or 1
