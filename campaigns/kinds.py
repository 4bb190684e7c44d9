"""The entries about a campaign itself: its settings, people and game sessions, and amendments to its log."""

from collections.abc import Iterable
from typing import ClassVar, Literal

from campaigns.log.kinds import Count, Facts, Key, Name, Names, Seq, name_of
from campaigns.models import Role
from common.text import LINE, NAME, PAGE

RoleName = Literal["gm", "player", "spectator"]

_SETTINGS = {
    "time_zone": "the time zone",
    "rules": "the rules",
    "real_dice": "real dice",
    "fumble_marks": "fumble marks",
    "charge_advances": "charging advances",
}


class AboutCampaign(Facts):
    def changes(self) -> Iterable[str]:
        return ["campaign"]


class CampaignStarted(AboutCampaign):
    kind = "campaign.create"
    words = {"name": NAME}
    rules: Name

    def sentence(self, names: Names) -> str:
        return "started the campaign"


class SettingChanged(AboutCampaign):
    """A name or a description has its new text in the words, and no `before` or `after`."""

    kind = "campaign.edit"
    words = {"text": PAGE}
    field: Name
    before: Name | None = None
    after: Name | None = None

    def sentence(self, names: Names) -> str:
        if self.after is None:
            return f"changed the campaign’s {self.field}"
        if self.after in ("on", "off"):
            return f"turned {_SETTINGS[self.field]} {self.after}"
        return f"changed {_SETTINGS[self.field]} from {self.before} to {self.after}"


class CampaignArchived(AboutCampaign):
    kind = "campaign.archive"
    while_archived = True
    archived: bool

    def sentence(self, names: Names) -> str:
        return "archived the campaign" if self.archived else "reopened the campaign"


class CampaignImported(AboutCampaign):
    kind = "campaign.import"
    while_archived = True
    entries: Seq

    def sentence(self, names: Names) -> str:
        return f"imported this campaign from a file. Entries up to #{self.entries} were made elsewhere"


class BackupRestored(AboutCampaign):
    kind = "campaign.restore"
    while_archived = True

    def sentence(self, names: Names) -> str:
        return "restored a backup. Anything logged after it was taken is gone"


class AboutSeat(Facts):
    while_archived = True
    seat: Key

    def changes(self) -> Iterable[str]:
        return ["seats"]


class Joined(AboutSeat):
    kind = "seat.join"
    role: RoleName
    old_seat: bool

    def sentence(self, names: Names) -> str:
        return f"{'took an old seat' if self.old_seat else 'joined'} as a {Role(self.role).label}"


class RoleChanged(AboutSeat):
    kind = "seat.role"
    before: RoleName
    after: RoleName

    def sentence(self, names: Names) -> str:
        return f"made {name_of(self.seat, names)} a {Role(self.after).label}"


class SeatRemoved(AboutSeat):
    kind = "seat.remove"

    def sentence(self, names: Names) -> str:
        return f"removed {name_of(self.seat, names)} from the campaign"


class SeatRenamed(AboutSeat):
    kind = "seat.rename"

    def sentence(self, names: Names) -> str:
        return "changed their name"


class Left(AboutSeat):
    kind = "seat.leave"

    def sentence(self, names: Names) -> str:
        return "left the campaign"


class AboutInvite(Facts):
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
    session: Seq

    def changes(self) -> Iterable[str]:
        return ["sessions"]


class SessionStarted(AboutSession):
    kind = "session.start"
    words = {"title": NAME}

    def sentence(self, names: Names) -> str:
        return f"began session {self.session}"


class SessionEnded(AboutSession):
    kind = "session.end"

    def sentence(self, names: Names) -> str:
        return f"ended session {self.session}"


class SessionWritten(AboutSession):
    kind = "session.edit"
    words = {"title": NAME, "summary": PAGE}
    field: Literal["title", "summary"]

    def sentence(self, names: Names) -> str:
        return f"wrote the {self.field} of session {self.session}"


class Amendment(Facts):
    """An entry about an earlier one. Nothing is edited: the earlier entry only gets a mark."""

    # The column of the target that holds this entry's seq.
    mark: ClassVar[str]
    target: Seq

    def changes(self) -> Iterable[str]:
        return [f"entry:{self.target}"]


class Voided(Amendment):
    kind = "void"
    mark = "voided"
    words = {"reason": LINE}

    def sentence(self, names: Names) -> str:
        return f"voided roll #{self.target}"


class Revealed(Amendment):
    kind = "reveal"
    mark = "revealed"

    def sentence(self, names: Names) -> str:
        return f"revealed #{self.target}"


class Struck(Amendment):
    kind = "strike"
    mark = "struck"
    while_archived = True
    # One of many that a single action made. The feed shows that action's own entry instead.
    bulk: bool = False

    def sentence(self, names: Names) -> str:
        return f"struck the words of #{self.target}"
