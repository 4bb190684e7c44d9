"""The list of notes beside every page of the world. Its cost does not grow with their number."""

from itertools import groupby
from typing import Any, NamedTuple

from django.db.models import Count, Q, QuerySet, Window
from django.db.models.functions import RowNumber

from campaigns.models import Seat
from world.checking import OFFERED_TAGS
from world.models import Note, among
from world.targets import link_key

# A world of more notes than this lists only the shelf that is being read, or a few of each.
LISTED = 60
FEW = 6
MAX_SHELVES = 40
_FIELDS = ("key", "title", "shelf", "audience", "told", "author", "dice")


class Shelf(NamedTuple):
    """The notes that are listed under one tag, which is the first tag of each."""

    tag: str
    notes: list[Any]
    # How many more it holds.
    more: int = 0


def _place(tag: str) -> tuple[int, str]:
    """A tag's sort key: the offered tags come first, and notes with no tag last."""
    return OFFERED_TAGS.index(tag) if tag in OFFERED_TAGS else len(OFFERED_TAGS) + (not tag), tag


def tagged(seat: Seat, tag: str) -> QuerySet[Note]:
    """The notes that the seat can see with this tag, or the untagged ones if it is ""."""
    notes = Note.objects.visible_to(seat)
    return notes.filter(tag_keys__contains=among(tag)) if tag else notes.filter(shelf="")


def tag_counts(seat: Seat) -> dict[str, int]:
    """How many of the notes that the seat can see are on each shelf, in shelf order."""
    counts = dict(Note.objects.visible_to(seat).values_list("shelf").annotate(Count("pk")))
    return {tag: counts[tag] for tag in sorted(counts, key=_place)}


def _listed(notes: QuerySet[Note], most: int = LISTED) -> dict[str, list[Any]]:
    """The first `most` notes as light rows, grouped by shelf and sorted by title."""
    rows = notes.order_by("shelf", "title_key").values_list(*_FIELDS, named=True)[:most]
    return {tag: list(group) for tag, group in groupby(rows, lambda row: row.shelf)}


def shelves(seat: Seat, *, typed: str = "", reading: Note | None = None) -> list[Shelf]:
    """The seat's notes grouped by first tag, and filtered by anything `typed`.

    A large world lists only some.
    """
    notes = Note.objects.visible_to(seat)
    if wanted := link_key(typed):
        notes = notes.filter(
            Q(title_key__contains=wanted) | Q(tag_keys__contains=wanted) | Q(alias_keys__contains=wanted)
        )
    counts = dict(notes.values_list("shelf").annotate(Count("pk")))
    if wanted or sum(counts.values()) <= LISTED:
        listed = _listed(notes) if counts else {}
    elif not reading:
        place = Window(RowNumber(), partition_by="shelf", order_by="title_key")
        first = notes.annotate(place=place).filter(place__lte=FEW).values("pk")
        listed = _listed(Note.objects.filter(pk__in=first), FEW * MAX_SHELVES)
    elif counts.get(reading.shelf, 0) > LISTED:
        listed = _listed(notes.filter(shelf=reading.shelf, title_key__gte=reading.title_key), FEW)
    else:
        listed = _listed(notes.filter(shelf=reading.shelf))
    tags = sorted(counts, key=_place)
    return [
        Shelf(tag, listed.get(tag, []), counts[tag] - len(listed.get(tag, [])))
        for place, tag in enumerate(tags)
        if place < MAX_SHELVES or tag in listed or not tag
    ]
