"""Notes, in a campaign's archive."""

from typing import Annotated, Any, Literal

from django.db.models import Q, QuerySet
from pydantic import Field

from campaigns.log.kinds import Key, KeyOrEmpty
from campaigns.models import Campaign
from campaigns.records import CampaignImport, Record
from common import db, text
from common.errors import Refused
from common.secret_blocks import disarmed
from world import checking
from world.index import ENTRY
from world.kinds import MAX_TEXT
from world.models import Link, Note, Version

_MOST = 20_000
Time = Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$")]


def _text_of(note: Note, written: str) -> str:
    """A text of this note, checked. In a player's note only quotes are secrets, and 2.0 let any sign in."""
    body = checking.clean_text(written, secrets=MAX_TEXT)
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
        note.told = " ".join(sorted(set(self.told)))
        with db.atomic():
            note.save()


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
    text: str

    @classmethod
    def stored(cls, campaign: Campaign) -> QuerySet[Version]:
        return Version.objects.filter(note__campaign=campaign, note__removed=False).order_by("pk")

    @classmethod
    def written(cls, row: Any, **given: Any) -> dict[str, Any]:
        return super().written(row, note=row.note.key)

    def save(self, importing: CampaignImport) -> None:
        note = importing.campaign.notes.filter(key=self.note).only("pk", "author").first()
        if note is None:
            raise Refused("It names a note that is not in the archive.")
        title = checking.clean_title(self.title)
        body = _text_of(note, self.text)
        with db.atomic():
            note.versions.create(title=title, text=body, **self.model_dump(exclude={"note", "title", "text"}))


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


RECORDS = [NoteRecord, VersionRecord, LinkRecord]
LEFT_OUT = {
    "Note: removed": "A removed note stays behind.",
    "Note: title_key path_key file_key anchors tag_keys alias_keys": "Worked out as it is saved.",
    "Note: shelf search secret_search dice rolls gm_rolls": "Worked out as it is saved.",
    "Note: cover open_pictures": "They follow from its text, once the pictures have arrived.",
    "Note: importer": "Only for deleting an account, and no account travels with an archive.",
}
