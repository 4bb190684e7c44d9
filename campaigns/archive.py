"""A campaign's settings, seats and game sessions, in its archive."""

from typing import Annotated

from django.db.models import QuerySet
from pydantic import Field

from campaigns.kinds import AboutSession, RoleName, SessionEnded, SessionStarted
from campaigns.log.format import TABLE
from campaigns.log.kinds import MAX_SEQ, Key, KeyOrEmpty, Name, Seq
from campaigns.models import STARTING_PIPS, STARTING_STEPS, Accent, Campaign, GameSession, Seat
from campaigns.records import CampaignImport, Record, Shape
from campaigns.services.campaigns import MAX_BUDGET, WRITTEN, clean_setting
from campaigns.services.sessions import clean_session_field
from common import db, text
from common.errors import Refused
from rules.notation import parse_target
from rules.twodx import DIFFICULTIES


class Settings(Shape):
    model = Campaign
    name: str
    description: str
    time_zone: str
    rules: str
    real_dice: bool
    fumble_marks: bool
    charge_advances: bool
    archived: bool
    apply_at_once: bool = False
    accent: str = Accent.SEA.value
    starting_steps: Annotated[int, Field(ge=0, le=MAX_BUDGET)] = STARTING_STEPS
    starting_pips: Annotated[int, Field(ge=0, le=MAX_BUDGET)] = STARTING_PIPS
    critical_text: str = ""
    fumble_text: str = ""
    cover: KeyOrEmpty = ""
    scene: KeyOrEmpty = ""
    difficulty: Annotated[int, Field(ge=min(DIFFICULTIES), le=max(DIFFICULTIES))] = 2
    target: Name = ""

    def campaign(self) -> Campaign:
        """Check these settings, and build an unsaved campaign from them."""
        given = {name: getattr(self, name) for name in Settings.model_fields}
        typed = ("time_zone", "rules", "accent", *WRITTEN)
        if self.target:
            parse_target(self.target)
        return Campaign(**given | {name: clean_setting(name, given[name]) for name in typed}, pace=None)


class SeatRecord(Record):
    model = Seat
    file = "seats.jsonl"
    most = 10_000
    changed_by = {"seats"}
    key: Key
    name: str
    role: RoleName
    since: Annotated[int, Field(ge=0, le=MAX_SEQ)]

    @classmethod
    def stored(cls, campaign: Campaign) -> QuerySet[Seat]:
        return campaign.seats.order_by("pk")

    def save(self, importing: CampaignImport) -> None:
        name = text.clean(self.name, field="name", required=True)
        with db.atomic():
            importing.campaign.seats.create(**self.model_dump() | {"name": name})


class SessionRecord(Record):
    model = GameSession
    file = "sessions.jsonl"
    changed_by = {"sessions"}
    number: Seq
    title: str
    summary: str
    first: Seq
    last: Seq | None
    marked: bool = True

    @classmethod
    def stored(cls, campaign: Campaign) -> QuerySet[GameSession]:
        return campaign.game_sessions.order_by("first")

    def save(self, importing: CampaignImport) -> None:
        campaign = importing.campaign
        ended = self.stored(campaign).values_list("last", flat=True).reverse()[:1]
        if any(last is None or last >= self.first for last in ended) or (self.last or MAX_SEQ) < self.first:
            raise Refused("Game sessions must follow one another.")
        if self.marked:
            for seq, kind in ((self.first, SessionStarted), (self.last, SessionEnded)):
                if seq and importing.entry(seq, kind).facts_as(AboutSession).session != self.number:
                    raise Refused(f"Entry #{seq} belongs to another game session.")
        elif not campaign.entries.filter(seq=self.first, audience=TABLE, revealed=None).exists():
            raise Refused(f"The log has no open entry at #{self.first}.")
        elif self.last and not campaign.entries.filter(seq=self.last).exists():
            raise Refused(f"The log has no entry at #{self.last}.")
        words = {name: clean_session_field(name, getattr(self, name)) for name in ("title", "summary")}
        with db.atomic():
            campaign.game_sessions.create(**self.model_dump() | words)
            if self.last is None:
                db.update(campaign, session=self.number)


RECORDS = [SeatRecord, SessionRecord]
LEFT_OUT = {
    "Campaign: key deleting": "Each import is a campaign of its own.",
    "Campaign: session pace seq head at": "They follow from the log and the game sessions.",
    "Campaign: unlogged": "It only tells open pages what to redraw.",
    "Entry": "The log has a file of its own, and the other columns follow from it.",
    "Seat: user former_user seen also_seen minute rolled": "Accounts stay behind.",
    "Invite": "Its code is a secret of this server.",
    "Receipt": "No request is retried on another server.",
}
