"""Sheets from text, with a record of what each line became."""

import re
from dataclasses import dataclass, field
from functools import cache
from itertools import islice

from characters.files import grammar, headers, private
from characters.files.grammar import Context, Role, Token
from characters.files.headers import CONCEPT, GM_NOTE, NAME, NOTES
from characters.files.preview import Preview, ReadLine, TooLarge, check_count, check_line_count, quoted
from characters.models import ITEM
from characters.sheets import Line, clean_field, clean_line, clean_sheet
from characters.shorthand import read_rows
from common import text
from common.errors import Refused
from common.jobs.running import progress

MAX_TEXT_LINES = 100_000
START, END, SAME, SKIP = "start", "end", "same", "skip"
# What the preview lets someone say of any line.
CHOICES = {
    START: "Start a character here",
    END: "End the character here",
    SAME: "Not a new character",
    NOTES: "Put in the notes",
    GM_NOTE: "Private, for the GM",
    SKIP: "Leave it out",
}
_CHOSEN_ROLES = {NOTES: Role.NOTES, GM_NOTE: Role.SECRET, SKIP: Role.LEFT_OUT}
_GAP = re.compile(r"(?:[-=_*]{3,})?")


@dataclass
class _Draft:
    token: Token
    name: str
    context: Context
    concept: str = ""
    heading: str = ""
    notes: list[str] = field(default_factory=list)
    secrets: list[str] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)

    def open(self, part: str, token: Token, heading: str = "") -> None:
        self.context.part, self.context.opener, self.heading = part, token, heading


class _Reader:
    def __init__(self, preview: Preview) -> None:
        self.preview = preview
        self.drafts: list[_Draft] = []
        self.draft: _Draft | None = None  # None between characters.
        self.rows_read = 0
        self.row = cache(preview.row)  # Most rows recur from sheet to sheet.

    def role_of(self, token: Token, ahead: list[Token], choice: str) -> Role:
        context = self.draft.context if self.draft else None
        if choice == START:
            return grammar.starting_role(token) if token.is_labelled_rows else Role.NAME
        if choice == SAME and context:
            role = grammar.role_within(token, context, ahead)
            return Role.ASIDE if role == Role.UNKNOWN else role
        return _CHOSEN_ROLES.get(choice) or grammar.role_of(token, context, ahead)

    def start(self, token: Token, name: str, *, one_line: bool = False) -> _Draft:
        self.draft = _Draft(token, name, Context(token.depth, one_line=one_line, only_name=not one_line))
        self.drafts.append(self.draft)
        check_count(len(self.drafts))
        return self.draft

    def take(self, token: Token, role: Role) -> None:
        if role == Role.LEFT_OUT:
            self._remark(token, "is left out")
        elif role == Role.NAME:
            self.start(token, token.rest if token.keyword == NAME else token.text.removesuffix(":"))
        elif role == Role.ONE_LINE:
            self._rows(self.start(token, token.label, one_line=True), token.rest)
        elif self.draft is None:
            self.start(token, "?")  # So that the lines below are not all blamed too.
            raise Refused("Start with the character’s name, on a line of its own or before a colon.")
        else:
            self._add(self.draft, token, role)

    def _add(self, draft: _Draft, token: Token, role: Role) -> None:
        context, gap = draft.context, "\n" if token.after_gap else ""
        match role:
            case Role.CONCEPT:
                if draft.concept:
                    draft.notes.append(draft.concept)
                draft.concept = clean_field(CONCEPT, token.rest if token.keyword else token.text)
            case Role.SECTION:
                self._section(draft, token)
            case Role.HEADING:
                draft.open(context.part if context.part in headers.RATED_KINDS else "", token, token.label)
            case Role.ROWS:
                if context.part == GM_NOTE:
                    self._remark(token, "ends the secret above it, so everyone will see it")
                if context.part not in ("", *headers.RATED_KINDS):
                    draft.open("", token)
                if token.is_labelled_rows:
                    self._rows(draft, token.rest, context.part, token.label)
                else:
                    self._rows(draft, token.text, context.part, draft.heading)
            case Role.ITEM:
                draft.lines.append(headers.read_item(token.text, draft.heading))
            case Role.NOTES:
                draft.notes.append(gap + token.raw.rstrip())
                if token.is_rows and token.has_notation:
                    self._remark(token, "is in the notes, so it makes no row")
            case Role.ASIDE:
                draft.notes.append("\n" + token.raw.strip())
                self._remark(token, "goes in the notes")
            case Role.SECRET:
                self.keep_secret(draft, token, gap + token.raw.strip())
                # One secret among items or ratings leaves their list open.
                stands_alone = token.rest and (token.bullet or context.part == ITEM or context.one_line)
                if context.part != GM_NOTE and not stands_alone:
                    draft.open(GM_NOTE, token)
                return
            case _:
                raise Refused(
                    "Give a row its value, end a heading with a colon, "
                    "or put an empty line before a new name."
                )
        context.only_name = False
        context.one_line = context.one_line and role == Role.ROWS

    def _remark(self, token: Token, what: str) -> None:
        self.preview.remarks.append(f"Line {token.number} {what}: {quoted(token.text)}.")

    def keep_secret(self, draft: _Draft, token: Token, secret: str) -> None:
        draft.secrets.append(secret)
        if draft.context.part != GM_NOTE:
            self.preview.remark_secret(f"Line {token.number}", secret)

    def _section(self, draft: _Draft, token: Token) -> None:
        if token.keyword == NOTES:
            draft.open(NOTES, token)
            is_plain = headers.field_named(token.label)
            draft.notes.append(token.rest if is_plain else f"\n{token.label}: {token.rest}")
        elif not token.rest:
            draft.open(token.keyword, token, token.label if token.keyword == ITEM else "")
        else:
            draft.open("", token)
            if token.keyword == ITEM:
                draft.lines += [
                    headers.read_item(part, token.label) for part in headers.split_items(token.rest)
                ]
            else:
                self._rows(draft, token.rest, token.keyword)

    def _rows(self, draft: _Draft, typed: str, section: str = "", heading: str = "") -> None:
        draft.context.has_ratings = True
        draft.context.has_headings |= bool(heading)
        for line in read_rows(typed, lambda name, value: self.row(name, value, section)):
            draft.lines.append(clean_line(*line._replace(heading=heading)) if heading else line)
            self.rows_read += 1
            check_line_count(self.rows_read)

    def read(self, token: Token, ahead: list[Token]) -> None:
        key = f"line-{token.number}"
        choice = self.preview.answers.get(key, "")
        role, secret = self.role_of(token, ahead, choice), ""
        whole = token
        if role not in (Role.SECRET, Role.LEFT_OUT) and choice not in (NOTES, SAME):
            public, secret = private.split(token.raw, among_things=role not in (Role.NOTES, Role.ASIDE))
            if secret:
                token = Token(token.number, public, token.after_gap)
                role = self.role_of(token, ahead, choice) if token.text else Role.SECRET
        if role == Role.SECRET:
            token, secret = whole, ""
        self.preview.read_lines.append(ReadLine(key, token.number, whole.raw, role, choice, bool(secret)))
        text.clean(whole.raw, field="text", limit=text.PAGE, multiline=True, label="The line")
        self.take(token, role)
        if self.draft:
            if secret:
                self.keep_secret(self.draft, token, secret)
                if self.draft.context.part == NOTES:  # Among sentences, it runs on to the next line.
                    self.draft.open(GM_NOTE, whole)
            self.draft.context.previous = token
        if choice == END:
            self.draft = None


def _tokens(typed: str) -> list[Token]:
    filled = (each for each in enumerate(typed.splitlines(), 1) if not _GAP.fullmatch(each[1].strip()))
    lines = dict(islice(filled, MAX_TEXT_LINES + 1))
    if len(lines) > MAX_TEXT_LINES:
        raise TooLarge(f"Text holds at most {MAX_TEXT_LINES:,} lines. Split it in parts.")
    return [Token(number, line, after_gap=number - 1 not in lines) for number, line in lines.items()]


def read_written(typed: str, preview: Preview) -> None:
    reader, tokens = _Reader(preview), _tokens(typed)
    for following, token in enumerate(tokens, 1):
        progress(following, len(tokens))
        with preview.at(f"Line {token.number}, {quoted(token.raw)}"):
            reader.read(token, tokens[following : following + grammar.LOOK_AHEAD])
    for draft in reader.drafts:
        with preview.at(f"Line {draft.token.number}, {quoted(draft.name)}"):
            notes, gm_note = "\n".join(draft.notes), "\n".join(draft.secrets)
            preview.add(clean_sheet(draft.name, draft.concept, notes, draft.lines, gm_note=gm_note))
