from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_migrate

from campaigns import converters
from campaigns.log import triggers


class CampaignsConfig(AppConfig):
    name = "campaigns"

    def ready(self) -> None:
        from campaigns.sessions.joins import follow_strike
        from campaigns.signals import words_struck

        converters.register()
        words_struck.connect(follow_strike)
        pre_migrate.connect(triggers.remove, sender=self)
        post_migrate.connect(triggers.install, sender=self)
