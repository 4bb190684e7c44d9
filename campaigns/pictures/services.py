"""Storing pictures, and clearing those that nothing uses. Neither is logged: using one is."""

from collections.abc import Callable
from datetime import timedelta

from django.db.models import Count, Sum
from django.utils import timezone

from campaigns.log.append import lock
from campaigns.models import Campaign, Seat, new_key
from campaigns.pictures.models import Picture, PictureFile
from campaigns.pictures.places import keys_in_use
from common import db
from common.errors import Conflict, Refused
from common.pictures import Sizes, read_sizes

MAX_PICTURES = 2000
MAX_CAMPAIGN_BYTES = 300_000_000
KEPT_UNUSED = timedelta(days=7)
KEPT_UNUSED_WHEN_FULL = timedelta(hours=1)
# Each gives the bytes of the files that a higher room keeps for a campaign, which share its limit.
stored_beside: list[Callable[[Campaign], int]] = []


def add_picture(seat: Seat, data: bytes) -> Picture:
    """Check, resize and store an upload. It is slow, so call it with no lock held."""
    if seat.campaign.archived:
        raise Conflict("This campaign is archived, so it is read-only. A GM can reopen it in Settings.")
    sizes = read_sizes(data)
    if not _has_room(seat.campaign, 1, sum(map(len, sizes))):
        clear_unused(seat.campaign, KEPT_UNUSED_WHEN_FULL)
    return store(seat.campaign, sizes, uploader=seat)


def store(campaign: Campaign, sizes: Sizes, *, key: str = "", uploader: Seat | None = None) -> Picture:
    """Save a picture that has been checked, or refuse it if the campaign is full."""
    with db.atomic():
        lock(campaign.pk)
        check_room(campaign, count=1, size=sum(map(len, sizes)))
        picture = Picture.objects.create(
            campaign=campaign, key=key or new_key(), size=sum(map(len, sizes)), uploader=uploader
        )
        PictureFile.objects.create(picture=picture, **sizes._asdict())
    return picture


def check_room(campaign: Campaign, *, count: int = 0, size: int = 0) -> None:
    """Refuse if `count` more pictures, or `size` more bytes, would pass the campaign's limits."""
    if not _has_room(campaign, count, size):
        raise Refused(
            f"A campaign can hold {MAX_PICTURES:,} pictures, of {MAX_CAMPAIGN_BYTES // 1_000_000} MB in "
            "all with its imported files. Remove what you no longer need, and try again later."
        )


def _has_room(campaign: Campaign, count: int, size: int) -> bool:
    held = campaign.pictures.aggregate(count=Count("pk"), bytes=Sum("size", default=0))
    size += held["bytes"] + sum(bytes_in(campaign) for bytes_in in stored_beside)
    return bool(held["count"] + count <= MAX_PICTURES and size <= MAX_CAMPAIGN_BYTES)


def discard(picture: Picture) -> None:
    """Delete a picture, in a transaction of its own."""
    with db.atomic():
        Picture.objects.filter(pk=picture.pk).delete()


def clear_unused(campaign: Campaign, kept: timedelta = KEPT_UNUSED) -> None:
    """Delete the pictures that have been unused for `kept`, which leaves time for drafts and Undo.

    It also records which of the others are now unused.
    """
    pictures = list(campaign.pictures.all())
    used = set(keys_in_use(campaign))
    now = timezone.now()
    taken_up = [each.pk for each in pictures if each.key in used and each.unused_since]
    dropped = [each.pk for each in pictures if each.key not in used and not each.unused_since]
    with db.atomic():
        Picture.objects.filter(pk__in=taken_up).update(unused_since=None, uploader=None)
        Picture.objects.filter(pk__in=dropped).update(unused_since=now)
    for each in pictures:
        if each.key not in used and each.unused_since and each.unused_since < now - kept:
            discard(each)


def clear_all_unused() -> None:
    """Clear unused pictures from every campaign that is not being deleted."""
    for campaign in Campaign.objects.filter(deleting=False, pictures__isnull=False).distinct():
        clear_unused(campaign)
