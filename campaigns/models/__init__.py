from campaigns.models.campaigns import (
    AudienceQuerySet,
    Campaign,
    GameSession,
    Invite,
    Receipt,
    Role,
    Rules,
    Seat,
    new_code,
    new_key,
)
from campaigns.models.entries import Entry

__all__ = [
    "AudienceQuerySet",
    "Campaign",
    "Entry",
    "GameSession",
    "Invite",
    "Receipt",
    "Role",
    "Rules",
    "Seat",
    "new_code",
    "new_key",
]
