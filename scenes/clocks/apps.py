from django.apps import AppConfig


class ClocksConfig(AppConfig):
    name = "scenes.clocks"

    def ready(self) -> None:
        from rolls import signals
        from scenes.clocks import feeding

        signals.call_opened.connect(feeding.check_clock)
        signals.rolled_toward_clock.connect(feeding.follow_roll)
        signals.roll_amended.connect(feeding.follow_amendment)
