"""Checking what is kept beside the log against what its open entries say."""

from typing import NamedTuple

from campaigns import kinds
from campaigns.log.append import lock
from campaigns.log.format import TABLE
from campaigns.log.kinds import KINDS, Facts
from campaigns.log.verify.report import Unsound
from campaigns.models import Campaign, Entry, Role
from campaigns.sessions.joins import joined_words
from common import db

# The kinds of entry that `LoggedState` learns from.
LEARNS_FROM = frozenset(
    name
    for name, kind in KINDS.items()
    if issubclass(kind, kinds.AboutCampaign | kinds.AboutSeat | kinds.AboutSession | kinds.Erased)
)
_TEXTS = ("name", "description", "title", "summary")


class Logged(NamedTuple):
    """A field's value as the log has it, and the seq of the entry that set it."""

    value: object
    seq: int


class LoggedState:
    """Game sessions, roles and settings as the log has them, each under its subject and field."""

    def __init__(self) -> None:
        self._logged: dict[tuple[str, str], Logged] = {}

    def learn(self, entry: Entry) -> None:
        """Record what an entry sets, and forget texts that were struck or erased."""
        facts = entry.facts
        if isinstance(facts, kinds.Erased):  # It does not say which text it erased.
            self._logged = {key: logged for key, logged in self._logged.items() if key[1] not in _TEXTS}
        if isinstance(facts, kinds.SessionJoined):
            self._join_words(facts, entry.seq)
        if isinstance(facts, kinds.SessionMoved | kinds.SessionJoined):
            for field in ("first", "last", "open"):
                self._logged.pop((f"session {facts.session}", field), None)
        subject, values = _stated(facts, entry)
        for field, value in values.items():
            if entry.words_text is None and field in _TEXTS:
                self._logged.pop((subject, field), None)
            else:
                self._logged[subject, field] = Logged(value, entry.seq)

    def _join_words(self, facts: kinds.SessionJoined, seq: int) -> None:
        """Work out a joined session's title and summary, or forget one if the log lacks either half."""
        for field in ("title", "summary"):
            earlier = self._logged.pop((f"session {facts.into}", field), None)
            later = self._logged.pop((f"session {facts.session}", field), None)
            if earlier and later:
                words = joined_words(field, str(earlier.value), str(later.value))
                self._logged[f"session {facts.into}", field] = Logged(words, seq)

    def check(self, campaign_id: int, *, after: int) -> None:
        """Raise `Unsound` if the stored sessions, roles or settings differ from the log.

        Entries past `after` were made while the log was being read, so they are learnt first.
        """
        with db.atomic():
            campaign = lock(campaign_id)
            later = campaign.entries.filter(seq__gt=after, kind__in=LEARNS_FROM, audience=TABLE)
            for entry in later.order_by("seq"):
                self.learn(entry)
            stored = _stored(campaign)
        for (subject, field), logged in self._logged.items():
            if subject not in stored or stored[subject].get(field) != logged.value:
                raise Unsound(
                    logged.seq, f"does not match {subject}: its “{field}” was changed with no entry"
                )
        for subject, values in stored.items():
            if values.get("marked") and (subject, "first") not in self._logged:
                raise Unsound(after, f"ends a history in which {subject} never began")


def _stated(facts: Facts, entry: Entry) -> tuple[str, dict[str, object]]:
    """Return an entry's subject, and the values that it gives to that subject's fields."""
    words = entry.words
    match facts:
        case kinds.SessionStarted():
            began = {"first": entry.seq, "last": None, "title": words.get("title", ""), "summary": ""}
            return f"session {facts.session}", {**began, "open": True}
        case kinds.SessionEnded():
            return f"session {facts.session}", {"last": entry.seq, "open": False}
        case kinds.SessionMoved():  # The clock may end one that is open, which takes no entry.
            ending = {"last": facts.last} if facts.last else {}
            return f"session {facts.session}", {"first": facts.first, **ending}
        case kinds.SessionWritten():
            return f"session {facts.session}", {facts.field: words.get(facts.field, "")}
        case kinds.Joined():
            return f"seat {facts.seat}", {"role": facts.role}
        case kinds.RoleChanged():
            return f"seat {facts.seat}", {"role": facts.after}
        case kinds.CampaignStarted():
            return f"seat {entry.seat}", {"role": Role.GM.value}
        case kinds.CampaignArchived():
            return "the campaign", {"archived": facts.archived}
        case kinds.SettingChanged(field="cover"):  # The entry does not name the picture.
            return "", {}
        case kinds.SettingChanged(after="on" | "off"):
            return "the campaign", {facts.field: facts.after == "on"}
        case kinds.SettingChanged() if facts.after and facts.after.isdecimal():
            return "the campaign", {facts.field: int(facts.after)}
        case kinds.SettingChanged():
            return "the campaign", {facts.field: facts.after or words.get("text", "")}
    return "", {}


def _stored(campaign: Campaign) -> dict[str, dict[str, object]]:
    """Read the fields of a campaign, its seats and its game sessions, by subject."""
    stored: dict[str, dict[str, object]] = {"the campaign": vars(campaign)}
    for seat in campaign.seats.all():
        stored[f"seat {seat.key}"] = vars(seat)
    for session in campaign.game_sessions.all():
        stored[f"session {session.number}"] = {**vars(session), "open": session.number == campaign.session}
    return stored
