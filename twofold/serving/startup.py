"""What is done before the first request."""

import tempfile
import threading
from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.db import connection
from django.utils import timezone

from campaigns.models import Campaign
from campaigns.services.campaigns import purge
from common import db
from twofold.serving import assets, environment


def prepare_folder() -> None:
    try:
        tempfile.TemporaryFile(dir=settings.DATA_DIR).close()
        assets.collect()
    except OSError as error:
        raise environment.unwritable(settings.DATA_DIR, error) from None


def tidy() -> None:
    """Clear expired sign-ins, and finish deletions that a stop interrupted."""
    with db.atomic():
        SessionStore.clear_expired()
    # Listed now and purged beside the first requests, since a long log takes minutes.
    # An import looks the same but for its seq, and another server may be in the middle of a recent one.
    yesterday = (timezone.now() - timedelta(days=1)).isoformat()
    if marked := list(Campaign.objects.filter(deleting=True).exclude(seq=0, at__gt=yesterday)):
        threading.Thread(target=_purge, args=(marked,), daemon=True).start()


def _purge(marked: list[Campaign]) -> None:
    try:
        for campaign in marked:
            purge(campaign)
    finally:
        connection.close()
