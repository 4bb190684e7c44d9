"""Handouts and summaries, which the story draws as they now stand and the history only lists."""

from collections.abc import Sequence

from markupsafe import Markup

from campaigns.kinds import SessionWritten
from campaigns.models import Entry, Seat
from campaigns.sessions.joins import standing_summaries
from common.macros import macros
from world.handouts import HANDING_OUT, handouts_in
from world.prose import prose


def told_in(entries: Sequence[Entry], seat: Seat) -> dict[int, Markup]:
    """By seq, what each handout and summary shows this seat. One that is withdrawn or outdated is empty."""
    draw = macros("story/_told.html").handout
    told = {entry.seq: Markup() for entry in entries if entry.kind in HANDING_OUT}
    told |= {seq: Markup(draw(note, seat.campaign.key)) for seq, note in handouts_in(entries, seat).items()}
    return told | _summaries(entries, seat)


def _summaries(entries: Sequence[Entry], seat: Seat) -> dict[int, Markup]:
    told = {entry.seq: Markup() for entry in entries if isinstance(entry.facts, SessionWritten)}
    if not told:
        return told
    numbers = standing_summaries(seat.campaign, min(told))
    holders = seat.campaign.game_sessions.filter(number__in={numbers[seq] for seq in told if seq in numbers})
    sessions = {session.number: session for session in holders}
    for entry in entries:
        session = sessions.get(numbers.get(entry.seq, 0))
        if session and (summary := entry.words.get("summary")) and summary in session.summary:
            html = prose(summary, seat, session, offers=False)
            told[entry.seq] = Markup('<div class="story prose">%s</div>') % html
    return told
