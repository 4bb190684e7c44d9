from django.conf import settings
from django.db import models

from campaigns.models import new_key


class Token(models.Model):
    """Lets a script act as this person. Only its digest is kept."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    key = models.CharField(max_length=12, default=new_key)
    name = models.TextField()
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]
