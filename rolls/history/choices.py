"""What the filter form offers. It draws only on characters that the reader may see."""

from campaigns.log.format import GMS
from campaigns.models import Seat
from characters.models import RATINGS
from common import db

CHARACTERS = 200
_SHEETS_READ = 24
_RATINGS = 200


def characters(seat: Seat, chosen: str) -> dict[str, str]:
    """Names by key: the party first, and always the chosen one if it is in sight."""
    rows = db.run(
        "SELECT seat_id IS NULL OR retired, name, key FROM characters_character "
        "WHERE campaign_id = %s AND (%s OR NOT hidden) ORDER BY key = %s DESC, 1, id DESC LIMIT %s",
        *(seat.campaign_id, seat.sees(GMS), chosen, CHARACTERS),
    )
    return {key: name for _, name, key in sorted(rows, key=lambda row: (row[0], row[1].casefold()))}


def ratings(seat: Seat) -> list[str]:
    """Suggestions from the party's sheets, which are never hidden. Any other name can be typed."""
    rows = db.run(
        "SELECT min(name) FROM characters_row WHERE kind IN (%s, %s) AND character_id IN ("
        "SELECT id FROM characters_character WHERE campaign_id = %s AND seat_id IS NOT NULL AND NOT retired "
        "LIMIT %s) GROUP BY name_key ORDER BY name_key LIMIT %s",
        *(*RATINGS, seat.campaign_id, _SHEETS_READ, _RATINGS),
    )
    return [name for (name,) in rows]
