"""A request's body is read whole before Django sees it.

A slow upload then holds no thread, and a form cut off midway, which could turn a blind roll into an open
one, goes nowhere.
"""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from typing import Any, NamedTuple

from characters.files import preview
from characters.services import portraits
from common.errors import Refused
from twofold.archives import layout

Receive = Callable[[], Awaitable[dict[str, Any]]]

SILENT_SECONDS = 30
# A file comes with its form's other fields and boundaries.
_WRAPPING = 20_000

logger = logging.getLogger(__name__)


class Cap(NamedTuple):
    what: str
    size: int

    def check(self, size: int) -> None:
        if size > self.size + _WRAPPING:
            raise TooLarge(f"{self.what} can be up to {self.size // 1_000_000:,} MB. Nothing was saved.")


FORM = Cap("A request", 1_000_000)
ARCHIVE = Cap("A campaign archive", layout.MAX_BYTES)
_UPLOADS = (
    (re.compile(r"^/campaigns/import/$"), ARCHIVE),
    (re.compile(r"/portrait$"), Cap("A portrait", portraits.MAX_BYTES)),
    (re.compile(r"/characters/import/$|^/api/.*/characters$"), Cap("A character file", preview.MAX_BYTES)),
)
# Bodies arrive before anyone is asked to sign in, so strangers must not be able to fill the disk with them.
ROOM = 2 * ARCHIVE.size


class TooLarge(Refused):
    status = 413


class TooSlow(Refused):
    status = 408


class NoRoom(Refused):
    status = 503


class Body:
    # Bytes in all open bodies. Only the event loop changes it.
    held = 0

    def __init__(self) -> None:
        self.file = SpooledTemporaryFile(FORM.size // 4)  # noqa: SIM115
        self.size = 0

    async def fill(self, path: str, declared: int, receive: Receive) -> None:
        """Raises ConnectionError if the client leaves first."""
        cap = next((cap for pattern, cap in _UPLOADS if pattern.search(path)), FORM)
        cap.check(declared)
        more = True
        while more:
            try:
                async with asyncio.timeout(SILENT_SECONDS):
                    message = await receive()
            except TimeoutError:
                raise TooSlow("The request stopped arriving, so nothing was saved. Try again.") from None
            if message["type"] == "http.disconnect":
                raise ConnectionAbortedError
            self._keep(cap, message["body"])
            more = message["more_body"]
        self.file.seek(0)

    def release(self) -> None:
        Body.held -= self.size
        with suppress(OSError):  # On a full disk, closing tries the failed write again.
            self.file.close()

    def _keep(self, cap: Cap, chunk: bytes) -> None:
        self.size += len(chunk)
        Body.held += len(chunk)
        cap.check(self.size)
        if self.size > FORM.size and Body.held > ROOM:
            raise NoRoom("The server is busy with other uploads. Try again in a few minutes.")
        try:
            self.file.write(chunk)
        except OSError as error:
            logger.error("Could not keep an upload in the temporary folder: %s", error)
            raise NoRoom("The server has no room for this upload. Tell whoever runs the site.") from None
