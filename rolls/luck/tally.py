"""Keeping the totals up with the log. It happens when they are read, so a roll pays nothing for it.

A step replays the entries after the cursor, holding no lock. It then stores its totals and moves the
cursor in one short transaction, unless another reader has moved it meanwhile.
"""

import time
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import orjson

from campaigns.log.format import ROLLS, TABLE, RawFacts
from campaigns.log.reading import numbered
from campaigns.models import Entry, Seat
from common import db
from rolls.luck.counts import EVERYONE, Counts, Share, shares

BATCH = 500
# A step ends early when exact odds at high ranks slow it, or a large cast would lengthen its transaction.
STEP_SECONDS = 0.2
STEP_TOTALS = 300
_AMENDING = ("void", "rejudge", "reveal")


class Scope(NamedTuple):
    session: int
    character: str
    audience: str
    by_hand: bool


class Move(NamedTuple):
    """A roll joining (+1) or leaving (-1) an audience's totals."""

    sign: int
    audience: str
    seq: int  # Where its faces were thrown.
    facts: RawFacts


Changes = dict[Scope, list[tuple[Share, int]]]


def catch_up(campaign_id: int, seconds: float = float("inf")) -> float:
    """Count new entries for about this long. Gives the part of the log now counted: 1 for all of it."""
    deadline, head = time.monotonic() + seconds, None
    while found := db.run(
        "SELECT c.seq, l.seq FROM campaigns_campaign c LEFT JOIN rolls_luckcursor l ON l.campaign_id = c.id "
        "WHERE c.id = %s AND NOT c.deleting",
        campaign_id,
    ):
        cursor: int = found[0][1] or 0
        if head is not None and cursor < head and time.monotonic() >= deadline:
            return cursor / head
        # The end as first seen, or a busy table could keep a reader here for ever.
        head = head or int(found[0][0])
        if cursor >= head:
            break
        _step(campaign_id, cursor, min(cursor + BATCH, head))
    return 1


def totals(seat: Seat, *, character: str = EVERYONE, session: int = 0) -> dict[bool, Counts]:
    """What this seat may see, by whether it was entered by hand."""
    found = {False: Counts(), True: Counts()}
    for audience, by_hand, counts in db.run(
        "SELECT audience, by_hand, counts FROM rolls_lucktotal "
        'WHERE campaign_id = %s AND session = %s AND "character" = %s',
        seat.campaign_id,
        session,
        character,
    ):
        if seat.sees(audience):
            found[by_hand].merge(Counts.loads(counts))
    for counts in found.values():
        counts.coarsen()
    return found


def _step(campaign_id: int, cursor: int, end: int) -> None:
    deadline = time.monotonic() + STEP_SECONDS
    replayed = _replay(campaign_id, cursor, end)
    session_at = _sessions(campaign_id, [move.seq for _, moves in replayed for move in moves])
    changes: Changes = defaultdict(list)
    for seq, moves in replayed:
        for move in moves:
            sessions, by_hand = {0, session_at(move.seq)}, "by_hand" in move.facts
            for character, share in shares(move.facts, move.seq):
                for session in sessions:
                    changes[Scope(session, character, move.audience, by_hand)].append((share, move.sign))
        if time.monotonic() > deadline or len(changes) > STEP_TOTALS:
            end = seq
            break
    _store(campaign_id, cursor, end, _changed(campaign_id, changes))


def _replay(campaign_id: int, cursor: int, end: int) -> list[tuple[int, list[Move]]]:
    """What each entry did when it was made, whatever has been done to it since."""
    entries = [
        (seq, orjson.loads(facts))
        for seq, kind, facts in db.run(
            "SELECT seq, kind, facts_text FROM campaigns_entry "
            "WHERE campaign_id = %s AND seq > %s AND seq <= %s ORDER BY seq",
            campaign_id,
            cursor,
            end,
        )
        if kind in ROLLS or kind in _AMENDING
    ]
    amended = (facts["target"] for _, facts in entries if facts["kind"] in _AMENDING)
    targets = {entry.seq: entry for entry in numbered(campaign_id, amended) if entry.kind in ROLLS}
    return [(seq, list(_moves(seq, facts, targets))) for seq, facts in entries]


def _moves(seq: int, facts: RawFacts, targets: dict[int, Entry]) -> Iterator[Move]:
    def before(mark: int | None) -> bool:
        return mark is not None and mark < seq

    target = targets.get(facts["target"]) if facts["kind"] in _AMENDING else None
    if target and not before(target.voided) and not before(target.rejudged):
        thrown = target.raw_facts.get("first", target.seq)
        yield Move(
            -1, TABLE if before(target.revealed) else target.raw_facts["audience"], thrown, target.raw_facts
        )
        if facts["kind"] == "reveal":
            yield Move(1, TABLE, thrown, target.raw_facts)
    if facts["kind"] in ROLLS:
        yield Move(1, facts["audience"], facts.get("first", seq), facts)


def _sessions(campaign_id: int, seqs: list[int]) -> Callable[[int], int]:
    """Gives the game session of any of these seqs, or 0."""
    rows = db.run(
        'SELECT "first", "last", number FROM campaigns_gamesession '
        'WHERE campaign_id = %s AND "first" <= %s AND ("last" IS NULL OR "last" >= %s) ORDER BY number',
        campaign_id,
        max(seqs, default=0),
        min(seqs, default=0),
    )
    firsts = [row[0] for row in rows]

    def session_at(seq: int) -> int:
        begun = bisect_right(firsts, seq)
        return int(rows[begun - 1][2]) if begun and seq <= (rows[begun - 1][1] or seq) else 0

    return session_at


def _changed(campaign_id: int, changes: Changes) -> dict[Scope, str]:
    characters = defaultdict(set)
    for scope in changes:
        characters[scope.session].add(scope.character)
    stored = {}
    for session, keys in characters.items():
        for *found, counts in db.run(
            'SELECT session, "character", audience, by_hand, counts FROM rolls_lucktotal '
            f'WHERE campaign_id = %s AND session = %s AND "character" IN ({db.places(list(keys))})',
            campaign_id,
            session,
            *keys,
        ):
            stored[Scope(*found)] = counts
    changed = {}
    for scope, counted in changes.items():
        total = Counts.loads(stored[scope]) if scope in stored else Counts()
        for share, sign in counted:
            total.count(share, sign)
        changed[scope] = total.dumps()
    return changed


def _store(campaign_id: int, cursor: int, end: int, changed: dict[Scope, str]) -> None:
    with db.atomic():
        moved = db.run(
            "INSERT INTO rolls_luckcursor (campaign_id, seq) "
            "SELECT id, %s FROM campaigns_campaign WHERE id = %s AND NOT deleting "
            "ON CONFLICT (campaign_id) DO UPDATE SET seq = excluded.seq WHERE rolls_luckcursor.seq = %s "
            "RETURNING seq",
            end,
            campaign_id,
            cursor,
        )
        for scope, counts in changed.items() if moved else ():
            db.run(
                'INSERT INTO rolls_lucktotal (campaign_id, session, "character", audience, by_hand, counts) '
                "VALUES (%s, %s, %s, %s, %s, %s) "
                'ON CONFLICT (campaign_id, session, "character", audience, by_hand) '
                "DO UPDATE SET counts = excluded.counts",
                campaign_id,
                *scope,
                counts,
            )
