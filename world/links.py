"""What a `[[link]]` can name, and what it leads to for one reader.

Text is never rewritten. A name is looked up among what its reader may see, so something hidden is exactly
like nothing. A room registers its things in its `linked` module, and `world.index` follows their texts.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import Model, Q, QuerySet
from django.urls import reverse

from campaigns.models import Seat
from common.markdown import Slot, pieces
from common.markdown.references import references
from common.markdown.slots import is_picture_file
from common.remembering import remembered
from common.text import natural_key
from world.models import Link, Note
from world.tables.calls import tables_called
from world.targets import link_key, name_in

Rows = Callable[[Seat], QuerySet[Any]]


@dataclass(frozen=True)
class Kind:
    """A kind of thing that has text with links in it, and that links can name if it has a `title`."""

    name: str
    model: type[Model]
    # The name of its page's address, which takes the campaign's key and its own.
    page: str
    # Those whose title a seat may know, and those whose texts it may read, if they are fewer.
    visible: Rows
    readable: Rows | None = None
    title: str = "title"
    texts: tuple[str, ...] = ()
    gm_texts: tuple[str, ...] = ()
    key: str = "key"
    # Where titles are equal, the lower rank is meant, and then the older thing.
    rank: int = 2
    # Whether its texts are written as notes are, with secrets and all of Obsidian's Markdown.
    like_a_note: bool = False
    # Whether players get a row's text only as `world.masking` gives it. Only then may its links name files.
    masks: Callable[[Any], bool] = lambda row: False


class Thing(NamedTuple):
    """Something that a link can lead to, such as a note, a character or a scene."""

    kind: str
    key: str
    title: str
    label: str = ""
    # Whether it is a player's note.
    by_player: bool = False

    def url(self, campaign: str) -> str:
        return reverse(KINDS[self.kind].page, args=[campaign, self.key])


# In order of rank.
KINDS: dict[str, Kind] = {}


def register(kind: Kind) -> None:
    """Add a kind of thing that links can lead to, keeping the kinds in order of rank."""
    ranked = sorted([*KINDS.values(), kind], key=lambda each: each.rank)
    KINDS.clear()
    KINDS.update({each.name: each for each in ranked})


def kind_of(row: Model) -> Kind:
    """The registered kind that a row belongs to."""
    return next(kind for kind in KINDS.values() if isinstance(row, kind.model))


def is_like_a_note(source: Any) -> bool:
    """Whether this row's texts are written as notes are. None stands for a text with no row."""
    return source is not None and kind_of(source).like_a_note


def is_masking(source: Any) -> bool:
    """Whether players are kept from the targets of this row's links."""
    return source is not None and kind_of(source).masks(source)


def folder_of(source: Any) -> str | None:
    """The folder of a note that came from a vault, or None for anything else."""
    return source.path.rpartition("/")[0] if getattr(source, "path", "") else None


def links_in(text: str, *, as_note: bool = False) -> list[Slot]:
    """The links and embeds in a Markdown text, less those to pictures, and the tables that a note calls."""
    if as_note:
        found = (slot for slot in references(text) if not is_picture_file(slot.target))
        return [slot for slot in found if slot.kind in ("link", "embed")] + tables_called(text)
    drawn = pieces(text) if "[[" in text else ()
    return [piece for piece in drawn if isinstance(piece, Slot) and piece.kind == "link"]


def names_in(text: str, source: Any = None) -> list[str]:
    """The names that the links in a row's text point to, in order and without repeats."""
    return _names_in(text, is_like_a_note(source), folder_of(source) or "")


@remembered
def _names_in(text: str, as_note: bool, folder: str) -> list[str]:
    targets = dict.fromkeys(link.target for link in links_in(text, as_note=as_note))
    return list(filter(None, dict.fromkeys(name_in(target, folder) for target in targets)))


def things(kind: Kind, rows: QuerySet[Any]) -> Iterator[Thing]:
    """These rows as `Thing`s, oldest first.

    They are sorted here, or SQLite would pass over the index that finds them.
    """
    fields = ["pk", kind.key, kind.title, *(["shelf", "author"] if kind.model is Note else [])]
    for _, key, title, *more in sorted(rows.order_by().values_list(*fields)):
        shelf, author = more or ("", "")
        yield Thing(kind.name, key, title, shelf or kind.name.capitalize(), bool(author))


def named(
    seat: Seat,
    names: Collection[str],
    renamed: Iterable[tuple[str, str]] = (),
    *,
    by_path: bool = False,
    folder: str | None = None,
) -> dict[str, Thing]:
    """What each name leads to, if anything. `renamed` pairs names with the keys of things that had them.

    A name may be the end of a note's path for a GM, and for others only `by_path`, lest they find folders by
    trying. From a vault's `folder`, a file comes before a title. A player's note is meant only where nothing
    else is.
    """
    if folder is not None:
        files = _files(seat, names, folder)
        return files | _titled(seat, set(names) - files.keys(), renamed)
    titled = _titled(seat, names, renamed)
    others = [name for name in names if name not in titled or titled[name].by_player]
    return titled | (_files(seat, others, "") if others and (by_path or seat.is_gm) else {})


def _files(seat: Seat, names: Collection[str], folder: str) -> dict[str, Thing]:
    """For each name that ends a note's path, that note: the one in `folder`, or else the nearest the top."""
    beside = link_key(folder)
    notes = Note.objects.visible_to(seat).filter(file_key__in={name.rpartition("/")[2] for name in names})
    rows = notes.order_by().values_list("path_key", "pk", "key", "title", "shelf")
    by_file = defaultdict(list)
    for row in sorted(rows, key=lambda row: (row[0].count("/"), row[1])):
        by_file[row[0].rpartition("/")[2]].append(row)
    found = {}
    for name in names:
        ending = [
            row for row in by_file.get(name.rpartition("/")[2], ()) if f"/{row[0]}".endswith(f"/{name}")
        ]
        if ending:
            *_, key, title, shelf = min(ending, key=lambda row: row[0] != f"{beside}/{name}")
            found[name] = Thing("note", key, title, shelf or "Note")
    return found


def _titled(seat: Seat, names: Collection[str], renamed: Iterable[tuple[str, str]]) -> dict[str, Thing]:
    """For each name that is a thing's title, former title or alias, that thing."""
    former = defaultdict(list)
    for name, key in renamed:
        former[key].append(name)
    found: dict[str, Thing] = {}
    players: dict[str, Thing] = {}
    wanted = set(names)
    for kind in KINDS.values():
        if wanted and kind.title:
            rows = kind.visible(seat)
            if kind.model is Note:  # Notes are too many to read through.
                rows = rows.filter(Q(title_key__in=wanted) | (Q(key__in=former) if former else Q()))
            for thing in things(kind, rows):
                for name in wanted.intersection([link_key(thing.title), *former.get(thing.key, ())]):
                    (players if thing.by_player else found).setdefault(name, thing)
            wanted -= found.keys()
    if wanted:
        aliased = Note.objects.visible_to(seat).filter(alias_keys__gt="")
        fields = ("pk", "key", "title", "author", "alias_keys")
        for _, key, title, author, aliases in sorted(aliased.values_list(*fields)):
            for name in wanted.intersection(aliases.split("\n")) - {""}:
                thing = Thing("note", key, title, by_player=bool(author))
                (players if author else found).setdefault(name, thing)
    return players | found


def led_to(thing: Thing | None, source: Any, *, has_words: bool) -> Thing | None:
    """What a link leads to in the text of `source`, given what its name means.

    A masked target never means a player's note, or the players could find it by trying titles.
    """
    return None if thing and thing.by_player and has_words and is_masking(source) else thing


def renames_in(campaign_id: int, kind: str, sources: Iterable[str]) -> QuerySet[Link]:
    """The links in these sources whose targets have been renamed since they were written."""
    return Link.objects.filter(campaign_id=campaign_id, kind=kind, source__in=sources).exclude(renamed="")


def suggestions(seat: Seat, typed: str, *, most: int = 8, kinds: Collection[str] = KINDS) -> list[Thing]:
    """Titles that start with what was typed, then those that hold it. Each is the thing it would link."""
    name = link_key(typed)
    found = dict[str, Thing]()
    for kind in KINDS.values():
        if kind.title and kind.name in kinds:
            rows = kind.visible(seat)
            for thing in things(kind, rows.filter(title_key__contains=name) if kind.model is Note else rows):
                key = link_key(thing.title)
                if name in key and (key not in found or (found[key].by_player and not thing.by_player)):
                    found[key] = thing
    return [
        found[key]
        for key in sorted(found, key=lambda key: (not key.startswith(name), natural_key(key)))[:most]
    ]
