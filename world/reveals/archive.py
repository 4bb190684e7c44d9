"""Revealed secrets, in a campaign's archive."""

from typing import Any

from django.db.models import QuerySet

from campaigns.log.kinds import Key, Seq
from campaigns.models import Campaign
from campaigns.records import CampaignImport, Record
from common import db
from common.errors import Refused
from world.reveals.models import Reveal


class RevealRecord(Record):
    model = Reveal
    file = "reveals.jsonl"
    changed_by = {"notes"}
    note: Key
    secret: Key
    seq: Seq

    @classmethod
    def stored(cls, campaign: Campaign) -> QuerySet[Reveal]:
        return Reveal.objects.filter(note__campaign=campaign, note__removed=False).order_by("pk")

    @classmethod
    def written(cls, row: Any, **given: Any) -> dict[str, Any]:
        return super().written(row, note=row.note.key)

    def save(self, importing: CampaignImport) -> None:
        note = importing.campaign.notes.filter(key=self.note).only("pk").first()
        if note is None or not importing.campaign.entries.filter(seq=self.seq).exists():
            raise Refused("It names a note or a post that is not in the archive.")
        with db.atomic():
            Reveal.objects.create(note=note, secret=self.secret, seq=self.seq)


RECORDS = [RevealRecord]
LEFT_OUT: dict[str, str] = {}
