"""The live parts of sheets."""

from campaigns.live.parts import Reader, part
from characters.access import character_for, may_play, row_of
from characters.models import TRACKER, Character
from common.macros import macros


def player_of(campaign_id: int, character: str, *keys: str) -> list[int | None]:
    return list(
        Character.objects.filter(campaign_id=campaign_id, key=character).values_list("seat", flat=True)
    )


@part("tracker", "tracker:*:*", personal_to=player_of)
def tracker(reader: Reader, character: str, row: str) -> str:
    seat, shown = reader.seat, character_for(reader.seat, character)
    found = row_of(shown, row)
    if found.kind != TRACKER:
        return ""
    return str(macros("characters/_trackers.html").tracker(seat, shown, found, may_play(seat, shown)))
