"""The routes for rolls, fumble marks and calls, under a campaign's address."""

from django.urls import path

from rolls.aiming import views as aiming
from rolls.help import views as help_views
from rolls.views import calls, rolling

urlpatterns = [
    path("roll", rolling.row, name="roll"),
    path("characters/<key:character>/marks/<seq:seq>/clear", rolling.clear_mark, name="clear_mark"),
    path("aim", aiming.aim, name="aim"),
    path("help", aiming.help_friend, name="help_friend"),
    path("results/<seq:seq>/change", aiming.change, name="change_impact"),
    path("results/<seq:seq>/apply", aiming.apply, name="apply_impact"),
    path("results/<seq:seq>/why", help_views.why, name="explain_result"),
    path("ask", calls.ask, name="ask"),
    path("calls/<key:call>/answer/<key:character>", calls.answer, name="answer_call"),
    path("calls/<key:call>/answer", calls.answer_all, name="answer_all"),
    path("calls/<key:call>/cancel", calls.cancel, name="cancel_call"),
]
