from django.apps import AppConfig


class WorldConfig(AppConfig):
    name = "world"

    def ready(self) -> None:
        from campaigns.upgrading import upgraded
        from world.services import strike_withdrawn

        upgraded.connect(strike_withdrawn)
