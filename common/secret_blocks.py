"""Cutting a text's secrets out, marking them for a GM, and keeping them through other people's edits."""

import re
from collections.abc import Callable, Collection, Mapping
from functools import cache
from typing import NamedTuple

from common import merging
from common.remembering import remembered
from common.secret_spellings import (
    MARKER,
    Secret,
    Spelling,
    ends_quote,
    find_quoted_secrets,
    find_secrets,
    line_end,
    split_quotes,
)

# While a GM's text is parsed, the first starts a secret block, and the others stand round a secret within a
# line. Cleaned text never holds them.
LABEL = "\uffff"
SECRET_OPENS = "\x02"
SECRET_CLOSES = "\x03"
# Stands on each side of the name that a secret was given, at the end of its label or its words.
NAMED = "\x04"
_CUT_HERE = "\0"
_BLOT = "\x01"

# All that is left of a line that held only a secret.
_ONLY_SIGNS = re.compile(r"[ \t>]*(?:(?:[*+-]|\d+[.)]|#+)[ \t]*)?")
_NEEDS_NO_SPACE = re.compile(r"[ .,;:!?)]|$")
_ENDS_BLOCK = re.compile(r"[ \t]*$|#{1,6} ")
_DISARMED = {"%%": r"\%\%", "||": r"\|\|", "<": r"\<", "---": "***", "ad-": "ad ", ":::": r"\:::"}


def has_secret(text: str) -> bool:
    return bool(find_secrets(text))


def secrets_in(text: str) -> list[str]:
    """Each of a text's secrets, as it was written."""
    return [text[secret.start : secret.end] for secret in find_secrets(text)]


@remembered
def without_secrets(text: str) -> str:
    """The text as anyone but a GM may read it."""
    return without(text, find_secrets(text))


def without(text: str, secrets: list[Secret]) -> str:
    """Cut these secrets out of a text, and leave no gap that would show where they were."""
    return "\n".join(_cut(text, secrets).lines).strip() if secrets else text


@remembered
def with_revealed(text: str, revealed: Collection[Secret]) -> str:
    """Cut a text's secrets out, but for these, which become open words in their places."""
    if not revealed:
        return without_secrets(text)

    def opened(secret: Secret) -> str:
        if secret not in revealed:
            return _CUT_HERE
        words = without_secrets(secret.words(text))
        if _is_within_a_line(text, secret):
            return _unbarred(words)
        gap = "" if secret.start == 0 or text[secret.start - 1] == "\n" else "\n"
        # Blank lines part the callout from any quote above it, and from the words below.
        return f"{gap}\n> [!revealed]\n{_quoted(words)}\n"

    secrets = find_secrets(text)
    return "\n".join(_cut(text, secrets, opened).lines).strip() if secrets else text


def _is_within_a_line(text: str, secret: Secret) -> bool:
    """Whether a secret shares its one line with open words."""
    end = line_end(text, secret.start)
    if secret.end > end:
        return False
    return bool(
        text[text.rfind("\n", 0, secret.start) + 1 : secret.start].strip() or text[secret.end : end].strip()
    )


def _unbarred(words: str) -> str:
    """Escape each bar, which would end the table's cell that holds these words."""
    return re.sub(r"(?<!\\)\|", r"\\|", words)


def _replaced(text: str, secrets: list[Secret], change: Callable[[Secret], str]) -> str:
    """The text with each of these secrets replaced by what `change` gives for it."""
    pieces = []
    reached = 0
    for secret in secrets:
        pieces += [text[reached : secret.start], change(secret)]
        reached = secret.end
    return "".join(pieces) + text[reached:]


class _Cut(NamedTuple):
    # The open lines, and a blank one after them.
    lines: list[str]
    # For each secret that was cut, the number of open lines that start before it.
    places: list[int]


def _cut(text: str, secrets: list[Secret], change: Callable[[Secret], str] = lambda _: _CUT_HERE) -> _Cut:
    """Cut secrets out of a text's lines, except those that `change` gives something else for."""
    lines: list[str] = []
    places: list[int] = []
    line_went = False
    for line in [*_replaced(text, secrets, change).split("\n"), ""]:
        if _CUT_HERE in line:
            left = _closed_up(line)
            line_went = bool(_ONLY_SIGNS.fullmatch(left))
            lines += [] if line_went else [left]
            places += [len(lines)] * line.count(_CUT_HERE)
            continue
        # A second blank line would show where the secret was.
        if not (line_went and not split_quotes(line)[1] and line == (lines[-1] if lines else "")):
            lines.append(line)
        line_went = False
    return _Cut(lines, places)


def _closed_up(line: str) -> str:
    """Close a line up where its secrets were cut, dropping the spaces that only they needed."""
    first, *others = line.split(_CUT_HERE)
    left = [first]
    for words in others:
        if not left[-1].strip():
            words = words.lstrip(" ")
        elif _NEEDS_NO_SPACE.match(words):
            left[-1] = left[-1].rstrip(" ")
        left += [words] if words else []
    return "".join(left)


def _quoted(text: str) -> str:
    return re.sub("(?m)^", "> ", text)


def as_secret(text: str) -> str:
    """Wrap text in a secret block, ready to add to the end of another text."""
    return f"\n\n> [!secret]\n{_quoted(text)}" if text else ""


@remembered
def as_quotes(text: str) -> str:
    """Respell each secret as a `> [!secret]`, after the paragraph, list or table that held it."""
    return _with_quotes_for(text, find_secrets(text))


def _with_quotes_for(
    text: str,
    secrets: list[Secret],
    in_place: Callable[[Secret], str] | None = None,
    after_marker: Callable[[Secret], str] = lambda _: "",
) -> str:
    """Respell as quotes those of these secrets that are not, and put any front matter last.

    Where `in_place` gives something to write for a secret, that stands where the secret was instead.
    """
    if in_place is None:
        secrets = [secret for secret in secrets if secret.spelling is not Spelling.QUOTE]
    if not secrets:
        return text
    staying = {secret: written for secret in secrets if in_place and (written := in_place(secret))}
    lines, places = _cut(text, secrets, lambda secret: staying.get(secret, _CUT_HERE))
    lines.append("")
    whole: list[str] = []
    last = ""
    reached = 0
    for secret, place in zip((each for each in secrets if each not in staying), places, strict=True):
        words = secret.words(text)
        if secret.spelling is Spelling.FRONT_MATTER:
            last = as_secret(words and _quoted(f"[!properties]-\n{words}"))
        elif words:
            place = min(max(place, reached), len(lines) - 1)
            while place and lines[place - 1].strip() and not _ENDS_BLOCK.match(lines[place]):
                place += 1
            whole += lines[reached:place]
            reached = place
            whole += [""] if whole and whole[-1].strip() else []
            whole += [f"> [!secret]{after_marker(secret)}", _quoted(words)]
            whole += [""] if lines[place].strip() else []
    return ("\n".join(whole + lines[reached:]).strip() + last).strip()


def disarmed(text: str) -> str:
    """Escape each secret that is not a quote, so that it reads as the signs that were typed."""

    def escaped(secret: Secret) -> str:
        written = text[secret.start : secret.end]
        if secret.spelling in (Spelling.FRONT_MATTER, Spelling.FENCE):
            return re.sub("(?i)---|ad-|:::", lambda sign: _DISARMED[sign[0].lower()], written, count=1)
        return re.sub(r"(?<!\\)(?:%%|\|\||<)", lambda sign: _DISARMED[sign[0]], written)

    while others := [secret for secret in find_secrets(text) if secret.spelling is not Spelling.QUOTE]:
        if text == (text := _replaced(text, others, escaped)):
            break
    return text


@remembered
def keeping_secrets(old: str, new: str) -> str:
    """Put each secret of `old` back in its place in `new`, whose writer saw none of them."""
    old = as_quotes(old)
    if not (secrets := find_quoted_secrets(old)):
        return new
    before, places = _cut(old, secrets)
    lines = [*new.split("\n"), ""]
    made = merging.changes(before, lines)
    whole: list[str] = []
    reached = 0
    for secret, was_at in zip(secrets, places, strict=True):
        place = min(max(reached, merging.moved(was_at, made)), len(lines))
        # Move down until the next line would not become part of the secret.
        while (gap := _gap(_prefix(old, secret), lines, place)) is None:
            place += 1
        whole += [*lines[reached:place], old[secret.start : secret.end], *gap]
        reached = place
    return "\n".join(whole + lines[reached:]).strip()


def _prefix(text: str, secret: Secret) -> str:
    """A quoted secret's first line, up to its last `>`."""
    return text[secret.start : text.rindex(">", secret.start, text.index("[!", secret.start)) + 1]


def _gap(prefix: str, lines: list[str], place: int) -> list[str] | None:
    """What must follow a secret that is put at `place`, if it can go there."""
    above = lines[place - 1] if place else ""
    if not split_quotes(above)[1] and ends_quote(prefix, above):
        return [above]
    return [] if ends_quote(prefix, lines[place]) else None


def labelled(text: str, names: Mapping[Secret, str] | None = None) -> str:
    """Rewrite a text for a GM, so that the parser finds exactly its secrets.

    One within a line stands between `SECRET_OPENS` and `SECRET_CLOSES`. Any other becomes a quote of its own
    that starts with `LABEL`. One that has a name among `names` carries it.
    """

    def name_of(secret: Secret) -> str:
        return f"{NAMED}{names[secret]}{NAMED}" if names and secret in names else ""

    def in_place(secret: Secret) -> str:
        """What stands where a secret was, or nothing if it must move."""
        if secret.spelling is Spelling.QUOTE:
            return text[secret.start : secret.inside.start] + name_of(secret) + text[secret.inside]
        if _is_within_a_line(text, secret):
            return f"{SECRET_OPENS}{_unbarred(secret.words(text))}{name_of(secret)}{SECRET_CLOSES}"
        return ""

    return labelled_quotes(_with_quotes_for(text, find_secrets(text), in_place, name_of))


def labelled_quotes(text: str) -> str:
    """Make each `> [!secret]` a quote of its own that starts with `LABEL`, and holds all of its lines."""

    def as_labelled(secret: Secret) -> str:
        prefix = _prefix(text, secret)
        inner = re.sub(r"[^\s>]", " ", prefix)
        first, *others = text[secret.inside].split("\n")
        above = text[text.rfind("\n", 0, max(secret.start - 1, 0)) + 1 : secret.start]
        # It must not join a quote above it.
        lines = [inner[:-1]] if split_quotes(above)[0].count(">") >= inner.count(">") else []
        name = first[: first.rfind(NAMED) + 1]
        lines += [f"{prefix} {LABEL}{name}", inner, f"{inner} {first.removeprefix(name).strip()}"]
        for line in others:
            line = line[marker.end() :] if (marker := MARKER.match(line)) else line
            quotes, rest = split_quotes(line)
            lines.append(f"{inner} {rest}" if quotes.count(">") < inner.count(">") else line)
        return "\n".join(lines)

    return _replaced(text, find_quoted_secrets(text), as_labelled)


def eraser(struck: set[str]) -> Callable[[str], str]:
    """Make a function that turns each struck line into an ellipsis, or empties a wholly struck text.

    What is left of a secret stays one.
    """

    @cache  # A note's versions share most of their lines.
    def blotted(line: str) -> str:
        """The line with a blot for each character after its quote marks and any marker, if it is struck."""
        if line.strip() not in struck:
            return line
        kept = marker[0] + " " * line.startswith(" ", marker.end()) if (marker := MARKER.match(line)) else ""
        return (kept or split_quotes(line)[0]).ljust(len(line), _BLOT)

    def erase(text: str) -> str:
        lines = text.split("\n")
        if struck.issuperset(filter(None, map(str.strip, lines))):
            return ""
        if (left := "\n".join(map(blotted, lines))) == text:
            return text
        # The signs that went may have made a secret of other lines. Blots keep every secret's place.
        if (secrets := find_secrets(text)) != find_secrets(left):
            left = _with_quotes_for(left, secrets)
        return re.sub(f"{_BLOT}+", "…", left)

    return erase
