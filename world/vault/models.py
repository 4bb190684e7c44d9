from django.db import models

from campaigns.models import Campaign, new_key


class Original(models.Model):
    """A note's or a picture's file, as it was last imported. Only GMs may have it, or know its path."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="originals")
    key = models.CharField(max_length=12, default=new_key)
    # Shared by the files that came from one vault.
    vault = models.CharField(max_length=12)
    # Exactly as the zip spelled it.
    path = models.TextField()
    # The SHA-256 of the file.
    digest = models.CharField(max_length=64)
    # Of its pieces together.
    size = models.IntegerField()
    note = models.ForeignKey("world.Note", models.CASCADE, null=True, related_name="originals")
    # The key of the picture that pages show for it. It is empty for a note, or a picture that they cannot.
    picture = models.CharField(max_length=12, default="")
    # The text of the file that came beside a picture, with its covers and pins.
    sidecar = models.TextField(default="")


class Piece(models.Model):
    """Some of an original's compressed bytes, few enough for a short transaction."""

    DELETED_AT_ONCE = 20

    original = models.ForeignKey(Original, models.CASCADE, related_name="pieces")
    data = models.BinaryField()
