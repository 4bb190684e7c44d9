"""How many streams one serving process holds open. Each costs it memory and a socket."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from common.errors import TooMany

PER_PERSON = 500
IN_ALL = 5000

# Changed only on the event loop. Request threads just read it.
_open: Counter[int | None] = Counter()
_EVERYONE = 0  # No account has this id.


def refusal(user_id: int | None) -> TooMany | None:
    if _open[user_id] >= PER_PERSON:
        return TooMany(f"You already have {PER_PERSON:,} live pages or streams open. Close some first.")
    if _open[_EVERYONE] >= IN_ALL:
        return TooMany(f"This site already has {IN_ALL:,} live pages or streams open. Try again shortly.")
    return None


@contextmanager
def counted(user_id: int | None) -> Iterator[None]:
    _open.update((user_id, _EVERYONE))
    try:
        yield
    finally:
        _open.subtract((user_id, _EVERYONE))
        if not _open[user_id]:
            del _open[user_id]
