"""The addresses of what is done to notes by higher rooms, which supply the views."""

from functools import partial

from django.urls import path

# It is under the campaign's address.
reveal = partial(path, "notes/<key:note>/reveal", name="reveal_secret")
