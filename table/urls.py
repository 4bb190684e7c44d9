"""The table's addresses, under a campaign's."""

from django.urls import path

import campaigns.addresses
import characters.addresses
from table.views import live, menus, roster, settings, table

urlpatterns = [
    campaigns.addresses.campaign(table.page),
    characters.addresses.character(table.page),
    path("seen", table.seen, name="seen"),
    path("ask/odds", menus.odds, name="ask_odds"),
    path("menus/order", menus.order, name="order_menu"),
    path("menus/add", menus.add, name="add_menu"),
    path("menus/scenes", menus.scenes, name="scenes_menu"),
    path("menus/cast/<key:character>", menus.member, name="member_menu"),
    characters.addresses.characters(roster.page),
    path("settings/", settings.page, name="settings"),
    path("live", live.stream, name="live"),
    path("news", live.news, name="news"),
]
