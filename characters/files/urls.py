from django.urls import path

from characters.files import views

urlpatterns = [
    path("characters/import/", views.import_characters, name="import_characters"),
    path("party.csv", views.export_party, name="export_party"),
    path("characters/<key:character>/export.json", views.export_character, name="export_character"),
    path("characters/<key:character>/print/", views.print_character, name="print_character"),
]
