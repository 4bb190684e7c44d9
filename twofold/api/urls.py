from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.generic import RedirectView

from twofold.api import routes, views

urlpatterns = [
    path("", login_not_required(RedirectView.as_view(pattern_name="api_docs"))),
    path("docs", views.docs, name="api_docs"),
    path("openapi.json", views.openapi, name="api_schema"),
    path("tokens", views.create_token, name="create_token"),
    path("tokens/<key:token>/revoke", views.revoke_token, name="revoke_token"),
    path("", include((routes.patterns(), "api"))),
    path("<path:route>", routes.unknown, name="api"),
]
