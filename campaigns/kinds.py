"""The entries about a campaign itself: its settings, people and game sessions, and amendments to its log."""

from collections.abc import Iterable
from typing import Annotated, ClassVar, Literal, cast

from campaigns.log.kinds import Copy, Count, Facts, InStory, Key, KeyOrEmpty, Name, Names, Seq, name_of
from campaigns.log.references import earlier
from campaigns.models import Campaign, Role
from common.text import LINE, NAME, PAGE, one_of

RoleName = Literal["gm", "player", "spectator"]

UNNAMED = "Unnamed campaign"
_SETTINGS = {
    "time_zone": "the time zone",
    "rules": "the rules",
    "real_dice": "real dice",
    "fumble_marks": "fumble marks",
    "charge_advances": "charging advances",
    "apply_at_once": "applying results at once",
    "accent": "the colour",
    "starting_steps": "a new character’s steps",
    "starting_pips": "a new character’s pips",
}
_WORDINGS = {"critical_text": "what a critical does", "fumble_text": "what a fumble does"}


def role_name(typed: str) -> RoleName:
    """Return a typed role if it is one, or refuse it."""
    return cast(RoleName, one_of(typed, Role.values, field="role"))


class AboutCampaign(Facts):
    family = "Settings"

    def changes(self) -> Iterable[str]:
        return ["campaign"]


class CampaignStarted(AboutCampaign):
    kind = "campaign.create"
    words = {"name": NAME}
    rules: Name

    def sentence(self, names: Names) -> str:
        return "started the campaign"

    def copies(self, campaign: Campaign) -> Iterable[Copy]:
        yield Copy("name", campaign, "name", blank=UNNAMED)


class SettingChanged(AboutCampaign):
    """A GM changed a setting. Free text is in the words, and has no `before` or `after`."""

    kind = "campaign.edit"
    words = {"text": PAGE}
    field: Name
    before: Name | None = None
    after: Name | None = None

    def sentence(self, names: Names) -> str:
        if self.field in _WORDINGS:
            return f"reworded {_WORDINGS[self.field]}"
        if self.after is None:
            return f"changed the campaign’s {self.field}"
        if self.after in ("on", "off"):
            return f"turned {_SETTINGS[self.field]} {self.after}"
        return f"changed {_SETTINGS[self.field]} from {self.before} to {self.after}"

    def copies(self, campaign: Campaign) -> Iterable[Copy]:
        if self.field == "name":
            yield Copy("text", campaign, "name", blank=UNNAMED)
        elif self.field == "description":
            yield Copy("text", campaign, "description", prose=True)
        elif self.field in _WORDINGS:
            yield Copy("text", campaign, self.field)


class CampaignArchived(AboutCampaign):
    kind = "campaign.archive"
    while_archived = True
    archived: bool

    def sentence(self, names: Names) -> str:
        return "archived the campaign" if self.archived else "reopened the campaign"


class CampaignImported(AboutCampaign):
    kind = "campaign.import"
    in_story = InStory.SMALL_LINE
    while_archived = True
    entries: Seq

    def sentence(self, names: Names) -> str:
        return f"imported this campaign from a file. Entries up to #{self.entries} were made elsewhere"


class BackupRestored(AboutCampaign):
    kind = "campaign.restore"
    in_story = InStory.SMALL_LINE
    while_archived = True

    def sentence(self, names: Names) -> str:
        return "restored a backup. Anything done after it was taken is gone"


class ClockWentBack(Facts):
    kind = "campaign.clock"
    in_story = InStory.SMALL_LINE
    family = "Settings"
    while_archived = True
    before: Name
    after: Name

    def sentence(self, names: Names) -> str:
        before, after = (time[:16].replace("T", " ") for time in (self.before, self.after))
        return (
            f"has a clock that went back from {before} to {after} UTC, so one of those times is wrong. "
            "Entries show the clock’s time as it was when they were made"
        )


class AboutSeat(Facts):
    family = "People"
    while_archived = True
    seat: Key

    def changes(self) -> Iterable[str]:
        # Invites name seats, and go when a seat is taken, removed or demoted.
        return ["seats", "invites", "roster", "calls"]


class Joined(AboutSeat):
    kind = "seat.join"
    role: RoleName
    old_seat: bool
    # The empty seat whose characters they took over.
    characters_of: KeyOrEmpty = ""

    def seats_named(self) -> Iterable[str]:
        return [self.characters_of] if self.characters_of else []

    def sentence(self, names: Names) -> str:
        if self.characters_of:
            return f"took over {name_of(self.characters_of, names)}’s characters as a {Role(self.role).label}"
        return f"{'came back' if self.old_seat else 'joined'} as a {Role(self.role).label}"


class RoleChanged(AboutSeat):
    kind = "seat.role"
    before: RoleName
    after: RoleName

    def seats_named(self) -> Iterable[str]:
        return [self.seat]

    def sentence(self, names: Names) -> str:
        return f"made {name_of(self.seat, names)} a {Role(self.after).label}"


class SeatRemoved(AboutSeat):
    kind = "seat.remove"

    def seats_named(self) -> Iterable[str]:
        return [self.seat]

    def sentence(self, names: Names) -> str:
        return f"removed {name_of(self.seat, names)} from the campaign"


class SeatRenamed(AboutSeat):
    kind = "seat.rename"

    def sentence(self, names: Names) -> str:
        return "changed their name"


class SeatStruck(AboutSeat):
    """A person struck all their words, by the many strikes before it."""

    kind = "seat.strike"

    def sentence(self, names: Names) -> str:
        return "deleted all their words"


class Left(AboutSeat):
    kind = "seat.leave"

    def sentence(self, names: Names) -> str:
        return "left the campaign"


class GuestLinkMade(AboutSeat):
    """A GM made a link that signs in as a guest. The table is told, since the GM could follow it too."""

    kind = "guest.link"
    in_story = InStory.SMALL_LINE

    def seats_named(self) -> Iterable[str]:
        return [self.seat]

    def sentence(self, names: Names) -> str:
        return f"made a link for {name_of(self.seat, names)} to get back in"


class GuestReturned(AboutSeat):
    kind = "guest.return"
    in_story = InStory.SMALL_LINE

    def sentence(self, names: Names) -> str:
        return "got back in by a GM’s link"


class GuestChosePassword(AboutSeat):
    kind = "guest.password"

    def sentence(self, names: Names) -> str:
        return "chose a password, and is no longer a guest"


class AboutInvite(Facts):
    family = "Invites"
    while_archived = True
    invite: Key
    role: RoleName

    def changes(self) -> Iterable[str]:
        return ["invites"]


class InviteMade(AboutInvite):
    kind = "invite.create"
    days: Count

    def sentence(self, names: Names) -> str:
        return f"made an invite link for {Role(self.role).label}s"


class InviteRevoked(AboutInvite):
    kind = "invite.revoke"

    def sentence(self, names: Names) -> str:
        return f"revoked an invite link for {Role(self.role).label}s"


class AboutSession(Facts):
    family = "Game sessions"
    session: Seq

    def changes(self) -> Iterable[str]:
        return ["sessions"]

    def copies(self, campaign: Campaign) -> Iterable[Copy]:
        for session in campaign.game_sessions.filter(number=self.session):
            for word in self.words:
                yield Copy(word, session, word, prose=True)


class SessionStarted(AboutSession):
    kind = "session.start"
    in_story = InStory.HEADING
    words = {"title": NAME}

    def sentence(self, names: Names) -> str:
        return f"began session {self.session}"


class SessionEnded(AboutSession):
    kind = "session.end"
    in_story = InStory.SMALL_LINE

    def sentence(self, names: Names) -> str:
        return f"ended session {self.session}"


class SessionWritten(AboutSession):
    kind = "session.edit"
    in_story = InStory.SMALL_LINE
    is_personal = True
    words = {"title": NAME, "summary": PAGE}
    field: Literal["title", "summary"]

    @property
    def is_story(self) -> bool:
        return self.field == "summary"

    def sentence(self, names: Names) -> str:
        return f"wrote the {self.field} of session {self.session}"

    def changes(self) -> Iterable[str]:
        return ["summary", *super().changes()] if self.is_story else super().changes()


class SessionMoved(AboutSession):
    """A session was given other entries, or was split from another. One that is open has no `last`."""

    kind = "session.move"
    first: Seq
    last: Seq | None = None
    split_from: Seq | None = None

    def sentence(self, names: Names) -> str:
        if self.split_from:
            return f"split session {self.session} from session {self.split_from}"
        return f"changed where session {self.session} begins or ends"


class SessionJoined(AboutSession):
    """A session became part of the one before it, and is no more."""

    kind = "session.join"
    into: Seq

    def sentence(self, names: Names) -> str:
        return f"joined session {self.session} to session {self.into}"


class Amendment(Facts):
    """An entry about an earlier one. Nothing is edited: the earlier entry only gets its seq."""

    # The column of the target that holds this entry's seq.
    target_column: ClassVar[str]
    target: Annotated[Seq, earlier()]

    def changes(self) -> Iterable[str]:
        return [f"entry:{self.target}"]


class Voided(Amendment):
    kind = "void"
    family = "Voids"
    target_column = "voided"
    words = {"reason": LINE}
    # The character whose fumble marks it moved.
    sheet: KeyOrEmpty = ""

    def changes(self) -> Iterable[str]:
        yield from super().changes()
        if self.sheet:
            yield f"sheet:{self.sheet}"

    def sentence(self, names: Names) -> str:
        return f"voided roll #{self.target}"


class Revealed(Amendment):
    kind = "reveal"
    family = "Reveals"
    target_column = "revealed"

    def sentence(self, names: Names) -> str:
        return f"revealed #{self.target}"


class Struck(Amendment):
    kind = "strike"
    family = "Deleted words"
    target_column = "struck"
    while_archived = True
    # One of many that a single action made, which open pages are not sent one by one.
    bulk: bool = False

    def sentence(self, names: Names) -> str:
        return f"deleted the words of #{self.target}"


class Erased(Facts):
    """Struck words were also erased outside the log. It is for those who could read them there."""

    kind = "erase"
    family = "Words deleted from pages"
    while_archived = True
    parts: list[Name]

    def sentence(self, names: Names) -> str:
        return "deleted the same words from the page where they still stood"

    def changes(self) -> Iterable[str]:
        return self.parts
