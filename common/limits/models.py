from django.db import models


class Count(models.Model):
    """How much of one rate someone has used. In the database, so that every process sees it."""

    # A keyed digest of the rate and of who used it: people type passwords into the name field.
    key = models.CharField(max_length=32, primary_key=True)
    used = models.IntegerField()
    # When the count starts again, in seconds since the epoch.
    until = models.BigIntegerField(db_index=True)
