"""Keeping the totals up with the log. It happens when they are read, so a roll pays nothing for it.

A step replays the entries after the cursor, holding no lock. It then stores its totals and moves the
cursor in one short transaction, unless another reader has moved it meanwhile.
"""

import time
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from campaigns.kinds import Amendment, Revealed, Voided
from campaigns.log.format import TABLE
from campaigns.log.kinds import KINDS, Data, Facts
from campaigns.models import Campaign, Entry, GameSession, Seat
from common import db
from common.jobs.running import progress
from history.luck.counts import EVERYONE, Counts, Share, shares
from history.luck.models import LuckCursor, LuckTotal
from history.standing import standing
from rolls.kinds import Result
from rolls.services.judgings import first_seq

BATCH = 2000
# The entries of one read, which must not keep SQLite's writer waiting.
_READ = 500
# A step ends early when exact odds at high ranks slow it, or a large cast would lengthen its transaction.
STEP_SECONDS = 0.2
STEP_TOTALS = 300


class Scope(NamedTuple):
    """Which rolls one stored total counts."""

    character: str
    audience: str
    by_hand: bool


class Move(NamedTuple):
    """A roll joining (+1) or leaving (-1) an audience's totals."""

    sign: int
    audience: str
    seq: int  # Where its faces were thrown.
    result: Result


class _Logged(Data):
    """An entry's audience as it was logged, before any reveal."""

    audience: str


# The shares that join (+1) and that leave (-1) each total.
Changes = dict[Scope, dict[int, list[Share]]]


def catch_up(campaign_id: int, seconds: float = float("inf")) -> bool:
    """Count new entries for about this long. Says whether that was all of them."""
    deadline = time.monotonic() + seconds
    campaign = Campaign.objects.filter(pk=campaign_id, deleting=False)
    # The end as first seen, or a busy table could keep a reader here for ever.
    head = campaign.values_list("seq", flat=True).first() or 0
    stepped = False
    while (cursor := _cursor(campaign_id)) < head:
        if stepped and time.monotonic() >= deadline:
            return False
        progress(cursor, head)
        if stepped and not campaign.exists():
            break
        _step(campaign_id, cursor, min(cursor + BATCH, head))
        stepped = True
    return True


def _cursor(campaign_id: int) -> int:
    """The number of the last entry that the luck totals have counted, or 0."""
    return LuckCursor.objects.filter(campaign_id=campaign_id).values_list("seq", flat=True).first() or 0


def totals(
    seat: Seat, *, character: str = EVERYONE, session: GameSession | None = None
) -> dict[bool, Counts]:
    """Add up the rolls that this seat may see, keyed by whether they were entered by hand."""
    found = {False: Counts(), True: Counts()}
    if session:
        # Counted afresh, since a session is short and can be split, joined or moved.
        rolls = Entry.objects.visible_to(seat).filter(kind__in=_kinds_of(Result))
        for roll in standing(rolls, session.first, session.last or seat.campaign.seq):
            result = roll.facts_as(Result)
            theirs = [share for whose, share in shares(result, first_seq(roll)) if whose == character]
            found[result.by_hand].count(theirs)
    else:
        for total in LuckTotal.objects.visible_to(seat).filter(character=character):
            found[total.by_hand].merge(Counts.loads(total.counts))
    for counts in found.values():
        counts.coarsen()
    return found


def _kinds_of(*declared: type[Facts]) -> list[str]:
    """The names of the kinds that are any of these."""
    return [name for name, kind in KINDS.items() if issubclass(kind, declared)]


def _step(campaign_id: int, cursor: int, end: int) -> None:
    """Count and store the entries after the cursor, as far as `end` or as a step's limits allow."""
    deadline = time.monotonic() + STEP_SECONDS
    replayed = _replay(campaign_id, cursor, end)
    changes: Changes = defaultdict(lambda: defaultdict(list))
    for seq, moves in replayed:
        for move in moves:
            by_hand = move.result.by_hand
            for character, share in shares(move.result, move.seq):
                changes[Scope(character, move.audience, by_hand)][move.sign].append(share)
        if time.monotonic() > deadline or len(changes) > STEP_TOTALS:
            end = seq
            break
    _store(campaign_id, cursor, end, _changed(campaign_id, changes))


def _replay(campaign_id: int, cursor: int, end: int) -> list[tuple[int, list[Move]]]:
    """What each entry did when it was made, whatever has been done to it since."""
    log = Entry.objects.filter(campaign_id=campaign_id)
    counted = _kinds_of(Result, Voided, Revealed)
    entries = [
        entry
        for after in range(cursor, end, _READ)
        for entry in log.filter(seq__gt=after, seq__lte=min(after + _READ, end), kind__in=counted).order_by(
            "seq"
        )
    ]
    amended = {entry.facts.target for entry in entries if isinstance(entry.facts, Amendment)}
    targets = {entry.seq: entry for entry in log.filter(seq__in=amended) if isinstance(entry.facts, Result)}
    return [(entry.seq, list(_moves(entry, targets))) for entry in entries]


def _moves(entry: Entry, targets: dict[int, Entry]) -> Iterator[Move]:
    """Yield the rolls that an entry added to an audience's totals or took out of them."""

    def before(mark: int | None) -> bool:
        """Whether a mark, such as a reveal, was made before this entry."""
        return mark is not None and mark < entry.seq

    def audience_of(roll: Entry) -> str:
        """The audience that a roll had just before this entry."""
        if roll.revealed and not before(roll.revealed):
            return _Logged.model_validate_json(roll.facts_text).audience
        return roll.audience

    target = targets.get(entry.facts.target) if isinstance(entry.facts, Amendment) else None
    if target and not before(target.voided) and not before(target.rejudged):
        yield Move(-1, audience_of(target), first_seq(target), target.facts_as(Result))
        if isinstance(entry.facts, Revealed):
            yield Move(1, TABLE, first_seq(target), target.facts_as(Result))
    if isinstance(entry.facts, Result):
        yield Move(1, audience_of(entry), first_seq(entry), entry.facts)


def _changed(campaign_id: int, changes: Changes) -> dict[Scope, str]:
    """Apply changes to the stored totals, and return the new ones without saving them."""
    characters = {scope.character for scope in changes}
    stored = {
        Scope(row.character, row.audience, row.by_hand): row.counts
        for row in LuckTotal.objects.filter(campaign_id=campaign_id, character__in=characters)
    }
    changed = {}
    for scope, counted in changes.items():
        total = Counts.loads(stored[scope]) if scope in stored else Counts()
        for sign, moved in counted.items():
            total.count(moved, sign)
        changed[scope] = total.dumps()
    return changed


def _store(campaign_id: int, cursor: int, end: int, changed: dict[Scope, str]) -> None:
    """Save the totals and move the cursor, unless another reader has moved it meanwhile."""
    rows = [
        LuckTotal(campaign_id=campaign_id, counts=counts, **scope._asdict())
        for scope, counts in changed.items()
    ]
    with db.atomic():
        if not Campaign.objects.filter(pk=campaign_id, deleting=False).exists():
            return
        if not cursor:
            LuckCursor.objects.bulk_create(
                [LuckCursor(campaign_id=campaign_id, seq=0)], ignore_conflicts=True
            )
        if LuckCursor.objects.filter(campaign_id=campaign_id, seq=cursor).update(seq=end):
            LuckTotal.objects.bulk_create(
                rows,
                update_conflicts=True,
                unique_fields=["campaign", *Scope._fields],
                update_fields=["counts"],
            )
