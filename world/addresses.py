"""The addresses of the world's pages and actions that need higher rooms, which supply the views."""

from functools import partial

from django.urls import path

# They are under the campaign's address.
reveal = partial(path, "notes/<key:note>/reveal", name="reveal_secret")
about_character = partial(path, "notes/about/<key:character>", name="about_character")
