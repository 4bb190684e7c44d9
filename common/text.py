"""Checking and comparing what people type."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from common import merging
from common.errors import Clash, Missing, Overtaken, Refused
from common.secret_blocks import without_secrets
from rules.errors import RulesError

NAME = 80
LINE = 500
PAGE = 20_000

# Control codes, lone surrogates, and the overrides that would reverse the text around a name.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202d\u202e\ufffe\uffff]")
_APOSTROPHES = re.compile("[‘’ʼ`´′]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_SIGNS = str.maketrans("−–－＋＝，／", "---+=,/")
_WHOLE_NUMBER = re.compile(r"-?(\d{1,18}|(?!0)\d{1,3}([,\s]\d{3}){1,5})")
_STROKES = str.maketrans("øłđħı", "oldhi")
_BOTH_HERE = "Someone else changed the same lines meanwhile. Both are now here: tidy them and save again."


class Edit(NamedTuple):
    """One field, saved by someone who last saw `was` in it."""

    field: str
    value: str
    was: str | None = None

    def merged_with(self, now: str, *, two_writers: bool = False) -> "Edit":
        """This edit of a long text, keeping the lines that someone else has changed since `was`.

        Unless there are known to be `two_writers`, lines that both added may be one save arriving again.
        """
        if self.was is None:
            return self
        was = as_stored(self.was)
        mine = as_stored(self.value)
        if was == mine:
            return Edit(self.field, now)
        if now == was or (now == mine and not two_writers):
            return Edit(self.field, mine)
        both, clash = merging.merge(was, theirs=now, mine=mine, two_writers=two_writers)
        # As when one removes a secret's first line, and the other adds to that secret.
        opened = {*without_secrets(now).split("\n"), *without_secrets(mine).split("\n")}
        if clash or not opened.issuperset(without_secrets(both).split("\n")):
            raise Clash(_BOTH_HERE, field=self.field, now=now, both=both)
        return Edit(self.field, both)


def as_stored(text: str) -> str:
    """The text as it is stored: stripped, with Unix line endings, in Unicode NFC."""
    return unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", text).strip())


def printable(text: str) -> str:
    """The text with Unix line endings, in Unicode NFC, and without the characters that `clean` refuses."""
    return unicodedata.normalize("NFC", _UNPRINTABLE.sub("", re.sub(r"\r\n?", "\n", text)))


def clean(
    text: str,
    *,
    field: str,
    limit: int = NAME,
    required: bool = False,
    label: str = "",
    multiline: bool = False,
) -> str:
    """Return text fit to store, on one line unless it is `multiline`, or refuse it."""
    label = label or f"The {field}"
    text = as_stored(text if multiline else " ".join(text.split()))
    if len(text) > limit:
        raise Refused(f"{label} has {len(text):,} characters; the most is {limit:,}.", field=field)
    if found := _UNPRINTABLE.search(text):
        raise Refused(f"{label} holds a control character (U+{ord(found[0]):04X}).", field=field)
    if required and not text:
        raise Refused(f"{label} cannot be empty.", field=field)
    return text


def plain_signs(text: str) -> str:
    """Convert arithmetic signs to ASCII, whichever keyboard typed them."""
    return text.translate(_SIGNS)


def whole_number(text: str, *, field: str, low: int, high: int) -> int:
    """Parse a whole number from `low` to `high`, or refuse it.

    It reads any script's digits, and thousands set apart by commas or spaces.
    """
    text = plain_signs(text.strip())
    if _WHOLE_NUMBER.fullmatch(text) and low <= (number := int(re.sub(r"[,\s]", "", text))) <= high:
        return number
    raise Refused(f"Type a whole number from {low:,} to {high:,}.", field=field)


def one_of(text: str, choices: tuple[str, ...] | list[str], *, field: str) -> str:
    """Return the text if it is among the choices, or refuse it."""
    if text not in choices:
        raise Refused(f"The {field} must be one of: {', '.join(choices)}.", field=field)
    return text


@contextmanager
def refusals_at(field: str) -> Iterator[None]:
    """Show a refusal beside this field."""
    try:
        yield
    except RulesError as error:
        raise Refused(str(error), field=field) from error
    except Missing:
        raise
    except Refused as refusal:
        refusal.field = field
        raise


def is_change(now: str, value: str, was: str | None) -> bool:
    """Whether `value` differs from `now`, and so must be saved.

    Raises `Overtaken` if the field has changed since its writer saw `was`, which may be as they typed it.
    """
    if value == now:
        return False
    if was is not None and unicodedata.normalize("NFC", was).split() != now.split():
        raise Overtaken(now)
    return True


def name_key(name: str) -> str:
    """Return the key by which names are compared, ignoring case, spacing and style of apostrophe."""
    return unicodedata.normalize("NFKC", " ".join(_APOSTROPHES.sub("'", name).split())).casefold()


def told_apart(name: str, others: Iterable[str]) -> str:
    """Return the name, with a number after it if it would be mistaken for one of the others."""
    taken = set(map(name_key, others))
    numbered = (f"{name} {number}" for number in range(2, len(taken) + 2))
    return next(each for each in (name, *numbered) if name_key(each) not in taken)


def fold(text: str) -> str:
    """Text for searching: no letter case, accents or styles of apostrophe."""
    key = name_key(text)
    if not key.isascii():
        key = _ACCENTS.sub("", unicodedata.normalize("NFD", key))
    return key if key.isascii() else key.translate(_STROKES)  # Translating is slow, and seldom needed.


def natural_key(name: str) -> str:
    """Return the key by which names are listed, in which 2 comes before 10."""
    return re.sub("0*([0-9]{1,99})", lambda number: f"{len(number[1]):02}{number[1]}", fold(name))[:200]


def listed(names: list[str]) -> str:
    """Join names as in "A, B and C"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def counted(count: int, noun: str) -> str:
    """Write a count with its noun, as in "1 head" or "3 heads"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
