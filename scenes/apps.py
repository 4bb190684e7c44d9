from django.apps import AppConfig

from characters.signals import entered_play, joined_party, left_play, showing_chosen, trackers_changed
from rolls.signals import roll_amended


class ScenesConfig(AppConfig):
    name = "scenes"

    def ready(self) -> None:
        from scenes.services import cast, extras, harm, order, turns

        trackers_changed.connect(harm.follow_tracker)
        left_play.connect(turns.follow_exit)
        entered_play.connect(turns.follow_entrance)
        joined_party.connect(cast.follow_arrival)
        showing_chosen.connect(extras.drop_entrance)
        roll_amended.connect(order.follow_amendment)
