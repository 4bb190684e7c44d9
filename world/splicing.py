"""Putting an edited section back in a note, which others may have changed meanwhile."""

import re

from common import merging
from common.errors import Clash, Refused
from common.markdown.pages import ONE_PAGE
from common.markdown.passages import secret_spans
from common.remembering import remembered
from common.secret_spellings import find_secrets, line_end
from common.text import Edit, as_stored
from world.sections import TWIN, section_at

_HEADING = re.compile(r"#{1,6}[ \t]")
_GONE = "Someone else removed or rewrote this section meanwhile. Save again to add yours at the note’s end."


@remembered
def edited(now: str, mine: str, was: str | None, at: str, two_writers: bool) -> str:
    """A reader's whole text, once the section that they saw `at` a place, or all of it, has become `mine`."""
    if not at:
        return Edit("text", mine, was).merged_with(now, two_writers=two_writers).value
    mine = as_stored(mine)
    was = section_at(now, at).source if was is None else as_stored(was)
    is_saved_again = mine and not two_writers and mine == section_at(now, at).source
    if mine == was or is_saved_again:
        return now
    if not was:
        return f"{now}\n\n{mine}"
    if not (span := _unchanged(now, was, at) or _changed(now, was, at)):
        if mine:
            raise Clash(_GONE, field="text", now="", both=mine)
        return now
    start, end = span
    merged = Edit("text", mine, was).merged_with(now[start:end], two_writers=two_writers).value
    if not merged:
        end = len(now) - len(now[end:].lstrip("\n"))
    whole = now[:start] + merged + now[end:]
    _refuse_opened_secrets(now, whole, start, end)
    return whole.strip()


def _unchanged(now: str, was: str, at: str) -> tuple[int, int] | None:
    """Where the section is, if it still has the words that its writer saw."""
    there = section_at(now, at)
    # Its twin must not be taken for it.
    if there.source == was or (at.endswith(TWIN) and there.has_heading):
        return there.start, there.start + len(there.source)
    places = []
    place = now.find(was)
    while place >= 0:
        if _is_apart(now, place, place + len(was)):
            places.append(place)
        place = now.find(was, place + len(was))
    start = min(places, key=lambda place: abs(place - there.start), default=None)
    return None if start is None else (start, start + len(was))


def _is_apart(text: str, start: int, end: int) -> bool:
    """Whether a piece is whole lines, or part of a line that is too long for one page."""
    line_start = text.rfind("\n", 0, start) + 1
    around = text[line_start:start] + text[end : line_end(text, end)]
    return not around.strip() or len(around) > ONE_PAGE // 2


def _changed(now: str, was: str, at: str) -> tuple[int, int] | None:
    """Where the section is that someone else has changed, going by the lines that are left or its heading."""
    old = was.split("\n")
    lines = now.split("\n")
    kept = [pair for pair in merging.landmarks(old, lines) if old[pair[0]].strip()]
    there = section_at(now, at)
    by_heading = (there.start, there.start + len(there.source)) if there.has_heading else None
    if not kept or 4 * sum(len(old[place]) for place, _ in kept) < len(was):
        return by_heading
    first = kept[0][1] - _reach(old[: kept[0][0]][::-1], lines[: kept[0][1]][::-1])
    last = kept[-1][1] + _reach(old[kept[-1][0] + 1 :], lines[kept[-1][1] + 1 :])
    found = "\n".join(lines[first : last + 1])
    start = sum(map(len, lines[:first])) + first + len(found) - len(found.lstrip())
    return start, start + len(found.strip())


def _reach(old: list[str], lines: list[str]) -> int:
    """How many of these lines stand for the old ones: as many, short of another section's heading."""
    headings_left = sum(bool(_HEADING.match(line)) for line in old)
    for count, line in enumerate(lines[: len(old)]):
        headings_left -= bool(_HEADING.match(line))
        if headings_left < 0:
            return count
    return min(len(old), len(lines))


def _refuse_opened_secrets(now: str, whole: str, start: int, end: int) -> None:
    """Refuse an edit whose signs pair with those of a secret that its writer cannot see."""
    shift = len(whole) - len(now)
    spans = secret_spans(whole)
    for secret in find_secrets(now):
        first = secret.inside.start
        last = secret.inside.stop
        for low, high in ((first, min(last, start)), (max(first, end) + shift, last + shift)):
            words = whole[low:high] if low < high else ""
            span = spans.holding(low + len(words) - len(words.lstrip()))
            if words.strip() and not (span and span.end >= low + len(words.rstrip())):
                raise Refused(
                    "This would open a secret in another section. Close each %% and ``` that you open.",
                    field="text",
                )
