"""Listening, running one process or several, and stopping. A worker imports this before Django is set up."""

import errno
import gc
import multiprocessing
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from multiprocessing.process import BaseProcess
from typing import Any

import django
import uvicorn
from django.conf import settings
from django.core.management import CommandError
from uvicorn.supervisors import Multiprocess

from twofold.serving.reach import Reach

# Once told to stop: how long requests have to finish, and when the process ends whatever its threads are
# doing. An open transaction then rolls back.
_GRACE_SECONDS = 0.7
_STOP_SECONDS = 1.2


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port < 2**16:
        raise CommandError(f"A port is a number up to 65535, not {port}.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listening = socket.create_server((host.strip("[]"), port), family=family, dualstack_ipv6=host == "::")
    except (OSError, TypeError) as error:  # TypeError is for a name that cannot be encoded.
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise CommandError(
                f"Port {port} is already in use: stop what is using it, or choose another with --port."
            ) from None
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise CommandError(
            f"Cannot listen on {host} port {port} ({cause}): check --host and --port."
        ) from None
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


def run(listening: socket.socket, reach: Reach, workers: int) -> None:
    config = uvicorn.Config(
        partial(_start_process, reach),
        factory=True,
        workers=workers,
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,  # Addresses hold invite codes.
        server_header=False,
        proxy_headers=bool(settings.TRUSTED_PROXIES),
        forwarded_allow_ips=settings.TRUSTED_PROXIES,
        timeout_keep_alive=75,  # Longer than the usual pause between rolls, and than a proxy's own.
        timeout_graceful_shutdown=_GRACE_SECONDS,  # type: ignore[arg-type]
    )
    _allow_many_streams()
    if workers > 1:
        Multiprocess(config, sockets=[listening]).run()
    else:
        uvicorn.Server(config).run([listening])


def _allow_many_streams() -> None:
    """Each is an open file, and the usual soft limit is 256 or 1,024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 10_240)), hard))


def _start_process(reach: Reach) -> Any:
    """Uvicorn calls this on the event loop of each process that serves."""
    django.setup()
    # These need the models.
    from rolls.discord import reader
    from twofold.live import notify
    from twofold.serving.app import App

    reach.apply()
    app = App()
    import_module(settings.ROOT_URLCONF)
    notify.start()
    reader.start()
    if threading.current_thread() is threading.main_thread():  # Under `runserver` it is not.
        _on_stop(app.hub.close)
    if parent := multiprocessing.parent_process():
        threading.Thread(target=_stop_with, args=(parent,), daemon=True).start()
    # A roll gives up the interpreter at every query, and by default waits 5 ms for a download to return it.
    sys.setswitchinterval(0.0005)
    # What start-up made is never garbage, and walking it would pause a roll now and then.
    gc.collect()
    gc.freeze()
    return app


def _on_stop(end_streams: Callable[[], None]) -> None:
    """Uvicorn waits for open replies before it tells an application to stop, and streams never finish."""
    uvicorns = signal.getsignal(signal.SIGTERM)
    assert callable(uvicorns)

    def stop(number: int, frame: Any) -> None:
        uvicorns(number, frame)
        end_streams()
        last_resort = threading.Timer(_STOP_SECONDS, os._exit, [0])
        last_resort.daemon = True
        last_resort.start()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)


def _stop_with(parent: BaseProcess) -> None:
    """Or a killed server would leave its workers holding the port."""
    parent.join()
    signal.raise_signal(signal.SIGTERM)
