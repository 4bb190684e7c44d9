"""Under a campaign's address."""

from django.urls import path

from table.prep import views

urlpatterns = [
    path("prep/pane", views.pane, name="prep_pane"),
    path("prep/choices", views.choices, name="prep_choices"),
    path("prep/bookmark", views.bookmark, name="prep_bookmark"),
    path("prep/use", views.use_line, name="use_line"),
    path("prep/editor", views.editor, name="prep_editor"),
    path("prep/paste", views.paste, name="paste_prep"),
    path("prep/hints", views.hints, name="prep_hints"),
]
