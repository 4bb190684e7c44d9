"""The history as CSV, oldest first, a row an entry."""

import csv
import io
from collections.abc import Iterator
from functools import lru_cache
from itertools import repeat

import orjson
from django.http import StreamingHttpResponse

from campaigns.access import names
from campaigns.log import search
from campaigns.log.export import Row, batches
from campaigns.log.format import ROLLS, TABLE, RawFacts
from campaigns.log.kinds import Names, name_of
from campaigns.models import Entry, Seat
from common.downloads import attachment, streamed
from common.spreadsheet import text_cell
from rolls.feed.sentences import sentence
from rolls.history.borrowed_tasks import task_seq, tasks_at
from rolls.history.filters import Filters
from rules.notation import parse_roll
from rules.plain import PlainRoll
from rules.twodx import AbilityRoll

HEADINGS = (
    "seq,time,kind,player,character,ability,task,dice,faces,difficulty,outcome,total,"
    "by_hand,voided,rejudged_as,hidden,details"
)
_COLUMNS = ("at", "seat", "audience", "voided", "rejudged", "words_text", "facts_text")

# Names repeat on nearly every row.
_name_cell = lru_cache(maxsize=1024)(text_cell)


def csv_response(seat: Seat, filters: Filters) -> StreamingHttpResponse:
    wanted = filters.wanted(seat.campaign)  # A refusal must come before the first byte.
    return streamed(
        _chunks(seat, wanted), "text/csv; charset=utf-8", attachment(seat.campaign.name, " log.csv")
    )


def _chunks(seat: Seat, wanted: search.Wanted) -> Iterator[bytes]:
    # Excel takes a file for UTF-8 only if it starts with a byte order mark.
    yield f"{HEADINGS}\r\n".encode("utf-8-sig")
    known = names(seat.campaign_id)
    for rows in batches(search.matching(seat, wanted), _COLUMNS, first=wanted.first, last=wanted.last):
        parsed, written = [orjson.loads(row[-1]) for row in rows], io.StringIO()
        elsewhere = list(map(task_seq, parsed))
        tasks = tasks_at(seat.campaign_id, elsewhere, seat.audiences)
        csv.writer(written).writerows(map(_cells, rows, parsed, map(tasks.get, elsewhere), repeat(known)))
        yield written.getvalue().encode()


@lru_cache(maxsize=4096)
def _terms(notation: str) -> tuple[str, str]:
    """The dice or score, and the difficulty, target or opposing score."""
    roll = parse_roll(notation)
    if isinstance(roll, AbilityRoll):
        return str(roll.ability), str(roll.difficulty)
    if isinstance(roll, PlainRoll):
        return text_cell(notation.removeprefix("sum ")), ""
    return text_cell(str(roll.score)), text_cell(str(roll.against or ""))


def _cells(row: Row, facts: RawFacts, task: str | None, known: Names) -> Row:
    seq, at, seat, audience, voided, rejudged, words_text, facts_text = row
    words = orjson.loads(words_text or "{}")
    words.pop("salt", None)
    task, dice, faces, against = words.pop("task", task), "", "", ""
    if facts["kind"] in ROLLS:
        # Faces go in brackets, which no spreadsheet takes for a number or a date.
        (dice, against), faces = _terms(facts["roll"]), str(facts["faces"])
        if "opponent" in facts:
            faces += f" against {facts['opponent']['faces']}"
        details = words.get("changed", "")
    else:
        entry = Entry(seat=seat, kind=facts["kind"], facts_text=facts_text)
        details = ": ".join([sentence(entry, known), *words.values()])
    return (
        seq,
        at,
        facts["kind"],
        _name_cell(name_of(seat, known)),
        _name_cell(facts.get("character_name", "")),
        _name_cell(facts.get("rating", "")),
        task and text_cell(task),
        dice,
        faces,
        against,
        facts.get("outcome"),
        facts.get("total"),
        "yes" if "by_hand" in facts else "",
        "yes" if voided else "",
        rejudged,
        "" if audience == TABLE else "yes",
        details and text_cell(details),
    )
