"""The live parts of the history, a recap and an entry's own page."""

from django.template.loader import render_to_string
from markupsafe import Markup

from campaigns.live.parts import Reader, content, part
from campaigns.sessions.dates import last_seen
from common.text import one_of
from history.filters import Filters
from history.frame import VIEWS, Frame, session_numbered
from history.previously import last_finished, previously
from history.views import entries
from history.views.history import arrivals_context
from history.views.recaps import recap_context, sessions_context
from story.parts import seq_in


@part("entry_page", "entry", "calls", "seats", keys=1)
def entry_page(reader: Reader, seq: str) -> str:
    """Draw the content of an entry's page."""
    return content("history/entry.html", entries.context(reader.seat, seq_in(seq)))


@part("recap", "log", keys=1)
def recap(reader: Reader, number: str) -> str:
    """Draw the content of a session's recap, whose copy for chat has the whole log's fingerprint."""
    return content("history/recap.html", recap_context(reader.seat, seq_in(number), reader.origin))


@part("sessions", "log", keys=1)
def sessions_page(reader: Reader, number: str) -> str:
    """Draw one page of the whole campaign's recap. `number` is the page's, not a session's."""
    return content("history/sessions.html", sessions_context(reader.seat, number))


@part("session_list", "sessions", keys=2, personal_to=lambda campaign_id, view, number: ())
def session_list(reader: Reader, view: str, number: str) -> str:
    """Draw the History's list of sessions, for a view of the one with this number, or with 0 of none."""
    seat = reader.seat
    chosen = None if number == "0" else session_numbered(seat.campaign, seq_in(number))
    frame = Frame(seat, one_of(view, list(VIEWS), field="view"), chosen, reader.query)
    return render_to_string("history/_sessions.html", {"frame": frame})


@part("previously", "sessions", "scene", "roster", "notes", personal_to=lambda campaign_id: ())
def previously_item(reader: Reader) -> str:
    """Draw Previously for the feed to place, since a session has ended or what it names may be hidden."""
    campaign = reader.seat.campaign
    session = last_finished(campaign)
    item = previously(campaign, session, last_seen(campaign, session)) if session else ""
    return Markup('<ol id="feed-mark" hidden>{}</ol>').format(item)


@part("arrivals", "log")
def arrivals(reader: Reader) -> str:
    """Draw the newest entries that pass the history page's filters."""
    context = arrivals_context(reader.seat, Filters.sent(reader.query))
    return render_to_string("history/_arrivals.html", context)
