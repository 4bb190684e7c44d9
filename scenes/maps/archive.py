"""Scenes' maps, in a campaign's archive. Covers and pins go with their pictures."""

from typing import Annotated, Any

from django.db.models import QuerySet
from pydantic import Field

from campaigns.log.kinds import Key, KeyOrEmpty
from campaigns.models import Campaign
from campaigns.pictures.covers import fraction
from campaigns.records import CampaignImport, Record
from common import db
from common.errors import Refused
from scenes.maps.models import Map
from scenes.maps.services import clean_zones
from scenes.services.cast import MAX_CAST
from scenes.services.scenes import MAX_SCENES

Place = Annotated[list[float], Field(min_length=2, max_length=2)]


class MapRecord(Record):
    model = Map
    file = "maps.jsonl"
    most = MAX_SCENES
    changed_by = {"scene"}
    scene: Key
    picture: KeyOrEmpty
    zones: list[list[str]] = Field(fail_fast=True)
    shown: bool
    places: dict[Key, Place] = Field(max_length=10 * MAX_CAST)

    @classmethod
    def stored(cls, campaign: Campaign) -> QuerySet[Map]:
        return campaign.maps.filter(scene__removed=None).select_related("scene").order_by("pk")

    @classmethod
    def written(cls, row: Map, **given: Any) -> dict[str, Any]:
        return super().written(row, scene=row.scene.key)

    def save(self, importing: CampaignImport) -> None:
        scene = importing.campaign.scenes.filter(key=self.scene).first()
        if scene is None:
            raise Refused("The archive has no such scene.")
        places = {key: [fraction(x, "x"), fraction(y, "y")] for key, (x, y) in self.places.items()}
        zones = clean_zones(self.zones)
        with db.atomic():
            importing.campaign.maps.create(
                scene=scene, picture=self.picture, zones=zones, shown=self.shown, places=places
            )


RECORDS = [MapRecord]
LEFT_OUT = {"Map: points": "They last a few seconds."}
