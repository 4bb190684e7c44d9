from typing import Self

from django.db import models

from campaigns.models import Campaign, Seat
from scenes.models import Scene


class MapQuerySet(models.QuerySet["Map"]):
    def visible_to(self, seat: Seat) -> Self:
        """The maps of the scenes that this seat sees. Only GMs see one that has not been shown."""
        here = self.filter(campaign_id=seat.campaign_id, scene__in=Scene.objects.visible_to(seat))
        return here if seat.is_gm else here.filter(shown=True)


class Map(models.Model):
    """What a scene's cast stands on, and where. With no picture and no zones, the scene has no map."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="maps")
    scene = models.OneToOneField(Scene, models.CASCADE, related_name="map")
    # The key of a picture, or empty.
    picture = models.TextField(default="")
    # In place of a picture: rows of names.
    zones = models.JSONField(default=list)
    # Off while a GM covers a picture for a scene that players already see.
    shown = models.BooleanField(default=True)
    # By character's key, x and y as fractions of the map.
    places = models.JSONField(default=dict)
    # Where people have just pointed. Each is x, y, a name, and the time in seconds since the epoch.
    points = models.JSONField(default=list)

    objects = MapQuerySet.as_manager()
