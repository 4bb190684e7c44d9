from django.urls import path

from story import views
from story.box import views as box_views
from story.feed import views as feed
from story.stars import views as stars
from world import addresses

urlpatterns = [
    path("feed/<seq:before>", feed.earlier, name="earlier"),
    path("feed/later", feed.later, name="later"),
    path("say", box_views.send, name="say"),
    path("say/read", box_views.read, name="read_box"),
    path("say/people", box_views.people, name="suggest_people"),
    path("say/commands", box_views.commands, name="suggest_commands"),
    path("posts/<seq:post>/edit", views.edit, name="edit_post"),
    path("posts/<seq:post>/save", views.save, name="save_post"),
    path("log/<seq:seq>/star", stars.star, name="star"),
    addresses.reveal(views.reveal),
]
