from django.urls import URLPattern, path
from django.views.generic import RedirectView

# Placeholders that reserve these names.
urlpatterns: list[URLPattern] = [
    path("sign-in/", RedirectView.as_view(url="/"), name="sign_in"),
    path("sign-up/", RedirectView.as_view(url="/"), name="sign_up"),
    path("account/", RedirectView.as_view(url="/"), name="account"),
]
