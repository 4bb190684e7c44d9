"""What is done before the first request."""

import atexit
import gc
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module

from django.conf import settings
from django.db import connection

from campaigns import leftovers
from campaigns.live import postgresql
from campaigns.log.followers import SenderThread
from notify.discord import delivery as discord
from notify.discord.client import Discord
from notify.push import delivery as push
from notify.push.client import PushServices
from twofold.backups import lock, restoring, upkeep
from twofold.serving import assets, environment
from twofold.serving.app import App


@contextmanager
def prepared() -> Iterator[None]:
    """Makes the data folder and the database ready, and holds them for as long as they are served."""
    with environment.writing_to(settings.DATA_DIR):
        tempfile.TemporaryFile(dir=settings.DATA_DIR).close()
    with lock.serving():
        with lock.preparing(), environment.writing_to(settings.DATA_DIR):
            restoring.delete_drafts()
            if not settings.DEBUG:  # Then files are served from where they are.
                assets.collect()
        upkeep.migrate()
        upkeep.delete_expired()
        leftovers.clear()
        connection.close()
        upkeep.start_hourly()
        yield


def start() -> App:
    """Make the application and start its background threads. Call it once in each process that serves."""
    app = App()
    import_module(settings.ROOT_URLCONF)
    postgresql.start()
    SenderThread(discord.sender(Discord()), push.sender(PushServices())).start()
    _allow_many_streams()
    # A roll gives up the interpreter at every query, and by default waits 5 ms for a download to return it.
    sys.setswitchinterval(0.0005)
    # What start-up made is never garbage, and walking it would now and then hold every roll for 45 ms.
    gc.collect()
    gc.freeze()
    return app


def prepare_and_start() -> App:
    """Prepare the site, holding it so until the process exits, and return the started app."""
    held = ExitStack()
    atexit.register(held.close)
    # A server may import its application on the event loop, where Django allows no queries.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(lambda: held.enter_context(prepared())).result()
    return start()


def _allow_many_streams() -> None:
    """Raise the limit on open files, since each stream is one and the usual soft limit is 256 or 1,024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 10_240)), hard))
