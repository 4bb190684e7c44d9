from django.urls import URLPattern, path
from django.views.generic import RedirectView

# Placeholders that reserve these names.
urlpatterns: list[URLPattern] = [
    path("discord/", RedirectView.as_view(url="/"), name="discord"),
]
