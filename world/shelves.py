"""The list of notes beside every page of the world. It reads no text, and draws only a few rows.

A GM's list has a shelf for each folder. Any other note, and every note for a player, is under its first tag.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from django.db.models import Count, Q, QuerySet, Value, Window
from django.db.models.functions import RowNumber

from campaigns.models import Seat
from common.text import natural_key
from world.checking import OFFERED_TAGS
from world.models import Note, among
from world.targets import link_key

# A world of more notes than this lists only the shelf that is being read, or a few of each.
LISTED = 60
FEW = 6
MAX_SHELVES = 40
# The order of notes, wherever they are listed.
ORDER = ("sort_key", "pk")
_FIELDS = ("key", "title", "folder", "shelf", "audience", "told", "author", "dice")


class Shelf(NamedTuple):
    """The notes that are listed in one folder, or under one tag, which is the first tag of each."""

    name: str
    notes: list[Any]
    # How many more it holds.
    more: int = 0
    # The whole path, if it is a folder.
    folder: str = ""

    @property
    def depth(self) -> int:
        return self.folder.count("/")


def _place(tag: str) -> tuple[int, str]:
    """A tag's sort key: the offered tags come first, and notes with no tag last."""
    return OFFERED_TAGS.index(tag) if tag in OFFERED_TAGS else len(OFFERED_TAGS) + (not tag), natural_key(tag)


def tagged(seat: Seat, tag: str) -> QuerySet[Note]:
    """The notes that the seat can see with this tag, or the untagged ones if it is ""."""
    notes = Note.objects.visible_to(seat).order_by(*ORDER).defer("text", "anchors")
    if tag:
        return notes.filter(tag_keys__contains=among(tag))
    return notes.filter(shelf="")


def in_folder(seat: Seat, folder: str) -> QuerySet[Note]:
    """The notes that stand right in a folder, for a GM."""
    return Note.objects.visible_to(seat).filter(folder=folder).order_by(*ORDER).defer("text", "anchors")


def tag_counts(seat: Seat) -> dict[str, int]:
    """How many of the notes that the seat can see have each first tag, in shelf order."""
    counts = dict(Note.objects.visible_to(seat).values_list("shelf").annotate(Count("pk")))
    return {tag: counts[tag] for tag in sorted(counts, key=_place)}


class Folders:
    """A GM's folders, with how many notes each holds at any depth."""

    def __init__(self, counts: Mapping[str, int]) -> None:
        self._own = counts
        self._totals: Counter[str] = Counter()
        self._inside: dict[str, set[str]] = defaultdict(set)
        for folder, count in counts.items():
            while folder:
                parent = folder.rpartition("/")[0]
                self._totals[folder] += count
                self._inside[parent].add(folder)
                folder = parent

    @classmethod
    def of(cls, seat: Seat) -> "Folders":
        return cls(dict(Note.objects.visible_to(seat).values_list("folder").annotate(Count("pk"))))

    def paths(self) -> list[str]:
        return sorted(self._totals, key=natural_key)

    def inside(self, parent: str) -> list[Shelf]:
        """The folders right inside one, closed."""
        folders = sorted(self._inside.get(parent, ()), key=lambda folder: (natural_key(folder), folder))
        return [Shelf(folder.rpartition("/")[2], [], self._totals[folder], folder) for folder in folders]

    def shelves(self, listed: Mapping[str, list[Any]], parent: str = "") -> Iterator[Shelf]:
        """Yield the folders in one, each before its own. Only those on the way to a listed one are open."""
        for place, shelf in enumerate(self.inside(parent)):
            if any(f"{folder}/".startswith(f"{shelf.folder}/") for folder in listed):
                notes = listed.get(shelf.folder, [])
                yield shelf._replace(notes=notes, more=self._own.get(shelf.folder, 0) - len(notes))
                yield from self.shelves(listed, shelf.folder)
            elif place < MAX_SHELVES:
                yield shelf


def _rows(notes: QuerySet[Note], most: int = LISTED) -> list[Any]:
    """The first `most` notes, as light rows."""
    return list(notes.order_by(*ORDER).values_list(*_FIELDS, named=True)[:most])


def _matching(seat: Seat, wanted: str) -> QuerySet[Note]:
    """The seat's notes that have this in a title, tag or other name, or for a GM in a path."""
    notes = Note.objects.visible_to(seat)
    named = Q(title_key__contains=wanted) | Q(tag_keys__contains=wanted) | Q(alias_keys__contains=wanted)
    return notes.filter(named | (Q(path_key__contains=wanted) if seat.is_gm else Q())) if wanted else notes


def shelves(seat: Seat, *, typed: str = "", reading: Note | None = None, folder: str = "") -> list[Shelf]:
    """The seat's shelves, filtered by anything `typed`. A large world opens only the one being read."""
    wanted = link_key(typed)
    notes = _matching(seat, wanted)
    in_folders: Counter[str] = Counter()
    by_tag: Counter[str] = Counter()
    for holder, tag, count in notes.values_list("folder" if seat.is_gm else Value(""), "shelf").annotate(
        Count("pk")
    ):
        (in_folders if holder else by_tag)[holder or tag] += count
    loose = notes.filter(folder="") if seat.is_gm else notes
    folder = (reading.folder if reading else folder) if seat.is_gm else ""
    if wanted or in_folders.total() + by_tag.total() <= LISTED:
        rows = _rows(notes) if in_folders or by_tag else []
    elif reading:
        beside = notes.filter(folder=folder) if folder else loose.filter(shelf=reading.shelf)
        is_crowded = (in_folders[folder] if folder else by_tag[reading.shelf]) > LISTED
        rows = _rows(beside.filter(sort_key__gte=reading.sort_key), FEW) if is_crowded else _rows(beside)
    elif folder:
        rows = []
    else:
        place = Window(RowNumber(), partition_by="shelf", order_by="sort_key")
        first = loose.annotate(place=place).filter(place__lte=FEW).values("pk")
        rows = _rows(Note.objects.filter(pk__in=first), FEW * MAX_SHELVES)
    filed: dict[str, list[Any]] = defaultdict(list, {folder: []} if folder else {})
    shelved: dict[str, list[Any]] = defaultdict(list)
    for row in rows:
        (filed[row.folder] if seat.is_gm and row.folder else shelved[row.shelf]).append(row)
    return [*Folders(in_folders).shelves(filed), *_tag_shelves(by_tag, shelved)]


def _tag_shelves(counts: Mapping[str, int], listed: Mapping[str, list[Any]]) -> Iterator[Shelf]:
    for place, tag in enumerate(sorted(counts, key=lambda tag: (_place(tag), tag))):
        if place < MAX_SHELVES or tag in listed or not tag:
            yield Shelf(tag, listed.get(tag, []), counts[tag] - len(listed.get(tag, [])))
