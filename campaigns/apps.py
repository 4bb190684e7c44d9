from django.apps import AppConfig

from campaigns import converters


class CampaignsConfig(AppConfig):
    name = "campaigns"

    def ready(self) -> None:
        converters.register()
