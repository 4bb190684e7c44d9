"""A vault's pictures are kept whether or not a note shows them, and its files count among a campaign's."""

from django.db.models import Q, Sum

from campaigns.models import Campaign
from campaigns.pictures.places import used_in
from campaigns.pictures.services import stored_beside
from world.vault.models import Original


def _bytes_in(campaign: Campaign) -> int:
    return int(campaign.originals.aggregate(bytes=Sum("size", default=0))["bytes"])


used_in(Original, "picture", only=Q(note=None))
stored_beside.append(_bytes_in)
