"""Whose face stands beside an entry."""

from collections.abc import Collection
from typing import NamedTuple

from django.db.models import QuerySet
from django.urls import reverse

from campaigns.access import gm_keys
from characters.models import Character
from common.queries import prepared


class Face(NamedTuple):
    """With no key, a GM's own."""

    key: str
    npc: bool = False
    portrait: str = ""
    hidden: bool = False


@prepared
def _looks(campaign_id: int, keys: Collection[str]) -> QuerySet[Character, tuple[str, int | None, str, bool]]:
    found = Character.objects.filter(campaign_id=campaign_id, key__in=keys)
    return found.values_list("key", "seat", "portrait_key", "hidden")


def faces_of(
    campaign_id: int, campaign: str, characters: Collection[str], seats: Collection[str]
) -> dict[str, Face]:
    """By the key of a character, or of a GM's seat. An empty collection costs no query."""
    faces = {}
    for key, seat, portrait, hidden in _looks(campaign_id, characters):
        address = portrait and f"{reverse('portrait', args=[campaign, key])}?v={portrait}"
        faces[key] = Face(key, seat is None, address, hidden)
    if seats:
        faces |= dict.fromkeys(gm_keys(campaign_id), Face(""))
    return faces
