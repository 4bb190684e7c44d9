from django.urls import path

from world.vault import views

urlpatterns = [
    path("notes/import/", views.import_world, name="import_world"),
    path("notes/export", views.export_world, name="export_world"),
    path("notes/adventure", views.share_adventure, name="share_adventure"),
]
