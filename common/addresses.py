"""The address that any room may send people to. The site supplies its view."""

from functools import partial

from django.urls import path

home = partial(path, "", name="home")
