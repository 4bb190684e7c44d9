"""Under a campaign's address."""

from django.urls import path

from world import views

urlpatterns = [
    path("notes/", views.page, name="notes"),
    path("notes/new", views.page, name="new_note"),
    path("notes/add", views.add, name="add_note"),
    path("notes/<key:note>/", views.page, name="note"),
    path("notes/<key:note>/edit", views.edit, name="edit_note"),
    path("notes/<key:note>/remove", views.remove, name="remove_note"),
    path("notes/<key:note>/restore", views.restore, name="restore_note"),
]
