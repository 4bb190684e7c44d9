from typing import Any, Self, TypedDict

from django.db import models
from django.db.models import Q

from campaigns.log.format import GMS, TABLE
from campaigns.models import Campaign, Role, Seat, new_key
from common.pictures import MIDDLE, Picture
from rules.notation import Rating, parse_ability, parse_score

ABILITY, ATTRIBUTE, TRACKER, ITEM = KINDS = ("ability", "attribute", "tracker", "item")
RATINGS = (ABILITY, ATTRIBUTE)


class Named(TypedDict):
    character: str
    character_name: str


class CharacterQuerySet(models.QuerySet["Character"]):
    def visible_to(self, seat: Seat) -> Self:
        here = self.filter(campaign_id=seat.campaign_id).order_by("pk")
        return here if seat.sees(GMS) else here.filter(hidden=False)

    def with_player(self) -> Self:
        """In play, and held by someone who still has a seat at which they may play."""
        return self.filter(retired=False, seat__user__isnull=False).exclude(seat__role=Role.SPECTATOR)

    def still_free(self) -> Self:
        """Those that their players can improve for nothing, though the campaign charges advances."""
        return self.with_player().filter(campaign__charge_advances=True, ready=False, seat__role=Role.PLAYER)


class Character(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="characters", db_index=False)
    key = models.CharField(max_length=12, default=new_key)
    # An NPC has no seat.
    seat = models.ForeignKey(Seat, models.CASCADE, null=True, related_name="characters")
    name = models.TextField()
    concept = models.TextField(default="")
    notes = models.TextField(default="")
    gm_note = models.TextField(default="")
    hidden = models.BooleanField(default=False)
    retired = models.BooleanField(default=False)
    ready = models.BooleanField(default=False)
    advances = models.IntegerField(default=0)
    # Changes with the picture, so that browsers may keep the old one; empty with no portrait.
    portrait_key = models.CharField(max_length=12, default="")

    objects = CharacterQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "key"], name="character_key"),
            models.CheckConstraint(condition=Q(hidden=False) | Q(seat=None), name="only_npcs_hide"),
            models.CheckConstraint(condition=Q(advances__gte=0), name="advances_not_overspent"),
        ]

    @property
    def audience(self) -> str:
        """Who may see this character, and so the widest audience of an entry about it."""
        return GMS if self.hidden else TABLE

    @property
    def named(self) -> Named:
        """The facts that name it in an entry."""
        return {"character": self.key, "character_name": self.name}

    def picture(self) -> Picture | None:
        portrait = Portrait.objects.filter(character=self).first() if self.portrait_key else None
        return portrait.picture if portrait else None


class Row(models.Model):
    """An ability, attribute, tracker or item on a sheet."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="rows", db_index=False)
    key = models.CharField(max_length=12, default=new_key)
    kind = models.CharField(max_length=9, choices=[(kind, kind) for kind in KINDS])
    name = models.TextField()
    name_key = models.TextField()
    # For an item, the name of its list.
    heading = models.TextField(default="")
    position = models.IntegerField()
    # Tidied notation, a tracker's number, or an item's line of text.
    value = models.TextField()
    # A tracker's maximum as a number, or empty.
    maximum = models.TextField(default="")

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(fields=["character", "key"], name="row_key"),
            models.UniqueConstraint(
                fields=["character", "kind", "name_key"], condition=~Q(kind=ITEM), name="row_name"
            ),
        ]

    @property
    def rating(self) -> Rating:
        return parse_ability(self.value) if self.kind == ABILITY else parse_score(self.value)

    @property
    def named(self) -> dict[str, Any]:
        """The facts that name it in an entry."""
        return {
            "row": self.key,
            "row_kind": self.kind,
            "rating" if self.kind in RATINGS else "row_name": self.name,
        }


class StoredPicture(models.Model):
    """In the database, so that it shares the sheet's transactions, backups and deletion."""

    webp = models.BinaryField()
    # Empty where the square is all there is.
    whole = models.BinaryField(default=b"")
    crop = models.IntegerField(default=MIDDLE)

    class Meta:
        abstract = True

    @property
    def picture(self) -> Picture:
        return Picture(bytes(self.webp), bytes(self.whole or self.webp), self.crop)


class Portrait(StoredPicture):
    character = models.OneToOneField(Character, models.CASCADE, related_name="portrait")


class Removal(StoredPicture):
    """A row, or else a portrait, that the seat which removed it can still put back."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="removals")
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="+")
    # The entry that records it.
    seq = models.IntegerField()
    at = models.DateTimeField(auto_now_add=True, db_index=True)
    # The row's key, place and line. Its value is apart, where a strike can reach an item's text.
    row = models.JSONField(null=True)
    value = models.TextField(default="")
    # What removing it cost, or null if the sheet was free to edit.
    spent = models.IntegerField(null=True)


class Template(models.Model):
    """The rows that a campaign's new characters start with, as the GM typed them."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="template")
    abilities = models.TextField(default="")
    attributes = models.TextField(default="")
    trackers = models.TextField(default="")
