from django.urls import URLPattern, path
from django.views.generic import RedirectView

# Placeholders that reserve these names.
urlpatterns: list[URLPattern] = [
    path("c/<key:campaign>/campaign.zip", RedirectView.as_view(url="/"), name="export_campaign"),
    path("campaigns/import/", RedirectView.as_view(url="/"), name="import_campaign"),
]
