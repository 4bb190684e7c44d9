from typing import Self

from django.db import models
from django.urls import reverse

from campaigns.models import Seat, new_key
from world.models import Note


class ThreadQuerySet(models.QuerySet["Thread"]):
    def visible_to(self, seat: Seat) -> Self:
        """The threads of the notes that a seat may see, with each note's key and title but not its text."""
        readable = self.filter(note__in=Note.objects.visible_to(seat).values("pk")).select_related("note")
        return readable.only("key", "words", "done", "at", "note__key", "note__title")


class Thread(models.Model):
    """A `- [ ]` line outside a note's secrets, kept so that listing threads reads no note."""

    note = models.ForeignKey(Note, models.CASCADE, related_name="threads")
    # The log names it by this. It is random, so it says nothing of words that have been struck.
    key = models.CharField(max_length=12, default=new_key)
    # Among its note's threads, from 0.
    place = models.IntegerField()
    # As plain text that any of the note's readers may have.
    words = models.TextField()
    done = models.BooleanField()
    # Where its note opens to show it, as `world.sections` takes it.
    at = models.TextField()

    # Set by `threads_between`.
    was_closed: bool

    objects = ThreadQuerySet.as_manager()

    def url(self, campaign: str, looking_as: str = "") -> str:
        """The address of its place in its note, for a GM perhaps as the seat with that key sees it."""
        query = {name: value for name, value in (("as", looking_as), ("at", self.at)) if value}
        address = reverse("note", args=[campaign, self.note.key], query=query)
        anchor = self.at.partition("~")[0]
        return f"{address}#{anchor}" if anchor else address
