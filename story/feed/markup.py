"""Entries as the feed's items. A post's depends on its reader, and any other is a card or a line."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from markupsafe import Markup

from campaigns.kinds import Struck
from campaigns.log.kinds import Names
from campaigns.models import Entry, Seat
from common.macros import macros
from common.text import LINE
from rolls.cards import markup as cards
from rolls.cards import sentences
from story.feed.bookkeeping import players_concerned
from story.feed.told import told_in
from story.kinds import in_character, is_post
from story.posts import Post, html_of, may_edit, read_posts
from story.stars.counting import stars_for
from world.handouts import shared_to_be_shown

FEED_LENGTH = 20


@dataclass(frozen=True)
class FeedContext:
    """What some items of one reader's feed are drawn with, read for all of them at once."""

    cards: cards.CardContext
    posts: Mapping[int, Post] = field(default_factory=dict)
    html: Mapping[int, Markup] = field(default_factory=dict)
    reader: Seat | None = None
    told: Mapping[int, Markup] = field(default_factory=dict)
    # The seqs of entries that have no item, because the next one says the same.
    repeated: set[int] = field(default_factory=set)

    @classmethod
    def of(cls, entries: Sequence[Entry], names: Names, seat: Seat, asked: Iterable[str] = ()) -> Self:
        """Reads it for these entries. `asked` are more characters whose faces are wanted."""
        posts = read_posts(entries, last_seq=seat.campaign.seq)
        faced = [post.entry for post in posts.values()]
        for_cards = cards.CardContext.of(entries, names, seat, asked, faced, stars_for(seat, entries, names))
        return cls(for_cards, posts, html_of(posts.values(), seat), seat)

    @classmethod
    def of_story(cls, entries: Sequence[Entry], names: Names, seat: Seat, asked: Iterable[str] = ()) -> Self:
        """Reads it with what only the table's story shows: handouts, summaries and whose sheet changed."""
        context = cls.of(entries, names, seat, asked)
        for_cards = replace(context.cards, concerns=players_concerned(entries))
        repeated = shared_to_be_shown(entries, seat)
        return replace(context, cards=for_cards, told=told_in(entries, seat), repeated=repeated)


def items(entries: Iterable[Entry], names: Names, seat: Seat) -> list[Markup]:
    """Draw entries for the feed, where a strike that is one of many has an empty item."""
    entries = list(entries)
    context = FeedContext.of_story(entries, names, seat)
    return [
        Markup() if isinstance(entry.facts, Struck) and entry.facts.bulk else item(entry, context)
        for entry in entries
    ]


def every_item(entries: Iterable[Entry], names: Names, seat: Seat) -> list[Markup]:
    """Draw an item for each entry, bulk strikes included. The caller has checked who may see the entries."""
    entries = list(entries)
    context = FeedContext.of(entries, names, seat)
    return [item(entry, context) for entry in entries]


def item(entry: Entry, context: FeedContext) -> Markup:
    """Draws any entry as one item of the feed."""
    if entry.seq in context.repeated:
        return Markup()
    if is_post(entry.facts):
        return _post(context.posts.get(entry.seq) or Post(entry), context)
    if entry.seq in context.told and entry.facts.is_story:
        said = sentences.sentence(entry, context.cards.names)
        return Markup(macros("story/_told.html").told(entry, context.cards, said, context.told[entry.seq]))
    return cards.item(entry, context.cards)


def _post(post: Post, context: FeedContext) -> Markup:
    """Draw one post as an item of the feed."""
    entry = post.entry
    who = post.speaker(context.cards.names)
    to = post.whispered(context.cards.names)
    said = f"{who} ({to})" if to else who
    drawn = macros("story/_posts.html").post(
        post,
        context.cards,
        html=context.html.get(entry.seq, ""),
        said=f"{said}: {cards.cut(' '.join(post.plain.split()), LINE) or 'a picture'}",
        who=who,
        to=to,
        ooc=not in_character(entry.facts),
        may_edit=context.reader is not None and may_edit(context.reader, entry),
    )
    return Markup(drawn)


def quotes(entry: Entry) -> list[str]:
    """The words that an entry's item shows."""
    return list(entry.words.values()) if is_post(entry.facts) else cards.quotes(entry)
