"""Under a campaign's address."""

from django.urls import path

from scenes.clocks import views

urlpatterns = [
    path("clocks/add", views.add, name="add_clock"),
    path("clocks/<key:clock>/tick", views.tick, name="tick_clock"),
    path("clocks/<key:clock>/edit", views.edit, name="edit_clock"),
    path("clocks/<key:clock>/remove", views.remove, name="remove_clock"),
    path("clocks/<key:clock>/restore", views.restore, name="restore_clock"),
]
