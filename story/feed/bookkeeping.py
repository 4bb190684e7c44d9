"""The one kind of bookkeeping in a story: what someone else did to its reader's sheet."""

from collections.abc import Iterable

from django.db.models import F

from campaigns.log.kinds import KINDS, InStory
from campaigns.models import Entry, Seat
from characters.kinds import AboutSheet
from characters.models import Character

# In one page of the story. They fold into one small line.
_MOST = 20


def _changes_a_sheet(kind: str) -> bool:
    return issubclass(KINDS[kind], AboutSheet) and KINDS[kind].in_story is InStory.NOWHERE


def done_to_sheets_of(seat: Seat, first: int, last: int) -> list[Entry]:
    """The newest of the changes that others made to this seat's sheets, from `first` to `last`."""
    own = Character.objects.filter(seat_id=seat.pk).values("key")
    about = Entry.objects.visible_to(seat).filter(character__in=own, seq__range=(first, last))
    changes = about.filter(kind__in=list(filter(_changes_a_sheet, KINDS))).exclude(seat=seat.key)
    # By an expression, or SQLite would walk the log in order and pass over the index of characters.
    return list(changes.order_by(0 - F("seq"))[:_MOST])


def players_concerned(entries: Iterable[Entry]) -> dict[int, str]:
    """By seq, for each change that someone else made to a player's sheet, the key of that player's seat."""
    changes = [entry for entry in entries if _changes_a_sheet(entry.kind)]
    if not changes:
        return {}
    keys = {entry.character for entry in changes}
    sheets = Character.objects.filter(campaign_id=changes[0].campaign_id, key__in=keys)
    players = dict(sheets.values_list("key", "seat__key"))
    return {each.seq: seat for each in changes if (seat := players.get(each.character)) and seat != each.seat}
