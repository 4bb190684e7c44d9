"""Wakes a campaign's open streams and reads for all of them at once."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from django.conf import settings
from django.db import connection
from django.urls import set_script_prefix

from campaigns.live import caps
from campaigns.live.listeners import Listener, Reply, read
from common import outages
from common.work_queue import WorkQueue

HEARTBEAT_SECONDS = 10
RETRY_SECONDS = 1
# With no `end` event, a client reconnects from its own cursor.
HANG_UP = Reply(b"", 0, last=True)

logger = logging.getLogger(__name__)


def _read(campaign_id: int, listeners: list[Listener]) -> list[Reply] | None:
    """Read each listener's next reply on a worker thread. Return None while the database is out."""
    # Django keeps the site's path prefix for each thread, and entries are drawn with links.
    set_script_prefix(settings.FORCE_SCRIPT_NAME or "/")
    try:
        outages.drop_lost_connection()
        return read(campaign_id, listeners)
    except Exception as error:
        connection.close()
        if outages.explain(error):
            return None
        logger.exception("Could not read for open streams.")
        return [HANG_UP] * len(listeners)


class CampaignStreams:
    """One campaign's listeners. Only the event loop touches it."""

    def __init__(self, campaign_id: int, threads: ThreadPoolExecutor, queue: WorkQueue) -> None:
        self.listeners: set[Listener] = set()
        self._campaign_id = campaign_id
        self._threads = threads
        self._loop = asyncio.get_running_loop()
        self._queue = queue
        self._woken = asyncio.Event()
        self._awaiting_ping: set[Listener] = set()
        self._reader = asyncio.create_task(self._keep_reading())
        self._heartbeat_timer = self._loop.call_later(HEARTBEAT_SECONDS, self._heartbeat)

    def next_reply(self, listener: Listener) -> "asyncio.Future[Reply]":
        """Return a future for what to send this listener next."""
        listener.waiting = self._loop.create_future()
        if listener.stale:
            self._woken.set()
        return listener.waiting

    def mark_stale(self) -> None:
        """Mark every listener as having news to read, and wake the reader."""
        for listener in self.listeners:
            listener.stale = True
        self._woken.set()

    def close(self) -> None:
        """Stop reading and sending heartbeats, and hang up on every listener."""
        self._reader.cancel()
        self._heartbeat_timer.cancel()
        for listener in self.listeners:
            _deliver(listener, HANG_UP)

    def _heartbeat(self) -> None:
        """Ping every listener and read for it again, then schedule the next heartbeat.

        The read catches what no wake-up announces, such as a sign-in running out.
        """
        self._heartbeat_timer = self._loop.call_later(HEARTBEAT_SECONDS, self._heartbeat)
        self._awaiting_ping = set(self.listeners)
        self.mark_stale()

    async def _keep_reading(self) -> None:
        """On each waking, read for the listeners that are stale and waiting."""
        while await self._woken.wait():
            self._woken.clear()
            # A listener still sending its last chunk is passed over, so a slow phone holds up nobody.
            if due := [each for each in self.listeners if each.stale and each.waiting]:
                await self._read_for(due)

    async def _read_for(self, due: list[Listener]) -> None:
        """Read these listeners' news in a thread and deliver it. If no replies come, retry after a pause."""
        for listener in due:
            listener.stale = False  # Before the read, so that a commit during it is not missed.
        replies = await self._queue.run(self._threads, partial(_read, self._campaign_id, due))
        if replies is None:
            await asyncio.sleep(RETRY_SECONDS)
            self.mark_stale()
            return
        for listener, reply in zip(due, replies, strict=True):
            listener.cursor = reply.cursor
            listener.tally = reply.tally
            listener.stale |= reply.more
            if listener in self._awaiting_ping:
                self._awaiting_ping.remove(listener)
                reply = reply._replace(chunk=listener.notice("ping") + reply.chunk)
            _deliver(listener, reply)


def _deliver(listener: Listener, reply: Reply) -> None:
    """Hand a reply to the stream that is waiting for it."""
    # It is already done, by being cancelled, if the client has just left.
    if listener.waiting and not listener.waiting.done():
        listener.waiting.set_result(reply)
    listener.waiting = None


class Hub:
    """All the open streams of one process, by campaign."""

    def __init__(self, queue: WorkQueue) -> None:
        self._queue = queue
        self.campaigns: dict[int, CampaignStreams] = {}
        self._threads = ThreadPoolExecutor(2, "streams")
        self._loop: asyncio.AbstractEventLoop | None = None
        self._closed = False

    def wake(self, campaign_id: int) -> None:
        """Make a campaign's streams read what is new. It is safe to call from any thread.

        A stream opened later starts by reading, so it misses nothing.
        """
        if streams := self.campaigns.get(campaign_id):
            self._soon(streams.mark_stale)

    def close(self) -> None:
        """End every stream, so that the server can stop. Safe from any thread or a signal handler."""
        self._closed = True
        self._soon(self._close_all)

    async def stream(self, listener: Listener) -> AsyncIterator[bytes]:
        """Yield a listener's events until its stream ends."""
        self._loop = asyncio.get_running_loop()
        seat = listener.seat
        # Requests that arrive together can all pass `hold_open`'s check of the caps.
        if self._closed or caps.refusal(seat):
            return
        if seat.campaign_id not in self.campaigns:
            self.campaigns[seat.campaign_id] = CampaignStreams(seat.campaign_id, self._threads, self._queue)
        streams = self.campaigns[seat.campaign_id]
        streams.listeners.add(listener)
        try:
            with caps.counted(seat):
                yield b"retry: 1000\n" + listener.notice("ping")
                while not self._closed:
                    reply = await streams.next_reply(listener)
                    if reply.chunk:
                        yield reply.chunk
                    if reply.last:
                        return
                    del reply  # Or an idle stream would keep its last batch in memory.
        finally:
            streams.listeners.remove(listener)
            if not streams.listeners:
                self.campaigns.pop(seat.campaign_id).close()

    def _soon(self, action: Callable[[], None]) -> None:
        """Schedule an action on the event loop, from any thread."""
        if self._loop:
            with suppress(RuntimeError):  # The loop has closed, and its streams with it.
                self._loop.call_soon_threadsafe(action)

    def _close_all(self) -> None:
        """Close the streams of every campaign."""
        for streams in self.campaigns.values():
            streams.close()
