"""Running totals. They come from the log alone, so deleting them all loses nothing."""

from django.db import models

from campaigns.models import Campaign
from campaigns.models.campaigns import AudienceQuerySet


class LuckCursor(models.Model):
    """The last entry that a campaign's totals include. They change only together with it."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True, related_name="+")
    seq = models.IntegerField()

    class Meta:
        db_table = "rolls_luckcursor"


class LuckTotalQuerySet(AudienceQuerySet["LuckTotal"]):
    pass


class LuckTotal(models.Model):
    """The `Counts` of one audience's rolls."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False)
    character = models.CharField(max_length=12)  # Empty for everyone.
    audience = models.CharField(max_length=12)
    by_hand = models.BooleanField()
    counts = models.TextField()

    objects = LuckTotalQuerySet.as_manager()

    class Meta:
        db_table = "rolls_lucktotal"
        constraints = [
            models.UniqueConstraint(
                fields=["campaign", "character", "audience", "by_hand"], name="luck_scope"
            )
        ]
