from django.urls import URLPattern, URLResolver, include, path

import common.addresses
from twofold.views import create, health, home, manifest, start

in_campaign: list[URLPattern | URLResolver] = [
    # Addresses are tried in order, so the most frequent come first.
    path("", include("rolls.urls")),
    path("", include("table.urls")),
    path("", include("table.screen.urls")),
    path("", include("table.find.urls")),
    path("", include("table.prep.urls")),
    path("", include("notify.waiting.urls")),
    path("", include("notify.discord.urls")),
    path("", include("history.urls")),
    path("", include("story.urls")),
    path("", include("scenes.urls")),
    path("", include("scenes.clocks.urls")),
    path("", include("scenes.maps.urls")),
    path("", include("world.urls")),
    path("", include("world.tables.urls")),
    path("", include("world.heroes.urls")),
    path("", include("world.vault.urls")),
    path("", include("characters.urls")),
    path("", include("characters.files.urls")),
    path("", include("campaigns.urls")),
    path("", include("campaigns.pictures.urls")),
]

urlpatterns = [
    path("c/<key:campaign>/", include(in_campaign)),
    path("api/", include("twofold.api.urls")),
    common.addresses.home(home.page),
    path("campaigns/new/", create.new_campaign, name="new_campaign"),
    path("campaigns/adventure", create.from_adventure, name="start_adventure"),
    path("adventures/<slug:adventure>/cover", create.cover, name="adventure_cover"),
    path("campaigns/sample", home.sample, name="sample"),
    path("start/", start.page, name="start"),
    path("", include("twofold.joining.urls")),
    path("manifest.json", manifest.manifest, name="manifest"),
    path("healthz", health.check, name="healthz"),
    path("", include("table.screen.site_urls")),
    path("", include("notify.push.urls")),
    path("", include("rolls.odds.urls")),
    path("", include("rolls.help.urls")),
    path("", include("twofold.accounts.urls")),
    path("", include("common.jobs.urls")),
    path("", include("twofold.archives.urls")),
]

handler400 = "twofold.views.errors.bad_request"
handler403 = "twofold.views.errors.forbidden"
handler404 = "twofold.views.errors.not_found"
handler500 = "twofold.views.errors.server_error"
