"""The addresses of characters and their ratings. Those pages roll dice, so higher rooms supply the views."""

from functools import partial

from django.urls import path

ratings_explained = partial(path, "rules/", name="rules")
rating_tried = partial(path, "rules/try", name="practice_roll")

# These are under the campaign's address.
character = partial(path, "characters/<key:character>/", name="sheet")
characters = partial(path, "party/", name="party")
