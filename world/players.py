"""The players as a GM picks them out: by their characters' names and faces."""

from typing import NamedTuple

from campaigns.models import Seat
from world import services


class Player(NamedTuple):
    """A seat, with the name and face of its first character if it has one."""

    seat: str
    name: str
    character: str = ""
    portrait: str = ""


def players_in(seat: Seat) -> list[Player]:
    """The campaign's players, each named and pictured by their first character if they have one."""
    found: dict[str, Player] = {}
    seats = services.players_in(seat.campaign).order_by("pk", "characters__retired", "characters__pk")
    fields = ("key", "name", "characters__name", "characters__key", "characters__portrait_key")
    for key, name, played, character, portrait in seats.values_list(*fields):
        found.setdefault(key, Player(key, played or name, character or "", portrait or ""))
    return list(found.values())
