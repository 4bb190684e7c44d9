from django.apps import AppConfig

from characters.signals import left_play


class RollsConfig(AppConfig):
    name = "rolls"

    def ready(self) -> None:
        from rolls.services import calls

        left_play.connect(calls.stop_waiting_for)
