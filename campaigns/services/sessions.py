"""What a GM can do with game sessions. `campaigns.sessions` finds the ones that nobody starts."""

from campaigns import gate
from campaigns.kinds import (
    AboutSession,
    SessionEnded,
    SessionJoined,
    SessionMoved,
    SessionStarted,
    SessionWritten,
    Struck,
)
from campaigns.log.format import TABLE
from campaigns.log.pen import Pen
from campaigns.models import Campaign, GameSession, Role
from campaigns.sessions.dates import session_now
from campaigns.sessions.following import next_number, store
from campaigns.sessions.joins import joined_words
from campaigns.sessions.pace import Pace, Span
from common import db, text
from common.db import get_or_missing
from common.errors import Conflict, Refused
from common.text import Edit

_LIMITS = {"title": text.NAME, "summary": text.PAGE}


def clean_session_field(field: str, value: str) -> str:
    text.one_of(field, list(_LIMITS), field="field")
    return text.clean(value, field=field, limit=_LIMITS[field], multiline=field == "summary")


def _is_open_by_hand(campaign: Campaign) -> bool:
    """Whether the open session is one that a GM started, and so must end."""
    return Pace(**campaign.pace).by_hand if campaign.pace else bool(campaign.session)


def start_session(pen: Pen, *, title: str = "") -> GameSession:
    """Start a session that lasts until a GM ends it. One that began by itself ends here."""
    pen.require(Role.GM)
    campaign = pen.campaign
    title = clean_session_field("title", title)
    if _is_open_by_hand(campaign):
        raise Conflict(f"Session {campaign.session} is still open. End it first.")
    _close_if_over(campaign)
    if campaign.session:
        pace = _pace(campaign)
        store(campaign, pace.give_way(campaign.seq + 1), 0)
        campaign.pace = vars(pace)
    number = next_number(campaign)
    entry = pen.append(SessionStarted(session=number), words={"title": title})
    db.update(campaign, session=number)
    return campaign.game_sessions.create(number=number, title=title, first=entry.seq)


def end_session(pen: Pen, *, number: int | None = None) -> None:
    """End the open game session.

    With `number`, end only that one: a request that arrives late must not end the next.
    """
    pen.require(Role.GM)
    playing = session_now(pen.campaign)
    if not playing:
        raise Conflict("No game session is open.")
    if number not in (None, playing):
        raise Conflict(f"Session {number} has already ended.")
    entry = pen.append(SessionEnded(session=playing))
    pen.campaign.game_sessions.filter(number=playing).update(last=entry.seq)
    db.update(pen.campaign, session=0)


def edit_session(pen: Pen, *, number: int, edit: Edit) -> None:
    pen.require(Role.GM)
    session = get_or_missing(pen.campaign.game_sessions, number=number)
    if edit.field == "summary":
        edit = edit.merged_with(session.summary)
    field = edit.field
    value = clean_session_field(edit.field, edit.value)
    if field == "summary":
        value = gate.admit(pen.seat, value, field=field, readers=TABLE, before=session.summary)
    if text.is_change(getattr(session, field), value, edit.was):
        gate.update(session, **{field: value})
        _settle(pen.campaign, session)
        facts = SessionWritten(session=number, field="title" if field == "title" else "summary")
        pen.append(facts, words={field: value})


def move_session(pen: Pen, *, number: int, first: int | None = None, last: int | None = None) -> None:
    """Make a session begin or end at another open entry. Giving the open session a `last` ends it."""
    session = _to_reshape(pen, number)
    first = first or session.first
    last = last or session.last
    if (first, last) == (session.first, session.last):
        return
    if last and last < first:
        raise Refused("A session cannot end before it begins.", field="began")
    others = pen.campaign.game_sessions.exclude(pk=session.pk)
    if met := others.filter(first__lte=last or pen.campaign.seq).exclude(last__lt=first).first():
        raise Refused(
            f"That would overlap session {met.number}. Shorten that one first, or join the two.",
            field="began" if met.first < session.first else "ended",
        )
    if last and not session.last:
        end_session(pen)
    _place(pen, session, first, last)


def split_session(pen: Pen, *, number: int, at: int) -> GameSession:
    """Make a new session of this one's entries from the open entry `at` onward."""
    session = _to_reshape(pen, number)
    last = session.last
    if not session.first < at <= (last or pen.campaign.seq):
        raise Refused(f"Choose a time after session {number} began, and before it ended.", field="at")
    later = GameSession(campaign=pen.campaign, number=next_number(pen.campaign))
    _place(pen, session, session.first, at - 1)
    _place(pen, later, at, last, split_from=number)
    return later


def join_session(pen: Pen, *, number: int, into: int) -> None:
    """Make a session part of the one before it, which takes its summary, and its title if it lacks one."""
    later = _to_reshape(pen, number)
    earlier = pen.campaign.game_sessions.filter(first__lt=later.first).last()
    if not earlier or earlier.number != into:
        raise Conflict(f"Session {into} is not the one before session {number}.")
    summary = joined_words("summary", earlier.summary, later.summary)
    if len(summary) > _LIMITS["summary"]:
        raise Refused("The two summaries are too long for one session. Shorten them first.")
    # No entry repeats the words, so that striking the one that wrote them leaves none behind.
    gate.update(earlier, title=joined_words("title", earlier.title, later.title), summary=summary)
    gate.update(later, summary="")
    later.delete()
    pen.append(SessionJoined(session=number, into=into))
    _place(pen, earlier, earlier.first, later.last)


def _pace(campaign: Campaign) -> Pace:
    if campaign.pace is None:
        raise Conflict("This campaign’s sessions are still being found. Try again in a moment.")
    return Pace(**campaign.pace)


def _to_reshape(pen: Pen, number: int) -> GameSession:
    """Load a session for a GM to move, split or join."""
    pen.require(Role.GM)
    campaign = pen.campaign
    _pace(campaign)
    _close_if_over(campaign)
    return get_or_missing(campaign.game_sessions, number=number)


def _close_if_over(campaign: Campaign) -> None:
    """Give the session that the clock has ended its `last`, as the next entry would."""
    if campaign.session != session_now(campaign):
        store(campaign, Span(_pace(campaign).first, campaign.seq), 0)
        db.update(campaign, pace=vars(Pace()))


def _place(
    pen: Pen, session: GameSession, first: int, last: int | None, split_from: int | None = None
) -> None:
    """Give a session its first and last entry, and log that."""
    session.first = first
    session.last = last
    session.marked = False
    session.save()
    if last is None:
        db.update(pen.campaign, session=session.number)
    _settle(pen.campaign, session)
    pen.append(SessionMoved(session=session.number, first=first, last=last, split_from=split_from))


def _settle(campaign: Campaign, session: GameSession) -> None:
    """Keep later play from moving the start of an open session that a GM has worked on."""
    if session.last is None and not _is_open_by_hand(campaign):
        pace = _pace(campaign)
        pace.settle(session.first)
        campaign.pace = vars(pace)


def erase_struck(campaign: Campaign) -> None:
    """Empty each session title or summary whose last entry was struck, which 1.0 left standing."""
    writing = campaign.entries.filter(kind__in=[SessionStarted.kind, SessionWritten.kind, SessionJoined.kind])
    struck: dict[tuple[int, str], int | None] = {}
    for entry in writing.defer("words_text", "search").order_by("seq"):
        facts = entry.facts_as(AboutSession)
        if isinstance(facts, SessionJoined):  # Its words may now be the other session's.
            struck = {key: by for key, by in struck.items() if key[0] not in (facts.session, facts.into)}
        else:
            word = facts.field if isinstance(facts, SessionWritten) else "title"
            struck[facts.session, word] = entry.struck
    for (number, field), strike in struck.items():
        if strike and not campaign.entries.get(seq=strike).facts_as(Struck).bulk:
            campaign.game_sessions.filter(number=number).update(**{field: ""})
