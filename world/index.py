"""Keeps `Link` rows in step with the texts that hold them. The rooms below need know nothing of it."""

from itertools import islice
from typing import Any

from django.db.models import Model
from django.db.models.signals import post_save, pre_save

from campaigns.kinds import SessionWritten, SettingChanged
from campaigns.log.format import TABLE
from campaigns.models import Entry
from characters.kinds import CharacterHanded, CharacterMade, CharacterShown, CharactersImported, SheetWritten
from characters.models import Character
from common.secret_blocks import without_secrets
from world.kinds import NoteShown
from world.links import KINDS, Kind, kind_of, names_in, refuse_hidden_titles
from world.models import Link, link_key
from world.wording import TYPED_LINK

# The kind of a link whose source is an entry's seq.
ENTRY = "entry"
# The most that one change adds, which keeps its transaction short. Further links still work.
MAX_INDEXED = 1000


def register(kind: Kind) -> None:
    ranked = sorted([*KINDS.values(), kind], key=lambda each: each.rank)
    KINDS.clear()
    KINDS.update({each.name: each for each in ranked})
    pre_save.connect(_follow_rename, kind.model)
    post_save.connect(_follow_text, kind.model)


def links_of(row: Any) -> list[Link]:
    """Not yet saved. Whoever makes rows in bulk saves these with them."""
    kind = kind_of(row)
    texts = [getattr(row, field) for field in (*kind.texts, *kind.gm_texts)]
    every = dict.fromkeys(name for text in texts for name in names_in(text))
    opened = dict.fromkeys(
        name for text in texts[: len(kind.texts)] for name in names_in(without_secrets(text))
    )
    source = {"campaign_id": row.campaign_id, "kind": kind.name, "source": str(getattr(row, kind.key))}
    return [
        Link(**source, name=name, secret=name not in opened) for name in islice(opened | every, MAX_INDEXED)
    ]


def _follow_text(instance: Any, created: bool, update_fields: Any, raw: bool, **signal: Any) -> None:
    kind = kind_of(instance)
    if raw or (update_fields and not update_fields & {*kind.texts, *kind.gm_texts}):
        return
    new = {link.name: link for link in links_of(instance)}
    if not created:
        source = str(getattr(instance, kind.key))
        stored = Link.objects.filter(campaign_id=instance.campaign_id, kind=kind.name, source=source)
        was = dict(stored.values_list("name", "secret"))
        if gone := was.keys() - new.keys():
            stored.filter(name__in=gone).delete()
        for secret in (True, False):
            if turned := [
                name for name, link in new.items() if was.get(name, secret) != link.secret == secret
            ]:
                stored.filter(name__in=turned).update(secret=secret)
        new = {name: link for name, link in new.items() if name not in was}
    Link.objects.bulk_create(new.values(), ignore_conflicts=True)


def _follow_rename(sender: type[Model], instance: Any, update_fields: Any, **signal: Any) -> None:
    """Only the links that were already written go on leading to it, so its old name is free for another."""
    kind = kind_of(instance)
    if not update_fields or kind.title not in update_fields:
        return
    old = link_key(sender._base_manager.values_list(kind.title, flat=True).get(pk=instance.pk))
    if old != link_key(getattr(instance, kind.title)):
        links = list(Link.objects.filter(campaign_id=instance.campaign_id, name=old, renamed=""))
        for link in links:
            link.pk, link.renamed = None, instance.key
        Link.objects.bulk_create(links, ignore_conflicts=True)


def follow_post(post: Entry, text: str) -> None:
    """A post mentions what its newest text links."""
    source, names = {"campaign_id": post.campaign_id, "kind": ENTRY, "source": str(post.seq)}, names_in(text)
    Link.objects.filter(**source).exclude(name__in=names).delete()
    Link.objects.bulk_create((Link(**source, name=name) for name in names), ignore_conflicts=True)


def follow_entry(instance: Entry, created: bool, update_fields: Any, raw: bool, **signal: Any) -> None:
    """A Show mentions its note, and a struck post mentions nothing. A refusal undoes the entry."""
    if raw:
        return
    entry, facts = instance, instance.facts
    source = {"campaign_id": entry.campaign_id, "kind": ENTRY, "source": str(entry.seq)}
    if not created:
        if facts.look == "say" and entry.struck:
            Link.objects.filter(**source).delete()
    elif isinstance(facts, SessionWritten | SettingChanged | SheetWritten):
        if "|" in (text := " ".join(entry.words.values())):
            refuse_hidden_titles(
                entry.campaign.seats.get(key=entry.seat), text, entry.audience, field=facts.field
            )
    elif isinstance(facts, NoteShown):
        Link.objects.create(**source, name="", renamed=facts.note)
    elif isinstance(facts, CharacterShown | CharacterHanded) or (
        isinstance(facts, CharacterMade) and "|" in entry.words.get("notes", "")
    ):
        _check_sheets(entry, [facts.character])
    elif isinstance(facts, CharactersImported):
        keys = [each.character for each in facts.characters]
        _check_sheets(entry, keys)
        sheets = Character.objects.filter(campaign_id=entry.campaign_id, key__in=keys, notes__contains="[[")
        Link.objects.bulk_create(islice((link for each in sheets for link in links_of(each)), MAX_INDEXED))


def _check_sheets(entry: Entry, keys: list[str]) -> None:
    """Sheets that have come before the table. One from elsewhere may link to things that stayed there."""
    if entry.audience != TABLE or getattr(entry.facts, "face_only", False):
        return
    sheets = Character.objects.filter(campaign_id=entry.campaign_id, key__in=keys, face_only=False)
    found = list(sheets.filter(notes__contains="|").values_list("name", "notes"))
    # All in one check, since there may be a thousand sheets.
    links = dict.fromkeys(link[0] for _, notes in found for link in TYPED_LINK.finditer(notes) if link[2])
    if links:
        refuse_hidden_titles(
            entry.campaign.seats.get(key=entry.seat),
            " ".join(islice(links, 10 * MAX_INDEXED)),
            TABLE,
            field="shown",
            where="a sheet’s notes" if found[1:] else f"{found[0][0]}’s notes",
            unmade=isinstance(entry.facts, CharacterShown),
        )
