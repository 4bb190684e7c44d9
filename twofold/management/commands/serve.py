from argparse import ArgumentParser
from typing import Any

import uvicorn
from django.core.management import BaseCommand, call_command

from twofold.serving.app import App


class Command(BaseCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        call_command("migrate", verbosity=0)
        call_command("collectstatic", interactive=False, verbosity=0)
        self.stdout.write(f"Twofold is at http://{host}:{port}/")
        uvicorn.run(
            App(), host=host, port=port, lifespan="off", log_level="warning", timeout_graceful_shutdown=1
        )
