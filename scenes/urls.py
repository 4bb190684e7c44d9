"""Under a campaign's address."""

from django.urls import path

from scenes.views import live, party, table

urlpatterns = [
    path("", table.page, name="table"),
    path("characters/<key:character>/", table.page, name="sheet"),
    path("feed/<seq:before>", table.earlier, name="earlier"),
    path("say", table.say, name="say"),
    path("seen", table.seen, name="seen"),
    path("waiting", table.waiting, name="waiting"),
    path("party/", party.page, name="party"),
    path("live", live.stream, name="live"),
    path("news", live.news, name="news"),
]
