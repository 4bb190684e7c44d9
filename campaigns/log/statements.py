from campaigns.log import reading
from campaigns.models import Entry


def following(campaign_id: int, cursor: int, limit: int) -> list[Entry]:
    return reading.following(campaign_id, cursor, limit=limit)
