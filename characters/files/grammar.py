"""What each line of written sheets is. `written` makes the sheets from that.

    text  = (title | sheet)*
    sheet = name ":" rows  |  name concept? part*
    part  = rows | heading | section | list item* | notes line* | secret line*

A `Token` is what a line looks like alone. Its `Role` also depends on the part that it is in, and a name is
told from other words by the ratings that follow it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from characters.files import headers, private
from characters.files.headers import CONCEPT, GM_NOTE, NAME, NOTES
from characters.models import ITEM
from characters.shorthand import NOTATION, plain, starts_with_row
from common import text

_MARKUP = re.compile(r"^(?:#+|[-*•–]|\d{1,3}[.)])\s+|\*\*|__|`")
_BULLET = re.compile(r"\s*(?:[-*•–]|\d{1,3}[.)])\s")
_VALUE_LAST = re.compile(r"(?:^|[\s(:=.])[-−+]?d?\d[-+/\d dh]{0,20}[a-z]?[).]?$", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[!?]$|(?<!\b[A-Z])(?<!\b(?:Jr|Sr|Co|II|IV))(?<!\b(?:Esq|III|Ltd|Inc))\.$")
_A_GROUP = re.compile(
    r"\b(?:party|crew|cast|roster|n?pcs|characters|campaign|session|sheets)\b", re.IGNORECASE
)
_A_HEADING = re.compile(r"combat|social|physical|mental|magic|knowledge|weapons|general", re.IGNORECASE)
_SHORT = 5  # Words, as against a sentence.
LOOK_AHEAD = 40  # Lines.


class Role(StrEnum):
    """The values are what the preview says."""

    NAME = "The name"
    ONE_LINE = "A character"
    CONCEPT = "The concept"
    SECTION = "A section"
    HEADING = "A heading"
    ROWS = "Rows"
    ITEM = "In a list"
    NOTES = "In the notes"
    ASIDE = "Put in the notes"
    SECRET = "Private"
    LEFT_OUT = "Left out"
    UNKNOWN = "Not understood"


@dataclass
class Token:
    number: int
    raw: str
    after_gap: bool

    def __post_init__(self) -> None:
        self.text = _MARKUP.sub("", self.raw.strip()[: text.PAGE])
        self.depth = len(self.raw) - len(self.raw.lstrip("#"))  # Of a Markdown heading.
        self.bullet = bool(_BULLET.match(self.raw))
        self.label, self.colon, self.rest = (part.strip() for part in self.text.partition(":"))
        self.keyword = headers.keyword(self.label)
        # `Odo: Might 3` or `Guard 2: Might 3`, which is a character or a heading with its rows.
        is_numbered = self.rest[:1].isupper() and not (NOTATION.search(self.label) or "," in self.label)
        self.is_labelled_rows = (is_numbered or not _has_values(self.label)) and starts_with_row(self.rest)
        self.is_rows = not self.keyword and not self.is_labelled_rows and starts_with_row(self.text)
        self.has_notation = bool(NOTATION.search(self.text))

    @property
    def is_heading(self) -> bool:
        return bool(self.colon and not self.rest) or bool(self.depth and not _has_values(self.text))

    @property
    def is_terse_rows(self) -> bool:
        """Rows even among sentences, where `She has been at sea since 12` is not one."""
        return self.is_rows and len(re.split(r"d?\d", self.text, maxsplit=1)[0].split()) <= 3

    @property
    def starts_ratings(self) -> bool:
        return self.is_terse_rows or self.keyword in (CONCEPT, *headers.RATED_KINDS)

    @property
    def is_like_a_name(self) -> bool:
        if self.keyword or self.rest or self.bullet or self.is_rows or _SENTENCE_END.search(self.text):
            return False
        words = self.text.split()
        capitals = sum(not word[0].islower() for word in words)
        return not _has_values(self.text) and (len(words) <= _SHORT or 2 * capitals >= len(words))


def _has_values(typed: str) -> bool:
    """Whether it is meant as rows, even if with a mistake."""
    first = re.split(r"[,;|]", plain(typed), maxsplit=1)[0].strip()
    return bool(NOTATION.search(typed) or (len(first.split()) <= _SHORT and _VALUE_LAST.search(first)))


@dataclass
class Context:
    """How far into its sheet a line is."""

    depth: int  # Of the name's Markdown heading; deeper ones are its parts.
    one_line: bool = False
    has_ratings: bool = False
    has_headings: bool = False
    only_name: bool = True
    part: str = ""  # A kind of row, NOTES or GM_NOTE.
    opener: Token | None = None  # The line that began the part.
    previous: Token | None = None


def role_of(token: Token, context: Context | None, ahead: Sequence[Token]) -> Role:
    """`context` is None between characters."""
    if token.keyword == NAME:
        return Role.NAME
    if _is_secret(token, context):
        return Role.SECRET
    if context is None:
        return _first_role(token, ahead)
    if _starts_character(token, context, ahead):
        return starting_role(token)
    return role_within(token, context, ahead)


def starting_role(token: Token) -> Role:
    return Role.ONE_LINE if token.rest and not token.keyword else Role.NAME


def _is_secret(token: Token, context: Context | None) -> bool:
    if token.is_rows and starts_with_row(f"x {token.rest or 1}") and not token.is_heading:
        return False  # `Secret lore: 2d8`
    if token.label.count("(") > token.label.count(")"):
        return False  # Only what is in the brackets may be.
    in_list = context is not None and context.part == ITEM and not token.is_heading
    if token.rest or token.is_heading:
        is_someone = token.is_labelled_rows or token.depth
        return private.is_private(token.label, among_things=bool(in_list or is_someone))
    return private.is_private(token.label, among_things=True) and bool(private.TITLE.fullmatch(token.label))


def _first_role(token: Token, ahead: Sequence[Token]) -> Role:
    if token.keyword:
        return Role.UNKNOWN
    has_values = _has_values(token.rest)
    if starts_with_row(token.rest) or (has_values and not NOTATION.search(token.label) and not token.is_rows):
        return Role.ONE_LINE
    if token.has_notation or has_values:
        return Role.UNKNOWN
    return Role.LEFT_OUT if ahead and _is_title(token, ahead) else Role.NAME


def _is_title(token: Token, ahead: Sequence[Token]) -> bool:
    """Whether whole characters follow these words, and not the parts of one."""
    first = ahead[0]
    if first.keyword:
        return first.keyword == NAME
    if first.is_labelled_rows:
        paragraph = [first, *_up_to_gap(ahead[1:])]
        all_characters = all(each.is_labelled_rows and not each.keyword for each in paragraph)
        return all_characters and not (_A_HEADING.fullmatch(first.label) or private.is_private(first.label))
    if not (first.is_like_a_name and (first.after_gap or first.depth) and _leads_ratings(ahead[1:])):
        return False
    has_concept = not token.depth and ahead[1].is_like_a_name and not (ahead[1].colon or first.colon)
    return has_concept or bool(_A_GROUP.search(token.text))


def _up_to_gap(tokens: Sequence[Token]) -> Sequence[Token]:
    return tokens[: next((place for place, token in enumerate(tokens) if token.after_gap), None)]


def _leads_ratings(ahead: Sequence[Token]) -> bool:
    """Whether ratings come before anything else that could be their owner's name."""
    for token in ahead:
        if token.starts_ratings and (token.has_notation or not token.bullet or token is ahead[0]):
            return True
        if token.keyword == NAME or (token.after_gap and not token.keyword and not token.is_heading):
            return False
    return False


def _starts_character(token: Token, context: Context, ahead: Sequence[Token]) -> bool:
    if token.keyword:
        return False
    if token.depth and context.depth:
        return token.depth <= context.depth
    in_words = context.part in (NOTES, GM_NOTE, ITEM)
    if token.is_labelled_rows:
        if in_words and not (token.has_notation or token.rest[0].isupper()):
            return False
        return context.one_line or (token.after_gap and context.has_ratings and not context.has_headings)
    if not token.is_like_a_name or token.colon or context.only_name or _A_HEADING.fullmatch(token.text):
        return False
    if token.depth:
        return token.depth == 1 and context.has_ratings and _leads_ratings(ahead)
    if in_words and context.opener and context.opener is context.previous:
        if context.part == GM_NOTE and not token.after_gap and not token.text.istitle():
            return False  # More of the secret.
        if context.opener.rest and ahead and ahead[0].is_terse_rows and context.has_ratings:
            return True  # `Notes: Tall.` promises no more lines.
        if not context.opener.rest and not (token.after_gap and context.has_ratings):
            return False  # The first line under `Notes:`.
    if _leaves_bullets(token, context):
        return token.after_gap or _leads_ratings(ahead)
    if not context.has_ratings:
        return token.after_gap and _leads_ratings(_up_to_gap(ahead))
    return context.one_line or (token.after_gap and (not in_words or _leads_ratings(ahead)))


def _leaves_bullets(token: Token, context: Context) -> bool:
    return context.part == ITEM and not token.bullet and bool(context.previous and context.previous.bullet)


def _is_still_words(token: Token, context: Context, ahead: Sequence[Token]) -> bool:
    """Whether notes or a secret run on over this line."""
    assert context.opener
    if context.part == GM_NOTE and token.depth > context.opener.depth > 0:
        return True
    if token.keyword:
        return context.part == GM_NOTE and token.bullet and not context.opener.bullet
    rows = ahead[0] if token.is_heading and ahead else token
    if not rows.is_terse_rows or (context.part == GM_NOTE and rows.bullet and not token.after_gap):
        return True
    if context.opener.rest:  # `Background: Smuggler` promises no more lines.
        return not (token.after_gap or rows.has_notation or not context.has_ratings)
    if context.part == GM_NOTE:
        return not token.after_gap or context.previous is context.opener
    return context.has_ratings and not (token.after_gap and rows.has_notation)


def role_within(token: Token, context: Context, ahead: Sequence[Token]) -> Role:
    """The role of a line that starts no character."""
    if context.part in (NOTES, GM_NOTE) and _is_still_words(token, context, ahead):
        return Role.NOTES if context.part == NOTES else Role.SECRET
    if token.keyword and token.keyword != NAME:
        return Role.CONCEPT if token.keyword == CONCEPT else Role.SECTION
    if token.is_heading or (_A_HEADING.fullmatch(token.text) and context.part != ITEM and not token.bullet):
        return Role.HEADING
    if context.part == ITEM:
        apart = token.has_notation or token.after_gap or _leaves_bullets(token, context)
        is_first = context.previous is context.opener and not token.has_notation
        return Role.ROWS if token.is_rows and apart and not (token.bullet or is_first) else Role.ITEM
    if token.is_labelled_rows or _has_values(token.text):
        return Role.ROWS
    if token.colon:
        return Role.ASIDE
    if context.only_name:
        return Role.CONCEPT
    return Role.UNKNOWN if token.is_like_a_name or token.bullet else Role.ASIDE
