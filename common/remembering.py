"""What has been worked out from a long text, kept so that nobody waits for it twice."""

import threading
from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

# A shorter text is quick to read again.
_SHORTEST = 2000
# Room for the longest note before and after an edit, with and without its secrets, and in passages.
MOST_CHARACTERS = 8_000_000


class _Memory:
    """For each of the texts that were used last, each function's latest arguments and result."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._texts: dict[str, dict[object, Any]] = {}
        self._characters = 0

    def of(self, text: str) -> dict[object, Any]:
        with self._lock:
            if (known := self._texts.pop(text, None)) is None:
                known = {}
                self._characters += len(text)
            self._texts[text] = known
            while self._characters > MOST_CHARACTERS:
                oldest = next(iter(self._texts))
                self._characters -= len(oldest)
                del self._texts[oldest]
            return known


_memory = _Memory()


def remembered(read: Callable[Concatenate[str, P], T]) -> Callable[Concatenate[str, P], T]:
    """Keep what a pure function gives for a long text, its first argument. Nobody may change the result."""

    @wraps(read)
    def remembering(text: str, /, *args: P.args, **options: P.kwargs) -> T:
        if len(text) < _SHORTEST:
            return read(text, *args, **options)
        known = _memory.of(text)
        latest: tuple[object, T] | None = known.get(read)
        if latest is None or latest[0] != (args, options):
            latest = known[read] = ((args, options), read(text, *args, **options))
        return latest[1]

    return remembering
