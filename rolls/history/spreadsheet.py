"""The history as CSV, oldest first, a row an entry."""

import csv
import io
from collections.abc import Iterator
from functools import lru_cache

from django.http import StreamingHttpResponse

from campaigns.access import names
from campaigns.log.export import in_batches
from campaigns.log.format import TABLE
from campaigns.log.kinds import Names, name_of
from campaigns.log.search import Wanted
from campaigns.log.tasks import tasks_of
from campaigns.models import Entry, Seat
from common.downloads import attachment, streamed
from common.spreadsheet import text_cell
from rolls.feed.telling import sentence
from rolls.history.filters import Filters
from rolls.kinds import Called, Contest, Order, Result
from rules.notation import parse_roll
from rules.plain import PlainRoll
from rules.twodx import AbilityRoll

HEADINGS = (
    "seq,time,kind,player,character,ability,task,dice,faces,difficulty,outcome,total,"
    "by_hand,voided,rejudged_as,hidden,details,characters,opponent,opponent_ability,opponent_total,winner"
)
_COLUMNS = HEADINGS.split(",")

# Names repeat on nearly every row.
_name_cell = lru_cache(maxsize=1024)(text_cell)


def csv_response(seat: Seat, filters: Filters) -> StreamingHttpResponse:
    wanted = filters.wanted(seat)  # A refusal must come before the first byte.
    chunks = _chunks(wanted, names(seat.campaign_id))
    return streamed(chunks, "text/csv; charset=utf-8", attachment(seat.campaign.name, " log.csv"))


def _chunks(wanted: Wanted, known: Names) -> Iterator[bytes]:
    # Excel takes a file for UTF-8 only if it starts with a byte order mark.
    yield f"{HEADINGS}\r\n".encode("utf-8-sig")
    for entries in in_batches(wanted.entries, wanted.first, wanted.last):
        tasks, written = tasks_of(entries), io.StringIO()
        rows = (_cells(entry, tasks[entry.seq], known) for entry in entries)
        csv.writer(written).writerows(map(cells.get, _COLUMNS) for cells in rows)
        yield written.getvalue().encode()


def _cells(entry: Entry, task: str, known: Names) -> dict[str, object]:
    facts, words = entry.facts, entry.words
    words.pop("task", None)
    character = getattr(facts, "character_name", "")
    cells: dict[str, object] = {
        "seq": entry.seq,
        "time": entry.at,
        "kind": entry.kind,
        "player": _name_cell(name_of(entry.seat, known)),
        "character": _name_cell(character),
        "ability": _name_cell(getattr(facts, "rating", None) or ""),
        "task": task and text_cell(task),
        "voided": "yes" if entry.voided else "",
        "rejudged_as": entry.rejudged,
        "hidden": "" if entry.audience == TABLE else "yes",
        "characters": _name_cell("; ".join(_several_characters(entry)) or character),
    }
    if isinstance(facts, Result):
        return cells | _result_cells(facts) | {"details": text_cell(": ".join(words.values()))}
    return cells | {"details": text_cell(": ".join([sentence(entry, known), *words.values()]))}


def _several_characters(entry: Entry) -> list[str]:
    match entry.facts:
        case Contest(sides=sides) | Order(order=sides) | Called(asked=sides):
            return [side.character_name for side in sides]
    return []


def _result_cells(facts: Result) -> dict[str, object]:
    dice, difficulty = _terms(facts.roll)
    cells: dict[str, object] = {
        "dice": dice,
        "faces": str(facts.faces),  # In brackets, which no spreadsheet takes for a number or a date.
        "difficulty": difficulty,
        "outcome": facts.outcome,
        "total": facts.total,
        "by_hand": "yes" if facts.by_hand else "",
    }
    if facts.opponent:
        cells["faces"] = f"{facts.faces} against {facts.opponent.faces}"
        cells["opponent_total"] = facts.opponent.total
    if isinstance(facts, Contest):
        first, second = (_name_cell(side.character_name) for side in facts.sides)
        cells["opponent"], cells["opponent_ability"] = second, _name_cell(facts.sides[1].rating)
        cells["winner"] = {"win": first, "lose": second}.get(facts.outcome or "")
    return cells


@lru_cache(maxsize=4096)
def _terms(notation: str) -> tuple[str, str]:
    """The dice or score, and the difficulty, target or opposing score."""
    roll = parse_roll(notation)
    if isinstance(roll, AbilityRoll):
        return str(roll.ability), str(roll.difficulty)
    if isinstance(roll, PlainRoll):
        return text_cell(notation.removeprefix("sum ")), ""
    return text_cell(str(roll.score)), text_cell(str(roll.against or ""))
