"""What pages take for granted about an entry, because the services that write one make sure of it."""

import orjson

from campaigns.log.amend import AMENDMENTS
from campaigns.log.format import ROLLS, RawFacts
from campaigns.log.kinds import KINDS
from characters.models import RATINGS
from common import text
from common.errors import Refused
from rules.notation import parse_rating
from twofold.archives.shapes import FACTS

_MOST_WORDS = 4
_SHORT_WORDS = ("task", "changed", "reason")
_EARLIER = ("target", "first", "after_fumble", "fumble", "asked_in")
# The facts that pages take to mean an entry of these kinds.
_ONLY_IN = {
    "outcome": ROLLS,
    "faces": ROLLS,
    "target": tuple(AMENDMENTS),
    "first": ("rejudge",),
    "sides": ("contest",),
    "order": ("order",),
}
_ROW_CHANGES = ("sheet.add", "sheet.edit", "sheet.remove")


def check_facts(seq: int, facts: RawFacts, facts_text: str) -> None:
    kind = facts["kind"]
    if kind not in KINDS:
        raise Refused(f"This version of Twofold does not know its kind, {kind[:40]!r}.")
    # A repeated name would read differently in a database's JSON functions.
    try:
        plain = orjson.dumps(facts, option=orjson.OPT_STRICT_INTEGER).decode() == facts_text
    except orjson.JSONEncodeError:
        plain = False
    if not plain:
        raise Refused("Its facts are not written as Twofold writes them.")
    FACTS.validate_python(facts)
    for name, kinds in _ONLY_IN.items():
        if (name in facts) != (kind in kinds):
            raise Refused(f"It {'cannot' if name in facts else 'must'} have “{name}”, as a “{kind}” entry.")
    # A call's own entries hold its key; a roll holds the seq of the call that it answers.
    call = facts.get("call")
    if isinstance(call, str) != kind.startswith("call"):
        raise Refused("Its “call” is of the wrong type.")
    if any(isinstance(other, int) and other >= seq for other in (call, *map(facts.get, _EARLIER))):
        raise Refused("It refers to an entry that does not come before it.")
    if ("character" in facts) != ("character_name" in facts):
        raise Refused("It must have both “character” and “character_name”, or neither.")
    if kind in _ROW_CHANGES:
        _check_row_change(facts)


def _check_row_change(facts: RawFacts) -> None:
    """A recap compares a rating's values."""
    if "row_kind" not in facts or (facts["row_kind"] in RATINGS) != ("rating" in facts):
        raise Refused("It does not say which row changed.")
    if "rating" in facts and facts.get("field", "value") == "value":
        for end in (facts[name] for name in ("before", "after") if name in facts):
            if not isinstance(value := end.get("value") if isinstance(end, dict) else end, str):
                raise Refused("It does not give the rating’s value.")
            parse_rating(value)


def check_words(kind: str, words: RawFacts) -> None:
    if len(words) > _MOST_WORDS or not all(isinstance(written, str) for written in words.values()):
        raise Refused("Its words are not a few pieces of text.")
    if kind == "say" and words and "text" not in words:
        raise Refused("It says nothing.")
    for name, written in words.items():
        limit = text.LINE if kind == "say" or name in _SHORT_WORDS else text.PAGE
        if name != "salt" and text.clean(written, field="words", limit=limit, label="Its text") != written:
            raise Refused("Its words have stray spaces or line breaks.")
