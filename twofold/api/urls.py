from django.urls import path
from django.views.generic import RedirectView

from twofold.api import views

urlpatterns = [
    path("docs", RedirectView.as_view(url="/"), name="api_docs"),
    path("tokens", views.create_token, name="create_token"),
    path("tokens/<key:token>/revoke", views.revoke_token, name="revoke_token"),
]
