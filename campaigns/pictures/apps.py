from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class PicturesConfig(AppConfig):
    name = "campaigns.pictures"

    def ready(self) -> None:
        autodiscover_modules("pictures")
