"""Under a campaign's address."""

from django.urls import path

from scenes.views import party, table

urlpatterns = [
    path("", table.page, name="table"),
    path("characters/<key:character>/", table.page, name="sheet"),
    path("feed/<seq:before>", table.earlier, name="earlier"),
    path("say", table.say, name="say"),
    path("seen", table.seen, name="seen"),
    path("waiting", table.waiting, name="waiting"),
    path("party/", party.page, name="party"),
]
