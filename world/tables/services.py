"""Rolling on a table. Each throw is an ordinary roll in the log, so it is verified and voided like any."""

from collections.abc import Iterable, Sequence

from campaigns.log.format import GMS, TABLE
from campaigns.log.pen import Pen
from campaigns.models import Role, Seat
from common.chat import shortened
from common.errors import Conflict, Refused
from rolls.audiences import audience_of
from rolls.kinds import Rolled
from rolls.services import rolling
from world.models import Note
from world.services import note_for
from world.tables.finding import Found, Part, as_read_aloud, table_by_digest, table_within
from world.tables.rolling import Roller

_CHANGED = "This table has just changed, so it was not rolled. Look at it again."


def audience_for(seat: Seat, seen_by: str) -> str:
    """A table roll's audience. A GM's hidden one may quote a secret, so it is not also their seat's."""
    choice = rolling.Attempt(seen_by=seen_by).cleaned().seen_by
    return audience_of(choice, own=GMS if seat.is_gm else seat.key)


def roll_table(pen: Pen, *, note: str, digest: str, clues: Sequence[str] = (), seen_by: str) -> None:
    """Roll on the table that a page showed."""
    pen.require(Role.PLAYER)
    seat = pen.seat
    found = pen.without_lock(
        (note, digest), lambda: table_by_digest(note_for(seat, note), seat, digest, clues)
    )
    if not found:
        raise Conflict(_CHANGED)
    roll_found(pen, found, seen_by=seen_by)


def roll_part(pen: Pen, *, part: Part, seen_by: str = "") -> None:
    """Roll on the table in a note, section or block. By default, only an open one is rolled for everyone."""
    pen.require(Role.PLAYER)
    seat = pen.seat
    found = pen.without_lock(part, lambda: table_within(note_for(seat, part.note), seat, part.within))
    if not found:
        raise Refused("There is no table to roll there.")
    roll_found(pen, found, seen_by=seen_by or ("table" if found.is_open else "gm"))


def roll_found(pen: Pen, found: Found, *, seen_by: str) -> None:
    """Roll on a table that was found for the pen's seat, and log each throw.

    The pen's answer is the place of the line, if the roller may know it.
    """
    pen.require(Role.PLAYER)
    audience = audience_for(pen.seat, seen_by)
    heard: Found | None = found
    if audience == TABLE:
        heard = pen.without_lock(("table aloud", len(pen.entries)), lambda: as_read_aloud(found))
    if not heard:
        raise Conflict("Not everyone can read this table. Choose who else sees the roll.")
    rolling.count_toward_limit(pen.seat)
    roller = Roller(pen, aloud=audience == TABLE)
    roller.roll(heard)
    _require_same_readers(pen.seat, [found, *filter(None, roller.followed.values())])
    last = roller.throws[-1]
    for each in roller.throws:
        words = {"task": each.name[: rolling.TASK], "result": shortened(each.words, Rolled.words["result"])}
        pen.append(Rolled(**each.result, inner=each is not last), words=words, audience=audience)
    lines = found.table.lines
    if pen.seat.sees(audience) and last.line is not None and len(lines) == len(heard.table.lines):
        pen.answer = " ".join(map(str, lines[last.line].place))


def _require_same_readers(seat: Seat, tables: Iterable[Found]) -> None:
    """Refuse if a note was hidden or removed after the roll had read it."""
    audiences = {(found.note.key, found.note.audience) for found in tables}
    notes = Note.objects.visible_to(seat).filter(key__in=dict(audiences))
    if set(notes.values_list("key", "audience")) != audiences:
        raise Conflict(_CHANGED)
