"""Sheets as people write them out: one a line, or each over several lines."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from characters.files import headers
from characters.files.headers import CONCEPT, NAME, NOTES
from characters.files.preview import BARE_NUMBER, Preview, TooLarge, check_count, check_line_count, quoted
from characters.models import ABILITY, ATTRIBUTE, ITEM, TRACKER
from characters.sheets import Line, clean_field, clean_line, clean_sheet
from characters.shorthand import NOTATION, read_lines
from common import text
from common.errors import Refused

MAX_TEXT_LINES = 100_000
_SECTIONS = {
    **dict.fromkeys(("abilities", "skills"), ABILITY),
    **dict.fromkeys(("attributes", "stats"), ATTRIBUTE),
    **dict.fromkeys(("trackers", "resources"), TRACKER),
    **dict.fromkeys(("background", "backstory", "description"), NOTES),
    **dict.fromkeys(headers.LISTS, ITEM),
}
_MARKUP = re.compile(r"^(?:#+|[-*•–]|\d{1,3}[.)])\s+|\*\*|__|`")
_GAP = re.compile(r"(?:[-=_*]{3,})?")
_VALUE_LAST = re.compile(r"(?:^|[\s(:=.])[-−+]?d?\d[-+/\d dh]{0,20}[a-z]?[).]?$", re.IGNORECASE)
_SHORT = 5  # Words, for a name or heading as against a sentence.


@dataclass
class _Draft:
    number: int
    name: str
    depth: int  # Of its name's Markdown heading; deeper ones are its sections.
    one_line: bool = False
    concept: str = ""
    notes: list[str] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    section: str = ""
    heading: str = ""

    def is_over(self, *, after_gap: bool) -> bool:
        """Whether a line such as `Odo: Might 3` is the next character, and not a heading in this one."""
        headed = any(line.heading for line in self.lines if line.kind != ITEM)
        return self.one_line or (after_gap and bool(self.lines) and not headed)


def _parts(line: str) -> tuple[str, str, str]:
    """What comes before and after the first colon, and the section or field that the first names."""
    label, _, rest = (part.strip() for part in _MARKUP.sub("", line.strip()).partition(":"))
    known = headers.field_named(label) or _SECTIONS.get(label.lower(), "")
    return label, rest, "" if known == headers.ORDER else known


def _has_values(typed: str) -> bool:
    """Whether it is meant as rows, even if with a mistake."""
    first = re.split(r"[,;|]", typed, maxsplit=1)[0].strip()
    return bool(NOTATION.search(typed) or (len(first.split()) <= _SHORT and _VALUE_LAST.search(first)))


def _reads_as_rows(typed: str) -> bool:
    """Judged by the first, so that a mistake in a later one is reported and not taken for words."""
    with suppress(Refused):
        return any(read_lines(typed, bare_number=TRACKER))
    return False


def _surely_rows(typed: str) -> bool:
    return bool(NOTATION.search(typed)) and _reads_as_rows(typed)


def _is_title(typed: str) -> bool:
    return len(typed.split()) <= _SHORT and not typed.endswith((".", "!", "?", ":"))


class _Reader:
    def __init__(self, preview: Preview) -> None:
        self.preview = preview
        self.drafts: list[_Draft] = []
        self.rows_read = 0

    def start(self, number: int, name: str, depth: int = 0, *, one_line: bool = False) -> None:
        self.drafts.append(_Draft(number, name, depth, one_line))
        check_count(len(self.drafts))

    def take(self, number: int, raw: str, following: str, *, after_gap: bool) -> None:
        label, rest, known = _parts(raw)
        line, depth = _MARKUP.sub("", raw.strip()), len(raw) - len(raw.lstrip("#"))
        draft = self.drafts[-1] if self.drafts else None
        in_text = draft is not None and draft.section in (NOTES, ITEM)
        if known == NAME:
            self.start(number, rest, depth)
        elif not known and (not draft or draft.is_over(after_gap=after_gap)) and _reads_as_rows(rest):
            self.start(number, label, one_line=True)
            self._rows(self.drafts[-1], rest)
        elif not draft:
            if known or NOTATION.search(line) or (rest and _has_values(rest)):
                if not known and not NOTATION.search(label):
                    list(read_lines(rest))  # Its refusal says more.
                self.start(number, "?")
                raise Refused("Start with the character’s name, on a line of its own or before a colon.")
            self.start(number, line.removesuffix(":"), depth)
        elif known:
            self._section(draft, known, label, rest)
        elif self._is_name(draft, line, depth, following, after_gap=after_gap):
            self.start(number, line, depth, one_line=draft.one_line and not after_gap)
        elif draft.section == NOTES:
            draft.notes.append("\n" * after_gap + raw.rstrip())
            if _surely_rows(line):
                self.preview.remarks.append(
                    f"Line {number} is in the notes, so it makes no row: {quoted(line)}."
                )
        elif (line.endswith(":") and not rest) or (depth and not _has_values(line)):
            draft.heading, draft.one_line = label, False
            draft.section = "" if in_text else draft.section
        elif draft.section == ITEM and (line != raw.strip() or not _surely_rows(line)):
            draft.lines.append(headers.read_item(line, draft.heading))
        elif rest and not _has_values(label) and _reads_as_rows(rest):
            self._rows(draft, rest, draft.section, heading=label)
        elif _has_values(line):
            self._rows(draft, line, draft.section, "" if in_text else draft.heading)
        else:
            self._words(draft, number, raw, line)

    def _is_name(self, draft: _Draft, line: str, depth: int, following: str, *, after_gap: bool) -> bool:
        if depth and draft.depth:
            return depth <= draft.depth
        if depth or ":" in line or not _is_title(line) or NOTATION.search(line):
            return False
        leads_rows = _reads_as_rows(_MARKUP.sub("", following.strip())) or _parts(following)[2] == CONCEPT
        if draft.section in (NOTES, ITEM):
            return after_gap and (leads_rows or _parts(following)[2] in (ABILITY, ATTRIBUTE))
        return not _has_values(line) and bool(draft.lines) and (after_gap or draft.one_line)

    def _section(self, draft: _Draft, known: str, label: str, rest: str) -> None:
        draft.one_line = False
        if known == CONCEPT:
            if draft.concept:
                draft.notes.append(draft.concept)
            draft.concept = clean_field(CONCEPT, rest)
        elif known == NOTES:
            draft.section = NOTES
            draft.notes.append(rest if headers.field_named(label) else f"\n{label}: {rest}")
        elif not rest:
            draft.section, draft.heading = known, label if known == ITEM else ""
        else:
            draft.section = draft.heading = ""
            if known == ITEM:
                draft.lines += [headers.read_item(part, label) for part in headers.split_items(rest)]
            else:
                self._rows(draft, rest, known)

    def _rows(self, draft: _Draft, typed: str, section: str = "", heading: str = "") -> None:
        for line in read_lines(typed, bare_number=TRACKER):
            kind = line.kind
            if kind == TRACKER and not line.maximum:  # Only a bare number reads so.
                guess = (
                    section if section in BARE_NUMBER else self.preview.guess_kind(line.name, [line.value])
                )
                key = f"number-{text.name_key(line.name).encode().hex()}-{section}"
                kind = self.preview.ask(key, line.name, BARE_NUMBER, guess, quoted(line.value))
            draft.lines.append(clean_line(kind, line.name, line.value, heading, line.maximum))
            self.rows_read += 1
            check_line_count(self.rows_read)

    def _words(self, draft: _Draft, number: int, raw: str, line: str) -> None:
        if ":" not in line and not (draft.lines or draft.concept or draft.notes or draft.section):
            draft.concept = clean_field(CONCEPT, line)
        elif ":" not in line and _is_title(line):
            raise Refused(
                "Give a row its value, end a heading with a colon, or put an empty line before a new name."
            )
        elif headers.SECRET.search(line.partition(":")[0]) and ":" in line:
            raise Refused(
                "This looks private, and whoever sees a sheet sees its notes. Put it in Notes or delete it."
            )
        else:
            draft.notes.append("\n" + raw.strip())
            self.preview.remarks.append(f"Line {number} goes in the notes: {quoted(line)}.")


def read_prose(typed: str, preview: Preview) -> None:
    numbered = enumerate(typed.splitlines(), 1)
    filled = ((number, line) for number, line in numbered if not _GAP.fullmatch(line.strip()))
    lines = list(islice(filled, MAX_TEXT_LINES + 1))
    if len(lines) > MAX_TEXT_LINES:
        raise TooLarge(f"Text holds at most {MAX_TEXT_LINES:,} lines. Split it in parts.")
    reader, last = _Reader(preview), 0
    for (number, line), (_, following) in zip(lines, [*lines[1:], (0, "")], strict=False):
        with preview.at(f"Line {number}, {quoted(line)}"):
            text.clean(line, field="text", limit=text.PAGE, label="The line")
            reader.take(number, line, following[: text.PAGE], after_gap=number > last + 1)
        last = number
    for draft in reader.drafts:
        with preview.at(f"Line {draft.number}, {quoted(draft.name)}"):
            preview.add(clean_sheet(draft.name, draft.concept, "\n".join(draft.notes), draft.lines))
