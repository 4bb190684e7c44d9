"""What a `[[link]]` can name, and what it leads to for one reader.

Text is never rewritten. A name is looked up among what its reader may see, so something hidden is exactly
like nothing. A room registers its things in its `linked` module, and `world.index` follows their saves.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from django.db.models import Model, Q, QuerySet
from django.urls import get_script_prefix, reverse

from campaigns.access import anyone_in
from campaigns.log.format import GMS
from campaigns.models import Seat
from common.errors import Refused
from common.markdown import Slot, pieces
from world.models import Link, Note, link_key

# As in `[[Title#Heading]]`, but not `[[Room #3]]`.
_HEADING = re.compile(r"(?<=\S)#[^\d\s].*", re.DOTALL)
_cached_key = lru_cache(maxsize=4096)(link_key)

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
    # Any field that says what a list calls it, in place of its kind.
    label: tuple[str, ...] = ()
    # Where titles are equal, the lower rank is meant, and then the older thing.
    rank: int = 2


class Thing(NamedTuple):
    kind: str
    key: str
    title: str
    label: str = ""

    def url(self, campaign: str) -> str:
        return address_of(KINDS[self.kind].page, campaign, self.key)


def address_of(page: str, *keys: str) -> str:
    return _address(get_script_prefix(), page, keys)


@lru_cache(maxsize=4096)
def _address(prefix: str, page: str, keys: tuple[str, ...]) -> str:
    return reverse(page, args=keys)


# In order of rank.
KINDS: dict[str, Kind] = {}


def kind_of(row: Model) -> Kind:
    return next(kind for kind in KINDS.values() if isinstance(row, kind.model))


def name_in(target: str) -> str:
    return link_key(_HEADING.sub("", target))


def names_in(text: str) -> list[str]:
    slots = (piece for piece in pieces(text) if isinstance(piece, Slot)) if "[[" in text else ()
    return list(dict.fromkeys(name_in(slot.target) for slot in slots if slot.kind == "link"))


def things(kind: Kind, rows: QuerySet[Any]) -> Iterator[Thing]:
    """Oldest first. They are sorted here, or SQLite would pass over the index that finds them."""
    for _, key, title, *label in sorted(rows.order_by().values_list("pk", kind.key, kind.title, *kind.label)):
        yield Thing(kind.name, key, title, "".join(label) or kind.name.capitalize())


def named(seat: Seat, names: Collection[str], renamed: Iterable[tuple[str, str]] = ()) -> dict[str, Thing]:
    """What each name leads to, if anything. `renamed` pairs names with the keys of things that had them."""
    former = defaultdict(list)
    for name, key in renamed:
        former[key].append(name)
    found: dict[str, Thing] = {}
    wanted = set(names)
    for kind in KINDS.values():
        if wanted and kind.title:
            rows = kind.visible(seat)
            if kind.model is Note:  # Notes are too many to read through.
                rows = rows.filter(Q(title_key__in=wanted) | (Q(key__in=former) if former else Q()))
            for thing in things(kind, rows):
                for name in wanted.intersection([_cached_key(thing.title), *former.get(thing.key, ())]):
                    found.setdefault(name, thing)
            wanted -= found.keys()
    if wanted:
        aliased = (
            Note.objects.visible_to(seat)
            .filter(alias_keys__gt="")
            .values_list("pk", "key", "title", "alias_keys")
        )
        for _, key, title, aliases in sorted(aliased):
            for name in wanted.intersection(aliases.split("\n")) - {""}:
                found.setdefault(name, Thing("note", key, title))
    return found


def refuse_hidden_titles(
    writer: Seat, text: str, audience: str, *, field: str, where: str = "the link", unmade: bool = True
) -> None:
    """For a text that its audience can get as it was typed, where a link's other words would hide nothing.

    A GM's link to something `unmade` counts too, since it will be hidden when they make it.
    """
    if "|" not in text or audience in (GMS, writer.key):
        return
    links = (each for each in pieces(text) if isinstance(each, Slot) and each.kind == "link" and each.words)
    targets = {name_in(link.target): link.target for link in links}
    # Of a player's, only what they may see, so that a refusal tells them nothing.
    meant = targets.keys() if writer.is_gm and unmade else named(writer, targets).keys()
    renames = Link.objects.filter(campaign_id=writer.campaign_id, name__in=meant).exclude(renamed="")
    known = named(anyone_in(writer.campaign, audience), meant, renames.values_list("name", "renamed"))
    if hidden := meant - known.keys():
        raise Refused(
            f"“{targets[min(hidden)]}” is hidden or not yet made, and readers could find its name in "
            f"{where}. Write only the link’s other words.",
            field=field,
        )


def renames_in(campaign_id: int, kind: str, sources: Iterable[str]) -> QuerySet[Link]:
    return _renames(campaign_id, kind).filter(source__in=sources)


@lru_cache(maxsize=256)
def _renames(campaign_id: int, kind: str) -> QuerySet[Link]:
    """Never run, only copied."""
    return Link.objects.filter(campaign_id=campaign_id, kind=kind).exclude(renamed="")


def suggestions(seat: Seat, typed: str, *, most: int = 8) -> list[Thing]:
    """Titles that start with what was typed, then those that hold it. Each is the thing it would link."""
    name, found = link_key(typed), dict[str, Thing]()
    for kind in KINDS.values():
        if kind.title:
            rows = kind.visible(seat)
            for thing in things(kind, rows.filter(title_key__contains=name) if kind.model is Note else rows):
                if name in (key := _cached_key(thing.title)):
                    found.setdefault(key, thing)
    return [found[key] for key in sorted(found, key=lambda key: (not key.startswith(name), key))[:most]]
