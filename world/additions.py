"""The lines that an edit added to a note. A strike must reach them all, even if the entry lacks some."""

import re
from collections.abc import Iterable

from campaigns.models import Entry
from common.authorship import lines_of
from common.markdown.passages import digest_of
from common.remembering import remembered
from common.text import PAGE
from world.models import Note, Overflow


def _mark(line: str) -> str:
    """A line's hash, short enough for those of the longest text to fit in a line of an archive."""
    return digest_of(line)[:12]


@remembered
def added(new: str, old: str) -> str:
    """The lines of `new` that are not in `old`, as one text."""
    had = set(old.split("\n")) - {""}
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line for line in new.split("\n") if line not in had)).strip()


@remembered
def overflow_of(text: str) -> str:
    """The hashes of the lines that an entry has no room for, with the one that it cuts short."""
    rest = text[text.rfind("\n", 0, PAGE) + 1 :] if len(text) > PAGE else ""
    return " ".join(map(_mark, lines_of(rest)))


def record_overflow(note: Note, entry: Entry, text: str) -> None:
    """Keep the hashes of the lines of this text that the entry left out."""
    if lines := overflow_of(text):
        Overflow.objects.create(note=note, seq=entry.seq, lines=lines)


def overflowed(note: Note, seqs: Iterable[int], texts: Iterable[str]) -> dict[int, list[str]]:
    """For those of these entries that left lines out, the ones that still stand in one of these texts."""
    rows = list(note.overflows.filter(seq__in=seqs).values_list("seq", "lines"))
    known = {_mark(line): line for text in texts for line in lines_of(text)} if rows else {}
    return {seq: [known[each] for each in lines.split() if each in known] for seq, lines in rows}
