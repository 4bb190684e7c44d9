"""A request's body is read whole before Django sees it.

A slow upload then holds no thread, and a form cut off midway, which could turn a blind roll into an open
one, goes nowhere.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from typing import Any

from common.errors import Refused
from common.view_options import BodyLimit

Receive = Callable[[], Awaitable[dict[str, Any]]]

SILENT_SECONDS = 30
# A file comes with its form's other fields and boundaries.
_FORM_OVERHEAD = 20_000
_IN_MEMORY = 250_000
# Bodies arrive before anyone is asked to sign in, so strangers must not be able to fill the disk with them.
ROOM = 1_000_000_000
_ALWAYS_FITS = 1_000_000

logger = logging.getLogger(__name__)


class TooLarge(Refused):
    status = 413


class TooSlow(Refused):
    status = 408


class NoRoom(Refused):
    status = 503


def _check(limit: BodyLimit, size: int) -> None:
    """Raise `TooLarge` if a body of this size is over the limit, allowing for the form around it."""
    if size > limit.size + _FORM_OVERHEAD:
        raise TooLarge(f"{limit.what} can be up to {limit.size // 1_000_000:,} MB. Nothing was saved.")


class Body:
    """A request's body, kept in memory or, if it is large, in a temporary file."""

    # Bytes in all open bodies. Only the event loop changes it.
    held = 0

    def __init__(self) -> None:
        self.file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        self.size = 0

    async def fill(self, limit: BodyLimit, declared: int, receive: Receive) -> None:
        """Read the whole body, within its limit. Raises ConnectionError if the client leaves first."""
        _check(limit, declared)
        more = True
        while more:
            try:
                async with asyncio.timeout(SILENT_SECONDS):
                    message = await receive()
            except TimeoutError:
                raise TooSlow("The request stopped arriving, so nothing was saved. Try again.") from None
            if message["type"] == "http.disconnect":
                raise ConnectionAbortedError
            self._keep(limit, message.get("body", b""))
            more = message.get("more_body", False)
        self.file.seek(0)

    def release(self) -> None:
        """Close the body's file, and take its size off the total that is held."""
        Body.held -= self.size
        with suppress(OSError):  # On a full disk, closing tries the failed write again.
            self.file.close()

    def _keep(self, limit: BodyLimit, chunk: bytes) -> None:
        """Add a chunk to the body, refusing it if the body is too large or the server has no room."""
        self.size += len(chunk)
        Body.held += len(chunk)
        _check(limit, self.size)
        if self.size > _ALWAYS_FITS and Body.held > ROOM:
            raise NoRoom("The server is busy with other uploads. Try again in a few minutes.")
        try:
            self.file.write(chunk)
        except OSError as error:
            logger.error("Could not keep an upload in the temporary folder: %s", error)
            raise NoRoom("The server has no room for this upload. Tell whoever runs the site.") from None
