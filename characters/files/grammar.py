"""What a line of written sheets is, by two rules. `written` makes the sheets from that.

1. An empty line starts a new character, unless what follows cannot be a name.
2. Whatever is shaped like a rating is one, wherever it stands.

Each function gives the roles that a line may have, the likeliest first. More than one is a question.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import pairwise

from characters.files import headers, private
from characters.files.headers import SURELY
from characters.files.tokens import FIELD, Token, has_values
from characters.sheets import Line
from characters.shorthand import NOTATION

_A_GROUP = re.compile(r"\b(?:party|crew|cast|folk|roster|n?pcs|characters|campaign|session|sheets)\b", re.I)
_A_HEADING = re.compile(r"combat|social|physical|mental|magic|knowledge|weapons", re.IGNORECASE)


class Role(StrEnum):
    """The values are the answers that the API takes."""

    START = "start"
    CONCEPT = headers.CONCEPT
    HEADING = "heading"
    RATING = "rating"
    ITEM = "item"
    NOTES = headers.NOTES
    SECRET = headers.GM_NOTE
    SKIP = "skip"


Roles = tuple[Role, ...]
IN_WORDS = (Role.ITEM, Role.NOTES, Role.SECRET)


@dataclass
class Draft:
    """A character, as far as it has been read."""

    first: Token
    opener: Token  # The line that began the present part.
    previous: Token
    role: Role = Role.START  # Of the previous line.
    name: str = "?"
    concept: str = ""
    part: str = ""  # A kind of rating, or one of IN_WORDS.
    heading: str = ""
    has_ratings: bool = False
    has_headings: bool = False
    notes: list[str] = field(default_factory=list)
    secrets: list[str] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)

    @property
    def is_bare(self) -> bool:
        """Whether the draft has no rows, secrets, section or heading yet."""
        return not (self.lines or self.secrets or self.part or self.heading)

    @property
    def awaits_a_line(self) -> bool:
        """Whether the last line was one such as `Notes:`, with nothing under it yet."""
        return self.previous is self.opener is not self.first and not self.opener.rest

    @property
    def follows_one_line(self) -> bool:
        """Whether the last line was one such as `Notes: tall`, which promises no more."""
        return self.previous is self.opener and bool(self.opener.rest)

    def holds(self, token: Token) -> bool:
        """Whether a line is a bullet under the line that began the present part."""
        return token.bullet not in ("", self.opener.bullet)


def link(tokens: list[Token], is_start: Callable[[Token], bool]) -> None:
    """Gives each token the next one, and the distance to the first rating below it."""
    for below, token in pairwise(reversed(tokens)):
        token.next = below
        is_name = below.is_like_a_name and below.is_capitalised and not _A_HEADING.fullmatch(below.label)
        is_name &= not (below.shape or below.bullet or below.depth) and (below.is_labelled or not below.rest)
        is_top = below.is_like_a_name and 0 < below.depth <= max(token.depth, 1)
        if below.keyword == headers.NAME or is_start(below) or is_top or (below.after_gap and is_name):
            continue
        is_rated = below.shape or below.is_labelled or (not below.keyword and has_values(below.text))
        token.to_rating = 1 if is_rated else below.to_rating and below.to_rating + 1


def roles_of(token: Token, draft: Draft | None, *, any_ratings: bool) -> Roles:
    """The roles that a line may have after the draft so far, the likeliest first."""
    if token.is_hidden and draft:
        return (Role.SECRET,)
    if token.keyword == headers.NAME:
        in_secret = draft and draft.part == Role.SECRET and not (token.after_gap or draft.opener.rest)
        return (Role.START, Role.SECRET) if in_secret else (Role.START,)
    if _is_secret(token, draft):
        return (Role.SECRET,)
    has_sheet = bool(token.to_rating or not any_ratings or (token.next and token.next.keyword))
    if draft is None:
        return _first_roles(token, has_sheet)
    starts = _starts(token, draft, has_sheet, any_ratings)
    within = _roles_within(token, draft)
    if starts is not None:
        return (Role.START,) if starts else within
    if token.to_rating and draft.part != Role.SECRET and not (token.shape or token.rest):
        within = (*within, Role.HEADING)
    return (*within, Role.START) if draft.part in IN_WORDS and not token.after_gap else (Role.START, *within)


def _is_secret(token: Token, draft: Draft | None) -> bool:
    """Whether a line's label marks it as private to the GM."""
    if token.shape or token.label.count("(") > token.label.count(")"):
        return False  # `Secret lore: 2d8`; or only what is in the brackets may be.
    if token.rest or token.is_heading:
        in_list = draft is not None and draft.part == Role.ITEM and not token.is_heading
        return private.is_private(token.label, among_things=bool(in_list or token.is_labelled or token.depth))
    return bool(private.TITLE.fullmatch(token.label))


def _first_roles(token: Token, has_sheet: bool) -> Roles:
    """The roles of the first line, which is a name or a title above the names."""
    below = token.next
    if token.keyword or NOTATION.search(token.text if token.shape else token.label):
        return (Role.RATING,)  # Of nobody, which is refused.
    if token.shape == SURELY:
        return (Role.START, Role.RATING)
    if token.shape or has_values(token.rest) or not below:
        return (Role.START,)
    is_over_names = below.is_like_a_name and not (below.shape or _A_HEADING.fullmatch(below.label))
    is_over_names &= bool(below.after_gap or below.is_marked)
    has_concept = below.next and below.next.is_like_a_name and not (below.next.after_gap or below.next.shape)
    is_place = token.text.startswith("The ") and has_concept and not token.to_rating
    if below.keyword == headers.NAME or (is_over_names and (is_place or _A_GROUP.search(token.text))):
        return (Role.SKIP,)
    is_name = token.is_like_a_name and (token.is_capitalised or not token.colon or token.label.islower())
    return (Role.START,) if has_sheet and is_name else (Role.SKIP, Role.START)


def _starts(token: Token, draft: Draft, has_sheet: bool, any_ratings: bool) -> bool | None:
    """Whether a line starts a character, or None if that is in doubt."""
    first = draft.first
    alike = token.style == draft.first.style
    if token.shape and first.shape and headers.rating_name(token.text) == headers.rating_name(first.text):
        return token.after_gap or None  # `Guard 2`, after `Guard 1`.
    if token.keyword or token.shape == SURELY or _A_HEADING.fullmatch(token.label):
        return False
    if token.depth and first.depth:
        if token.depth <= first.depth:
            return has_sheet or None
        return False if draft.has_ratings or draft.part or draft.heading else None
    # Markdown has a gap between a heading and its list, which sets nothing apart.
    is_apart = token.after_gap and not (draft.awaits_a_line and draft.opener.depth)
    if token.bullet not in ("", first.bullet) and not (is_apart and token.to_rating):
        return False
    if token.shape or (token.is_like_a_name and not token.colon and has_values(token.text)):
        return None if token.after_gap and not (token.colon or draft.awaits_a_line) else False
    if token.is_labelled:
        if first.is_labelled and (token.after_gap or token.rest[0].isupper() or draft.part not in IN_WORDS):
            return True
        if token.after_gap:
            return (draft.has_ratings and not draft.has_headings) or None
        return False if draft.has_headings or draft.part == Role.SECRET else None
    if draft.awaits_a_line and not (token.after_gap and draft.has_ratings and token.to_rating):
        return False
    if not token.after_gap:
        return _starts_with_no_gap(token, draft, alike)
    if not token.is_like_a_name:
        is_close = token.next and not token.next.after_gap
        return None if token.to_rating and (draft.has_ratings or is_close) else False
    is_sure = token.to_rating or (has_sheet and draft.part not in IN_WORDS)
    is_written_so = alike or (first.is_labelled and not token.is_marked)
    return bool(is_sure and is_written_so and not (draft.is_bare and any_ratings)) or None


def _starts_with_no_gap(token: Token, draft: Draft, alike: bool) -> bool | None:
    """Whether a line with no gap above it starts a new character. None means that it may."""
    if not token.is_like_a_name or (draft.part == Role.SECRET and not token.is_capitalised):
        return False
    if alike and token.is_marked:
        return None if token.to_rating or draft.part not in IN_WORDS else False
    if token.colon or not (draft.has_ratings and token.to_rating in (1, 2)):
        return False
    # A name and a concept after the last bullet, or a name after a note of one whole sentence.
    ends_list = draft.part == Role.ITEM and draft.previous.bullet and token.to_rating == 2
    ends_note = draft.part == Role.NOTES and draft.follows_one_line and draft.opener.rest[-1] == "."
    if alike and token.is_capitalised and (ends_list or ends_note):
        return True
    return False if token.text.islower() and not alike and draft.part in IN_WORDS else None


def _roles_in_secret(token: Token, draft: Draft) -> Roles:
    """The roles of a line that follows a secret. Empty if the line ends the secret beyond doubt."""
    opener = draft.opener
    kept = (Role.SECRET,)
    if token.depth and opener.depth:
        return kept if token.depth > opener.depth else ()
    if (draft.holds(token) and not opener.rest) or (draft.awaits_a_line and not token.after_gap):
        return kept
    if token.keyword:
        return () if token.after_gap or (opener.rest and not draft.holds(token)) else (Role.HEADING, *kept)
    if draft.follows_one_line and token.shape and headers.is_common(headers.rating_name(token.text)):
        return ()
    is_amount = token.shape != SURELY and re.search(r"\d{3}$", token.text)
    return (Role.RATING, *kept) if (token.shape or token.is_labelled) and not is_amount else kept


def _roles_within(token: Token, draft: Draft) -> Roles:
    """The roles of a line that starts no character."""
    if draft.part == Role.SECRET and (roles := _roles_in_secret(token, draft)):
        return roles
    if token.keyword:
        return ({headers.CONCEPT: Role.CONCEPT, FIELD: Role.NOTES}.get(token.keyword, Role.HEADING),)
    part = Role(draft.part) if draft.part in (Role.ITEM, Role.NOTES) else None
    if token.is_heading or (_A_HEADING.fullmatch(token.text) and token.to_rating == 1 and not token.bullet):
        is_over_list = token.next and token.next.bullet and part != Role.NOTES
        return (Role.HEADING if token.to_rating == 1 or is_over_list else Role.NOTES,)
    if part is None:
        if token.is_labelled or has_values(token.text):
            return (Role.HEADING if token.is_labelled else Role.RATING,)
        if draft.is_bare and not (draft.concept or token.colon):
            return (Role.CONCEPT,)
        is_words = (token.colon or not token.is_like_a_name) and not token.bullet
        return (Role.NOTES,) if is_words else (Role.ITEM, Role.NOTES, Role.HEADING, Role.START)
    # `- Sword: 2d6` among the bullets under Gear is an item with its damage.
    is_a_thing = draft.heading.lower() in headers.BELONGINGS and not headers.is_common(token.label)
    is_next = draft.awaits_a_line or (token.bullet == draft.previous.bullet and draft.role == Role.ITEM)
    if is_a_thing and is_next and draft.holds(token) and re.fullmatch(r"2d\d+", token.rest):
        return (Role.ITEM,)
    if token.shape == SURELY or (token.shape and draft.follows_one_line):
        return (Role.RATING,)
    if token.shape or token.is_labelled:
        return (Role.RATING if token.shape else Role.HEADING, part)
    return (Role.NOTES if token.after_gap and not (token.is_like_a_name or token.bullet) else part,)
