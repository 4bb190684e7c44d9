from django.apps import AppConfig
from django.db.models.signals import post_save


class CharactersConfig(AppConfig):
    name = "characters"

    def ready(self) -> None:
        from characters import effect_kinds  # noqa: F401 - Only `kinds` is found by name.
        from characters.services.advances import charge_existing_sheets

        post_save.connect(charge_existing_sheets, sender="campaigns.Campaign")
