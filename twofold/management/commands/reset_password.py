from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from twofold.accounts.links import password_path
from twofold.accounts.models import User
from twofold.serving.addresses import served_url


class Command(BaseCommand):
    help = "Print a one-time link for choosing a new password. The old one works until the link is used."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        user = User.objects.named(name).first()
        if user is None:
            raise CommandError(
                f"Nobody here is called “{name}”. To make the account, use adduser. "
                "A guest has no password, and gets back in by a link from their GM."
            )
        self.stdout.write(served_url(password_path(user)))
