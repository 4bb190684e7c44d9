"""What a few words find for one reader. Only what they may read is matched, quoted or ranked."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple
from urllib.parse import quote_plus

from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Coalesce
from django.urls import reverse

from campaigns.access import names
from campaigns.log.search import Wanted, newest
from campaigns.log.visibility import in_the_history
from campaigns.models import Entry, Seat
from characters.models import Character
from common.secret_blocks import without_secrets
from common.text import fold, natural_key
from history.filters import Filters, shows
from rolls.cards.sentences import describe
from rolls.kinds import Said
from scenes.models import Scene
from story.kinds import Posted, PostEdited, Version
from story.posts import is_edit
from world import excerpts
from world.index import ENTRY
from world.links import Thing
from world.renames import Renames
from world.wording import bare_words

MOST = 20
MOST_ENTRIES = 5
# The search of the whole history is a link away.
RECENT_ENTRIES = 2000
_SNIPPET = 120

Kind = Literal["character", "note", "scene", "entry"]


class Result(NamedTuple):
    kind: Kind
    title: str
    url: str
    snippet: str = ""


class _Match(NamedTuple):
    kind: Kind
    key: str
    title: str
    text: str = ""


def find(seat: Seat, typed: str) -> list[Result]:
    """Find whatever holds every word: first by its title, then by its text, then in the history."""
    Filters.sent({"q": typed})  # Refuses what the search of the history would.
    words = re.sub('["“”„]', " ", fold(typed)).split()  # Only the history's own search knows phrases.
    if not words:
        return []
    notes = (_Match("note", *found) for found in excerpts.notes_with(seat, words, "key", "title"))
    matches = [*_characters(seat, words), *notes, *_scenes(seat, words)]
    best = sorted(matches, key=lambda match: _rank(fold(match.title), words))[:MOST]
    renames = Renames(seat, [each.key for each in best])
    quotes = excerpts.quotes_from(seat, [each.key for each in best if each.kind == "note"], words, renames)
    results = []
    for kind, key, title, text in best:
        url = Thing(kind, key, title).url(seat.campaign.key)
        quote = quotes.get(key) if kind == "note" else None
        if quote and quote.is_long and (word := next(filter(fold(quote.words).__contains__, words), "")):
            url += f"?find={quote_plus(word)}#found"
        said = quote.words if quote else bare_words(renames.followed_in(text, kind, key))
        results.append(Result(kind, title, url, _snippet(said, words)))
    return [*results, *_entries(seat, words)]


def _rank(title: str, words: list[str]) -> tuple[bool, bool, int, int, str]:
    """Return a sort key that puts the titles that match best first."""
    whole = " ".join(words)
    at_starts = sum(f" {word}" in f" {title}" for word in words)
    return (
        title != whole,
        not title.startswith(whole),
        -sum(word in title for word in words),
        -at_starts,
        natural_key(title),
    )


def _holds(words: list[str], texts: Iterable[str]) -> bool:
    """Whether every one of the folded words occurs somewhere in these texts."""
    folded = fold(" ".join(texts))
    return all(word in folded for word in words)


def _characters(seat: Seat, words: list[str]) -> Iterator[_Match]:
    """Yield the characters, but for extras, whose visible name, concept and tags hold the words."""
    characters = Character.objects.visible_to(seat).filter(extra=False)
    for each in characters.values_list("key", "name", "concept", "tags", "face_only", named=True):
        about = [each.concept, each.tags] if seat.is_gm or not each.face_only else []
        if _holds(words, [each.name, *about]):
            yield _Match("character", each.key, each.name, " · ".join(filter(None, about)))


def _scenes(seat: Seat, words: list[str]) -> Iterator[_Match]:
    """Yield the visible scenes that hold all the words. Only a GM's search reads their secrets."""
    for key, title, text in (
        Scene.objects.visible_to(seat).order_by("pk").values_list("key", "title", "words")
    ):
        text = text if seat.is_gm else without_secrets(text)
        if _holds(words, [title, bare_words(text)]):
            yield _Match("scene", key, title, text)


def _entries(seat: Seat, words: list[str]) -> Iterator[Result]:
    """Search the recent history.

    A task is found in the entry that holds it, not again in each that borrows it.
    """
    known = names(seat.campaign_id)
    entries = in_the_history(seat)
    # Counted among those that this seat sees, so that hidden ones push none out of reach.
    seen = entries.order_by("-seq").values_list("seq", flat=True)
    first = next(iter(seen[RECENT_ENTRIES - 1 : RECENT_ENTRIES]), 1)
    # A note is found as it stands, not again by each edit.
    entries = entries.filter(*(shows(word, known) for word in words)).exclude(kind__startswith="note.")
    # So is a post.
    edits = Entry.objects.filter(campaign_id=seat.campaign_id, seq__gt=OuterRef("seq"))
    edits = edits.filter(is_edit(), parent=Coalesce(OuterRef("parent"), OuterRef("seq")))
    entries = entries.exclude(Q(kind__in=[Said.kind, Posted.kind, PostEdited.kind]) & Exists(edits))
    found = newest(Wanted(entries, first, seat.campaign.seq), MOST_ENTRIES)
    seqs = {each.seq: each.facts.post if isinstance(each.facts, PostEdited) else each.seq for each in found}
    renames = Renames(seat, [str(seq) for seq in seqs.values()])
    for entry, _, sentence in describe(found, known) if found else ():
        said = " ".join(text for text in entry.words.values() if text not in sentence)
        seq = seqs[entry.seq]
        if isinstance(entry.facts, Version):
            said = bare_words(renames.followed_in(said, ENTRY, str(seq)))
        yield Result(
            "entry", sentence, reverse("entry", args=[seat.campaign.key, seq]), _snippet(said, words)
        )


def _snippet(text: str, words: list[str]) -> str:
    """Quote a text from a few words before the first match.

    Folding keeps the spaces, so words can be counted in it.
    """
    folded = fold(text)
    at = min((folded.find(word) for word in words if word in folded), default=0)
    skipped = max(folded.count(" ", 0, at) - 4, 0)
    rest = text.split(maxsplit=skipped)[-1] if text.strip() else ""
    return ("…" if skipped else "") + (rest if len(rest) <= _SNIPPET else f"{rest[:_SNIPPET]}…")
