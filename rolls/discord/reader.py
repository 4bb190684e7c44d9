"""The thread that follows the logs of campaigns with a webhook. A roll only sets its flag."""

import logging
import threading
from functools import cache

from django.db import connection

from campaigns.log import wake
from rolls.discord.client import Discord
from rolls.discord.delivery import deliver
from rolls.discord.models import Webhook, due_in

# Finds webhooks that other processes saved, and work that a dead process left.
SWEEP_SECONDS = 30
# Lets a roll's own reply go first, and a burst of entries cost one look.
SETTLE_SECONDS = 0.2
# Each holds a database connection.
MAX_POSTING = 4

logger = logging.getLogger(__name__)
woken = threading.Event()


class Reader(threading.Thread):
    def __init__(self, discord: Discord | None = None) -> None:
        super().__init__(name="discord", daemon=True)
        self._discord = discord or Discord()
        self._connected: set[int] = set()
        self._posting: dict[int, threading.Thread] = {}
        self._stopping = threading.Event()

    def wake(self, campaign_id: int) -> None:
        if campaign_id in self._connected:
            woken.set()

    def stop(self) -> None:
        self._stopping.set()
        woken.set()
        self.join()
        for thread in list(self._posting.values()):
            thread.join()

    def run(self) -> None:
        wake.subscribers.append(self.wake)
        while True:
            woken.clear()
            if self._stopping.wait(SETTLE_SECONDS):
                break
            try:
                pause = self._look()
            except Exception:
                logger.exception("Could not look for rolls to post to Discord.")
                connection.close()
                pause = SWEEP_SECONDS
            woken.wait(pause)
        wake.subscribers.remove(self.wake)
        connection.close()

    def _look(self) -> float:
        """Gives each campaign that is due a thread, so that a slow one holds up no other.

        Returns the seconds until the next is due.
        """
        live = Webhook.objects.filter(gone=False, campaign__deleting=False).order_by("due")
        hooks, now = list(live.values_list("campaign_id", "due", "cursor", "campaign__seq")), due_in(0)
        known, self._connected = self._connected, {campaign_id for campaign_id, *_ in hooks}
        # A roll made just now in a new campaign would have found nobody listening.
        pause: float = SWEEP_SECONDS if self._connected <= known else 0
        for campaign_id, due, cursor, newest in hooks:
            if cursor >= newest or campaign_id in self._posting:
                continue
            if due > now:
                pause = min(pause, (due - now) / 1000)
            elif len(self._posting) < MAX_POSTING:
                thread = threading.Thread(target=self._post, args=[campaign_id], daemon=True)
                self._posting[campaign_id] = thread
                thread.start()
        return pause

    def _post(self, campaign_id: int) -> None:
        try:
            deliver(campaign_id, self._discord)
        except Exception:
            logger.exception("Could not post to Discord.")
            self._stopping.wait(SWEEP_SECONDS)
        finally:
            connection.close()
            del self._posting[campaign_id]
            woken.set()


@cache
def start() -> Reader:
    """Call it in each serving process, once the database is migrated."""
    reader = Reader()
    reader.start()
    return reader
