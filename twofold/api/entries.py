"""An entry as JSON. It reads the same for everyone who may see it."""

from typing import Any

from campaigns.log.format import GMS, ROLLS, TABLE
from campaigns.log.kinds import Names, name_of
from campaigns.models import Entry
from rolls.feed.sentences import sentence
from rules.results import FIELDS

# Named as a roll asks for them. Any other audience is one seat and the GMs.
_AUDIENCES = {TABLE: "table", GMS: "blind"}
_NAMED = ("character_name", "rating")
_LEFT_OUT = ("salt", "kind", "audience", "character", "by_hand")


def character_id(campaign: str, character: str) -> str:
    """A character's key is unique only within its campaign."""
    return campaign + character


def keys_in(character: str) -> tuple[str, str]:
    """The campaign's key and the character's, from a character's id."""
    return character[:12], character[12:]


def as_json(entry: Entry, names: Names, campaign: str) -> dict[str, Any]:
    """The caller has checked who may see the entry."""
    facts = {name: value for name, value in entry.raw_facts.items() if name not in _LEFT_OUT}
    words = entry.words
    shown: dict[str, Any] = {"seq": entry.seq, "at": entry.at, "kind": entry.kind}
    if entry.kind in ROLLS:
        shown |= {name: facts.pop(name) for name in FIELDS if name in facts}
        shown |= {"task": words.pop("task", ""), "by_hand": "by_hand" in entry.raw_facts}
        shown |= {"voided": entry.voided, "rejudged": entry.rejudged}
    if entry.character:
        shown["character"] = character_id(campaign, entry.character)
    shown |= {name: facts.pop(name) for name in _NAMED if name in facts}
    return shown | {
        "seat": entry.seat or None,
        "seat_name": name_of(entry.seat, names),
        "audience": _AUDIENCES.get(entry.audience, "gm"),
        "sentence": sentence(entry, names),
        "revealed": entry.revealed,
        "struck": entry.struck,
        "facts": facts,
        "words": words,
    }


def sealed(entry: Entry) -> dict[str, Any]:
    """What every member may know of an entry: that it exists."""
    return {"seq": entry.seq, "at": entry.at, "kind": "sealed"}
