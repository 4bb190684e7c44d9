from functools import cached_property, lru_cache
from typing import Any, Self

from django.db import models
from django.db.models import Q

from campaigns.log.format import GMS, TABLE
from campaigns.models import Campaign, Seat, new_key
from common.db import LastTextField
from common.markdown.outline import anchors_in
from common.secret_blocks import without_secrets
from common.text import fold, natural_key
from world.front_matter import is_marked
from world.reveals.knowing import text_with_known
from world.tables.passages import tables_listed
from world.targets import link_key as link_key  # A released migration finds it here.
from world.targets import path_key


def among(name: str) -> str:
    """A tag or an alias as a note's `…_keys` hold it, so that no part of another one can match."""
    return f"\n{link_key(name)}\n"


class NoteManager(models.Manager["Note"]):
    def visible_to(self, seat: Seat) -> models.QuerySet["Note"]:
        return _visible(seat.campaign_id, None if seat.is_gm else seat.key).all()


@lru_cache(maxsize=256)  # Building it anew would add 6% to the table, and more to a note's page.
def _visible(campaign_id: int, seat: str | None) -> models.QuerySet["Note"]:
    """Build the query for the notes that a seat, or with None a GM, may see. Callers copy it to run it."""
    here = Note.objects.filter(campaign_id=campaign_id, removed=False)
    return here if seat is None else here.filter(Q(audience=TABLE) | Q(told__contains=seat) | Q(author=seat))


class Note(models.Model):
    DELETED_AT_ONCE = 5

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="notes")
    key = models.CharField(max_length=12, default=new_key)
    title = models.TextField()
    # With its secrets and front matter. Anyone but a GM gets `text_for`.
    text = LastTextField(default="")
    # The table, or else the GMs with those in `told` and any `author`.
    audience = models.CharField(max_length=5, default=TABLE)
    # Seats' keys, with spaces between.
    told = models.TextField(default="")
    # The key of the player's seat that made it. A GM's note has none.
    author = models.CharField(max_length=12, default="")
    tags = models.JSONField(default=list)
    aliases = models.JSONField(default=list)
    # The key of the GM's seat that imported it, since no entry then holds its words.
    importer = models.CharField(max_length=12, default="")
    # Its file in the vault that it came from, such as "Places/Mill.md". Only GMs may know it.
    path = models.TextField(default="")
    # The keys of the pictures that its text names as files, by each name as it is written.
    pictures = models.JSONField(default=dict)
    # The key of the picture that its front matter names.
    cover = models.CharField(max_length=12, default="")
    # The addresses of that one and of the `pictures` outside its secrets, which its readers may see.
    open_pictures = models.TextField(default="")
    # The key of the character that was last made from it, if it is a hero.
    played_as = models.CharField(max_length=12, default="")
    # Kept, so that it can be put back.
    removed = models.BooleanField(default=False)
    # From `add_finding_aids`. A note is listed on the shelf of its first tag, or for a GM in its folder.
    title_key = models.TextField(default="")
    sort_key = models.TextField(default="")
    folder = models.TextField(default="")
    path_key = models.TextField(default="")
    file_key = models.TextField(default="")
    # The ids of its open headings and blocks, each between spaces.
    anchors = models.TextField(default="")
    shelf = models.TextField(default="")
    tag_keys = models.TextField(default="")
    alias_keys = models.TextField(default="")
    # Its title, tags and aliases, folded. Its text is searched by `Excerpt`.
    search = models.TextField(default="")
    # Of its text, with and without its secrets.
    length = models.IntegerField(default=0)
    open_length = models.IntegerField(default=0)
    # Those of its first open table, if it is filed under Tables.
    dice = models.TextField(default="")
    # The ids of its parts that hold a table: those that are open, and all of them.
    rolls = models.TextField(default="")
    gm_rolls = models.TextField(default="")
    # Whether it is a GM's note of a ready-made character.
    is_hero = models.BooleanField(default=False)

    objects = NoteManager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "key"], name="note_key")]
        indexes = [
            models.Index(fields=["campaign", "title_key"], name="note_title"),
            models.Index(fields=["campaign", "file_key"], name="note_file"),
            models.Index(fields=["campaign"], condition=Q(alias_keys__gt=""), name="note_aliased"),
            models.Index(fields=["campaign"], condition=Q(is_hero=True), name="note_hero"),
            # Counting a reader's shelves then reads only an index.
            models.Index(
                fields=["campaign", "shelf", "sort_key", "removed", "audience", "author", "told"],
                name="note_shelf",
            ),
            models.Index(fields=["campaign", "folder", "shelf", "removed"], name="note_folder"),
        ]

    def save(self, *args: Any, update_fields: Any = None, **options: Any) -> None:
        aids = self._aids_from_names()
        if update_fields is None or {"text", "tags", "path"} & set(update_fields):
            aids |= self._aids_from_text()
        vars(self).update(aids)
        super().save(*args, update_fields=update_fields and [*update_fields, *aids], **options)

    def add_finding_aids(self) -> None:
        """Works out the fields by which the note is searched, linked and listed."""
        vars(self).update(self._aids_from_names() | self._aids_from_text())

    def _aids_from_names(self) -> dict[str, Any]:
        return {
            "title_key": link_key(self.title),
            "sort_key": natural_key(self.title),
            "folder": self.path.rpartition("/")[0],
            "path_key": path_key(self.path),
            "file_key": path_key(self.path).rpartition("/")[2],
            "shelf": "".join(tag[0].upper() + tag[1:] for tag in self.tags[:1]),
            "tag_keys": "".join(map(among, self.tags)),
            "alias_keys": "".join(map(among, self.aliases)),
            "search": fold(" ".join([self.title, *self.tags, *self.aliases])),
        }

    def _aids_from_text(self) -> dict[str, Any]:
        opened = without_secrets(self.text)
        return {
            "anchors": f" {' '.join(anchors_in(opened))} ",
            "is_hero": not self.author and is_marked(self.text, "hero"),
            "length": len(self.text),
            "open_length": len(opened),
            **tables_listed(self.text, self.tags, self.path)._asdict(),
        }

    @property
    def words(self) -> dict[str, str]:
        """The note's title, text, tags and aliases, each as one string."""
        names = {"tags": "\n".join(self.tags), "aliases": "\n".join(self.aliases)}
        return {"title": self.title, "text": self.text, **names}

    @property
    def audiences(self) -> list[str]:
        """Who reads it besides the GMs: the table, or some seats, or nobody."""
        if self.audience == TABLE:
            return [TABLE]
        return list(dict.fromkeys([*self.author.split(), *self.told.split()]))

    def text_for(self, seat: Seat) -> str:
        """The text as the seat may read it: for a player, with only the secrets that they have been told.

        One who may edit it gets none, since saving it would open them to its other readers.
        """
        if seat.is_gm:
            return self.text
        return without_secrets(self.text) if self.is_edited_by(seat) else text_with_known(self, seat)

    def readers_for(self, seat: Seat) -> str | list[str]:
        """The note's readers, as this seat may know them.

        Someone who was told does not learn who else was.
        """
        if self.audience == TABLE or not self.told:
            return TABLE if self.audience == TABLE else GMS
        return self.told.split() if self.is_kept_by(seat) else [seat.key]

    def is_kept_by(self, seat: Seat) -> bool:
        """Whether this seat chooses its readers, and may remove it."""
        return seat.is_gm or seat.key == self.author

    def is_edited_by(self, seat: Seat) -> bool:
        """Whether this seat may edit it.

        A player's note that is for everyone is a journal, which every player writes in.
        """
        is_journal = bool(self.author) and self.audience == TABLE
        return seat.role != "spectator" and (is_journal or self.is_kept_by(seat))


class VersionQuerySet(models.QuerySet["Version"]):
    def visible_to(self, seat: Seat, note: Note) -> Self:
        versions = self.filter(note=note).order_by("-pk")
        if not note.is_edited_by(seat):
            return versions.none()
        if not seat.is_gm:
            versions = versions.filter(secret=False)
        return versions if note.is_kept_by(seat) else versions.filter(shared=True)


class Version(models.Model):
    """A note as it was until an edit."""

    note = models.ForeignKey(Note, models.CASCADE, related_name="versions")
    key = models.CharField(max_length=12, default=new_key)
    # Who made that edit, and when.
    seat = models.CharField(max_length=12)
    at = models.CharField(max_length=24)
    # Whether the edit changed only secrets, and whether the whole table could read the note then.
    secret = models.BooleanField(default=False)
    shared = models.BooleanField(default=False)
    title = models.TextField()
    # The keys of the passages of its text, in order.
    passages = models.JSONField(default=list)
    # How many characters the passages had that the edit replaced.
    replaced = models.IntegerField(default=0)

    objects = VersionQuerySet.as_manager()

    @cached_property
    def text(self) -> str:
        stored = Passage.objects.filter(note_id=self.note_id, key__in=self.passages)
        texts = dict(stored.values_list("key", "text"))
        return "".join(texts.get(key, "") for key in self.passages)

    def text_for(self, seat: Seat) -> str:
        """The text as the seat may read it: without secrets, unless it is a GM's."""
        return self.text if seat.is_gm else without_secrets(self.text)


class Passage(models.Model):
    """A piece of text that any number of one note's versions have. Its key is a hash of it."""

    DELETED_AT_ONCE = 100

    note = models.ForeignKey(Note, models.CASCADE, related_name="passages", db_index=False)
    key = models.CharField(max_length=20)
    text = LastTextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["note", "key"], name="passage_key")]


class Overflow(models.Model):
    """The lines that an edit added and its entry had no room for, as hashes with spaces between."""

    DELETED_AT_ONCE = 5

    note = models.ForeignKey(Note, models.CASCADE, related_name="overflows")
    seq = models.IntegerField()
    lines = LastTextField()


class Excerpt(models.Model):
    """A passage of a note's open text, or of its secrets, as it is searched and quoted."""

    DELETED_AT_ONCE = 100

    note = models.ForeignKey(Note, models.CASCADE, related_name="excerpts", db_index=False)
    secret = models.BooleanField()
    place = models.IntegerField()
    # A hash of its words.
    key = models.CharField(max_length=20)
    # Each of its words once, folded.
    search = models.TextField()
    words = LastTextField()

    class Meta:
        indexes = [models.Index(fields=["note", "secret", "place", "key"], name="excerpt_place")]


class Link(models.Model):
    """A name that some text links to. What it leads to depends on the reader: see `world.links`."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="links", db_index=False)
    # The kind of thing whose text it is, and that thing's key or number.
    kind = models.CharField(max_length=12)
    source = models.CharField(max_length=12)
    name = models.TextField()
    # In a further row: the key of something that had this name, and has been renamed since.
    renamed = models.CharField(max_length=12, default="")
    # Whether only GMs can read every place where the source has it.
    secret = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["campaign", "source", "kind", "name", "renamed"], name="link_once"
            )
        ]
        indexes = [
            models.Index(fields=["campaign", "name"], name="link_name"),
            models.Index(fields=["campaign", "renamed"], name="link_renamed"),
        ]
