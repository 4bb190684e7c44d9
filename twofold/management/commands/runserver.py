import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.utils import autoreload

from twofold.cli import plain_errors
from twofold.management.commands import serve
from twofold.serving.reach import add_options


def _watch_assets(sender: autoreload.BaseReloader, **arguments: Any) -> None:
    for folder in ("templates", "static"):
        sender.watch_dir(Path(settings.ASSETS, folder), "**/*.*")


class Command(serve.Command):
    help = "Serve, with debug pages on loopback, and start again when code, a template or an asset changes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_options(parser, developing=True)

    def handle(self, **options: Any) -> None:
        if options["noreload"]:
            super().handle(**options)
        elif options["workers"] != 1:
            raise CommandError("runserver runs one process: use serve for --workers.")
        else:
            autoreload.autoreload_started.connect(_watch_assets)
            autoreload.run_with_reloader(self._serve, options)

    def _serve(self, options: dict[str, Any]) -> None:
        """Serve, and end the whole process if the site cannot start."""
        try:
            with plain_errors():
                super().handle(**options)
        except SystemExit:
            os._exit(1)  # This is not the main thread, which would go on watching files.
