"""Finding entries by their columns and words, at a look-up for each window of the log.

One inverted index (FTS5 or GIN, made by a migration) holds each entry's terms: its window of the log, its
audience, its columns, and every run of up to three bytes in its `search`. Runs of bytes find any part of a
word in any script. The index only proposes entries, and `_condition` judges them, so both databases agree.
"""

import time
from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

from django.db import transaction
from django.db.models import BooleanField, QuerySet
from django.db.models.expressions import RawSQL

from campaigns import db
from campaigns.log.visibility import audiences, visible
from campaigns.models import Entry, Seat

# This many entries are read without the index. It covers those that SQLite has yet to index, under 256.
SCANNED = 512
# As in the migration. Asking for one window at a time keeps each read short.
_SQLITE_WINDOW, _POSTGRESQL_WINDOW = 131_072, 32_768
_TERMS = (
    'entry_terms(campaign_id, seq, audience, seat, kind, "character", rating, outcome, search) COLLATE "C"'
)

_RUNS = 16
_PROPOSED = 400
_MERGED_PAGES = 40


class Wanted(NamedTuple):
    """The entries from `first` to `last` that have one of the values for each column, and every word."""

    first: int
    last: int
    columns: Mapping[str, tuple[str, ...]]
    words: tuple[str, ...] = ()


def _condition(seat: Seat, wanted: Wanted) -> tuple[str, list[str]]:
    """SQL that judges one entry, leaving its campaign and seq to the caller."""
    columns = {**wanted.columns, **({"audience": mine} if (mine := audiences(seat)) else {})}
    # Joined to '' so that neither database leaves the caller's seqs for a column's own index.
    tests = [f"\"{column}\" || '' IN ({db.places(values)})" for column, values in columns.items()]
    tests += [f"{'instr' if db.is_sqlite() else 'strpos'}(search, %s) > 0"] * len(wanted.words)
    params = [value for values in columns.values() for value in values]
    return " AND ".join(tests) or "TRUE", [*params, *wanted.words]


def matching(seat: Seat, wanted: Wanted) -> QuerySet[Entry]:
    """For reading through in batches. It uses no index, and leaves `first` and `last` to the caller."""
    return visible(seat).filter(RawSQL(*_condition(seat, wanted), output_field=BooleanField()))


def newest(seat: Seat, wanted: Wanted, limit: int) -> list[Entry]:
    """The newest wanted entries that this seat may see."""
    tests, params = _condition(seat, wanted)
    found: list[Entry] = []

    def judge(seqs: str, *values: int) -> None:
        clause = f"WHERE campaign_id = %s AND seq {seqs} AND {tests} ORDER BY seq DESC LIMIT %s"
        found.extend(db.select(Entry, clause, seat.campaign_id, *values, *params, limit - len(found)))

    rest = wanted._replace(last=wanted.last - SCANNED)
    judge("BETWEEN %s AND %s", max(wanted.first, rest.last + 1), wanted.last)
    proposals = _proposals(seat, rest, min(limit, _PROPOSED))
    while len(found) < limit and (seqs := next(proposals, None)):
        judge(f"IN ({db.places(seqs)})", *seqs)
    return found


def _proposals(seat: Seat, wanted: Wanted, limit: int) -> Iterator[list[int]]:
    """Seqs that may match, newest first, a few at a time."""
    size, ask = (_SQLITE_WINDOW, _ask_sqlite) if db.is_sqlite() else (_POSTGRESQL_WINDOW, _ask_postgresql)
    terms, mine, last = _terms(wanted), audiences(seat), wanted.last
    while last >= wanted.first:
        window, first = f"zzzzw{seat.campaign_id}x{last // size}", max(wanted.first, last // size * size)
        scope = [f"{window}x{_hex(audience)}" for audience in mine] if mine else [window]
        seqs = ask(seat.campaign_id, [*terms, scope], first, last, limit)
        if seqs:
            yield seqs
        last, limit = (seqs[-1] - 1, _PROPOSED) if len(seqs) == limit else (first - 1, limit)


def _hex(text: str) -> str:
    return text.encode().hex()


def _terms(wanted: Wanted) -> list[list[str]]:
    """A match has one term from each list."""
    # Two common values may seldom meet, and intersecting them would be slow, so each pair has its own term.
    terms = [
        [f"zzzz{one[0]}{_hex(a)}{other[0]}z{_hex(b)}" for a in these for b in those]
        for (one, these), (other, those) in combinations(sorted(wanted.columns.items()), 2)
    ] or [[f"zzzz{column[0]}{_hex(value)}" for value in values] for column, values in wanted.columns.items()]
    runs = []
    for word in map(str.encode, wanted.words):
        starts = [*range(0, len(word) - 3, 2), max(len(word) - 3, 0)]
        # A few runs from along each word narrow enough, and each one costs a look-up.
        step = 1 + len(starts) * len(wanted.words) // (_RUNS + 1)
        runs += [word[start : start + 3].hex() for start in starts[::-step]]
    return [*terms, *([run] for run in dict.fromkeys(runs))]


def _ask_sqlite(campaign_id: int, terms: list[list[str]], first: int, last: int, limit: int) -> list[int]:
    # FTS5 keeps the shorter runs as prefixes of the longest.
    match = " AND ".join(f"({' OR '.join(term + '*' * (len(term) < 5) for term in each)})" for each in terms)
    start = campaign_id << 32
    rows = db.run(
        "SELECT rowid FROM campaigns_search(%s) WHERE rowid BETWEEN %s AND %s ORDER BY rowid DESC LIMIT %s",
        *(match, start + first, start + last, limit),
    )
    return [place - start for (place,) in rows]


def _ask_postgresql(campaign_id: int, terms: list[list[str]], first: int, last: int, limit: int) -> list[int]:
    tests = " AND ".join([f"{_TERMS} && %s::text[]"] * len(terms))
    with transaction.atomic():
        # Whatever the planner believes of the table, working out every row's terms is never the quicker way.
        db.run("SET LOCAL enable_seqscan = off; SET LOCAL jit = off")
        rows = db.run(
            f"WITH found AS MATERIALIZED (SELECT seq FROM campaigns_entry WHERE {tests}) "
            "SELECT seq FROM found WHERE seq BETWEEN %s AND %s ORDER BY seq DESC LIMIT %s",
            *(*terms, first, last, limit),
        )
    return [seq for (seq,) in rows]


def forget() -> None:
    """Rewrite SQLite's index, in short steps, if it may still hold runs of struck or deleted words.

    FTS5 only marks what is removed, until its segments are merged. PostgreSQL leaves this to VACUUM.
    """
    pending = "SELECT entries FROM campaigns_search_erased WHERE entries > forgotten"
    if not db.is_sqlite() or not (erased := db.run(pending)):
        return
    pages = -_MERGED_PAGES  # A negative number starts a merge of every segment.
    while _merge(pages):
        pages = _MERGED_PAGES
        time.sleep(0.001)  # Lets a waiting roll take the lock.
    with db.atomic():
        db.run("UPDATE campaigns_search_erased SET forgotten = max(forgotten, %s)", erased[0][0])


def _merge(pages: int) -> bool:
    """Whether there was anything to do."""
    with db.atomic():
        [(before,)] = db.run("SELECT total_changes()")
        db.run("INSERT INTO campaigns_search(campaigns_search, rank) VALUES ('merge', %s)", pages)
        return bool(db.run("SELECT total_changes()")[0][0] - before > 1)
