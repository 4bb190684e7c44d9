"""Wakes a campaign's open streams and reads for all of them at once."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor

from django.db import connection

from twofold.live.listeners import Listener, event, read

HEARTBEAT_SECONDS = 20
PING = event("ping", "")

logger = logging.getLogger(__name__)


def _read(campaign_id: int, listeners: list[Listener]) -> list[tuple[bytes, bool]]:
    try:
        return read(campaign_id, listeners)
    except Exception:
        # Ending the streams is safe: each client reconnects from its own cursor.
        logger.exception("Could not read for open streams.")
        connection.close()
        for listener in listeners:
            listener.ended = True
        return [(b"", False)] * len(listeners)


class Hub:
    def __init__(self) -> None:
        self.listeners: dict[int, set[Listener]] = defaultdict(set)
        self._reading: dict[int, asyncio.Task[None]] = {}
        self._threads = ThreadPoolExecutor(2, "streams")
        self._loop: asyncio.AbstractEventLoop | None = None

    def wake(self, campaign_id: int) -> None:
        """Safe to call from any thread."""
        if self._loop and campaign_id in self.listeners:
            self._loop.call_soon_threadsafe(self._mark_stale, campaign_id)

    async def stream(self, listener: Listener) -> AsyncIterator[bytes]:
        self._loop, campaign_id = asyncio.get_running_loop(), listener.seat.campaign_id
        self.listeners[campaign_id].add(listener)
        try:
            yield b"retry: 1000\n" + PING
            while True:
                listener.waiting = waiting = self._loop.create_future()
                self._read_soon(campaign_id)
                while not (await asyncio.wait([waiting], timeout=HEARTBEAT_SECONDS))[0]:
                    yield PING
                    listener.stale = True  # Catches a sign-in that ran out with no wake-up.
                    self._read_soon(campaign_id)
                if chunk := waiting.result():
                    yield chunk
                if listener.ended:
                    return
        finally:
            self.listeners[campaign_id].discard(listener)
            if not self.listeners[campaign_id]:
                del self.listeners[campaign_id]

    def _mark_stale(self, campaign_id: int) -> None:
        for listener in self.listeners.get(campaign_id, ()):
            listener.stale = True
        self._read_soon(campaign_id)

    def _read_soon(self, campaign_id: int) -> None:
        if campaign_id not in self._reading:
            self._reading[campaign_id] = asyncio.create_task(self._catch_up(campaign_id))

    async def _catch_up(self, campaign_id: int) -> None:
        """A listener still sending its last chunk is passed over, so a slow phone holds up nobody."""
        try:
            while due := [
                each for each in self.listeners.get(campaign_id, ()) if each.stale and each.waiting
            ]:
                futures = [each.waiting for each in due if each.waiting]
                for listener in due:
                    listener.stale, listener.waiting = False, None
                replies = await asyncio.get_running_loop().run_in_executor(
                    self._threads, _read, campaign_id, due
                )
                for listener, future, (chunk, more) in zip(due, futures, replies, strict=True):
                    listener.stale |= more
                    future.set_result(chunk)
        finally:
            del self._reading[campaign_id]
