"""Who has starred what."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from django.db.models import QuerySet
from django.db.models.functions import Lower
from django.db.models.lookups import In

from campaigns.log.format import TABLE
from campaigns.log.kinds import Names, name_of
from campaigns.models import Campaign, Entry, Seat
from rolls.cards.stars import Stars, starred_as
from story.stars.kinds import Starred, Unstarred


def _standing(entries: QuerySet[Entry]) -> dict[tuple[int | None, str], list[str]]:
    """The seats whose stars stand, oldest first, by the starred seq and the stars' audience."""
    # As an expression, or SQLite would search the index of kinds and pass over that of parents.
    stars = entries.filter(In(Lower("kind"), [Starred.kind, Unstarred.kind]))
    seats = defaultdict[tuple[int | None, str], list[str]](list)
    for _, parent, audience, seat, kind in sorted(
        stars.values_list("seq", "parent", "audience", "seat", "kind")
    ):
        others = [each for each in seats[parent, audience] if each != seat]
        seats[parent, audience] = [*others, seat] if kind == Starred.kind else others
    return seats


def starrers_of(entries: Iterable[Entry], last_seq: int = 0) -> dict[int, list[str]]:
    """By seq, the seats that have starred each of one campaign's entries that has any stars.

    Whoever sees an entry may know them: a roll that is revealed leaves its hidden stars behind.
    """
    wanted = {entry: seq for entry in entries if (seq := starred_as(entry)) and seq != last_seq}
    if not wanted:
        return {}
    log = Entry.objects.filter(campaign_id=next(iter(wanted)).campaign_id)
    standing = _standing(log.filter(parent__in=set(wanted.values())))
    return {
        entry.seq: seats for entry, seq in wanted.items() if (seats := standing.get((seq, entry.audience)))
    }


def stars_for(seat: Seat, entries: Iterable[Entry], names: Names) -> dict[int, Stars]:
    """By seq, the stars on these entries as this seat is shown them."""
    by_seq = {entry.seq: entry for entry in entries}
    return {
        seq: Stars(tuple(name_of(key, names) for key in seats), seat.key in seats, seat.wrote(by_seq[seq]))
        for seq, seats in starrers_of(by_seq.values(), seat.campaign.seq).items()
    }


def stars_in(campaign: Campaign, first: int, last: int) -> Counter[int]:
    """Count the open stars on the entries from `first` to `last`, by seq, even if voided or struck since."""
    stars = Entry.objects.filter(campaign_id=campaign.pk, parent__range=(first, last), audience=TABLE)
    return Counter({seq: len(seats) for (seq, _), seats in _standing(stars).items() if seq and seats})
