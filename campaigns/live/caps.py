"""How many streams one serving process holds open. Each costs it memory and a socket."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from campaigns.models import Seat
from common.errors import TooMany

PER_PERSON = 500
IN_ALL = 5000

# Changed only on the event loop. Request threads just read it.
_open: Counter[int] = Counter()
_EVERYONE = 0  # No account has this id.


def _holder(seat: Seat) -> int:
    """A campaign's onlookers, who have no account, count as one person."""
    return seat.user_id or -seat.campaign_id


def refusal(seat: Seat) -> TooMany | None:
    if _open[_holder(seat)] >= PER_PERSON:
        return TooMany(f"You already have {PER_PERSON:,} live pages or streams open. Close some first.")
    if _open[_EVERYONE] >= IN_ALL:
        return TooMany(f"This site already has {IN_ALL:,} live pages or streams open. Try again shortly.")
    return None


@contextmanager
def counted(seat: Seat) -> Iterator[None]:
    holder = _holder(seat)
    _open.update((holder, _EVERYONE))
    try:
        yield
    finally:
        _open.subtract((holder, _EVERYONE))
        if not _open[holder]:
            del _open[holder]
