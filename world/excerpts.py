"""The words by which notes are found. They are kept a passage to a row, so an edit rewrites only a few."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery

from campaigns.models import Seat
from common.markdown.pages import ONE_PAGE
from common.markdown.passages import digest_of, passages
from common.remembering import remembered
from common.secret_blocks import secrets_in, without_secrets
from common.text import fold
from world.models import Excerpt, Note
from world.renames import Renames
from world.wording import bare_words

# In one read, since a reader holds up every writer.
_NOTES_AT_ONCE = 250
_CHARACTERS_AT_ONCE = 1_500_000


@remembered
def _wording(passage: str) -> dict[str, str]:
    """A passage's fields as an excerpt."""
    words = bare_words(passage)
    return {"key": digest_of(words), "search": " ".join(dict.fromkeys(fold(words).split())), "words": words}


def _passages(text: str) -> dict[bool, Sequence[str]]:
    """A text's passages, by whether they are secret. No secret shapes how the open ones are cut."""
    return {False: passages(without_secrets(text)), True: passages("\n\n".join(secrets_in(text)))}


@remembered
def excerpt_fields(text: str) -> list[dict[str, Any]]:
    """The fields of a text's excerpts."""
    return [
        {"secret": secret, "place": place, **_wording(passage)}
        for secret, written in _passages(text).items()
        for place, passage in enumerate(written)
    ]


def excerpts_of(note: Note) -> list[Excerpt]:
    """A note's unsaved excerpts. Whoever makes notes in bulk saves these after them."""
    return [Excerpt(note=note, **fields) for fields in excerpt_fields(note.text)]


def follow_text(note: Note) -> None:
    """Make a note's stored excerpts match its text."""
    stored = defaultdict(list)
    for pk, secret, key, place in note.excerpts.order_by("-place").values_list(
        "pk", "secret", "key", "place"
    ):
        stored[secret, key].append((pk, place))
    new = []
    moved_by = defaultdict(list)
    for fields in excerpt_fields(note.text):
        if same := stored[fields["secret"], fields["key"]]:
            pk, place = same.pop()
            moved_by[fields["place"] - place].append(pk)
        else:
            new.append(Excerpt(note=note, **fields))
    if gone := [pk for rows in stored.values() for pk, _ in rows]:
        note.excerpts.filter(pk__in=gone).delete()
    for shift in moved_by.keys() - {0}:
        note.excerpts.filter(pk__in=moved_by[shift]).update(place=F("place") + shift)
    Excerpt.objects.bulk_create(new)


def _readable(seat: Seat) -> QuerySet[Excerpt]:
    """The excerpts of the outer query's note. Only a GM's search reads secrets."""
    excerpts = Excerpt.objects.filter(note=OuterRef("pk"))
    return excerpts if seat.is_gm else excerpts.filter(secret=False)


def _in_batches(notes: QuerySet[Note]) -> Iterator[QuerySet[Note]]:
    """Split notes into queries that each read little, oldest first."""
    batch: list[int] = []
    size = 0
    for pk, length in sorted(notes.values_list("pk", "length")):
        if len(batch) == _NOTES_AT_ONCE or size + length > _CHARACTERS_AT_ONCE:
            yield Note.objects.filter(pk__in=batch).order_by("pk")
            batch = []
            size = 0
        batch.append(pk)
        size += length
    yield Note.objects.filter(pk__in=batch).order_by("pk")


def notes_with(seat: Seat, words: Sequence[str], *fields: str) -> Iterator[Any]:
    """Yield these fields of each note in which this seat can read all of these folded words."""
    wanted = [
        Q(search__contains=word) | Exists(_readable(seat).filter(search__contains=word)) for word in words
    ]
    for batch in _in_batches(Note.objects.visible_to(seat)):
        yield from batch.filter(*wanted).values_list(*fields)


class Quote(NamedTuple):
    words: str
    # Whether the note has more than one page for this reader.
    is_long: bool


def _quoted(excerpt: Excerpt, key: str, renames: Renames) -> str:
    """An excerpt's words. They are stored as written, so one that may name a renamed thing is read again."""
    if not renames.touch("note", key):
        return excerpt.words
    written = _passages(excerpt.note.text)[excerpt.secret][excerpt.place : excerpt.place + 1]
    return bare_words(renames.followed_in("".join(written), "note", key))


def quotes_from(seat: Seat, keys: Sequence[str], words: Sequence[str], renames: Renames) -> dict[str, Quote]:
    """By each note's key, its first passage that holds one of these folded words, or else its very first."""
    excerpts = _readable(seat).order_by("secret", "place").values("pk")
    holding = excerpts.filter(reduce(or_, (Q(search__contains=word) for word in words)))
    quotes: dict[str, Quote] = {}
    for batch in _in_batches(Note.objects.visible_to(seat).filter(key__in=keys)) if keys else ():
        fields = (
            "key",
            "length" if seat.is_gm else "open_length",
            Subquery(holding[:1]),
            Subquery(excerpts[:1]),
        )
        rows = [(key, length, found or first) for key, length, found, first in batch.values_list(*fields)]
        chosen = Excerpt.objects.defer("search").in_bulk([pk for *_, pk in rows if pk])
        for key, length, pk in rows:
            quotes[key] = Quote(_quoted(chosen[pk], key, renames) if pk in chosen else "", length > ONE_PAGE)
    return quotes
