from typing import Self

from django.db import models
from django.db.models import Q

from campaigns.log.format import GMS, TABLE
from campaigns.models import Campaign, Seat, new_key
from characters.harm import DOWN, HURT, WELL
from characters.models import HIDDEN, Character


class SceneQuerySet(models.QuerySet["Scene"]):
    def visible_to(self, seat: Seat) -> Self:
        """The scenes that are not removed: all for a GM, and for others those that have started."""
        here = self.filter(campaign_id=seat.campaign_id, removed=None)
        return here if seat.sees(GMS) else here.filter(started=True)


class Scene(models.Model):
    """A scene, which GMs prepare unseen. Once started it is live while `Campaign.scene` holds its key."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="scenes", db_index=False)
    key = models.CharField(max_length=12, default=new_key)
    title = models.TextField()
    # Markdown, which may hold links and secrets.
    words = models.TextField(default="")
    # The key of a picture, or empty.
    picture = models.TextField(default="")
    difficulty = models.IntegerField(default=2)
    # For attributes, as in `5 B`, or empty.
    target = models.TextField(default="")
    started = models.BooleanField(default=False)
    # A prepared scene that was thrown away stays for a while, for Undo.
    removed = models.DateTimeField(null=True)
    # The round, and the group that is up, as the table knows them. Nothing hidden ever bears on these.
    round = models.IntegerField(default=0)
    turn = models.CharField(max_length=12, default="")
    # What the GMs see instead, while a hidden NPC takes its turn.
    hidden_round = models.IntegerField(default=0)
    hidden_turn = models.CharField(max_length=12, default="")
    # The groups that had had their turn when the order last changed in the table's round, as they took it.
    acted = models.JSONField(default=list)

    objects = SceneQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "key"], name="scene_key")]

    @property
    def audience(self) -> str:
        """Who may read its title and words, and see its picture."""
        return TABLE if self.started else GMS


class Stretch(models.Model):
    """A run of entries that belong to a scene: from `first` to `last`, or onward while it is live."""

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="stretches")
    first = models.IntegerField()
    last = models.IntegerField(null=True)

    class Meta:
        ordering = ["first"]
        constraints = [models.UniqueConstraint(fields=["scene"], condition=Q(last=None), name="live_once")]


class Member(models.Model):
    """A character's place in a scene's cast."""

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="members", db_index=False)
    character = models.ForeignKey(Character, models.CASCADE, related_name="appearances")
    position = models.IntegerField()
    # Those who share a group stand together in the order, and take one turn. Most are alone in theirs.
    group = models.CharField(max_length=12, default=new_key)
    down = models.BooleanField(default=False)
    # What its sheet last said: well, hurt or down. It is kept up while its scene is live.
    harm = models.CharField(max_length=4, default=WELL)
    # How it is shown once its scene is live; until then an extra waits hidden. Empty if it stays as it is.
    entrance = models.CharField(max_length=6, default="")
    # The entry of the roll that gave it its place.
    rolled = models.IntegerField(null=True)
    # The entry that took it out of the cast. It keeps its place, for Undo.
    left = models.IntegerField(null=True)

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["scene", "character"], name="in_cast_once")]

    @property
    def state(self) -> str:
        """`WELL`, `HURT` or `DOWN`, which whoever sees its face may know."""
        return DOWN if self.down else WELL if self.harm == WELL else HURT

    @property
    def enters_hidden(self) -> bool:
        """Whether it is hidden in its scene, or will be when that starts."""
        return self.entrance == HIDDEN if self.entrance else self.character.hidden
