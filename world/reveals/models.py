from django.db import models


class Reveal(models.Model):
    """A post that told one of a note's secrets. Its audience knows the secret until the post is struck."""

    note = models.ForeignKey("world.Note", models.CASCADE, related_name="reveals")
    # As `keyed_secrets` gives it for the note's present text.
    secret = models.CharField(max_length=12)
    # The post's number in the log.
    seq = models.IntegerField()
