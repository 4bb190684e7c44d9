from django.urls import path

import campaigns.addresses
from twofold.joining import views

urlpatterns = [
    campaigns.addresses.invite(views.page),
    path("join/<slug:code>/free", views.free, name="join_free"),
    path("join/<slug:code>/cover", views.cover, name="join_cover"),
    path("join/<slug:code>/heroes/<key:note>", views.portrait, name="join_portrait"),
]
