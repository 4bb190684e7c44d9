"""An entry as JSON. It reads the same for everyone who may see it."""

from collections.abc import Sequence
from typing import Any

from campaigns import models
from campaigns.log.kinds import Names, name_of
from characters.api import character_id
from common.api import Reply
from rolls.aim_kinds import ImpactApplied
from rolls.aiming.facts import Impact
from rolls.aiming.standing import applications
from rolls.audiences import Choice, choice_of
from rolls.call_kinds import Called
from rolls.cards.sentences import Described, describe
from rolls.kinds import Coins, Order, Outcome, Result, Throw
from rules.results import FIELDS


class AimedResult(Reply):
    """What an aimed item’s success does: a `change` to a `tracker`, or a `condition`."""

    tracker: str = ""
    """Empty if the roll was at nobody, or at someone who has none."""
    change: int = 0
    """Negative for damage. Once applied, it is as the GM changed it."""
    condition: str = ""
    roll: str = ""
    faces: list[int] = []
    applied: bool


class Entry(Reply):
    """One entry of a campaign’s log. One of kind `sealed` has only `seq`, `at` and `kind`."""

    seq: int
    """Its number in the log, from 1."""
    at: str
    """The server’s time, in UTC."""
    kind: str
    """`roll`, `rejudge` and `contest` have the fields from `roll` to `rejudged`."""
    roll: str = ""
    """Tidied notation."""
    task: str = ""
    """For an answer, a re-judging, a contest or an order, that of its call or first roll."""
    faces: list[int] = []
    """In the notation’s order. For coins, 1 is heads and 0 is tails."""
    outcome: Outcome | None = None
    flipped: str = ""
    """For d2: the score after any conversion."""
    total: int = 0
    """For d2, on the scale of `flipped`, and for plain dice. For a d66, its two digits."""
    opponent: Coins | None = None
    """For an opposed d2 roll."""
    by_hand: bool = False
    """Whether the faces were typed in from real dice."""
    voided: int | None = None
    """The seq of the entry that voided it, or that withdrew an order."""
    rejudged: int | None = None
    """The seq of the entry that judged it again, and replaces it."""
    character: str = ""
    """The id of the character that it is about."""
    character_name: str = ""
    rating: str = ""
    """The name of the ability or attribute."""
    item: str = ""
    """The item that rolled it, unless the sheet is closed."""
    toward: str = ""
    """The id of the character that it was aimed at."""
    toward_name: str = ""
    result: AimedResult | None = None
    """Only if an item’s success did something."""
    seat: str | None = None
    """The seat that made it; null for the host."""
    seat_name: str = ""
    audience: Choice | None = None
    """Who sees it: everyone, one seat and the GMs, or only the GMs."""
    sentence: str = ""
    """The entry in plain words, ready for a chat."""
    revealed: int | None = None
    """The seq of the entry that showed it to the table."""
    struck: int | None = None
    """The seq of the entry that erased its words."""
    facts: dict[str, Any] = {}
    """Its other facts, as the log stores them."""
    words: dict[str, str] = {}
    """Its other free text."""


def as_replies(entries: Sequence[models.Entry], names: Names, campaign: str) -> list[Entry]:
    """Gives entries as JSON, to write with `exclude_unset`. The caller has checked who may see them."""
    applied = applications(entries)
    return [
        _as_reply(each, names, campaign, applied.get(each.entry.seq)) for each in describe(entries, names)
    ]


def _as_result(impact: Impact, applied: ImpactApplied | None) -> AimedResult:
    does = applied or impact
    if does.condition:
        return AimedResult(condition=does.condition, applied=bool(applied))
    return AimedResult(
        tracker=does.tracker, change=does.change, roll=impact.roll, faces=impact.faces, applied=bool(applied)
    )


def _aimed_fields(entry: models.Entry, campaign: str, applied: ImpactApplied | None) -> dict[str, Any]:
    """The fields that only an aimed roll has."""
    facts = entry.facts_as(Throw)
    fields: dict[str, Any] = {"item": facts.item} if facts.item else {}
    if facts.toward:
        fields["toward"] = character_id(campaign, facts.toward.character)
        fields["toward_name"] = facts.toward.character_name
    if facts.impact:
        fields["result"] = _as_result(facts.impact, applied)
    return fields


def _as_reply(described: Described, names: Names, campaign: str, applied: ImpactApplied | None) -> Entry:
    """A described log entry in the form that the API returns."""
    entry = described.entry
    left_out = ("salt", "kind", "audience", "character", "by_hand")
    facts = {name: value for name, value in entry.raw_facts.items() if name not in left_out}
    words = dict(entry.words)
    fields = {name: facts.pop(name) for name in (*FIELDS, "character_name", "rating") if name in facts}
    if isinstance(entry.facts, Result):
        words.pop("task", None)
        fields.update(
            task=described.task, by_hand=entry.facts.by_hand, voided=entry.voided, rejudged=entry.rejudged
        )
        if isinstance(entry.facts, Throw):
            fields |= _aimed_fields(entry, campaign, applied)
        if entry.facts.digits:
            fields.update(roll=entry.facts.notation, total=entry.facts.number)
    elif isinstance(entry.facts, Called):
        facts["terms"] = entry.facts.terms_in_words
    elif isinstance(entry.facts, Order):
        fields.update(task=described.task, voided=entry.voided)
    if entry.character:
        fields["character"] = character_id(campaign, entry.character)
    return Entry(
        seq=entry.seq,
        at=entry.at,
        kind=entry.kind,
        seat=entry.seat or None,
        seat_name=name_of(entry.seat, names),
        audience=choice_of(entry.audience),
        sentence=described.sentence,
        revealed=entry.revealed,
        struck=entry.struck,
        facts=facts,
        words=words,
        **fields,
    )
