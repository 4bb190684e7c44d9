"""Keeping a note's earlier texts. Each passage is stored once for its note, and a version lists its own."""

from collections.abc import Callable, Iterator
from itertools import accumulate

from campaigns.log.append import now
from campaigns.log.format import TABLE
from campaigns.models import Seat
from common import db
from common.markdown.passages import digest_of, passages
from common.remembering import remembered
from common.secret_blocks import without_secrets
from world.models import Note, Passage, Version

# Of each sort that a note keeps: how many, and how many characters their edits may have replaced in all.
MAX_VERSIONS = 50
MAX_REPLACED = 3_000_000


@remembered
def keyed_passages(text: str) -> list[tuple[str, str]]:
    """A text's passages, each after its key."""
    return [(digest_of(passage), passage) for passage in passages(text)]


def rehearse(*texts: str) -> None:
    """Read texts as `keep` will, so that it is remembered once the lock is taken."""
    for text in texts:
        keyed_passages(text)
        without_secrets(text)


def store(note: Note, text: str) -> list[str]:
    """Store those of a text's passages that the note lacks, and return the keys of all of them."""
    keyed = keyed_passages(text)
    had = set(note.passages.values_list("key", flat=True))
    new = {key: passage for key, passage in keyed if key not in had}
    Passage.objects.bulk_create(Passage(note=note, key=key, text=passage) for key, passage in new.items())
    return [key for key, _ in keyed]


def keep(seat: Seat, note: Note, *, title: str, text: str, instead: str, secret: bool = False) -> None:
    """Keep a title and a text as a version. The note has another text `instead`, or only another `secret`."""
    # Each sort apart, and by what its readers see, so that no version goes because of something hidden.
    like = {"secret": secret, "shared": note.audience == TABLE}
    old, new = (without_secrets(each) if note.author and not secret else each for each in (text, instead))
    replaced = sum(len(passage) for _, passage in set(keyed_passages(old)) - set(keyed_passages(new)))
    keys = store(note, text)
    note.versions.create(seat=seat.key, at=now(), title=title, passages=keys, replaced=replaced, **like)
    ids, sizes = zip(*note.versions.filter(**like).order_by("-pk").values_list("pk", "replaced"), strict=True)
    fitting = sum(total <= MAX_REPLACED for total in accumulate(sizes))
    if surplus := ids[min(max(fitting, 1), MAX_VERSIONS) :]:
        note.versions.filter(pk__in=surplus).delete()
        _drop_unused(note)


def last_editor(seat: Seat, note: Note) -> str | None:
    """The key of the seat that made the newest edit that this seat may know of."""
    return Version.objects.visible_to(seat, note).values_list("seat", flat=True).first()


def _drop_unused(note: Note) -> None:
    used = {key for keys in note.versions.values_list("passages", flat=True) for key in keys}
    if unused := set(note.passages.values_list("key", flat=True)) - used:
        note.passages.filter(key__in=unused).delete()


class History:
    """All of a note's versions, oldest first, with each passage read once."""

    def __init__(self, note: Note) -> None:
        self._note = note
        # An edit may meanwhile drop a version and its passages, so a lacking one reads as empty.
        self.versions: list[Version] = list(note.versions.order_by("pk"))
        self.passages = dict(note.passages.values_list("key", "text"))

    def texts(self) -> Iterator[str]:
        for version in self.versions:
            yield "".join(self.passages.get(key, "") for key in version.passages)

    def rewrite(self, title: Callable[[str], str], text: Callable[[str], str]) -> None:
        """Pass each version's title and each passage through these functions, and save what changes."""
        new_keys = {}
        for key, passage in self.passages.items():
            words = passage.rstrip("\n")
            if (left := text(words)) != words:
                left = left and left + passage[len(words) :]
                new_keys[key] = digest_of(left)
                self._note.passages.get_or_create(key=new_keys[key], defaults={"text": left})
        for version in self.versions:
            keys = [new_keys.get(key, key) for key in version.passages]
            if (title(version.title), keys) != (version.title, version.passages):
                db.update(version, title=title(version.title), passages=keys)
        if new_keys:
            _drop_unused(self._note)
