import time

from django.db import models

from campaigns.models import Campaign


def due_in(seconds: float) -> int:
    """In milliseconds since the epoch."""
    return int((time.time() + seconds) * 1000)


class Webhook(models.Model):
    """Where a campaign's open rolls are posted, and how far the posting has got."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="webhook")
    # A secret: whoever has it can post in the channel.
    address = models.TextField()
    # The seq of the last entry dealt with.
    cursor = models.IntegerField()
    # Nobody posts before this: the pause between messages, the wait after a failure, or the lease of
    # whichever process is posting now.
    due = models.BigIntegerField(default=0)
    failures = models.IntegerField(default=0)
    # What last went wrong, for the GM; empty once a message gets through.
    problem = models.TextField(default="")
    # Discord no longer knows the address, so trying again is pointless.
    gone = models.BooleanField(default=False)
    # Up to this seq each message holds one entry, to find which of a refused message's lines was at fault.
    singly_through = models.IntegerField(default=0)
    # The newest entry that Discord refused, and that was left out.
    left_out = models.IntegerField(null=True)
    posted = models.DateTimeField(null=True)
