from typing import Self

from django.db import models
from django.db.models import Q

from campaigns.log.format import GMS, TABLE
from campaigns.models import Campaign, Seat, new_key
from rules.notation import Rating, parse_ability, parse_score

ABILITY, ATTRIBUTE, TRACKER, ITEM = KINDS = ("ability", "attribute", "tracker", "item")
RATINGS = (ABILITY, ATTRIBUTE)


class CharacterQuerySet(models.QuerySet["Character"]):
    def visible_to(self, seat: Seat) -> Self:
        here = self.filter(campaign_id=seat.campaign_id).order_by("pk")
        return here if seat.sees(GMS) else here.filter(hidden=False)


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
    def named(self) -> dict[str, str]:
        """The facts that name it in an entry."""
        return {"character": self.key, "character_name": self.name}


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
    def named(self) -> dict[str, str]:
        """The facts that name it in an entry."""
        return {
            "row": self.key,
            "row_kind": self.kind,
            "rating" if self.kind in RATINGS else "row_name": self.name,
        }


class Portrait(models.Model):
    """In the database, so that it shares the sheet's transactions, backups and deletion."""

    character = models.OneToOneField(Character, models.CASCADE, related_name="portrait")
    webp = models.BinaryField()


class Template(models.Model):
    """The rows that a campaign's new characters start with, as the GM typed them."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="template")
    abilities = models.TextField(default="")
    attributes = models.TextField(default="")
    trackers = models.TextField(default="")
