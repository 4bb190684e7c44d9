"""Under a campaign's address."""

from django.urls import path

import campaigns.addresses
from scenes.maps import views

urlpatterns = [
    path("scenes/<key:scene>/places/<key:character>", views.move, name="move_on_map"),
    path("scenes/<key:scene>/point", views.point, name="point"),
    path("scenes/<key:scene>/map/", views.scene_page, name="scene_map"),
    path("scenes/<key:scene>/map/set", views.set_map, name="set_map"),
    path("scenes/<key:scene>/map/show", views.show_map, name="show_map"),
    path("scenes/<key:scene>/map/remove", views.remove_map, name="remove_map"),
    campaigns.addresses.picture_as_map(views.picture_page),
    path("pictures/<key:picture>/cover", views.cover, name="cover"),
    path("pictures/<key:picture>/uncover", views.uncover, name="uncover"),
    path("pictures/<key:picture>/pin", views.pin, name="pin"),
    path("pictures/<key:picture>/unpin", views.unpin, name="unpin"),
    path("pins/choices", views.pin_choices, name="pin_choices"),
]
