"""What mentions a note or a character, and the game sessions in which it appeared."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Coalesce

from campaigns.log.columns import among_others
from campaigns.log.format import TABLE
from campaigns.log.kinds import KINDS as ENTRY_KINDS
from campaigns.log.kinds import MAX_SEQ
from campaigns.models import Entry, GameSession, Seat
from campaigns.models.entries import NAMES_OTHERS
from characters.kinds import AboutSheet, CharactersImported
from characters.models import Character
from common.secret_blocks import without_secrets
from common.text import counted, natural_key
from world.index import ENTRY
from world.kinds import NoteShown
from world.links import KINDS, Thing, kind_of, links_in, named, things
from world.models import Link, Note
from world.targets import endings_of, link_key, name_in

# By kind, the keys of the things whose texts link to something.
Sources = dict[str, set[str]]


class Appearance(NamedTuple):
    session: GameSession
    how: str


def sources_of(seat: Seat, subject: Note | Character) -> Sources:
    """Finds the texts that link to a note or character.

    They are not yet checked against what this seat may read.
    """
    titles = [subject.title, *subject.aliases] if isinstance(subject, Note) else [subject.name]
    names = {link_key(title) for title in titles}
    paths = endings_of(subject.path) - names if isinstance(subject, Note) else set()
    fields = ("kind", "source", "name", "renamed", "secret")
    # Each half has an index of its own, which starts with the campaign.
    here = {"campaign_id": seat.campaign_id}
    links = Link.objects.filter(Q(**here, name__in=names | paths) | Q(**here, renamed=subject.key))
    leads: dict[tuple[str, str, str], set[str]] = defaultdict(set)
    for kind, source, name, renamed, secret in links.values_list(*fields):
        if seat.is_gm or not secret:
            leads[kind, source, name].add(renamed)
    if not seat.is_gm:
        _drop_guessed_paths(seat, leads, paths)
    # A link that was written for an earlier bearer of this name still leads there.
    earlier = {(name, key) for (*_, name), keys in leads.items() for key in keys - {"", subject.key}}
    taken = named(seat, {name for name, _ in earlier}, earlier) if earlier else {}
    sources: Sources = defaultdict(set)
    for (kind, source, name), keys in leads.items():
        if name not in taken or taken[name].key not in keys - {subject.key}:
            sources[kind].add(source)
    sources[kind_of(subject).name].discard(subject.key)
    if isinstance(subject, Note) and subject.author:
        _drop_masked(seat, sources, {name for *_, name in leads})
    return sources


def _drop_guessed_paths(seat: Seat, leads: dict[tuple[str, str, str], set[str]], paths: set[str]) -> None:
    """Leaves out the links by path that no GM's note or scene holds, since those lead a player nowhere."""
    by_path = [(kind, source, name) for kind, source, name in leads if name in paths and kind != "scene"]
    notes = Note.objects.visible_to(seat).filter(author="", key__in={source for _, source, _ in by_path})
    gms_notes = set(notes.values_list("key", flat=True))
    for kind, source, name in by_path:
        if kind != "note" or source not in gms_notes:
            del leads[kind, source, name]


def _drop_masked(seat: Seat, sources: Sources, names: set[str]) -> None:
    """Leaves out the texts in which these names are only masked targets, which never mean a player's note."""
    for kind in KINDS.values():
        keys = sources.get(kind.name)
        for row in filter(kind.masks, kind.visible(seat).filter(key__in=keys)) if keys and kind.title else ():
            text = "\n\n".join(getattr(row, field) for field in kind.texts)
            links = links_in(text if seat.is_gm else without_secrets(text), as_note=True)
            if not any(name_in(link.target) in names and not link.words for link in links):
                sources[kind.name].discard(row.key)


def backlinks(seat: Seat, sources: Sources) -> list[Thing]:
    """The things among these sources that the seat may read, sorted by title."""
    found: list[Thing] = []
    for kind in KINDS.values():
        if kind.title and (keys := sources.get(kind.name)):
            found += things(kind, (kind.readable or kind.visible)(seat).filter(key__in=keys))
    return sorted(found, key=lambda thing: natural_key(thing.title))


def _was_in_play(seat: Seat, character: Character) -> Q:
    """The condition that the seat saw a character act in a game session, or stand in one of its scenes."""
    bookkeeping = [
        name for name, kind in ENTRY_KINDS.items() if issubclass(kind, AboutSheet | CharactersImported)
    ]
    during = Q(seq__gte=OuterRef("first"), seq__lte=Coalesce(OuterRef("last"), MAX_SEQ))
    entries = Entry.objects.visible_to(seat).filter(during, voided=None).exclude(kind__in=bookkeeping)
    # Only open ones, since a GM's entries also name the cast of scenes that are being prepared.
    named = entries.filter(NAMES_OTHERS, others__contains=among_others(character.key), audience=TABLE)
    return Q(Exists(entries.filter(character=character.key))) | Q(Exists(named))


def appearances(
    seat: Seat, subject: Note | Character, sources: Sources, *, until: int = MAX_SEQ, most: int = MAX_SEQ
) -> list[Appearance]:
    """The newest game sessions in which a note or character appeared, and how, of those begun by a seq."""
    seqs = [int(seq) for seq in sources.get(ENTRY, ())]
    summaries = sources.get("session", set())
    if isinstance(subject, Note) and not seqs and not summaries:
        return []
    entries = Entry.objects.visible_to(seat)
    sessions = seat.campaign.game_sessions.filter(first__lte=until).defer("summary").order_by("-first")
    played = set[int]()
    if isinstance(subject, Character):
        played.update(sessions.filter(_was_in_play(seat, subject)).values_list("number", flat=True)[:most])
    kinds = dict(entries.filter(seq__in=seqs).order_by("seq").values_list("seq", "kind")) if seqs else {}
    seen = list(kinds)
    found: list[Appearance] = []
    for session in sessions if seen or summaries else sessions.filter(number__in=played):
        within = seen[bisect_left(seen, session.first) : bisect_right(seen, session.last or MAX_SEQ)]
        posts = sum(kinds[seq] != NoteShown.kind for seq in within)
        ways = {
            "in play": session.number in played,
            "shown": posts < len(within),
            counted(posts, "post"): posts,
            "summary": str(session.number) in summaries,
        }
        if how := ", ".join(way for way, happened in ways.items() if happened):
            found.append(Appearance(session, how))
        if len(found) == most:
            break
    return found
