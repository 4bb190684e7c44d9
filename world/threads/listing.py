"""Keeps `Thread` rows in step with their notes' texts."""

import re
from collections import defaultdict
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import islice
from operator import attrgetter
from typing import Any

from common.markdown.passages import code_spans
from common.remembering import remembered
from common.secret_blocks import without_secrets
from common.text import LINE
from world.models import Note
from world.sections import at_of
from world.threads.models import Thread
from world.wording import bare_words

BOX = re.compile(r"^[ \t>]*+(?:(?:[-*+]|\d{1,9}[.)])[ \t>]++)++\[(?P<sign>[^\]\n])\] (?P<words>.*)", re.M)
# Of one note. Further ones can still be ticked.
MOST_LISTED = 200
# Where no more lines than this have gone, a line that is much like one of them is that one, reworded.
_MOST_REWORDED = 5
_as_written = attrgetter("words", "done", "at")


@remembered
def thread_fields(text: str) -> list[dict[str, Any]]:
    """The fields of a text's threads. They are read from the open text, so no secret shapes them."""
    found = islice(_threads_in(without_secrets(text)), MOST_LISTED)
    return [{"place": place, **fields} for place, fields in enumerate(found)]


def _threads_in(text: str) -> Iterator[dict[str, Any]]:
    for box in BOX.finditer(text) if "] " in text else ():
        words = bare_words(box["words"])[:LINE]
        if words and not code_spans(text).holding(box.start("sign")):
            yield {"words": words, "done": not box["sign"].isspace(), "at": at_of(text, box.start())}


def threads_of(note: Note) -> list[Thread]:
    """A note's unsaved threads. Whoever makes notes in bulk saves these after them."""
    return [Thread(note=note, **fields) for fields in thread_fields(note.text)]


def follow_text(note: Note) -> None:
    """Make a note's stored threads match its text. Each keeps its key for as long as its line lasts."""
    stored = list(note.threads.order_by("place"))
    threads = threads_of(note)
    if list(map(_as_written, stored)) == list(map(_as_written, threads)):
        return
    keys = defaultdict(list)
    for thread in stored:
        keys[thread.words].append(thread.key)
    new = []
    for thread in threads:
        if keys[thread.words]:
            thread.key = keys[thread.words].pop(0)
        else:
            new.append(thread)
    gone = {words: left[0] for words, left in keys.items() if left}
    for thread in new[:_MOST_REWORDED] if len(gone) <= _MOST_REWORDED else ():
        for words in get_close_matches(thread.words, gone, n=1, cutoff=0.8):
            thread.key = gone.pop(words)
    note.threads.all().delete()
    Thread.objects.bulk_create(threads)
