"""Any entry as one plain sentence: for the feed's lines, screen readers, copying and chat."""

from campaigns.log.format import ROLLS, RawFacts
from campaigns.log.kinds import Names, name_of
from campaigns.models import Entry
from common.text import listed
from rolls.feed.explain import Explained, explain


def _order(facts: RawFacts, names: Names) -> str:
    return f"Order by {facts['rating']}: " + ", ".join(
        f"{side['character_name']} {side['total']} {side['flipped'][-1]}{' (by hand)' * ('by_hand' in side)}"
        for side in facts["order"]
    )


def roller(entry: Entry, names: Names) -> str:
    facts = entry.raw_facts
    return str(facts.get("character_name") or name_of(facts.get("roller", entry.seat), names))


def subject(facts: RawFacts) -> str:
    """What was rolled."""
    if "sides" in facts:
        other = facts["sides"][1]
        return f"{facts['rating']} against {other['character_name']}’s {other['rating']}"
    return str(facts.get("rating") or facts["roll"])


def roll_sentence(entry: Entry, names: Names, explained: Explained) -> str:
    facts, task = entry.raw_facts, entry.words.get("task")
    notes = [
        facts["roll"] if facts.get("rating") else "",
        listed([str(die.face) for die in explained.dice]),
        "entered by hand" if "by_hand" in facts else "",
        "re-judged" if entry.kind == "rejudge" else "",
        "voided" if entry.voided else "since re-judged" if entry.rejudged else "",
    ]
    detail = "; ".join(filter(None, notes))
    return (
        f"{roller(entry, names)} rolled {subject(facts)}{f' for “{task}”' if task else ''}: "
        f"{explained.headline}{f' ({detail})' if detail else ''}."
    )


def sentence(entry: Entry, names: Names) -> str:
    """Of the words, it holds only a roll's task."""
    if entry.kind in ROLLS:
        return roll_sentence(entry, names, explain(entry.raw_facts))
    if entry.kind == "order":
        return _order(entry.raw_facts, names)
    return f"{name_of(entry.seat, names)} {entry.facts.sentence(names)}"
