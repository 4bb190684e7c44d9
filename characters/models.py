from collections.abc import Sequence
from typing import Any, Self, TypedDict

from django.db import models
from django.db.models import Prefetch, Q, prefetch_related_objects
from django.utils.functional import cached_property

from campaigns.log.format import GMS, TABLE
from campaigns.models import Campaign, Role, Seat, new_key
from characters.aims import Aim
from characters.effects import Effect
from common.pictures import MIDDLE, Picture
from rules.notation import Rating, parse_ability, parse_score

KINDS = ("ability", "attribute", "tracker", "item", "condition")
ABILITY, ATTRIBUTE, TRACKER, ITEM, CONDITION = KINDS
RATINGS = (ABILITY, ATTRIBUTE)
HIDDEN, FACE, SHEET = SHOWN = ("hidden", "face", "sheet")


class Named(TypedDict):
    character: str
    character_name: str


class CharacterQuerySet(models.QuerySet["Character"]):
    def visible_to(self, seat: Seat) -> Self:
        """Those whose name, face, conditions and open rolls this seat may see."""
        here = self.filter(campaign_id=seat.campaign_id).order_by("pk")
        return here if seat.sees(GMS) else here.filter(hidden=False)

    def readable_by(self, seat: Seat) -> Self:
        """Those whose sheet this seat may read: concept, tags, ratings, trackers, items, notes and marks."""
        visible = self.visible_to(seat)
        return visible if seat.sees(GMS) else visible.filter(face_only=False)

    def with_player(self) -> Self:
        """In play, and held by someone who still has a seat at which they may play."""
        return self.filter(retired=False, seat__user__isnull=False).exclude(seat__role=Role.SPECTATOR)


class Character(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="characters", db_index=False)
    key = models.CharField(max_length=12, default=new_key)
    # An NPC has no seat.
    seat = models.ForeignKey(Seat, models.CASCADE, null=True, related_name="characters")
    name = models.TextField()
    concept = models.TextField(default="")
    notes = models.TextField(default="")
    gm_note = models.TextField(default="")
    # Joined by a comma and a space.
    tags = models.TextField(default="")
    hidden = models.BooleanField(default=False)
    face_only = models.BooleanField(default=False)
    # Made for a scene, and left out of the roster, the party's exports and pickers.
    extra = models.BooleanField(default=False)
    retired = models.BooleanField(default=False)
    advances = models.IntegerField(default=0)
    # What it has yet to spend of the building budget.
    steps_left = models.IntegerField(default=0)
    pips_left = models.IntegerField(default=0)
    # For rolls that are aimed at it, in place of the scene's. Whoever sees its face may know them.
    difficulty = models.IntegerField(null=True)
    target = models.TextField(default="")
    # Changes with the picture, so that browsers may keep the old one; empty with no portrait.
    portrait_key = models.CharField(max_length=12, default="")

    objects = CharacterQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "key"], name="character_key"),
            models.CheckConstraint(condition=Q(hidden=False) | Q(seat=None), name="only_npcs_hide"),
            models.CheckConstraint(
                condition=Q(face_only=False) | Q(seat=None, hidden=False), name="only_shown_npcs_hide_sheets"
            ),
            models.CheckConstraint(condition=Q(advances__gte=0), name="advances_not_overspent"),
        ]

    @property
    def audience(self) -> str:
        """The widest audience of an entry about its name, face, conditions or rolls."""
        return self.narrowed(TABLE)

    def narrowed(self, audience: str) -> str:
        """The audience of what it does or says: the one given, or the GMs alone while it is hidden."""
        return GMS if self.hidden else audience

    @property
    def sheet_audience(self) -> str:
        """The widest audience of an entry about anything else on its sheet."""
        return TABLE if self.shown == SHEET else GMS

    def audience_for(self, kind: str) -> str:
        """The widest audience of an entry about a row of this kind."""
        return self.audience if kind == CONDITION else self.sheet_audience

    @property
    def shown(self) -> str:
        """How much of the character is shown to players: `HIDDEN`, `FACE` or `SHEET`."""
        return HIDDEN if self.hidden else FACE if self.face_only else SHEET

    @property
    def tag_list(self) -> list[str]:
        return self.tags.split(", ") if self.tags else []

    @cached_property
    def effect_rows(self) -> list["Row"]:
        """Its rows that have an effect. `load_effects` reads them for many characters at once."""
        return list(self.rows.filter(HAS_EFFECT))

    @property
    def named(self) -> Named:
        """The facts that name it in an entry."""
        return {"character": self.key, "character_name": self.name}

    def crop(self) -> int | None:
        """Where its portrait's square is cut, from 0 to 100. None if it has none that can be cropped."""
        croppable = Portrait.objects.filter(character=self).exclude(whole=b"")
        return croppable.values_list("crop", flat=True).first()

    def picture(self) -> Picture | None:
        """Load the character's portrait, or return None if there is none."""
        portrait = Portrait.objects.filter(character=self).first() if self.portrait_key else None
        return portrait.picture if portrait else None


HAS_EFFECT = Q(effect_data__isnull=False)


def load_effects(characters: Sequence[Character]) -> None:
    """Fetch these characters' rows that have an effect into `effect_rows`, in one query."""
    prefetch_related_objects(characters, Prefetch("rows", Row.objects.filter(HAS_EFFECT), "effect_rows"))


class Affecting(models.Model):
    """The fields of a row or a remembered condition that hold its effect."""

    effect_data = models.JSONField(null=True)
    # Only for a condition.
    ends_with_scene = models.BooleanField(default=False)

    class Meta:
        abstract = True

    @property
    def effect(self) -> Effect | None:
        """The stored effect, or None if there is none."""
        return Effect.read(self.effect_data)

    @effect.setter
    def effect(self, effect: Effect | None) -> None:
        self.effect_data = effect.data if effect else None


class Row(Affecting):
    """An ability, attribute, tracker, item or condition on a sheet. A talent is an item."""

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
    quantity = models.IntegerField(default=1)
    # A tracker that began at 0, such as Stress 0/6, says nothing of whether its owner is hurt.
    counts_up = models.BooleanField(default=False)
    # Only for an item.
    aim_data = models.JSONField(null=True)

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
        """The row's value parsed as an ability or a score."""
        return parse_ability(self.value) if self.kind == ABILITY else parse_score(self.value)

    @property
    def is_rating(self) -> bool:
        return self.kind in RATINGS

    @property
    def aim(self) -> Aim | None:
        """What it rolls and does, if it is an aimed item."""
        return Aim(**self.aim_data) if self.aim_data else None

    @aim.setter
    def aim(self, aim: Aim | None) -> None:
        self.aim_data = aim.data if aim else None

    @property
    def in_force(self) -> bool:
        """Whether it has an effect that applies now. Ten of an item do no more than one."""
        return bool(self.effect_data and self.quantity and self.effect_data.get("active", True))

    @property
    def named(self) -> dict[str, Any]:
        """The facts that name it in an entry."""
        return {
            "row": self.key,
            "row_kind": self.kind,
            "rating" if self.kind in RATINGS else "row_name": self.name,
        }


class ConditionQuerySet(models.QuerySet["Condition"]):
    def visible_to(self, seat: Seat) -> Self:
        here = self.filter(campaign_id=seat.campaign_id).order_by("name_key")
        return here if seat.sees(GMS) else here.filter(secret=False)


class Condition(Affecting):
    """A condition that the campaign remembers, to offer again."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="conditions", db_index=False)
    name = models.TextField()
    name_key = models.TextField()
    # Only hidden NPCs have had it.
    secret = models.BooleanField(default=False)

    objects = ConditionQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "name_key"], name="condition_name")]


class StoredPicture(models.Model):
    """A picture kept in the database, so that it shares the sheet's transactions, backups and deletion."""

    webp = models.BinaryField()
    # Empty where the square is all there is.
    whole = models.BinaryField(default=b"")
    crop = models.IntegerField(default=MIDDLE)

    class Meta:
        abstract = True

    @property
    def picture(self) -> Picture:
        """The stored images and crop as a `Picture`."""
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
    # The advances that removing it cost.
    spent = models.IntegerField(default=0)


class Template(models.Model):
    """The rows that a campaign's new characters start with, as the GM typed them."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="template")
    abilities = models.TextField(default="")
    attributes = models.TextField(default="")
    trackers = models.TextField(default="")
