from django.urls import path

from rolls.discord import views

urlpatterns = [
    path("discord/", views.page, name="discord"),
    path("discord/connect", views.connect, name="connect_discord"),
    path("discord/disconnect", views.disconnect, name="disconnect_discord"),
]
