"""Any entry as one plain sentence: for the feed's lines, screen readers, copying and chat."""

from collections.abc import Iterable
from typing import NamedTuple

from campaigns.log.kinds import Names, name_of
from campaigns.log.tasks import tasks_of
from campaigns.models import Entry
from characters.kinds import RowEdited
from rolls.cards.explain import Explained, explain
from rolls.kinds import Contest, Order, Rejudged, Result, Throw


class Described(NamedTuple):
    entry: Entry
    task: str  # Its own, or the one that it borrows.
    sentence: str


def describe(entries: Iterable[Entry], names: Names) -> list[Described]:
    """Give each of one campaign's entries its sentence, which is the same for all who may see it."""
    entries = list(entries)
    tasks = tasks_of(entries)
    return [Described(entry, tasks[entry.seq], sentence(entry, names, tasks[entry.seq])) for entry in entries]


def sentence(entry: Entry, names: Names, task: str = "") -> str:
    """Write an entry as one sentence. It holds the task that it is given, and a table roll's result.

    It holds none of the entry's other words.
    """
    facts = entry.facts
    if isinstance(facts, Result):
        return roll_sentence(entry, names, task, explain(facts))
    if isinstance(facts, Order):
        return _order_sentence(entry, task)
    said = f"{name_of(entry.seat, names)} {facts.sentence(names)}"
    return f"{said}: “{task}”" if task else said


def brief(entry: Entry, task: str) -> str:
    """Return a shorter text than the sentence for the feed's small line, or an empty string."""
    if isinstance(edit := entry.facts, RowEdited) and (by := edit.moved_by):
        return f"{edit.character_name} {'lost' if by < 0 else 'gained'} {abs(by)} {edit.row_name}"
    return entry.facts.brief(task)


def thrower(entry: Entry) -> str:
    """The seat that made a roll, whoever judged it since."""
    return entry.facts.roller if isinstance(entry.facts, Rejudged) else entry.seat


def thrown_by(entry: Entry, names: Names) -> str:
    """Return the name of the seat that made a roll."""
    return name_of(thrower(entry), names)


def roller(entry: Entry, names: Names) -> str:
    """Return the name of the character who rolled, or else of the seat."""
    return entry.facts_as(Result).character_name or thrown_by(entry, names)


def subject(facts: Result) -> str:
    """Name what was rolled: the rating, the notation, or both ratings of a contest."""
    if isinstance(facts, Contest):
        other = facts.sides[1]
        return f"{facts.rating} against {other.character_name}’s {other.rating}"
    rolled = facts.rating or facts.notation
    if not isinstance(facts, Throw):
        return rolled
    return (facts.item or rolled) + (f" at {facts.toward.character_name}" if facts.toward else "")


def roll_sentence(entry: Entry, names: Names, task: str, explained: Explained) -> str:
    facts = entry.facts_as(Result)
    notes = (
        f"{facts.rating} {facts.roll}" if getattr(facts, "item", "") else facts.roll if facts.rating else "",
        explained.faces,
        *map(str, facts.effects if isinstance(facts, Throw) else ()),
        "entered by hand" if facts.by_hand else "",
        "re-judged" if isinstance(facts, Rejudged) else "",
        "voided" if entry.voided else "",
        "since re-judged" if entry.rejudged else "",
    )
    detail = f" ({'; '.join(filter(None, notes))})" if any(notes) else ""
    said = f"{roller(entry, names)} rolled {subject(facts)}{_for(task)}: {explained.headline}{detail}."
    if isinstance(facts, Throw) and facts.impact:
        return f"{said} {facts.impact.in_full}."
    return f"{said} {entry.words.get('result', '')}".rstrip()


def _order_sentence(entry: Entry, task: str) -> str:
    """One sentence that lists an order's characters with their totals."""
    facts = entry.facts_as(Order)
    places = ", ".join(
        f"{side.character_name} {side.total} {side.flipped[-1]}{' (by hand)' if side.by_hand else ''}"
        for side in facts.order
    )
    return f"Order by {facts.rating}{_for(task)}: {places}{' (superseded)' if entry.voided else ''}"


def _for(task: str) -> str:
    """The phrase that names a task in a sentence, or "" if there is no task."""
    return f" for “{task}”" if task else ""
