from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class ScenesConfig(AppConfig):
    name = "scenes"

    def ready(self) -> None:
        autodiscover_modules("parts")
