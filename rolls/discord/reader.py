"""The thread that follows the logs of campaigns with a webhook. A roll only sets its flag."""

import logging
import threading
from functools import cache
from typing import TYPE_CHECKING

from django.db import connection

from campaigns.log import wake
from common import db
from rolls.discord.models import due_in

if TYPE_CHECKING:
    from rolls.discord.client import Discord

# Finds webhooks that other processes saved, and work that a dead process left.
SWEEP_SECONDS = 30
# Lets a roll's own reply go first, and a burst of entries cost one look.
SETTLE_SECONDS = 0.2
MAX_POSTING = 8
_HOOKS = (
    'SELECT w.campaign_id, w.due, w."cursor" < c.seq FROM discord_webhook w '
    "JOIN campaigns_campaign c ON c.id = w.campaign_id WHERE NOT w.gone AND NOT c.deleting ORDER BY w.due"
)

logger = logging.getLogger(__name__)
stirred = threading.Event()


class Reader(threading.Thread):
    def __init__(self, discord: "Discord | None" = None) -> None:
        super().__init__(name="discord", daemon=True)
        self._discord = discord
        self._connected: set[int] = set()
        self._posting: dict[int, threading.Thread] = {}
        self._stopping = threading.Event()

    def wake(self, campaign_id: int) -> None:
        if campaign_id in self._connected:
            stirred.set()

    def stop(self) -> None:
        self._stopping.set()
        stirred.set()
        self.join()
        for thread in list(self._posting.values()):
            thread.join()

    def run(self) -> None:
        wake.subscribers.append(self.wake)
        while True:
            stirred.clear()
            if self._stopping.wait(SETTLE_SECONDS):
                break
            try:
                pause = self._look()
            except Exception:
                logger.exception("Could not look for rolls to post to Discord.")
                connection.close()
                pause = SWEEP_SECONDS
            stirred.wait(pause)
        wake.subscribers.remove(self.wake)
        connection.close()

    def _look(self) -> float:
        """Gives each campaign that is due a thread, so that a slow one holds up no other.

        Returns the seconds until the next is due.
        """
        hooks, now = db.run(_HOOKS), due_in(0)
        known, self._connected = self._connected, {campaign_id for campaign_id, _, _ in hooks}
        # A roll made just now in a new campaign would have found nobody listening.
        pause: float = SWEEP_SECONDS if self._connected <= known else 0
        for campaign_id, due, behind in hooks:
            if not behind or campaign_id in self._posting:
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
            # Only here: httpx takes 7 MiB, which a site with no webhook should not pay.
            from rolls.discord.client import Discord
            from rolls.discord.delivery import deliver

            self._discord = self._discord or Discord()
            deliver(campaign_id, self._discord)
        except Exception:
            logger.exception("Could not post to Discord.")
            self._stopping.wait(SWEEP_SECONDS)
        finally:
            connection.close()
            del self._posting[campaign_id]
            stirred.set()


@cache
def start() -> Reader:
    """Call it in each serving process, once the database is migrated."""
    reader = Reader()
    reader.start()
    return reader
