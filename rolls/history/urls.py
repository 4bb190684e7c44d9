from django.urls import URLPattern, path
from django.views.generic import RedirectView

# Placeholders that reserve these names.
urlpatterns: list[URLPattern] = [
    path("history/", RedirectView.as_view(url="/"), name="history"),
    path("sessions/<seq:number>/recap/", RedirectView.as_view(url="/"), name="recap"),
]
