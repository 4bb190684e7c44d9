from django.db import models

from campaigns.models import Campaign, Seat


class Bookmark(models.Model):
    """Where a GM was in their prep. It is no part of the game, so it is not in the log."""

    seat = models.OneToOneField(Seat, models.CASCADE, related_name="bookmark")
    # As in `table.prep.places.Place`.
    address = models.TextField()
    part = models.TextField(default="")


class Used(models.Model):
    """A line of prep that a GM has used, and what it made."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="used_lines", db_index=False)
    # The key of the note or scene that holds the line.
    source = models.CharField(max_length=12)
    # The anchor of the heading above it, and its cue's `mark`.
    under = models.TextField(default="")
    line = models.CharField(max_length=16)
    # A scene's key, a clock's, a post's seq, or the keys of opponents.
    made = models.JSONField(default=list)

    class Meta:
        indexes = [models.Index(fields=["campaign", "source"], name="used_source")]
