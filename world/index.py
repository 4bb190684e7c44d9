"""Keeps `Link` rows in step with the texts that hold them, and does the gate's work on links."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby, islice
from typing import Any

from campaigns.access import anyone_in
from campaigns.log.format import GMS
from campaigns.log.kinds import InStory
from campaigns.models import Entry, Seat
from common import db
from common.secret_blocks import without_secrets
from world import excerpts, pictures
from world.links import KINDS, kind_of, links_in, named, names_in, renames_in
from world.models import Link, Note
from world.reveals import knowing
from world.reveals.keys import keyed_secrets
from world.targets import endings_of, link_key, name_in
from world.threads import listing

# The kind of a link whose source is an entry's seq.
ENTRY = "entry"
# The most different names that one change adds, which keeps its transaction short. Further links still work.
MAX_INDEXED = 5000


def hidden_target(writer: Seat, text: str, before: str, readers: str, unmade: bool, as_note: bool) -> str:
    """The target of a new `[[target|other words]]` that its readers may not know, if there is one."""
    if readers in (GMS, writer.key) or not ("|" in text or as_note):
        return ""
    had = {name_in(link.target) for link in links_in(before, as_note=as_note) if link.words}
    targets = {name_in(link.target): link.target for link in links_in(text, as_note=as_note) if link.words}
    if not (new := targets.keys() - had - {""}):
        return ""
    renames = Link.objects.filter(campaign_id=writer.campaign_id, name__in=new).exclude(renamed="")
    known = named(anyone_in(writer.campaign, readers), new, renames.values_list("name", "renamed"))
    meant = named(writer, new)
    for name in sorted(new):
        if name not in known:
            # Of a player's, only what they may see, so that a refusal tells them nothing.
            if name in meant or (writer.is_gm and unmade):
                return targets[name]
        elif known[name].by_player and name in meant and not meant[name].by_player:
            return targets[name]
    return ""


def _is_indexed(row: Any) -> bool:
    """Whether the row is of a kind whose links are recorded."""
    return any(isinstance(row, kind.model) for kind in KINDS.values())


def secrecy_of_links(row: Any) -> dict[str, bool]:
    """Each name that a row's texts link to, with whether only GMs can read every link to it."""
    kind = kind_of(row)
    texts = [getattr(row, field) for field in (*kind.texts, *kind.gm_texts)]
    open_texts = [without_secrets(text) for text in texts[: len(kind.texts)]]
    names = {text: names_in(text, row) for text in {*texts, *open_texts}}
    every = dict.fromkeys(name for text in texts for name in names[text])
    opened = dict.fromkeys(name for text in open_texts for name in names[text])
    return {name: name not in opened for name in islice(opened | every, MAX_INDEXED)}


def links_of(row: Any) -> list[Link]:
    """The unsaved `Link` rows for a row's texts. Whoever makes rows in bulk saves these with them."""
    kind = kind_of(row)
    source = {"campaign_id": row.campaign_id, "kind": kind.name, "source": str(getattr(row, kind.key))}
    return [Link(**source, name=name, secret=secret) for name, secret in secrecy_of_links(row).items()]


def _insert(links: Iterable[tuple[Any, str, bool]]) -> None:
    """Save links, each given as its row, name and secrecy. Django would take five times as long."""
    values = []
    for row, own in groupby(links, lambda link: link[0]):
        kind = kind_of(row)
        values += [(row.campaign_id, kind.name, str(getattr(row, kind.key)), *link[1:]) for link in own]
    if values:
        db.run_for_each(
            "INSERT INTO world_link (campaign_id, kind, source, name, secret, renamed)"
            " VALUES (%s, %s, %s, %s, %s, '') ON CONFLICT DO NOTHING",
            values,
        )


def rehearse(row: Any, before: str = "") -> None:
    """Read a row's texts as indexing them will, so that it is remembered once the lock is taken."""
    if isinstance(row, Note):
        secrecy_of_links(row)
        pictures.changed_fields(row)
        excerpts.excerpt_fields(row.text)
        listing.thread_fields(row.text)
        for text in (before, row.text):
            keyed_secrets(text)


def add(rows: Sequence[Any]) -> None:
    """Saves the links in the texts of new rows, and the excerpts of new notes."""
    links = ((row, *link) for row in rows if _is_indexed(row) for link in secrecy_of_links(row).items())
    _insert(islice(links, MAX_INDEXED))
    for row in rows:
        if isinstance(row, Note):
            pictures.follow_text(row)
            excerpts.follow_text(row)
            listing.follow_text(row)


def follow(row: Any, before: Mapping[str, Any]) -> None:
    """Brings the links up to date with a row whose fields held `before`."""
    if isinstance(row, Entry):
        if row.struck and row.facts.in_story is InStory.POST:
            follow_post(row, "")
    elif _is_indexed(row):
        kind = kind_of(row)
        if kind.title in before:
            _follow_rename(row, link_key(before[kind.title]), link_key(getattr(row, kind.title)))
        if "path" in before:
            for name in endings_of(before["path"]) - endings_of(row.path):
                _follow_rename(row, name, "")
        kept = _links_kept(row, before["path"].rpartition("/")[0]) if "path" in before else []
        if before.keys() & {"path", *kind.texts, *kind.gm_texts}:
            _follow_text(row)
        Link.objects.bulk_create(kept, ignore_conflicts=True)
        if isinstance(row, Note) and "text" in before:
            knowing.follow_text(row, before["text"])
            pictures.follow_text(row)
            excerpts.follow_text(row)
            listing.follow_text(row)


def _follow_text(row: Any) -> None:
    """Make a row's stored links match those now in its text."""
    kind = kind_of(row)
    new = secrecy_of_links(row)
    stored = Link.objects.filter(campaign_id=row.campaign_id, kind=kind.name, source=getattr(row, kind.key))
    was = dict(stored.values_list("name", "secret"))
    if gone := was.keys() - new.keys():
        stored.filter(name__in=gone).delete()
    for secret in (True, False):
        if turned := [name for name, now in new.items() if was.get(name, secret) != now == secret]:
            stored.filter(name__in=turned).update(secret=secret)
    _insert((row, name, secret) for name, secret in new.items() if name not in was)


def _follow_rename(row: Any, old: str, new: str) -> None:
    """Keeps the links to a row's old name leading to it.

    Only the links that were already written go on leading to it, so its old name is free for another.
    """
    if old != new:
        links = list(Link.objects.filter(campaign_id=row.campaign_id, name=old, renamed=""))
        for link in links:
            link.pk = None
            link.renamed = row.key
        Link.objects.bulk_create(links, ignore_conflicts=True)


def _links_kept(note: Note, old_folder: str) -> list[Link]:
    """The unsaved rows that keep a moved note's links, such as `[[../Mill]]`, leading where they did."""
    targets = {link.target for link in links_in(note.text, as_note=True)}
    names = ((name_in(target, old_folder), name_in(target, note.folder)) for target in targets)
    changed = {old: new for old, new in names if old != new}
    if not changed:
        return []
    renamed = renames_in(note.campaign_id, "note", [note.key]).filter(name__in=changed)
    files = Note.objects.filter(campaign_id=note.campaign_id, removed=False, path_key__in=changed)
    meant = dict([*renamed.values_list("name", "renamed"), *files.values_list("path_key", "key")])
    links = {link.name: link for link in links_of(note)}
    kept = {changed[old]: key for old, key in meant.items() if changed[old] in links}
    for name, key in kept.items():
        links[name].renamed = key
    return [links[name] for name in kept]


def follow_post(post: Entry, text: str) -> None:
    """Makes a post's `Link` rows match its newest text."""
    source = {"campaign_id": post.campaign_id, "kind": ENTRY, "source": str(post.seq)}
    names = names_in(text)
    Link.objects.filter(**source).exclude(name__in=names).delete()
    Link.objects.bulk_create((Link(**source, name=name) for name in names), ignore_conflicts=True)


def follow_show(show: Entry, note: str) -> None:
    """Records that an entry which shows a note mentions that note."""
    Link.objects.create(campaign_id=show.campaign_id, kind=ENTRY, source=str(show.seq), name="", renamed=note)
