"""Notes, in a campaign's archive."""

from typing import Annotated, Any, Literal

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Length
from pydantic import Field

from campaigns.log.kinds import MAX_SEQ, Key, KeyOrEmpty
from campaigns.models import Campaign
from campaigns.records import CampaignImport, Record
from common import db, text
from common.errors import Refused
from common.markdown.passages import digest_of
from common.secret_blocks import disarmed
from world import checking, versions
from world.index import ENTRY
from world.models import Link, Note, Overflow, Passage, Version

_MOST = 20_000
Time = Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$")]
Digest = Annotated[str, Field(pattern="^[0-9a-f]{20}$")]


def _note_in(importing: CampaignImport, key: str) -> Note:
    """The imported note that a record belongs to."""
    if note := importing.campaign.notes.filter(key=key).only("pk", "author").first():
        return note
    raise Refused("It names a note that is not in the archive.")


def _kept(model: type[Passage | Version | Overflow], campaign: Campaign) -> QuerySet[Any]:
    """The rows that belong to the notes that a download holds, each with its note's key."""
    rows = model._default_manager.filter(note__campaign=campaign, note__removed=False)
    return rows.annotate(note_key=F("note__key")).order_by("pk")


def _text_of(note: Note, written: str) -> str:
    """A text of this note, checked. In a player's note only quotes are secrets, and 2.0 let any sign in."""
    body = checking.clean_text(written)
    return disarmed(body) if note.author else body


class NoteRecord(Record):
    model = Note
    file = "notes.jsonl"
    most = _MOST
    changed_by = {"notes"}
    key: Key
    title: str
    text: str
    audience: Literal["table", "gm"]
    told: list[Key] = Field([], max_length=checking.MAX_TOLD)
    author: KeyOrEmpty = ""
    tags: list[str] = []
    aliases: list[str] = []
    path: str = ""
    pictures: dict[str, Key] = {}
    played_as: KeyOrEmpty = ""

    @classmethod
    def stored(cls, campaign: Campaign) -> QuerySet[Note]:
        return campaign.notes.filter(removed=False).order_by("pk")

    @classmethod
    def written(cls, row: Any, **given: Any) -> dict[str, Any]:
        return super().written(row, told=row.told.split())

    def save(self, importing: CampaignImport) -> None:
        seats = {*self.told, *self.author.split()}
        if seats and importing.campaign.seats.filter(key__in=seats).count() < len(seats):
            raise Refused("It names a seat that is not in the archive.")
        note = Note(campaign=importing.campaign, key=self.key, audience=self.audience, author=self.author)
        note.title = checking.clean_title(self.title)
        note.text = _text_of(note, self.text)
        note.tags = checking.clean_names(self.tags, field="tags")
        note.aliases = checking.clean_names(self.aliases, field="aliases")
        note.path = text.clean(self.path, field="path", limit=text.LINE)
        note.pictures = self.pictures
        note.played_as = self.played_as
        note.told = " ".join(sorted(set(self.told)))
        note.add_finding_aids()
        with db.atomic():
            note.save()


class PassageRecord(Record):
    model = Passage
    file = "passages.jsonl"
    most = 100 * _MOST
    changed_by = {"notes"}
    note: Key
    key: Digest
    text: str

    @classmethod
    def stored(cls, campaign: Campaign) -> QuerySet[Passage]:
        return _kept(Passage, campaign)

    @classmethod
    def written(cls, row: Any, **given: Any) -> dict[str, Any]:
        return super().written(row, note=row.note_key)

    def save(self, importing: CampaignImport) -> None:
        note = _note_in(importing, self.note)
        checking.clean_text(self.text)
        if digest_of(self.text) != self.key:
            raise Refused("Its key is not the hash of its text.")
        with db.atomic():
            note.passages.create(key=self.key, text=self.text)


class VersionRecord(Record):
    model = Version
    file = "versions.jsonl"
    changed_by = {"notes"}
    note: Key
    key: Key
    seat: Key
    at: Time
    secret: bool
    shared: bool
    title: str
    passages: list[Digest] = Field([], max_length=2000)
    replaced: int = Field(0, ge=0, le=MAX_SEQ)
    # Version 2.0 wrote this, and no passages.
    text: str = ""

    @classmethod
    def stored(cls, campaign: Campaign) -> QuerySet[Version]:
        return _kept(Version, campaign)

    @classmethod
    def written(cls, row: Any, **given: Any) -> dict[str, Any]:
        written = super().written(row, note=row.note_key, text="")
        del written["text"]
        return written

    def save(self, importing: CampaignImport) -> None:
        note = _note_in(importing, self.note)
        title = checking.clean_title(self.title)
        body = _text_of(note, self.text)
        lengths = dict(note.passages.filter(key__in=self.passages).values_list("key", Length("text")))
        if lengths.keys() != set(self.passages):
            raise Refused("It names a passage that is not in the archive.")
        if sum(map(lengths.__getitem__, self.passages)) > checking.MAX_TEXT:
            raise Refused(f"Its passages have more than {checking.MAX_TEXT:,} characters.")
        given = self.model_dump(exclude={"note", "title", "text", "passages"})
        with db.atomic():
            keys = versions.store(note, body) if body else self.passages
            note.versions.create(title=title, passages=keys, **given)


class OverflowRecord(Record):
    model = Overflow
    file = "overflows.jsonl"
    changed_by = {"notes"}
    note: Key
    seq: int = Field(ge=1, le=MAX_SEQ)
    lines: str = Field(pattern="^[0-9a-f ]*$")

    @classmethod
    def stored(cls, campaign: Campaign) -> QuerySet[Overflow]:
        return _kept(Overflow, campaign)

    @classmethod
    def written(cls, row: Any, **given: Any) -> dict[str, Any]:
        return super().written(row, note=row.note_key)

    def save(self, importing: CampaignImport) -> None:
        note = _note_in(importing, self.note)
        with db.atomic():
            note.overflows.create(seq=self.seq, lines=self.lines)


class LinkRecord(Record):
    """A link in an archive. It holds only those that saving the other records does not make again."""

    model = Link
    file = "links.jsonl"
    most = 50 * _MOST
    changed_by = {"notes", "posts", "roster"}
    kind: str = Field(pattern="^[a-z]{1,12}$")
    source: str = Field(pattern="^[0-9a-f]{1,12}$")
    name: str
    renamed: KeyOrEmpty
    secret: bool

    @classmethod
    def stored(cls, campaign: Campaign) -> QuerySet[Link]:
        return campaign.links.filter(Q(kind=ENTRY) | ~Q(renamed="")).order_by("pk")

    def save(self, importing: CampaignImport) -> None:
        text.clean(self.name, field="name", limit=200)
        if self.kind in (ENTRY, "session") and not (self.source.isdigit() and len(self.source) < 10):
            raise Refused("Its source is not a number.")
        with db.atomic():
            importing.campaign.links.create(**self.model_dump())


RECORDS = [NoteRecord, PassageRecord, VersionRecord, OverflowRecord, LinkRecord]
LEFT_OUT = {
    "Note: removed": "A removed note stays behind.",
    "Note: title_key path_key file_key anchors tag_keys alias_keys is_hero": "Worked out as it is saved.",
    "Note: sort_key folder shelf search length open_length dice rolls gm_rolls": "Worked out as it is saved.",
    "Note: cover open_pictures": "They follow from its text, once the pictures have arrived.",
    "Excerpt": "Worked out from its note.",
    "Note: importer": "Only for deleting an account, and no account travels with an archive.",
}
