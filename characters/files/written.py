"""Sheets from text, with a record of what each line became."""

import re

from characters.files import grammar, headers, private
from characters.files.grammar import IN_WORDS, Draft, Role
from characters.files.preview import Doubt, Preview, ReadLine, check_count, check_line_count, quoted
from characters.files.tokens import Token, has_values, tokens_in
from characters.sheets import clean_field, clean_sheet
from common import text
from common.errors import Refused
from common.jobs.running import progress

CHOICES: dict[str, str] = {
    Role.START: "A new character",
    Role.CONCEPT: "The concept",
    Role.HEADING: "A heading or section",
    Role.RATING: "Abilities, attributes or trackers",
    Role.ITEM: "An item in a list",
    Role.NOTES: "Part of the notes",
    Role.SECRET: "Private, for the GM",
    Role.SKIP: "Leave it out",
}
_CLAUSE = re.compile(r"(?<=[,;.] )(?!d?\d)")


class _Reader:
    """Builds drafts of characters from written text, a line at a time."""

    def __init__(self, preview: Preview, *, any_ratings: bool) -> None:
        self.preview = preview
        self.any_ratings = any_ratings
        self.drafts: list[Draft] = []
        self.asked: dict[object, str] = {}  # A line that recurs from sheet to sheet is asked about once.
        self.rows_read = 0

    def read(self, whole: Token) -> None:
        """Decide what one line is, asking if in doubt, and add it to a character's draft."""
        key = f"line-{whole.number}"
        token = whole
        secret = ""
        draft = self.drafts[-1] if self.drafts else None
        choice = self.preview.answers.get(key, "")
        roles = grammar.roles_of(token, draft, any_ratings=self.any_ratings)
        is_told = choice in (Role.SECRET, Role.SKIP) or (choice == Role.NOTES and len(roles) == 1)
        if roles != (Role.SECRET,) and not is_told:
            public, secret = private.split(whole.raw, among_things=Role.NOTES not in roles)
        if secret:
            token = Token(whole.number, public, whole.after_gap)
            token.next = whole.next
            token.to_rating = whole.to_rating
            roles = grammar.roles_of(token, draft, any_ratings=self.any_ratings)
            if not token.text:
                token = whole
                secret = ""
                roles = (Role.SECRET,)
        role = Role(choice) if choice in CHOICES else roles[0]
        if len(roles) > 1:
            first = self.asked.setdefault((token.raw, roles), key)
            options = {each.value: CHOICES[each] for each in (*roles, Role.SKIP)}
            label = f"What is line {token.number}, {quoted(token.text)}?"
            asked = key if choice or Role.SECRET in roles else first
            role = Role(self.preview.ask(asked, label, options, roles[0].value, doubt=Doubt.OPEN))
        self.preview.read_lines.append(ReadLine(key, whole.number, whole.raw, role, choice, bool(secret)))
        text.clean(whole.raw, field="text", limit=text.PAGE, multiline=True, label="The line")
        if role == Role.SKIP:
            self._remark(token, "is left out")
            return
        if role == Role.START or draft is None:
            self.drafts.append(draft := Draft(token, token, token))
            check_count(len(self.drafts))
            if role != Role.START:  # With its draft, so that the lines below are not all blamed too.
                raise Refused("Start with the character’s name, on a line of its own or before a colon.")
        self._take(draft, token, role)
        draft.previous = token
        draft.role = role
        if secret:
            self._keep_secret(draft, token, secret)
            if draft.part == Role.NOTES:  # Among sentences, it runs on to the next line.
                draft.part = Role.SECRET
                draft.opener = whole

    def _take(self, draft: Draft, token: Token, role: Role) -> None:
        """Adds a line to the draft, in the role that was chosen for it."""
        gap = "\n" if token.after_gap else ""
        match role:
            case Role.START if token.keyword == headers.NAME:
                draft.name = self._take_ratings_out(draft, token, token.rest)
            case Role.START:
                draft.name = token.label if token.shape else self._take_ratings_out(draft, token, token.label)
                if has_values(token.rest):
                    self._rows(draft, token.rest)
                else:
                    draft.concept = clean_field(
                        Role.CONCEPT, self._take_ratings_out(draft, token, token.rest)
                    )
            case Role.CONCEPT:
                draft.notes += filter(None, [draft.concept])
                concept = self._take_ratings_out(draft, token, token.rest if token.keyword else token.text)
                draft.concept = clean_field(Role.CONCEPT, concept)
            case Role.HEADING:
                self._open(draft, token)
            case Role.RATING:
                # A list such as Spells goes on under its ratings. Any other words end at one.
                is_next = draft.role == Role.RATING and not (token.after_gap or draft.previous.bullet)
                is_in_list = draft.part == Role.ITEM and (
                    is_next or draft.awaits_a_line or draft.holds(token)
                )
                if draft.part in IN_WORDS and not is_in_list:
                    draft.part = draft.heading = ""
                self._rows(draft, token.text, draft.heading)
            case Role.ITEM:
                draft.part = Role.ITEM
                draft.lines.append(headers.read_item(token.text, draft.heading))
            case Role.NOTES:
                words = (
                    token.raw.rstrip()
                    if token.shape
                    else self._take_ratings_out(draft, token, token.raw.rstrip())
                )
                draft.notes.append(gap + words if draft.part == Role.NOTES else "\n" + words.strip())
                if draft.part != Role.NOTES:
                    self._remark(token, "goes in the notes")
                    if token.is_heading or not token.colon:
                        draft.part = Role.NOTES
                        draft.opener = token
                        draft.heading = ""
            case _:
                self._keep_secret(draft, token, gap + token.raw.strip())
                # One secret among items or ratings leaves their list open.
                is_alone = token.rest and (token.bullet or draft.part == Role.ITEM or draft.first.is_labelled)
                if draft.part != Role.SECRET and not (is_alone or token.is_hidden):
                    draft.part = Role.SECRET
                    draft.opener = token
                    draft.heading = ""

    def _remark(self, token: Token, what: str) -> None:
        """Add a remark to the preview that says what became of a line."""
        self.preview.remarks.append(f"Line {token.number} {what}: {quoted(token.text)}.")

    def _keep_secret(self, draft: Draft, token: Token, secret: str) -> None:
        """Add text to the draft's secrets, and remark on it unless it is in a secret section."""
        draft.secrets.append(secret)
        if draft.part != Role.SECRET:
            self.preview.remark_secret(f"Line {token.number}", secret)

    def _open(self, draft: Draft, token: Token) -> None:
        """Starts a section or a heading. One with more on its line ends there, unless it is notes."""
        section = token.keyword or (draft.part if draft.part in headers.RATED_KINDS else "")
        draft.part = section
        draft.opener = token
        draft.heading = token.label if token.keyword in ("", Role.ITEM) else ""
        draft.has_headings |= not token.keyword
        if section == Role.NOTES:
            words = self._take_ratings_out(draft, token, token.rest)
            draft.notes.append(words if headers.field_named(token.label) else f"\n{token.label}: {words}")
        elif token.rest:
            self._rows(draft, token.rest, draft.heading, is_list=section == Role.ITEM)
            draft.part = "" if token.keyword else section
            draft.heading = ""

    def _take_ratings_out(self, draft: Draft, token: Token, words: str) -> str:
        """Move ratings among these words to the draft, if the person agrees. Return the other words."""
        clauses = _CLAUSE.split(words)
        rated = [each for each in clauses if headers.shape_of(each) == headers.SURELY]
        if rated and self.preview.is_rating(f"words-{token.number}", "".join(rated), "Part of the text"):
            self._rows(draft, "\n".join(rated))
            return "".join(each for each in clauses if each not in rated).rstrip(" ,;")
        return words

    def _rows(self, draft: Draft, typed: str, heading: str = "", *, is_list: bool = False) -> None:
        """Read typed text as sheet rows, and add them to the draft."""
        preview = self.preview
        lines = list(preview.entries(typed, heading) if is_list else preview.rows(typed, draft.part, heading))
        draft.lines += lines
        draft.has_ratings |= any(line.kind != Role.ITEM for line in lines)
        self.rows_read = check_line_count(self.rows_read + len(lines))


def read_written(typed: str, preview: Preview) -> None:
    """Reads sheets that are written as free text into the preview."""
    tokens = tokens_in(typed)
    grammar.link(tokens, lambda token: preview.answers.get(f"line-{token.number}") == Role.START)
    reader = _Reader(preview, any_ratings=any(token.shape or token.is_labelled for token in tokens))
    for done, token in enumerate(tokens, 1):
        progress(done, len(tokens))
        with preview.at(f"Line {token.number}, {quoted(token.raw)}"):
            reader.read(token)
    for draft in reader.drafts:
        with preview.at(f"Line {draft.first.number}, {quoted(draft.name)}"):
            notes = "\n".join(draft.notes)
            gm_note = "\n".join(draft.secrets)
            lines = preview.with_aims(draft.lines)
            preview.add(clean_sheet(draft.name, draft.concept, notes, lines, gm_note=gm_note))
