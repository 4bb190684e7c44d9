from django.contrib.auth.decorators import login_not_required
from django.urls import path
from django.views.generic import RedirectView

from twofold.api import gateway, views

urlpatterns = [
    path("", login_not_required(RedirectView.as_view(pattern_name="api_docs"))),
    path("docs", gateway.docs, name="api_docs"),
    path("openapi.json", gateway.openapi, name="api_schema"),
    path("tokens", views.create_token, name="create_token"),
    path("tokens/<key:token>/revoke", views.revoke_token, name="revoke_token"),
    path("<path:route>", gateway.dispatch, name="api"),
]
