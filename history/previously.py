"""Previously: the last game session in two lines, which stand in the story where it ended."""

from django.template.loader import render_to_string
from markupsafe import Markup

from campaigns.models import Campaign, GameSession
from campaigns.sessions.dates import last_seen, session_now
from history.attendance import met_in, scenes_in
from history.outcomes import learnt_in
from story.feed.pages import Drawn


def last_finished(campaign: Campaign) -> GameSession | None:
    """The newest session that has ended, by hand or by the clock."""
    return campaign.game_sessions.exclude(number=session_now(campaign)).defer("summary").last()


def previously(campaign: Campaign, session: GameSession, after: int) -> Markup:
    """Draw the item that names a session's last scene, NPC and note. It is the same for every reader.

    It stands after the entry with the seq `after`.
    """
    learnt = learnt_in(campaign, session.first, session.last or campaign.seq)
    context = {
        "campaign": campaign,
        "session": session,
        "after": after,
        "scenes": list(scenes_in(campaign, [session])[session.number].items())[-1:],
        "met": met_in(campaign, [session])[session.number][-1:],
        "read": [each for each in learnt if not each.seq][-1:],
        "secrets": sum(each.is_secret for each in learnt),
    }
    return Markup(render_to_string("history/_previously.html", context))


def with_previously(campaign: Campaign, items: list[Drawn], *, is_newest: bool) -> list[Drawn]:
    """Put Previously into a page of the feed, if the last session ended within it."""
    if not (items and (session := last_finished(campaign))):
        return items
    last = last_seen(campaign, session)
    place = next((place for place, item in enumerate(items) if item.first > last), len(items))
    if place == 0 or (place == len(items) and not is_newest):
        return items
    return [*items[:place], Drawn(last, last, previously(campaign, session, last)), *items[place:]]
