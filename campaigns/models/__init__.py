from campaigns.models.campaigns import (
    Accent,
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
    "Accent",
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
