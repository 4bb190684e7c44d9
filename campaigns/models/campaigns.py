import secrets
from typing import TYPE_CHECKING, Self, TypeVar

from django.conf import settings
from django.db import models
from django.db.models import Q

from campaigns.log.format import NO_HASH, TABLE

if TYPE_CHECKING:
    from campaigns.models.entries import Entry
    from campaigns.sessions.dates import When

M = TypeVar("M", bound=models.Model)
STARTING_STEPS = 4
STARTING_PIPS = 6


def new_key() -> str:
    """An id for addresses and entries. Never a primary key, so a campaign can be imported twice."""
    return secrets.token_hex(6)


def new_code() -> str:
    """Make the secret code of an invite link."""
    return secrets.token_urlsafe(16)


class Role(models.TextChoices):
    GM = "gm", "GM"
    PLAYER = "player", "player"
    SPECTATOR = "spectator", "spectator"


class Rules(models.TextChoices):
    TWO_DX = "2dx", "2dX: abilities of two dice"
    D2 = "d2", "d2: attributes that flip coins"
    BOTH = "both", "2dX and d2 on one sheet"


class Accent(models.TextChoices):
    """The colours that a campaign can choose from. theme.css defines each."""

    SEA = "sea"
    VIOLET = "violet"
    INK = "ink"
    MOSS = "moss"
    AMBER = "amber"
    WINE = "wine"
    SLATE = "slate"


class Campaign(models.Model):
    key = models.CharField(max_length=12, unique=True, default=new_key)
    name = models.TextField()
    description = models.TextField(default="")
    time_zone = models.TextField(default="UTC")
    rules = models.CharField(max_length=4, choices=Rules, default=Rules.BOTH.value)
    real_dice = models.BooleanField(default=False)
    fumble_marks = models.BooleanField(default=True)
    charge_advances = models.BooleanField(default=False)
    # Whether the result of an aimed roll changes a sheet with no tap from a GM.
    apply_at_once = models.BooleanField(default=False)
    # What a new character may spend on dice and on pips. Neither rule set has such a budget.
    starting_steps = models.IntegerField(default=STARTING_STEPS)
    starting_pips = models.IntegerField(default=STARTING_PIPS)
    accent = models.CharField(max_length=12, default=Accent.SEA.value)
    # The key of a picture, or empty.
    cover = models.TextField(default="")
    # The campaign's own wording of what criticals and fumbles do. Empty for the rules' own.
    critical_text = models.TextField(default="")
    fumble_text = models.TextField(default="")
    # The live scene's key and terms. Its services keep them here, so that a roll needs no query for them.
    scene = models.CharField(max_length=12, default="")
    difficulty = models.IntegerField(default=2)
    target = models.TextField(default="")
    archived = models.BooleanField(default=False)
    # The log's triggers allow deleting entries only once this is set.
    deleting = models.BooleanField(default=False)
    # The number of the game session that has no `last`, or 0. `session_now` also asks the clock.
    session = models.IntegerField(default=0)
    # The fields of a `Pace`, or None until an upgraded or imported log has been searched for sessions.
    pace = models.JSONField(null=True, default=dict)
    # The newest entry's seq, hash and time.
    seq = models.IntegerField(default=0)
    head = models.CharField(max_length=64, default=NO_HASH)
    at = models.CharField(max_length=24, default="")
    # How many changes have made no entry, by name and then by audience: see `campaigns.live.unlogged`.
    unlogged = models.JSONField(default=dict)

    @property
    def has_abilities(self) -> bool:
        return self.rules != Rules.D2

    @property
    def has_attributes(self) -> bool:
        return self.rules != Rules.TWO_DX


class Seat(models.Model):
    """One person's place in one campaign. It outlives them, because entries name it.

    Whoever follows them gets a seat of their own, so whatever names a seat belongs to one person.
    """

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="seats")
    key = models.CharField(max_length=12, default=new_key)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="seats")
    # Who gets this seat back if they join again.
    former_user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    name = models.TextField()
    role = models.CharField(max_length=9, choices=Role)
    seen = models.IntegerField(default=0)
    # It has seen the whole log up to `seen`, and these stretches beyond that, each as [first, last].
    also_seen = models.JSONField(default=list)
    # Versions 1.0 and 2.0 passed seats on. The seat's entries up to this seq are an earlier holder's.
    since = models.IntegerField(default=0)
    # For the limit on rolls: a minute since the epoch, and the rolls made in it.
    minute = models.IntegerField(default=0)
    rolled = models.IntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "key"], name="seat_key"),
            models.UniqueConstraint(fields=["campaign", "user"], name="one_seat_each"),
            models.CheckConstraint(condition=Q(role__in=Role.values), name="seat_role"),
        ]

    @property
    def is_gm(self) -> bool:
        return self.role == "gm"

    @property
    def is_guest(self) -> bool:
        """Whether its person joined with only a name, and has yet to choose a password."""
        return self.user is not None and self.user.is_guest

    @property
    def seen_text(self) -> str:
        """What it has seen, as pages write it: "0-12 15-20"."""
        return " ".join(f"{first}-{last}" for first, last in [(0, self.seen), *self.also_seen])

    @property
    def audiences(self) -> tuple[str, str] | None:
        """The audiences that this seat is in, or None for all of them."""
        return None if self.is_gm else (TABLE, self.key)

    def sees(self, audience: str) -> bool:
        """Whether this seat may read what is meant for that audience."""
        return self.audiences is None or audience in self.audiences

    @property
    def unlogged(self) -> dict[str, int]:
        """How many changes with no entry it has been told of, by name."""
        told = {
            change: sum(count for audience, count in counts.items() if self.sees(audience))
            for change, counts in sorted(self.campaign.unlogged.items())
        }
        return {change: count for change, count in told.items() if count}

    @property
    def tally(self) -> str:
        """The same, as pages write it: "map=2 places=40"."""
        return " ".join(f"{change}={count}" for change, count in self.unlogged.items())

    def wrote(self, entry: "Entry") -> bool:
        """Whether this seat's person made the entry. `written` lists all that they made."""
        return entry.seat == self.key and entry.seq > self.since

    def written(self) -> models.QuerySet["Entry"]:
        """Return the entries that this seat's person made."""
        return self.campaign.entries.filter(seat=self.key, seq__gt=self.since)

    @property
    def may_play(self) -> bool:
        """Whether this seat may roll and write now."""
        return self.role != "spectator" and not self.campaign.archived

    @property
    def may_run(self) -> bool:
        """Whether this seat may use the GM's tools now."""
        return self.is_gm and not self.campaign.archived


class Invite(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="invites")
    key = models.CharField(max_length=12, default=new_key)
    code = models.CharField(max_length=32, unique=True, default=new_code)
    role = models.CharField(max_length=9, choices=Role)
    expires = models.DateTimeField()
    # An invite that names an empty seat admits one person, who gets its characters.
    seat = models.ForeignKey(Seat, models.CASCADE, null=True, related_name="+")
    # The GM says that this is the seat's own person, who gets the seat itself and all that is private to it.
    same_person = models.BooleanField(default=False)

    @property
    def lets_back_in(self) -> bool:
        """Whether it names a seat that is held, and so seats nobody, but signs that seat's guest in."""
        return self.seat is not None and self.seat.user_id is not None

    @property
    def is_shut(self) -> bool:
        """Whether it waits for the campaign to be reopened. An archived one takes no new players."""
        return self.campaign.archived and self.role != Role.GM and not self.same_person


class GameSession(models.Model):
    """One session of play: the entries from `first` to `last`, or onward while it is open."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="game_sessions")
    # Its address, which never changes. Sessions are in the order of `first`.
    number = models.IntegerField()
    title = models.TextField(default="")
    summary = models.TextField(default="")
    first = models.IntegerField()
    last = models.IntegerField(null=True)
    # Whether it runs from a GM's `session.start` to their `session.end`. If not, it was found or moved.
    marked = models.BooleanField(default=True)

    # Set by `dated`.
    when: "When"

    class Meta:
        ordering = ["first"]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "number"], name="session_number"),
            models.UniqueConstraint(fields=["campaign"], condition=Q(last=None), name="one_open_session"),
        ]

    def __str__(self) -> str:
        return f"Session {self.number}" + (f": {self.title}" if self.title else "")


class AudienceQuerySet(models.QuerySet[M]):
    """A queryset with `visible_to`, for any model that has a campaign and one audience."""

    def visible_to(self, seat: Seat) -> Self:
        here = self.filter(campaign_id=seat.campaign_id)
        return here if seat.audiences is None else here.filter(audience__in=seat.audiences)


class Receipt(models.Model):
    """What a request did, so that a resend is answered without acting again.

    It belongs to the person, because leaving or deleting a campaign takes their seat away.
    """

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="receipts")
    # Empty for a form that starts or joins a campaign.
    campaign_key = models.CharField(max_length=12, default="")
    nonce = models.CharField(max_length=64)
    # The digests that the request is known by, with spaces between.
    request = models.TextField()
    # The entries that it made. With none, `last` is less than `first`.
    first = models.IntegerField(default=1)
    last = models.IntegerField(default=0)
    answer = models.TextField(default="")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign_key", "nonce", "user"], name="receipt_once")]
