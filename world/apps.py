from django.apps import AppConfig
from django.db.models.signals import post_save
from django.utils.module_loading import autodiscover_modules


class WorldConfig(AppConfig):
    name = "world"

    def ready(self) -> None:
        from campaigns.log.amend import words_struck
        from campaigns.models import Entry
        from campaigns.upgrading import upgraded
        from world.erasing import follow_strike
        from world.index import follow_entry
        from world.services import strike_withdrawn

        upgraded.connect(strike_withdrawn)
        words_struck.connect(follow_strike)
        post_save.connect(follow_entry, Entry)
        autodiscover_modules("linked")
