"""Entries as list items. An item reads the same for everyone who may see it, so it is rendered once."""

import re
from collections.abc import Iterable

from django.urls import reverse
from markupsafe import Markup

from campaigns.kinds import Amendment, Struck
from campaigns.log.format import GMS, TABLE
from campaigns.log.kinds import Names, name_of
from campaigns.log.tasks import tasks_of
from campaigns.models import Entry
from common.macros import macros
from rolls.feed import telling
from rolls.feed.explain import explain
from rolls.kinds import Contest, Order, Result, Throw

FEED_LENGTH = 20
ENTRY_NUMBER = re.compile(r"(?<= )#([0-9]{1,9})\b")
_QUOTED = 120


def items(entries: Iterable[Entry], names: Names, campaign: str) -> list[Markup]:
    """For the feed, where a strike that is one of many has an empty item."""
    entries = list(entries)
    drawn = zip(entries, every_item(entries, names, campaign), strict=True)
    return [Markup() if isinstance(entry.facts, Struck) and entry.facts.bulk else li for entry, li in drawn]


def every_item(entries: Iterable[Entry], names: Names, campaign: str) -> list[Markup]:
    """The caller has checked who may see the entries."""
    entries = list(entries)
    table_url, tasks = reverse("table", args=[campaign]), tasks_of(entries)
    return [item(entry, names, table_url, tasks[entry.seq]) for entry in entries]


def item(entry: Entry, names: Names, table_url: str, task: str = "") -> Markup:
    feed, facts = macros("rolls/_entries.html"), entry.facts
    frame = {
        "table_url": table_url,
        "audience": _audience_name(entry, names),
        "target": facts.target if isinstance(facts, Amendment) else None,
    }
    if isinstance(facts, Result):
        result = explain(facts)
        sides = facts.sides if isinstance(facts, Contest) else []
        card = feed.roll(
            entry,
            frame,
            said=telling.roll_sentence(entry, names, task, result),
            who=telling.roller(entry, names),
            subject=telling.subject(facts),
            task=task,
            result=result,
            sides=[side.character for side in sides],
            call=facts.call if isinstance(facts, Throw) else None,
            by=telling.thrown_by(entry, names) if isinstance(facts, Throw) and facts.by_gm else "",
        )
        return Markup(card)
    said = telling.sentence(entry, names, task)
    if isinstance(facts, Order):
        return Markup(feed.order(entry, frame, said=said, task=task))
    text = telling.sentence(entry, names)
    if facts.look == "say":
        said = ": ".join([text, *entry.words.values()])
    return Markup(feed.line(entry, frame, said=said, text=text, quotes=quotes(entry)))


def quotes(entry: Entry) -> list[str]:
    """The words that an entry's item shows. Whatever has a page of its own shows only its title."""
    words = entry.words
    if isinstance(entry.facts, Result) or entry.facts.look == "say":
        return list(words.values())
    texts = [text for name, text in words.items() if name == "title" or not entry.facts.page()]
    return [text if len(text) <= _QUOTED else f"{text[: _QUOTED - 1]}…" for text in texts]


def linked(sentence: str, log_url: str) -> Markup:
    """A sentence with each entry's number as a link to it."""
    link = Markup('<a href="{}{}/">#{}</a>')
    parts = ENTRY_NUMBER.split(sentence)
    return Markup().join(link.format(log_url, part, part) if n % 2 else part for n, part in enumerate(parts))


def _audience_name(entry: Entry, names: Names) -> str:
    if entry.audience == TABLE:
        return "Revealed" if entry.revealed else ""
    return "GMs only" if entry.audience == GMS else f"{name_of(entry.audience, names)} and GMs"
