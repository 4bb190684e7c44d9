from markupsafe import Markup

from campaigns.log.format import TABLE
from campaigns.models import Seat
from common.macros import macros
from world.models import Note
from world.tables.finding import digest_of, offer_of
from world.tables.lines import Offer
from world.tables.ranges import label, problems
from world.tables.reading import tables_in


def with_rolls(html: Markup, note: Note, seat: Seat, *, may_roll: bool = True, pane: str = "") -> Markup:
    """Any part of a drawn note, with a way to roll each of its tables and any gaps named after it.

    A page that shows two parts gives each its own `pane`, which keeps their ids apart.
    """
    controls = macros("world/tables/_controls.html")
    tables = [drawn for drawn in tables_in(html) if drawn.table.offer]
    notes = {"": note}
    if embedded := {drawn.embedded for drawn in tables} - {""}:
        rows = Note.objects.visible_to(seat).filter(key__in=embedded)
        notes |= {row.key: row for row in rows.only("key", "title", "audience", "tags", "path")}
    added: list[tuple[int, Markup]] = []
    for place, drawn in enumerate(tables):
        if not (own := notes.get(drawn.embedded)):
            continue
        table = drawn.table
        digest = digest_of(own, drawn)
        id = f"{pane}{digest[:8]}-{place}"
        is_quiet = offer_of(own, drawn) is Offer.QUIET
        if may_roll and seat.may_play:
            is_open = note.audience == TABLE and not drawn.veiled
            control = controls.roll(seat, own, drawn, digest, id, label(table.dice), is_open, is_quiet)
            added.append((drawn.element.start, control))
        gaps = [] if is_quiet else problems(table.dice, [line.ranges for line in table.lines])
        added.append((drawn.element.end, controls.after(id, gaps)))
    pieces = []
    reached = 0
    for place, markup in sorted(added, key=lambda each: each[0]):
        pieces += [html[reached:place], markup]
        reached = place
    return Markup().join([*pieces, html[reached:]])


GLOBALS = {"with_rolls": with_rolls}
