from django.urls import URLPattern, path
from django.views.generic import RedirectView

# Placeholders that reserve these names.
urlpatterns: list[URLPattern] = [
    path("characters/import/", RedirectView.as_view(url="/"), name="import_characters"),
    path("party.csv", RedirectView.as_view(url="/"), name="export_party"),
    path("characters/<key:character>/export.json", RedirectView.as_view(url="/"), name="export_character"),
    path("characters/<key:character>/print/", RedirectView.as_view(url="/"), name="print_character"),
]
