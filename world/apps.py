from django.apps import AppConfig


class WorldConfig(AppConfig):
    name = "world"

    def ready(self) -> None:
        from campaigns import gate
        from campaigns.signals import words_struck
        from characters.signals import joined_party
        from world import index
        from world.erasing import follow_strike
        from world.heroes.services import lend_target

        words_struck.connect(follow_strike)
        joined_party.connect(lend_target)
        gate.use_links(index)
