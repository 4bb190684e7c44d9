"""The history as CSV, oldest first, a row an entry."""

import csv
import io
from collections.abc import Iterator
from functools import lru_cache

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from campaigns import db
from campaigns.access import names
from campaigns.log import search
from campaigns.models import Entry, Seat
from campaigns.sentences import Names, name_of
from campaigns.spreadsheet import text_cell
from rolls.feed.sentences import ROLLS, sentence
from rolls.history.filters import Filters
from rules.notation import parse_roll
from rules.plain import PlainRoll
from rules.twodx import AbilityRoll

HEADINGS = (
    *("seq", "time", "kind", "player", "character", "ability", "task", "dice", "faces", "difficulty"),
    *("outcome", "total", "by_hand", "voided", "rejudged_as", "hidden", "details"),
)
BATCH = 200

# Names repeat on nearly every row.
_name_cell = lru_cache(maxsize=1024)(text_cell)


def csv_response(seat: Seat, filters: Filters) -> StreamingHttpResponse:
    wanted = filters.wanted(seat.campaign)  # A refusal must come before the first byte.
    name = f"{slugify(seat.campaign.name) or 'campaign'}-history.csv"
    response = StreamingHttpResponse(_chunks(seat, wanted), content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response


def _chunks(seat: Seat, wanted: search.Wanted) -> Iterator[bytes]:
    # Excel takes a file for UTF-8 only if it starts with a byte order mark.
    yield f"{','.join(HEADINGS)}\r\n".encode("utf-8-sig")
    known, (tests, params) = names(seat.campaign_id), search.condition(seat, wanted)
    clause = f"WHERE campaign_id = %s AND seq BETWEEN %s AND %s AND {tests} ORDER BY seq"
    for first in range(wanted.first, wanted.last + 1, BATCH):
        last = min(first + BATCH - 1, wanted.last)
        written = io.StringIO()
        entries = db.select(Entry, clause, seat.campaign_id, first, last, *params)
        csv.writer(written).writerows(_row(entry, known) for entry in entries)
        yield written.getvalue().encode()


@lru_cache(maxsize=4096)
def _terms(notation: str) -> tuple[str, object]:
    """The dice or score, and the difficulty, target or opposing score."""
    roll = parse_roll(notation)
    if isinstance(roll, AbilityRoll):
        return str(roll.ability), roll.difficulty
    if isinstance(roll, PlainRoll):
        return text_cell(notation.removeprefix("sum ")), ""
    return text_cell(str(roll.score)), text_cell(str(roll.against or ""))


def _row(entry: Entry, known: Names) -> tuple[object, ...]:
    facts, words = entry.facts, entry.words
    task, dice, faces, against, details = words.pop("task", ""), "", "", None, [*words.values()]
    if entry.kind in ROLLS:
        # In brackets, which no spreadsheet takes for a number or a date.
        (dice, against), faces = _terms(facts["roll"]), str(facts["faces"])
        if "opponent" in facts:
            faces += f" against {facts['opponent']['faces']}"
    else:
        details.insert(0, sentence(entry, known))
    return (
        *(entry.seq, entry.at, entry.kind, _name_cell(name_of(entry.seat, known))),
        *(_name_cell(facts.get("character_name", "")), _name_cell(facts.get("rating", "")), text_cell(task)),
        *(dice, faces, against, entry.outcome, facts.get("total"), "yes" * ("by_hand" in facts)),
        *("yes" * bool(entry.voided), entry.rejudged, "yes" * (entry.audience != "table")),
        text_cell(": ".join(details)),
    )
