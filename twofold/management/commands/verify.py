from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from campaigns.log import verify_file


class Command(BaseCommand):
    """`twofold verify` runs without Django. This lists it in the help, and serves `call_command`."""

    help = "Recheck a downloaded log, with no database."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        verify_file.add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        if status := verify_file.run(options["file"], options["fingerprint"]):
            raise SystemExit(status)
