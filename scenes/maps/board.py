"""A map as one reader sees it. Pages, screens and the API all draw from here."""

import time
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from campaigns.log.format import GMS, TABLE
from campaigns.models import Seat
from campaigns.pictures.covers import Cover
from campaigns.pictures.models import Picture
from scenes.maps.models import Map
from scenes.models import Member
from scenes.stage import Stage
from world.pins import Pinned, pins_for

# A point is sent to pages for this long, which is longer than one takes between polls.
POINT_SECONDS = 6


@dataclass
class Board:
    """A scene's map for one reader, or with no stage a picture alone."""

    seat: Seat
    stage: Stage | None
    map: Map
    picture: Picture | None

    @property
    def is_known(self) -> bool:
        """Whether the reader may know anything of it."""
        return self.map.shown or self.seat.is_gm

    @property
    def is_drawn(self) -> bool:
        """Whether the reader has a picture or zones to look at."""
        return self.is_known and bool(self.picture or self.map.zones)

    @property
    def covers(self) -> tuple[Cover, ...]:
        """Only GMs get these. Others find them in the picture's pixels."""
        return self.picture.covers if self.picture and self.seat.is_gm else ()

    @cached_property
    def pins(self) -> list[Pinned]:
        return pins_for(self.picture, self.seat) if self.picture else []

    @cached_property
    def cast(self) -> list[Member]:
        return self.stage.cast if self.stage else []

    def audience(self, member: Member) -> str:
        """Who may know where this member stands. Under a cover, that is only its own player and the GMs."""
        if not (self.stage and self.map.shown and self.stage.audience(member) == TABLE):
            return GMS
        place = self.map.places.get(member.character.key)
        if not (place and self.picture and self.picture.is_covered(*place)):
            return TABLE
        player = member.character.seat
        return player.key if player else GMS

    @cached_property
    def places(self) -> dict[str, list[float]]:
        """The places that the reader may know, by character's key, in the cast's order."""
        placed = (member for member in self.cast if member.character.key in self.map.places)
        known = (member.character.key for member in placed if self.seat.sees(self.audience(member)))
        return {key: self.map.places[key] for key in known}

    @property
    def points(self) -> list[list[Any]]:
        """Where people have pointed in the last few seconds."""
        return [point for point in self.map.points if point[-1] > time.time() - POINT_SECONDS]


def map_of(stage: Stage) -> tuple[Map, Picture | None]:
    """A scene's map and its picture. A scene that never had one gets an empty map, which is not saved."""
    scene = stage.scene
    found = Map.objects.filter(scene=scene).first() or Map(campaign_id=scene.campaign_id, scene=scene)
    pictures = Picture.objects.filter(campaign_id=scene.campaign_id, key=found.picture)
    return found, pictures.first() if found.picture else None


def board_of(seat: Seat, stage: Stage | None) -> Board:
    """A stage's map as this seat sees it. With no stage it is empty."""
    return Board(seat, stage, *map_of(stage)) if stage else Board(seat, None, Map(), None)


def board_for_picture(seat: Seat, picture: Picture) -> Board:
    """A picture with its covers and pins, apart from any scene."""
    return Board(seat, None, Map(picture=picture.key), picture)
