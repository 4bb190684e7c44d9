from datetime import timedelta
from typing import Self

from django.conf import settings
from django.db import models
from django.utils import timezone

from campaigns.log.followers import Follower
from campaigns.models import Campaign, new_key

# What a device can ask to be told of, the most pressing first.
WANTS = {
    "call": "The GM asks me to roll",
    "turn": "My turn",
    "whisper": "A whisper to me",
    "mention": "A mention of me",
    "post": "The first post that I have not read",
}


class SigningKey(models.Model):
    """The site's one VAPID key. Browsers tie their subscriptions to it, so it is in the backups."""

    pem = models.TextField()


class DeviceQuerySet(models.QuerySet["Device"]):
    def live(self) -> Self:
        """Keep the devices that are neither removed nor expired.

        A device and its sign-in are renewed together, and so run out together.
        """
        oldest = timezone.now() - timedelta(seconds=settings.SESSION_COOKIE_AGE)
        return self.filter(removed=None, renewed__gt=oldest)

    def reachable(self) -> Self:
        """Keep the live devices whose push service still knows them."""
        return self.live().filter(stopped=False)


class Device(models.Model):
    """A browser's subscription. Its sign-in holds its key, so that no sign-in's key is stored here."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="devices")
    key = models.CharField(max_length=12, unique=True, default=new_key)
    name = models.TextField()
    made = models.DateTimeField(default=timezone.now)
    renewed = models.DateTimeField(default=timezone.now)
    # It stays for a while, for Undo.
    removed = models.DateTimeField(null=True)
    wants = models.JSONField()
    # Secrets: where its messages go, and the two keys that they are encrypted with.
    endpoint = models.TextField(unique=True)
    p256dh = models.TextField()
    auth = models.TextField()
    # Its push service no longer knows the subscription. The browser makes another on its next visit.
    stopped = models.BooleanField(default=False)
    # After a failure, it is left alone until it is due.
    failures = models.IntegerField(default=0)
    due = models.BigIntegerField(default=0)
    problem = models.TextField(default="")

    objects = DeviceQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]


class PushFollower(Follower):
    """How far a campaign's devices have been told. The cursor is at the one that is furthest behind."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="push_follower")
    # When it is next due, the entries up to this seq will have had time to be read.
    gathered = models.IntegerField(default=0)
    # The seq that each device has been told up to, by its key.
    told = models.JSONField(default=dict)

    class Meta:
        db_table = "push_bell"
