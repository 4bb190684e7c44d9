from django.db import models

from campaigns.log.format import TABLE
from campaigns.models import AudienceQuerySet, Campaign, new_key


class NoteQuerySet(AudienceQuerySet["Note"]):
    pass


class Note(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="notes")
    key = models.CharField(max_length=12, default=new_key)
    title = models.TextField()
    text = models.TextField(default="")
    audience = models.CharField(max_length=5, default=TABLE)

    objects = NoteQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "key"], name="note_key")]
