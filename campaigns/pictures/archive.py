"""A campaign's pictures, in its archive."""

from collections.abc import Collection
from typing import Any

from django.db.models import QuerySet
from pydantic import Field

from campaigns.log.kinds import Key
from campaigns.models import Campaign
from campaigns.pictures.covers import MAX_COVERS, Cover, checked_covers
from campaigns.pictures.models import Picture, PictureFile
from campaigns.pictures.pins import MAX_PINS, Pin, checked_pins
from campaigns.pictures.services import MAX_PICTURES, store
from campaigns.records import CampaignImport, Record, Shape
from common import db
from common.errors import Refused
from common.pictures import FULL_SIDE, PAGE_SIDE, Sizes, stored_size

_NAMES = ("pictures/{}.webp", "pictures/{}.full.webp")


class CoverShape(Shape):
    x: float
    y: float
    width: float
    height: float


class PinShape(Shape):
    x: float
    y: float
    kind: str = Field(pattern="^[a-z]{1,20}$")
    key: Key


class PictureRecord(Record):
    model = Picture
    file = "pictures.jsonl"
    most = MAX_PICTURES
    # Whatever may have come to use a new picture, and a strike, which may have deleted one.
    changed_by = {
        "campaign",
        "entry",
        "note",
        "notes",
        "posts",
        "roster",
        "scene",
        "scenes",
        "sessions",
        "sheet",
    }
    key: Key
    covers: list[CoverShape] = Field([], max_length=MAX_COVERS, fail_fast=True)
    lifted: list[CoverShape] = Field([], max_length=MAX_COVERS, fail_fast=True)
    pins: list[PinShape] = Field([], max_length=MAX_PINS, fail_fast=True)

    @classmethod
    def written(cls, row: Picture, **given: Any) -> dict[str, Any]:
        marks = {
            name: [each._asdict() for each in getattr(row, name)] for name in ("covers", "lifted", "pins")
        }
        return super().written(row, **marks)

    @classmethod
    def stored(cls, campaign: Campaign) -> QuerySet[Picture]:
        return campaign.pictures.order_by("pk")

    @classmethod
    def changed(cls, rows: QuerySet[Picture], changes: Collection[str]) -> QuerySet[Picture]:
        """Return no rows to read again, since no entry changes a picture."""
        return rows.none()

    @classmethod
    def attachments(cls, row: Picture) -> dict[str, bytes]:
        sizes = PictureFile.objects.filter(picture=row).values_list(*Sizes._fields).first() or ()
        return {name.format(row.key): bytes(data) for name, data in zip(_NAMES, sizes, strict=False) if data}

    def save(self, importing: CampaignImport) -> None:
        """Check and store a picture. Its bytes are kept, so moving a campaign loses no quality."""
        sizes = Sizes(*(importing.attachment(name.format(self.key)) or b"" for name in _NAMES))
        if not stored_size(sizes.page, PAGE_SIDE) or (sizes.full and not stored_size(sizes.full, FULL_SIDE)):
            raise Refused(f"Picture {self.key} is missing, or is not a WebP picture of the right size.")
        covers = checked_covers(Cover(**each.model_dump()) for each in self.covers)
        lifted = checked_covers(Cover(**each.model_dump()) for each in self.lifted)
        pins = checked_pins(Pin(**each.model_dump()) for each in self.pins)
        picture = store(importing.campaign, sizes, key=self.key)
        with db.atomic():
            db.update(picture, cover_data=covers, lifted_data=lifted, pin_data=pins)


RECORDS = [PictureRecord]
LEFT_OUT = {
    "Picture: size uploader unused_since": "They follow from its files, and from where it is used.",
    "Picture: cover_data lifted_data pin_data": "They are its `covers`, `lifted` and `pins`.",
    "PictureFile": "It goes with the picture, as one or two files.",
    "Use": "It follows from the texts, once they have all arrived.",
}
