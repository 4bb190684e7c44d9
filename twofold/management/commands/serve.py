import signal
import threading
from argparse import ArgumentParser
from contextlib import suppress
from io import StringIO
from typing import Any

import segno
from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connection
from django.urls import get_script_prefix

from common import db
from twofold.accounts.links import first_account_path
from twofold.backups import upkeep
from twofold.serving import addresses, server, startup
from twofold.serving.reach import add_options


class Command(BaseCommand):
    help = "Prepare the data folder and the database, print the site's address and serve it."
    requires_system_checks = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath", "--traceback"),
        *("--no-color", "--force-color"),
    }

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_options(parser, developing=False)

    def handle(self, *, workers: int, **options: Any) -> None:
        if not settings.REACH.bound:
            raise CommandError(f"Start the server with `{settings.COMMAND} serve`.")
        if workers < 1:
            raise CommandError("--workers must be 1 or more.")
        if workers > 1 and db.is_sqlite():
            raise CommandError("SQLite is served by one process: leave out --workers, or set DATABASE_URL.")
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, signal.default_int_handler)  # Unwind, as for Ctrl+C.
        with suppress(KeyboardInterrupt), startup.prepared():
            upkeep.warn_of_too_few_connections(workers)
            addresses.remember()
            server.run(workers, self.announce)

    def announce(self) -> None:
        """Print where the site can be reached, and how to get in."""
        reach = settings.REACH
        home = get_script_prefix()
        here = reach.origin(reach.here)
        public = settings.PUBLIC_ORIGIN or here
        if reach.addresses and public == reach.origin(reach.addresses[0]):
            segno.make_qr(public + home).terminal(code := StringIO(), compact=True, border=2)
            lines = [
                f"Twofold is at {here}{home}",
                f"Phones on this network: {public}{home}",
                code.getvalue(),
            ]
            lines += [
                f"If they cannot open it, try {reach.origin(each)}{home}" for each in reach.addresses[1:]
            ]
        elif public != here:
            lines = [f"Twofold is at {public}{home} and listens on port {reach.port}."]
        else:
            lines = [
                f"Twofold is at {here}{home}",
                "Open that in a browser on this computer. To let phones in, start it again with --lan",
                "at the end of the line (with make, LAN=1).",
            ]
        lines += [*self.first_steps(public), "Leave this window open while you play. Press Ctrl+C to stop."]
        self.stdout.write("\n".join(lines))
        self.stdout.flush()
        connection.close()  # This thread has no more use for it.

    def first_steps(self, origin: str) -> list[str]:
        lines = [f"Its data is in {settings.DATA_DIR}"]
        if not settings.OPEN_SIGNUP and (path := first_account_path()):
            lines.append(f"Make the first account with this link, which works once: {origin}{path}")
        return lines
