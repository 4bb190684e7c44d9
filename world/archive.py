"""Notes, in a campaign's archive."""

from django.db.models import QuerySet

from campaigns.log.kinds import Key
from campaigns.models import Campaign
from campaigns.records import Arrival, Record
from common import db
from world.models import Note
from world.services import MAX_NOTES, clean_note_field


class NoteRecord(Record):
    model = Note
    file = "notes.jsonl"
    most = MAX_NOTES
    changed_by = {"notes"}
    key: Key
    title: str
    text: str
    audience: str

    @classmethod
    def stored(cls, campaign: Campaign) -> QuerySet[Note]:
        return campaign.notes.order_by("pk")

    def save(self, arrival: Arrival) -> None:
        given = self.model_dump(exclude={"key"})
        cleaned = {name: clean_note_field(name, value) for name, value in given.items()}
        with db.atomic():
            arrival.campaign.notes.create(key=self.key, **cleaned)


RECORDS = [NoteRecord]
LEFT_OUT: dict[str, str] = {}
