"""Any entry as one plain sentence: for the feed's lines, screen readers, copying and chat."""

from campaigns import sentences as campaign_sentences
from campaigns.log.format import ROLLS, Facts
from campaigns.models import Entry
from campaigns.sentences import Names, Sentence, name_of
from campaigns.text import listed
from characters import sentences as sheet_sentences
from rolls.feed.explain import Explained, explain


def _call(facts: Facts, names: Names) -> str:
    terms = f" ({', '.join(facts['terms'])})" if facts["terms"] else ""
    if facts["contest"]:
        sides = " against ".join(f"{side['character_name']}’s {side['rating']}" for side in facts["asked"])
        return f"started a contest: {sides}{terms}"
    asked = listed([ask["character_name"] for ask in facts["asked"]])
    return f"called for {facts['rating']}{terms} from {asked}"


def _order(facts: Facts, names: Names) -> str:
    return f"Order by {facts['rating']}: " + ", ".join(
        f"{side['character_name']} {side['total']} {side['flipped'][-1]}{' (by hand)' * ('by_hand' in side)}"
        for side in facts["order"]
    )


SENTENCES: dict[str, Sentence] = {
    **campaign_sentences.SENTENCES,
    **sheet_sentences.SENTENCES,
    "sheet.unmark": lambda f, n: f"cleared {f['character_name']}’s fumble mark from #{f['fumble']}",
    "call": _call,
    "call.cancel": lambda f, n: f"cancelled call #{f['asked_in']}",
}
KINDS = (*ROLLS, "order", *SENTENCES)


def roller(entry: Entry, names: Names) -> str:
    facts = entry.facts
    return str(facts.get("character_name") or name_of(facts.get("roller", entry.seat), names))


def subject(facts: Facts) -> str:
    """What was rolled."""
    if "sides" in facts:
        other = facts["sides"][1]
        return f"{facts['rating']} against {other['character_name']}’s {other['rating']}"
    return str(facts.get("rating") or facts["roll"])


def roll_sentence(entry: Entry, names: Names, explained: Explained) -> str:
    facts, task = entry.facts, entry.words.get("task")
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
        return roll_sentence(entry, names, explain(entry.facts))
    if entry.kind == "order":
        return _order(entry.facts, names)
    return f"{name_of(entry.seat, names)} {SENTENCES[entry.kind](entry.facts, names)}"
