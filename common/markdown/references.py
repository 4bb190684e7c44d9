"""The links and pictures in a text's source, for listing them and for writing them another way."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from pyromark import events_with_range

from common.code_spans import replace_outside_code
from common.markdown.passages import ADDRESS_DEFINED, LABEL, definitions_for, passages
from common.markdown.slots import Slot, slot_for
from common.markdown.tags import without_tags
from common.markdown.tree import NOTE_OPTIONS, split_event
from common.remembering import remembered

_MAY_REFER = re.compile(r"\[\[|\][(:]|<img", re.IGNORECASE)
# A link's address that is given on a line of its own, and is no web address.
_DEFINITION = re.compile(
    r"^ {0,3}\[[^\]^\n][^\]\n]*\]:[ \t]*<?[^:\n]*\.\w{2,8}(?:#[^\n]*)?>?[ \t]*$\n?", re.MULTILINE
)
# Such lines with any address, where they start a block.
_DEFINITIONS = rf"(?<![^\n]\n)^(?: {{0,3}}(?!\[\^){ADDRESS_DEFINED}\n?)+"


def _found(text: str) -> Iterator[tuple[Slot, slice, bool]]:
    """Yield each slot of a note's text, the bytes that it takes up, and whether it is in a table."""
    unclosed: list[tuple[str, Any, list[str]]] = []
    in_table = False
    for event, span in events_with_range(text, options=NOTE_OPTIONS):
        # Outside a link, most events are words and cells, which do not matter.
        if not unclosed and (isinstance(event, str) or "Text" in event or "TableCell" in event.values()):
            continue
        name, details = split_event(event)
        element, about = split_event(details) if name in ("Start", "End") else ("", None)
        if element == "Table":
            in_table = name == "Start"
        elif element in ("Link", "Image") and name == "Start":
            unclosed.append((element, about, []))
        elif element in ("Link", "Image"):
            element, about, words = unclosed.pop()
            if slot := slot_for(element, about, "".join(words), as_note=True):
                yield slot, slice(span["start"], span["end"]), in_table
        elif unclosed and not element:
            unclosed[-1][2].append(details if isinstance(details, str) else " ")


@remembered
def references(text: str) -> list[Slot]:
    """List the links, embeds, pictures and commands in a note's text.

    It goes a passage at a time, since the parser holds up every other thread, and an edit changes few.
    """
    return [slot for each in passages(text) for slot in _in_passage(each, definitions_for(each, text))]


@remembered
def _in_passage(passage: str, definitions: str) -> list[Slot]:
    if not (definitions or _MAY_REFER.search(passage)):
        return []
    return [slot for slot, _, _ in _found(without_tags(definitions + passage))]


def rewritten(text: str, change: Callable[[Slot], Slot | str]) -> str:
    """Rewrite each reference in a note's text that `change` gives another slot for, or plain words.

    It does not look inside HTML.
    """
    if not _MAY_REFER.search(text):
        return text
    source = text.encode()
    done = []
    reached = 0
    # An outer one comes first, and if it is rewritten it takes the inner ones with it.
    for slot, span, in_table in sorted(_found(text), key=lambda each: each[1].start):
        if span.start >= reached and (new := change(slot)) != slot:
            written = new if isinstance(new, str) else as_written(new)
            written = re.sub(r"(?<!\\)\|", r"\\|", written) if in_table else written
            done += [source[reached : span.start], written.encode()]
            reached = span.stop
    return b"".join([*done, source[reached:]]).decode()


def without_definitions(text: str) -> str:
    """Drop the lines, such as `[1]: Places/Mill.md`, that give a link's target apart from the link.

    A web address stays if a link uses it. No page shows an unused one, and `[//]: # (words)` is a comment.
    """
    if "]:" not in text:
        return text
    uses = Counter(label.casefold() for label in LABEL.findall(text))
    uses.subtract(label.casefold() for label in re.findall(f"(?m)^ {{0,3}}{ADDRESS_DEFINED}", text))

    def used(block: re.Match[str]) -> str:
        lines = block[0].splitlines(keepends=True)
        return "".join(line for line in lines if uses[line.strip()[1:].partition("]")[0].casefold()] > 0)

    return _DEFINITION.sub("", replace_outside_code(_DEFINITIONS, used, text))


def as_written(slot: Slot) -> str:
    """Write a link, embed or picture as Markdown."""
    if slot.target.startswith("picture:"):
        return f"![{slot.words}]({slot.target})"
    bang = "!" if slot.kind in ("embed", "picture") else ""
    return f"{bang}[[{slot.target}|{slot.words}]]" if slot.words else f"{bang}[[{slot.target}]]"
