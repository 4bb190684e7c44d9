from typing import Any

from django.core.management import BaseCommand

from twofold.backups import lock, upkeep
from twofold.backups.restoring import AS_IT_WAS, SIGNED_OUT, mark_restored


class Command(BaseCommand):
    help = "After pg_restore: sign everyone out, and say in each log that a backup was restored."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        with lock.alone():
            upkeep.migrate()
            mark_restored()
        self.stdout.write(f"Each log now says that a backup was restored.\n{SIGNED_OUT}\n{AS_IT_WAS}")
