"""Entries as list items. An item reads the same for everyone who may see it, so it is rendered once."""

import re
from collections.abc import Iterable

from django.urls import reverse
from markupsafe import Markup

from campaigns.log.amend import AMENDMENTS
from campaigns.log.format import GMS, ROLLS, TABLE
from campaigns.log.kinds import Names, name_of
from campaigns.models import Entry
from common.macros import macros
from rolls.feed import sentences
from rolls.feed.explain import explain

FEED_LENGTH = 20


def touches(entry: Entry) -> str:
    """The live regions that a page should refresh on seeing this entry."""
    family, facts = entry.kind.split(".")[0], entry.raw_facts
    if entry.kind == "roll":
        marked = entry.outcome == "fumble" or "after_fumble" in facts
        return f"{f'sheet sheet:{entry.character}' * marked} {'call' * ('call' in facts)}".strip()
    if family in AMENDMENTS:
        return "amend"
    return f"sheet sheet:{entry.character}" if family == "sheet" else family


def audience_name(entry: Entry, names: Names) -> str:
    if entry.audience == TABLE:
        return "Revealed" if entry.revealed else ""
    return "GMs only" if entry.audience == GMS else f"{name_of(entry.audience, names)} and GMs"


def linked(sentence: str, log_url: str) -> Markup:
    """With each entry's number as a link to it."""
    parts = re.split(r"(?<= )#([0-9]{1,9})\b", sentence)
    link = Markup('<a href="{}{}/">#{}</a>')
    return Markup().join(link.format(log_url, part, part) if n % 2 else part for n, part in enumerate(parts))


def item(entry: Entry, names: Names, table_url: str) -> Markup:
    """`table_url` is the campaign's address. The caller has checked who may see the entry."""
    feed = macros("rolls/_entries.html")
    shared = (entry, f"{table_url}log/", touches(entry), audience_name(entry, names))
    if entry.kind in ROLLS:
        explained = explain(entry.raw_facts)
        said, who = sentences.roll_sentence(entry, names, explained), sentences.roller(entry, names)
        by = name_of(entry.raw_facts.get("roller", entry.seat), names) if "by_gm" in entry.raw_facts else ""
        return Markup(feed.roll(*shared, said, who, by, sentences.subject(entry.raw_facts), explained))
    return Markup(
        (feed.order if entry.kind == "order" else feed.line)(*shared, sentences.sentence(entry, names))
    )


def items(entries: Iterable[Entry], names: Names, campaign: str) -> list[Markup]:
    table_url = reverse("table", args=[campaign])
    return [item(entry, names, table_url) for entry in entries]
