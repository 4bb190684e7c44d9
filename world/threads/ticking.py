"""Ticking threads where they are drawn, for whoever may edit their note."""

from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from typing import NamedTuple

from bs4 import Tag
from markupsafe import Markup

from campaigns.log.pen import Pen
from campaigns.models import Role, Seat
from common.code_spans import fences
from common.errors import Conflict
from common.macros import macros
from common.markdown.drawn import Control, has_class, html_of, is_secret, open_words, tree_of
from common.secret_spellings import find_secrets
from world import services
from world.models import Note
from world.sections import Opened
from world.threads.listing import BOX


class Thread(NamedTuple):
    # Made of its own open words, so that it outlasts edits of other lines and tells nothing of a secret.
    key: str
    # Where the sign in its box stands in the text.
    place: int
    secret: bool


def threads_in(text: str) -> Iterator[Thread]:
    """Yield a text's threads, leaving out any with no open words of its own."""
    secrets = [range(secret.start, secret.end) for secret in find_secrets(text)]
    code = [range(fence.start, fence.end) for fence in fences(text)]
    earlier: Counter[tuple[str, bool]] = Counter()
    for box in BOX.finditer(text):
        place = box.start("sign")
        later = [span for span in secrets if place < span.start < box.end()]
        kept = (text[n] for n in range(*box.span("words")) if not any(n in span for span in later))
        words = "".join("".join(kept).split())
        if words and not any(place in span for span in code):
            same = (words, any(place in span for span in secrets))
            earlier[same] += 1
            yield Thread(sha256(repr((same, earlier[same])).encode()).hexdigest()[:16], place, same[1])


def _boxes(tree: Tag) -> Iterator[tuple[Tag, str, bool]]:
    """Yield each box in a drawn note, its thread's words and whether it is in a secret. Embeds have none."""
    for box in tree.select("li.task input[disabled]"):
        line = [node for node in box.next_siblings if getattr(node, "name", "") not in ("ul", "ol")]
        if (words := open_words(line)) and not any(has_class(parent, "embed") for parent in box.parents):
            yield box, words, any(map(is_secret, box.parents))


def with_threads(html: Markup, note: Note, seat: Seat, page: Opened) -> Markup:
    """The HTML of a note's page with boxes that can be ticked, if the seat may edit it."""
    if 'class="task"' not in html or not (seat.may_play and note.is_edited_by(seat)):
        return html
    span = range(page.start, page.end)
    written = [thread for thread in threads_in(page.text) if thread.place in span]
    tree = tree_of(html)
    drawn = list(_boxes(tree))
    # Apart, since a secret may be drawn below where it was written.
    for secret in (False, True):
        threads = [thread for thread in written if thread.secret == secret]
        boxes = [(box, words) for box, words, in_secret in drawn if in_secret == secret]
        # Where they differ, no box can be sure of its line.
        if len(threads) == len(boxes):
            for thread, (box, words) in zip(threads, boxes, strict=True):
                control = macros("world/_threads.html").box(
                    seat, note, thread.key, words, box.has_attr("checked")
                )
                box.replace_with(Control(control))
    return html_of(tree)


def tick_thread(pen: Pen, *, key: str, thread: str, done: bool) -> None:
    """Tick a note's thread, or clear it, by changing the one character in its box."""
    pen.require(Role.PLAYER)
    note = services.note_to_edit(pen.seat, key)
    text = note.text
    readable = (each for each in threads_in(text) if pen.seat.is_gm or not each.secret)
    place = next((each.place for each in readable if each.key == thread), None)
    if place is None:
        raise Conflict("That line has just changed, so it was left as it is. Look at it again.")
    if done == text[place].isspace():
        services.set_character(pen, note, place, "x" if done else " ")
