"""Finding a table that rolls by its name: its heading, its note's title, or both as `Title#Heading`."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from django.db.models import Case, When

from campaigns.models import Seat
from common.errors import Refused
from common.text import fold
from world.excerpts import notes_with
from world.models import Note
from world.tables.finding import Found, tables_near
from world.targets import link_key

# Of the notes that hold a name's words: how many are looked at for a list, and how many are then drawn.
MOST_GLANCED_AT = 40
MOST_READ = 8
_MAY_HOLD_TABLE = re.compile(r"^[ \t>]*\d+[.)] |\| ?:?-", re.MULTILINE)


def _whole_name(found: Found) -> str:
    """The name that tells a table from one of the same heading in another note."""
    return f"{found.note.title}#{found.drawn.name}" if found.drawn.name else found.note.title


def _candidates(seat: Seat, typed: str) -> Iterator[Found]:
    """The tables of the notes in which this reader would find these words, the likeliest notes first."""
    found = notes_with(seat, re.findall(r"\w+", fold(typed))[:8], "pk")
    notes = Note.objects.filter(pk__in=[pk for (pk,) in found])
    title = link_key(typed.partition("#")[0])
    likelihood = Case(
        When(title_key=title, then=0),
        When(title_key__contains=title, dice__gt="", then=1),
        When(dice__gt="", then=2),
        default=3,
    )
    likeliest = notes.order_by(likelihood, "-pk")[:MOST_GLANCED_AT]
    with_lists = (note for note in likeliest if _MAY_HOLD_TABLE.search(note.text_for(seat)))
    for note in islice(with_lists, MOST_READ):
        yield from tables_near(
            note, seat, "" if note.title_key == link_key(typed) else typed.rpartition("#")[2]
        )


def _bare(typed: str) -> str:
    """A name without the brackets of a link, in which it may have been typed."""
    return typed.strip().removeprefix("[[").removesuffix("]]").strip()


def table_named(seat: Seat, typed: str) -> Found:
    """The table of this name that the seat may read. A hidden one is refused like a missing one."""
    if not (name := _bare(typed)):
        raise Refused("Name a table or a numbered list from the world, as in /table Rumours.", field="text")
    for found in _candidates(seat, name):
        if link_key(name) in map(link_key, (found.name, _whole_name(found), found.note.title)):
            return found
    raise Refused(f"There is no table called {name[:80]}.", field="text")


def tables_like(seat: Seat, typed: str) -> dict[str, Found]:
    """The tables whose names hold what has been typed, each by the shortest name that would roll it."""
    wanted = link_key(_bare(typed))
    found = [each for each in _candidates(seat, _bare(typed)) if wanted in link_key(_whole_name(each))]
    uses = Counter(link_key(each.name) for each in found)
    named: dict[str, Found] = {}
    for each in found:
        named.setdefault(each.name if uses[link_key(each.name)] == 1 else _whole_name(each), each)
    return named
