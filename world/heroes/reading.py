"""A campaign's heroes, as anyone who is invited may know them."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from django.db.models import QuerySet

from campaigns.access import anyone_in
from campaigns.models import Campaign
from campaigns.pictures.models import Picture as StoredPicture
from campaigns.pictures.places import ADDRESS
from campaigns.pictures.reading import webp_of
from characters.models import Character
from characters.sheets import Sheet
from common.errors import Missing, Refused
from common.markdown import bare, markdown
from common.markdown.references import rewritten
from common.pictures import Picture, read_picture
from common.secret_blocks import without_secrets
from world.front_matter import read_property
from world.heroes.sheets import known_for, sheet_in
from world.masking import masked
from world.models import Note

MAX_HEROES = 24
_LONGEST_HOOK = 200


class Hero(NamedTuple):
    # Its note's.
    key: str
    # Without the note's secrets and portrait. None if the note cannot be read as one, and `problem` says why.
    sheet: Sheet | None
    problem: str
    hook: str
    # The key of the picture that is its portrait, if any.
    picture: str
    # Who was made from it, unless they have retired.
    character: Character | None

    @property
    def name(self) -> str:
        return self.sheet.name if self.sheet else ""

    @property
    def known_for(self) -> list[str]:
        return known_for(self.sheet) if self.sheet else []

    @property
    def is_taken(self) -> bool:
        return self.character is not None


def hero_notes(campaign: Campaign) -> QuerySet[Note]:
    return Note.objects.filter(campaign=campaign, is_hero=True, removed=False).order_by("sort_key", "pk")


def _picture_in(note: Note, opened: str) -> str:
    """The key of a note's cover, or else of the first picture in its open text."""
    first = ADDRESS.search(opened)
    return note.cover or (first[1] if first else "")


def _words_of(line: str) -> str:
    """A line of Markdown as plain words, which is how a card and a sheet show it."""
    return " ".join(bare(markdown(line, as_note=True)).split())


def _hero(note: Note, campaign: Campaign, character: Character | None) -> Hero:
    opened = masked(without_secrets(note.text), anyone_in(campaign), note)
    written = rewritten(opened, lambda slot: "" if slot.kind == "picture" else slot).strip()
    try:
        sheet = sheet_in(written, title=note.title, has_attributes=campaign.has_attributes)
    except Refused as refusal:
        return Hero(note.key, None, refusal.message, "", "", character)
    sheet = replace(sheet, concept=_words_of(sheet.concept))
    described = masked(read_property(note.text, "description"), anyone_in(campaign), note)
    hook = _words_of(described)[:_LONGEST_HOOK] or sheet.concept
    return Hero(note.key, sheet, "", hook, _picture_in(note, opened), character)


def _playing(campaign: Campaign, notes: list[Note]) -> dict[str, Character]:
    """The characters in play that were made from these notes, by their keys."""
    keys = [note.played_as for note in notes if note.played_as]
    return {each.key: each for each in campaign.characters.filter(key__in=keys, retired=False)}


def hero_of(note: Note, campaign: Campaign) -> Hero:
    """Read one hero's note."""
    return _hero(note, campaign, _playing(campaign, [note]).get(note.played_as))


def heroes_in(campaign: Campaign) -> list[Hero]:
    """The heroes that can be read, taken or not, in the order of their notes' titles."""
    notes = list(hero_notes(campaign)[:MAX_HEROES])
    playing = _playing(campaign, notes)
    heroes = (_hero(note, campaign, playing.get(note.played_as)) for note in notes)
    return [hero for hero in heroes if hero.sheet]


def note_of(campaign: Campaign, key: str) -> Note:
    """A hero's note. Raises `Missing` if there is none."""
    if key.isalnum() and (note := hero_notes(campaign).filter(key=key).first()):
        return note
    raise Missing("That hero is no longer here. Pick another.")


@lru_cache(maxsize=2 * MAX_HEROES)  # A whole table opens the invite at once.
def _cropped(webp: bytes) -> Picture:
    return read_picture(webp)


def portrait_from(campaign: Campaign, picture: str) -> Picture | None:
    """Make a portrait of one of the campaign's pictures, with any covers painted in. It is slow."""
    stored = StoredPicture.objects.filter(campaign=campaign, key=picture).first() if picture else None
    webp = stored and webp_of(stored, anyone_in(campaign))
    return _cropped(webp) if webp else None


def portrait_of(campaign: Campaign, key: str) -> bytes:
    """A hero's square portrait, as WebP. Raises `Missing` if they have none."""
    if portrait := portrait_from(campaign, hero_of(note_of(campaign, key), campaign).picture):
        return portrait.webp
    raise Missing("There is no such portrait.")
