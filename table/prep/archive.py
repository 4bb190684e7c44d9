"""The lines of prep that have been used, in a campaign's archive."""

from django.db.models import QuerySet
from pydantic import Field

from campaigns.log.kinds import Key, Seq
from campaigns.models import Campaign
from campaigns.records import CampaignImport, Record
from common import db
from scenes.services.extras import MAX_COPIES
from table.prep.models import Used


class UsedRecord(Record):
    model = Used
    file = "prep.jsonl"
    changed_by = {"scene", "cast", "clocks", "narration"}
    source: Key
    under: str = Field(pattern=r"^[^\s\x00]{0,100}$")
    line: str = Field(pattern="^[0-9a-f]{16}$")
    made: list[Key | Seq] = Field(min_length=1, max_length=MAX_COPIES)

    @classmethod
    def stored(cls, campaign: Campaign) -> QuerySet[Used]:
        return campaign.used_lines.order_by("pk")

    def save(self, importing: CampaignImport) -> None:
        with db.atomic():
            importing.campaign.used_lines.create(**self.model_dump())


RECORDS = [UsedRecord]
LEFT_OUT = {"Bookmark": "It is only where a GM was reading."}
