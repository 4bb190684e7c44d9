from django.apps import AppConfig


class ClocksConfig(AppConfig):
    name = "scenes.clocks"

    def ready(self) -> None:
        from rolls import signals
        from scenes.clocks import feeding

        signals.call_opened.connect(feeding.check_clock)
        signals.call_answered.connect(feeding.follow_answer)
        signals.answer_amended.connect(feeding.follow_amendment)
