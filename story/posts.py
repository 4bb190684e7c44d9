"""A post as it now stands: its newest text, with its rolls in their places."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from django.db.models import Max, Q, QuerySet
from django.db.models.functions import Lower
from django.db.models.lookups import In
from django.urls import reverse
from markupsafe import Markup

from campaigns.log.format import GMS, TABLE
from campaigns.log.kinds import Names, Relation, kinds_that, name_of
from campaigns.log.reading import numbered
from campaigns.models import Entry, Seat
from common.macros import macros
from common.markdown import Slot, bare, plain
from rolls.cards.explain import explain
from rolls.kinds import Rejudged, Result, Rolled, Said
from story.kinds import MAX_ROLLS, PostEdited, is_post
from story.markdown import commands_in, story_pieces
from world.prose import plain_text_pieces, slots_in_entries

# In plain text only a real roll stands between these.
_NO_BRACKETS = str.maketrans("⟦⟧", "[]")
_AGAINST = re.compile(r" (vs|>=) (\S+(?= B$)|.*)")  # The human scale goes without saying.


@dataclass
class Post:
    """A post's entry, with its newest edit and its rolls."""

    entry: Entry
    # The newest, if it has any.
    edit: Entry | None = None
    # By the seq of each roll as it was made, its newest judging.
    judgings: dict[int, Entry] = field(default_factory=dict)

    @property
    def rolls(self) -> list[Entry]:
        """The newest judging of each of the post's rolls."""
        return list(self.judgings.values())

    @property
    def version(self) -> Entry:
        """The entry that holds the present text: the newest edit, or else the post itself."""
        return self.edit or self.entry

    @property
    def text(self) -> str:
        """The post's present text, or nothing if it was struck."""
        return "" if self.entry.struck else self.version.words.get("text", "")

    def speaker(self, names: Names) -> str:
        """The name of the character who speaks, or else of the writer."""
        return getattr(self.entry.facts, "character_name", "") or name_of(self.entry.seat, names)

    def whispered(self, names: Names) -> str:
        """Return the label that says who can read the post, or nothing if everyone can."""
        return whisper_label(self.entry.audience, self.entry.seat, names)

    @cached_property
    def parts(self) -> list[Markup | Slot | Entry]:
        """The post's HTML, slots and rolls, in order.

        Any roll that an edit or a strike has left without a place comes last.
        """
        found: Iterable[Markup | Slot] = ()
        if self.text:
            found = self._line() if isinstance(self.version.facts, Said) else story_pieces(self.text)
        asked = commands_in(self.entry.words.get("text", "")) if self.judgings else []
        rolls = dict(enumerate(self.rolls))
        parts = list[Markup | Slot | Entry]()
        for piece in found:
            is_command = isinstance(piece, Slot) and piece.kind == "command"
            places = [n for n in rolls if asked[n : n + 1] == [piece]] if is_command else []
            parts.append(rolls.pop(places[0]) if places else piece)
        return [*parts, *rolls.values()]

    def _line(self) -> Iterator[Markup | Slot]:
        """The text as one paragraph of plain text and slots, with no Markdown."""
        yield from (Markup("<p>"), *plain_text_pieces(self.text), Markup("</p>"))

    @property
    def plain(self) -> str:
        """The post as plain text, with its rolls' results. It is the same for every reader."""

        def as_text(part: Markup | Slot | Entry) -> Markup | str:
            """One part as text. Only a roll is allowed the ⟦ ⟧ brackets."""
            if isinstance(part, Entry):
                return f"⟦{_roll_as_text(part).translate(_NO_BRACKETS)}⟧"
            if isinstance(part, Slot):
                return plain(part).translate(_NO_BRACKETS)
            return part.translate(_NO_BRACKETS)

        return bare(Markup().join(map(as_text, self.parts)))


def is_edit() -> Q:
    """The condition that an entry is a new version of its parent."""
    # As an expression, or SQLite would search the index of kinds and pass over that of parents.
    return Q(In(Lower("kind"), kinds_that(Relation.REPLACES_WORDS)))


def edits_of(post: Entry) -> QuerySet[Entry]:
    """A post's edits, in no order. They have its audience."""
    return Entry.objects.filter(is_edit(), campaign_id=post.campaign_id, parent=post.seq)


def may_edit(seat: Seat, entry: Entry) -> bool:
    """Whether this seat may edit a post. A revealed secret's words are its note's."""
    is_own_words = is_post(entry.facts) and not getattr(entry.facts, "secret", False)
    return is_own_words and seat.wrote(entry) and seat.may_play and not entry.struck


def whisper_label(audience: str, writer: str, names: Names) -> str:
    """The label that says who can read a post for this audience, or nothing for the table."""
    if audience in (TABLE, GMS):
        return "GMs only" if audience == GMS else ""
    return f"Whisper to {'the GMs' if audience == writer else name_of(audience, names)}"


def _subject(facts: Result) -> str:
    """Name what was rolled and what it was up against, which no reader should have to look up."""
    if not facts.rating:
        return facts.notation.removeprefix("sum ")
    against = _AGAINST.search(facts.roll)
    return facts.rating + (against[0] if against else "")


def _roll_as_text(roll: Entry) -> str:
    """Describe an inline roll and its result in plain text."""
    facts = roll.facts_as(Result)
    result = explain(facts)
    notes = [result.faces, result.headline, "voided" if roll.voided else ""]
    return f"{_subject(facts)}: {', '.join(filter(None, notes))}"


def read_posts(
    entries: Iterable[Entry], last_seq: int = 0, rolls: Sequence[Entry] | None = None
) -> dict[int, Post]:
    """By seq, the posts among one campaign's entries. Whoever may see a post may see all that it holds.

    A caller that has loaded the posts' `rolls` already may give them, in order.
    """
    posts = {entry.seq: Post(entry) for entry in entries if is_post(entry.facts)}
    if set(posts) <= {last_seq}:  # The log's last entry has no edits or rolls after it.
        return posts
    log = Entry.objects.filter(campaign_id=next(iter(posts.values())).entry.campaign_id)
    later = log.filter(is_edit(), parent__in=list(posts)).values("parent").annotate(last=Max("seq"))
    for edit in log.filter(seq__in=later.values("last")):
        edited = posts[edit.facts_as(PostEdited).post]
        if edit.audience == edited.entry.audience:
            edited.edit = edit
    # A roll may bring an entry for the GMs with it, and the log may note a wrong clock.
    counts = {seq: min(getattr(post.entry.facts, "rolls", 0), MAX_ROLLS) for seq, post in posts.items()}
    near = [seq + n for seq, count in counts.items() if count for n in range(1, 2 * count + 2)]
    if rolls is None:
        rolls = sorted(log.filter(seq__in=near, kind=Rolled.kind), key=lambda roll: roll.seq) if near else []
    rejudged = [roll.seq for roll in rolls if roll.rejudged]
    again = log.filter(parent__in=rejudged, kind=Rejudged.kind, rejudged=None) if rejudged else ()
    newest = {entry.parent: entry for entry in again}
    for roll in rolls:
        post = posts.get(roll.facts_as(Rolled).post or 0)
        judging = newest.get(roll.seq, roll)
        if post and judging.audience in (TABLE, post.entry.audience):
            post.judgings[roll.seq] = judging
    return posts


def holding(entries: Sequence[Entry]) -> list[Entry]:
    """The posts that these rolls, or these judgings of them, stand in. Ask `Seat.sees` before showing any."""
    if firsts := [entry.facts.first for entry in entries if isinstance(entry.facts, Rejudged)]:
        entries = [*entries, *numbered(entries[0].campaign_id, firsts)]
    seqs = [entry.facts.post for entry in entries if isinstance(entry.facts, Rolled) and entry.facts.post]
    return numbered(entries[0].campaign_id, seqs) if seqs else []


def html_of(posts: Iterable[Post], seat: Seat, *, offers: bool = True) -> dict[int, Markup]:
    """Render posts as HTML, by seq, for this seat alone. The caller has checked that it may see them."""
    parts = {}
    for post in posts:
        parts[post.entry.seq] = post.parts
    if not parts:
        return {}
    slots = {seq: [part for part in found if isinstance(part, Slot)] for seq, found in parts.items()}
    filled = slots_in_entries(slots, seat, offers)
    table_url = reverse("table", args=[seat.campaign.key])

    def draw(seq: int, part: Markup | Slot | Entry) -> Markup | str:
        """Draw one part of a post: a roll as a chip, a slot filled in, or HTML as it is."""
        if isinstance(part, Entry):
            facts = part.facts_as(Result)
            chip = macros("story/_posts.html").inline_roll
            return Markup(chip(part, table_url, _subject(facts), explain(facts)))
        return filled[seq].get(part) or plain(part) if isinstance(part, Slot) else part

    return {seq: Markup().join(draw(seq, part) for part in found) for seq, found in parts.items()}
