from django.db import models
from django.utils import timezone

from campaigns.models import Campaign, Seat, new_key
from campaigns.pictures.covers import Cover, digest_of, outline_of
from campaigns.pictures.pins import Pin
from common.pictures import Box


class Picture(models.Model):
    """An uploaded picture. It has no readers of its own: `campaigns.pictures.places` works them out."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="pictures", db_index=False)
    key = models.CharField(max_length=12, default=new_key)
    size = models.IntegerField()
    # Who may see it while it is still in their draft.
    uploader = models.ForeignKey(Seat, models.SET_NULL, null=True, related_name="+")
    unused_since = models.DateTimeField(null=True, default=timezone.now)
    # Each as a list of its members.
    cover_data = models.JSONField(default=list)
    pin_data = models.JSONField(default=list)
    # The covers that were taken off in front of players. A shared adventure has them on again.
    lifted_data = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "key"], name="picture_key")]

    @property
    def covers(self) -> tuple[Cover, ...]:
        return tuple(Cover(*each) for each in self.cover_data)

    @property
    def lifted(self) -> tuple[Cover, ...]:
        return tuple(Cover(*each) for each in self.lifted_data)

    @property
    def pins(self) -> list[Pin]:
        return [Pin(*each) for each in self.pin_data]

    def is_covered(self, x: float, y: float) -> bool:
        return any(cover.holds(x, y) for cover in self.covers)

    def hidden_from(self, seat: Seat) -> tuple[Box, ...]:
        """The outline of what this seat may not see of it."""
        return () if seat.is_gm else outline_of(self.covers)

    def version_for(self, seat: Seat) -> str:
        """A name that changes just when what this seat sees of it does. Empty while they see all of it."""
        return digest_of(self.hidden_from(seat))


class PictureFile(models.Model):
    """A picture's bytes, kept apart because SQLite writes a whole row again to change any of it."""

    DELETED_AT_ONCE = 2

    picture = models.OneToOneField(Picture, models.CASCADE, related_name="file")
    page = models.BinaryField()
    # Empty where `page` is all there is.
    full = models.BinaryField()


class Use(models.Model):
    """A field in which a picture was put by someone who could see it. It may have been taken out since."""

    picture = models.ForeignKey(Picture, models.CASCADE, related_name="uses", db_index=False)
    # The model and its field, as in "note.text", and the row's id.
    place = models.CharField(max_length=40)
    source = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["picture", "place", "source"], name="use_once")]
