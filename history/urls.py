from django.urls import include, path

from campaigns import addresses
from history.views import characters, entries, history, recaps
from world import addresses as world

urlpatterns = [
    addresses.log_as_history(history.page),
    path("history/rolls/", history.page, {"view": "rolls"}, name="rolls"),
    path("history/more", history.more, name="history_more"),
    path("log.csv", history.log_csv, name="log_csv"),
    path("sessions/", recaps.every_session, name="sessions"),
    path("sessions/latest/", recaps.latest, name="look_back"),
    world.about_character(characters.about),
    addresses.game_session(recaps.recap),
    addresses.entry(entries.page),
    path("log/<seq:seq>/void", entries.void, name="void"),
    path("log/<seq:seq>/rejudge", entries.rejudge, name="rejudge"),
    path("log/<seq:seq>/reveal", entries.reveal, name="reveal"),
    path("log/<seq:seq>/strike", entries.strike, name="strike"),
    path("", include("history.verifying.urls")),
    path("", include("history.luck.urls")),
    path("", include("history.chronicle.urls")),
]
