"""Where the number and the words of a game session go once it has been joined to another."""

from collections.abc import Mapping

from campaigns.kinds import AboutSession, SessionJoined, SessionWritten
from campaigns.log.amend import erase_copies
from campaigns.log.pen import Pen
from campaigns.models import Campaign, Entry


def _joins(campaign: Campaign, after: int = 0) -> list[SessionJoined]:
    entries = campaign.entries.filter(kind=SessionJoined.kind, seq__gt=after).order_by("seq")
    return [entry.facts_as(SessionJoined) for entry in entries]


def joined_words(field: str, earlier: str, later: str) -> str:
    """The title or summary of two sessions as one: the first title that there is, and both summaries."""
    if field == "title":
        return earlier or later
    return "\n\n".join(filter(None, [earlier, later]))


def joined_into(campaign: Campaign, number: int) -> int:
    """The number of the session that now holds one that is gone. One that was never joined keeps its own."""
    leads_to: dict[int, int] = {}
    for join in _joins(campaign):
        leads_to = {gone: join.into if into == join.session else into for gone, into in leads_to.items()}
        leads_to[join.session] = join.into
    return leads_to.get(number, number)


def standing_summaries(campaign: Campaign, first: int) -> dict[int, int]:
    """By seq from `first` on, each summary that no later one replaced, and the session that now holds it."""
    later = campaign.entries.filter(kind__in=[SessionWritten.kind, SessionJoined.kind], seq__gte=first)
    held: dict[int, list[int]] = {}
    for entry in later.defer("words_text", "search").order_by("seq"):
        match entry.facts:
            case SessionWritten(field="summary", session=number):
                held[number] = [entry.seq]
            case SessionJoined(session=number, into=into):
                held[into] = held.get(into, []) + held.pop(number, [])
    return {seq: number for number, seqs in held.items() for seq in seqs}


def follow_strike(pen: Pen, entry: Entry, words: Mapping[str, str], **_: object) -> None:
    """Erase a struck title or summary from the session that joins have since carried it to."""
    facts = entry.facts
    if not isinstance(facts, AboutSession):
        return
    number = facts.session
    for join in _joins(pen.campaign, after=entry.seq):
        if join.session == number:
            number = join.into
    if number != facts.session:
        erase_copies(pen, facts.model_copy(update={"session": number}), words)
