"""Entries as list items. But for buttons and stars each is the same for all, so it is drawn once and kept."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from operator import attrgetter
from typing import Self

from django.urls import reverse
from markupsafe import Markup

from campaigns.kinds import Amendment
from campaigns.log.format import GMS, TABLE
from campaigns.log.kinds import InStory, Names, name_of
from campaigns.log.tasks import tasks_of
from campaigns.models import Entry, Seat
from common.macros import macros
from rolls.aim_kinds import ImpactApplied
from rolls.aiming.standing import applications, impact_in
from rolls.call_kinds import Called
from rolls.cards import sentences
from rolls.cards.explain import Wording, explain
from rolls.cards.faces import Face, faces_of
from rolls.cards.stars import Stars, starred_as
from rolls.kinds import Contest, Order, Result, Rolled, Throw

ENTRY_NUMBER = re.compile(r"(?<= )#([0-9]{1,9})\b")
_QUOTED = 120
# A longer run of letters is cut through, since some languages have no spaces.
_LAST_WORD = re.compile(r" \S{0,20}$")
# A kept item holds its whole entry in memory, which may be a long note.
_LARGEST_KEPT = 4000
_row_of = attrgetter(*(column.attname for column in Entry._meta.fields))


@dataclass(frozen=True)
class CardContext:
    """What some entries of one campaign are drawn with, read for all of them at once."""

    names: Names
    table_url: str
    tasks: Mapping[int, str] = field(default_factory=dict)
    faces: Mapping[str, Face] = field(default_factory=dict)
    wording: Wording = field(default_factory=Wording)
    applied: Mapping[int, ImpactApplied] = field(default_factory=dict)
    # The campaign's key, for a reader who may apply impacts.
    applies_in: str = ""
    # By seq: an entry's stars, and the one player whose story shows a piece of bookkeeping.
    stars: Mapping[int, Stars] = field(default_factory=dict)
    concerns: Mapping[int, str] = field(default_factory=dict)
    is_archived: bool = False

    @classmethod
    def of(
        cls,
        entries: Sequence[Entry],
        names: Names,
        seat: Seat,
        asked: Iterable[str] = (),
        faced: Iterable[Entry] = (),
        stars: Mapping[int, Stars] | None = None,
    ) -> Self:
        """Read what these entries need, with faces for rolls, `faced` entries and `asked` characters."""
        campaign = seat.campaign.key
        table_url = reverse("table", args=[campaign])
        if not entries:
            return cls(names, table_url, stars=stars or {}, is_archived=seat.campaign.archived)
        faced = [*faced, *(entry for entry in entries if isinstance(entry.facts, Result))]
        characters = {entry.character for entry in faced if entry.character} | set(asked)
        seats = {entry.seat for entry in faced if not entry.character}
        faces = faces_of(entries[0].campaign_id, campaign, characters, seats)
        wording = Wording.of(seat.campaign)
        return cls(
            names,
            table_url,
            tasks_of(entries),
            faces,
            wording,
            applications(entries),
            campaign if seat.may_run else "",
            stars or {},
            is_archived=seat.campaign.archived,
        )

    def stars_on(self, entry: Entry) -> tuple[int | None, Stars]:
        """The seq under which an entry is starred, if it can be, and its stars."""
        return starred_as(entry), self.stars.get(entry.seq, Stars())

    def face(self, entry: Entry, character: str = "") -> Face:
        """Return the face to show beside an entry.

        Outside the GMs' own entries, a hidden NPC looks like one that no longer exists.
        """
        if not (key := character or entry.character):
            seat = sentences.thrower(entry)
            return self.faces.get(seat, Face(seat))
        found = self.faces.get(key)
        return found if found and (not found.hidden or entry.audience == GMS) else Face(key, npc=True)

    def audience(self, entry: Entry) -> str:
        """Return the label that says who sees an entry. One that was always open has none."""
        if entry.audience == TABLE:
            return "Revealed" if entry.revealed else ""
        return "GMs only" if entry.audience == GMS else f"{name_of(entry.audience, self.names)} and GMs"


def is_small_line(entry: Entry) -> bool:
    """Whether it is drawn as a small line. A roll that another table's line named is too."""
    facts = entry.facts
    is_inner = isinstance(facts, Rolled) and facts.inner
    return is_inner or facts.in_story in (InStory.SMALL_LINE, InStory.NOWHERE)


def item(entry: Entry, context: CardContext, *, in_call: bool = False) -> Markup:
    """Draws an entry as a card or a line."""
    # A roll names few seats, so its reply, which knows only its own, draws the item that the stream wants.
    seats = (sentences.thrower(entry), entry.audience) if isinstance(entry.facts, Result) else context.names
    named = tuple((seat, context.names[seat]) for seat in seats if seat in context.names)
    task = context.tasks.get(entry.seq, "")
    face = context.face(entry)
    is_small = len(entry.facts_text) + len(entry.words_text or "") < _LARGEST_KEPT
    drawn = _item if is_small else _item.__wrapped__
    impact = _impact(entry, context) if impact_in(entry) else Markup()
    reading = (context.stars_on(entry)[1], context.concerns.get(entry.seq, ""), context.is_archived)
    return drawn(
        _row_of(entry), named, context.table_url, context.wording, task, face, in_call, impact, *reading
    )


def _impact(entry: Entry, context: CardContext) -> Markup:
    """Draw what an aimed roll's success does, and whether that has been applied."""
    applied = context.applied.get(entry.seq)
    return Markup(macros("rolls/_entries.html").impact(entry, applied, context.applies_in))


@lru_cache(maxsize=1024)  # Drawing each again would add a fifth to the table and the history.
def _item(
    row: tuple[object, ...],
    named: tuple[tuple[str, str], ...],
    table_url: str,
    wording: Wording,
    task: str,
    face: Face,
    in_call: bool,
    impact: Markup,
    stars: Stars,
    concerns: str,
    is_archived: bool,
) -> Markup:
    """Draw an item from these values alone, so that what is cached can never be out of date."""
    entry = Entry(*row)
    context = CardContext(
        dict(named), table_url, wording=wording, stars={entry.seq: stars}, is_archived=is_archived
    )
    feed = macros("rolls/_entries.html")
    facts = entry.facts
    names = context.names
    if isinstance(facts, Result) and not is_small_line(entry):
        return _roll(entry, context, task, face, in_call, impact)
    said = sentences.sentence(entry, names, task)
    if isinstance(facts, Order):
        return Markup(feed.order(entry, context, said=said, task="" if in_call else task))
    if isinstance(facts, Called):
        return Markup(
            feed.call(entry, context, said=said, asked=facts.asked, audience=context.audience(entry))
        )
    line = feed.line(
        entry,
        context,
        said=said,
        text=said if isinstance(facts, Result) else sentences.sentence(entry, names),
        brief=sentences.brief(entry, task),
        quotes=[] if isinstance(facts, Result) else quotes(entry) or ([task] if task else []),
        chapter=facts.in_story is InStory.HEADING,
        only_for="" if facts.is_story else concerns or "nobody",
        target=facts.target if isinstance(facts, Amendment) else None,
    )
    return Markup(line)


def cut(text: str, most: int) -> str:
    """Shorten text to `most` characters at the end of a word, with an ellipsis if it was longer."""
    return text if len(text) <= most else _LAST_WORD.sub("", text[:most])[: most - 1] + "…"


def _roll(entry: Entry, context: CardContext, task: str, face: Face, in_call: bool, impact: Markup) -> Markup:
    """Draw a roll's card."""
    facts = entry.facts_as(Result)
    names = context.names
    result = explain(facts, context.wording.for_task(task))
    about = [facts.rating or ""] if in_call else [sentences.subject(facts), task]
    card = macros("rolls/_entries.html").roll(
        entry,
        context,
        said=sentences.roll_sentence(entry, names, task, result),
        who=sentences.roller(entry, names),
        whose=face,
        about=about[1:] if "result" in entry.words and task else about,
        result=result.giving(entry.words["result"], facts.notation) if "result" in entry.words else result,
        sides=[side.character for side in facts.sides] if isinstance(facts, Contest) else [],
        by=sentences.thrown_by(entry, names) if isinstance(facts, Throw) and facts.by_gm else "",
        target=facts.target if isinstance(facts, Amendment) else None,
        impact=impact,
    )
    return Markup(card)


def quotes(entry: Entry) -> list[str]:
    """The words that an entry's item shows. Whatever has a page of its own shows only its title."""
    words = entry.words
    if isinstance(entry.facts, Result | Called):
        return list(words.values())
    if not entry.facts.is_quoted:
        return []
    texts = [text for name, text in words.items() if name == "title" or not entry.facts.page()]
    return [cut(text, _QUOTED) for text in texts]


def linked(sentence: str, log_url: str) -> Markup:
    """A sentence with each entry's number as a link to it."""
    link = Markup('<a href="{}{}/">#{}</a>')
    parts = ENTRY_NUMBER.split(sentence)
    return Markup().join(link.format(log_url, part, part) if n % 2 else part for n, part in enumerate(parts))
