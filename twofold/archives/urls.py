from django.urls import URLPattern, URLResolver, include, path

from campaigns import addresses
from twofold.archives import views

urlpatterns: list[URLPattern | URLResolver] = [
    path("c/<key:campaign>/", include([addresses.download(views.export_campaign)])),
    path("campaigns/import/", views.import_campaign, name="import_campaign"),
]
