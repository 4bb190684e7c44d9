"""The history as CSV, oldest first, a row an entry."""

import csv
import io
from collections.abc import Iterator
from typing import Any

import orjson
from django.http import StreamingHttpResponse

from campaigns.access import names
from campaigns.log.export import in_batches
from campaigns.log.format import TABLE
from campaigns.log.kinds import KINDS, Facts, Names, name_of
from campaigns.log.search import Wanted
from campaigns.log.tasks import tasks_of
from campaigns.models import Entry, Seat
from common.downloads import attachment, streamed
from common.spreadsheet import text_cell
from history.filters import Filters
from rolls.call_kinds import Called
from rolls.cards.sentences import sentence, subject
from rolls.kinds import Contest, Order, Result, Rolled, Throw
from rules.notation import parse_roll
from rules.plain import PlainRoll
from rules.twodx import AbilityRoll

HEADINGS = (
    "seq,time,kind,player,character,ability,task,dice,faces,difficulty,outcome,total,"
    "by_hand,voided,rejudged_as,hidden,details,characters,opponent,opponent_ability,opponent_total,winner"
)
_EMPTY = dict.fromkeys(HEADINGS.split(","))
_READ = (
    *("campaign_id", "seq", "at", "seat", "kind", "audience", "facts_text", "words_text"),
    *("parent", "voided", "rejudged", "revealed", "struck"),
)


def csv_response(seat: Seat, filters: Filters) -> StreamingHttpResponse:
    """Stream the entries that match the filters as a CSV download."""
    wanted = filters.wanted(seat)  # A refusal must come before the first byte.
    chunks = _chunks(wanted, names(seat.campaign_id))
    return streamed(chunks, "text/csv; charset=utf-8", attachment(seat.campaign.name, " log.csv"))


def _chunks(wanted: Wanted, known: Names) -> Iterator[bytes]:
    """Yield the CSV as bytes: the headings, then the entries a batch at a time."""
    # Excel takes a file for UTF-8 only if it starts with a byte order mark.
    yield f"{HEADINGS}\r\n".encode("utf-8-sig")
    for rows in in_batches(wanted.entries.values_list(*_READ, named=True), wanted.first, wanted.last):
        borrowed = tasks_of([_entry(row) for row in rows if row.parent])
        written = io.StringIO()
        csv.writer(written).writerows(_cells(row, borrowed.get(row.seq), known).values() for row in rows)
        yield written.getvalue().encode()


def _entry(row: Any) -> Entry:
    """Make an `Entry` from a row.

    Call it only where one is needed: it costs as much as the rest of a roll's line.
    """
    return Entry(**row._asdict())


def _cells(row: Any, borrowed: str | None, known: Names) -> dict[str, object]:
    """One entry's cells, by column. `borrowed` is a task that it takes from another entry."""
    facts = KINDS[row.kind].model_validate_json(row.facts_text)
    words = orjson.loads(row.words_text or "{}")
    words.pop("salt", None)
    own = words.pop("task", "")
    character = text_cell(getattr(facts, "character_name", ""))
    task = own if borrowed is None else borrowed
    cells: dict[str, object] = _EMPTY | {
        "seq": row.seq,
        "time": row.at,
        "kind": row.kind,
        "player": text_cell(name_of(row.seat, known)),
        "character": character,
        "ability": text_cell(getattr(facts, "rating", None) or ""),
        "task": task and text_cell(task),
        "voided": "yes" if row.voided else "",
        "rejudged_as": row.rejudged,
        "hidden": "" if row.audience == TABLE else "yes",
        "characters": character,
    }
    details = list(words.values())
    if isinstance(facts, Result):
        cells |= _result_cells(facts)
        if isinstance(facts, Throw) and (facts.toward or facts.item):
            details += [subject(facts), *([facts.impact.in_full] if facts.impact else [])]
    else:
        details.insert(0, sentence(_entry(row), known))
    if row.kind != Rolled.kind:
        cells |= _several_characters(facts)
    if details:
        cells["details"] = text_cell(": ".join(details))
    return cells


def _several_characters(facts: Facts) -> dict[str, object]:
    """Return the cells that name the characters of a contest, an order or a call."""
    cells: dict[str, object] = {}
    match facts:
        case Contest(sides=sides) | Order(order=sides) | Called(asked=sides):
            cells["characters"] = text_cell("; ".join(side.character_name for side in sides))
    if isinstance(facts, Contest):
        first, second = (text_cell(side.character_name) for side in facts.sides)
        cells["opponent"], cells["opponent_ability"] = second, text_cell(facts.sides[1].rating)
        cells["winner"] = {"win": first, "lose": second}.get(facts.outcome or "")
    return cells


def _result_cells(facts: Result) -> dict[str, object]:
    """The cells for a result's dice, faces, difficulty, outcome and totals."""
    dice, difficulty = (facts.notation, "") if facts.digits else _terms(facts.roll)
    cells: dict[str, object] = {
        "dice": dice,
        "faces": str(facts.faces),  # In brackets, which no spreadsheet takes for a number or a date.
        "difficulty": difficulty,
        "outcome": facts.outcome,
        "total": facts.number,
        "by_hand": "yes" if facts.by_hand else "",
    }
    if facts.opponent:
        cells["faces"] = f"{facts.faces} against {facts.opponent.faces}"
        cells["opponent_total"] = facts.opponent.total
    return cells


def _terms(notation: str) -> tuple[str, str]:
    """The dice or score, and the difficulty, target or opposing score."""
    roll = parse_roll(notation)
    if isinstance(roll, AbilityRoll):
        return str(roll.ability), str(roll.difficulty)
    if isinstance(roll, PlainRoll):
        return text_cell(notation.removeprefix("sum ")), ""
    return text_cell(str(roll.score)), text_cell(str(roll.against or ""))
