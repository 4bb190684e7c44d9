"""Threads, in a campaign's archive. An import finds them in the notes again, and needs only their keys."""

from typing import Any

from django.db.models import QuerySet

from campaigns.log.format import TABLE
from campaigns.log.kinds import Count, Key
from campaigns.models import Campaign
from campaigns.records import CampaignImport, Record
from common import db
from common.errors import Refused
from world.services import MAX_NOTES
from world.threads.listing import MOST_LISTED, follow_text, thread_fields
from world.threads.models import Thread


class ThreadRecord(Record):
    model = Thread
    file = "threads.jsonl"
    most = MAX_NOTES * MOST_LISTED
    changed_by = {"notes"}
    note: Key
    place: Count
    key: Key

    @classmethod
    def stored(cls, campaign: Campaign) -> QuerySet[Thread]:
        shared = Thread.objects.filter(note__campaign=campaign, note__removed=False, note__audience=TABLE)
        return shared.select_related("note").only("place", "key", "note__key").order_by("pk")

    @classmethod
    def written(cls, row: Any, **given: Any) -> dict[str, Any]:
        return super().written(row, note=row.note.key)

    def save(self, importing: CampaignImport) -> None:
        note = importing.campaign.notes.filter(key=self.note).first()
        if note is None:
            raise Refused("It names a note that is not in the archive.")
        thread_fields(note.text)  # Remembered, so that it is not read under the lock.
        with db.atomic():
            if not note.threads.exists():
                follow_text(note)
            note.threads.filter(place=self.place).update(key=self.key)


RECORDS = [ThreadRecord]
LEFT_OUT = {"Thread: words done at": "Worked out from its note."}
