"""The calls that are waiting, as one seat may see them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db.models import Q, QuerySet

from campaigns.log.format import GMS
from campaigns.models import Entry, Seat
from characters.access import may_play, reads_sheet
from characters.models import ABILITY, Row, load_effects
from characters.rated import as_rolled
from common.errors import Refused
from rolls.audiences import BLIND, SEEN_BY
from rolls.call_kinds import Called
from rolls.models import Ask, Call
from rolls.previews import preview
from rolls.services.calls import row_for
from rules.d2 import AttributeTest
from rules.notation import parse_score
from rules.scores import Score


@dataclass
class Waiting:
    """An ask that has no answer yet, and whether this seat may give one."""

    ask: Ask
    may_answer: bool
    is_own: bool
    preview: str = ""

    @property
    def seen_by(self) -> str:
        """Who will see the answer, in words."""
        narrowed = self.ask.answer_audience == GMS and self.ask.seen_by != BLIND
        return "GMs only" if narrowed else SEEN_BY[self.ask.seen_by]


@dataclass
class Pending:
    """An open call as one seat sees it."""

    call: Call
    title: str
    task: str
    terms: list[str]
    waiting: list[Waiting] = field(default_factory=list)

    @property
    def is_own(self) -> bool:
        """Whether the call waits for a character that the reader plays."""
        return any(waiting.is_own for waiting in self.waiting)


def unanswered(seats: Sequence[Seat]) -> QuerySet[Ask]:
    """The asks that these seats' own characters have yet to answer."""
    # Few of a person's seats have anything waiting, and each costs a subquery.
    open_asks = Ask.objects.filter(character__seat__in=seats, call__open=True, answer=None)
    asked = set(open_asks.values_list("character__seat", flat=True))
    own = Q(pk__in=[])
    for seat in seats:
        if seat.may_play and seat.pk in asked:
            own |= Q(pk__in=Ask.objects.visible_to(seat).filter(character__seat=seat, call__open=True))
    return Ask.objects.filter(own, answer=None, character__retired=False).select_related("character")


def _preview(ask: Ask, call: Call, rows: list[Row], rivals: list[Ask]) -> str:
    """Describe what an ask would roll and its odds, or say why it cannot be rolled."""
    try:
        row = row_for(ask, call.kind, rows)
        rating = as_rolled(row, ask.character.effect_rows).rating
        roll = ask.terms.roll_for(rating)
    except Refused as refusal:
        return refusal.message
    rolled = ask.terms.adjusted(rating)
    if rivals and isinstance(rolled, Score):
        rival = rivals[0]
        score = parse_score(as_rolled(row_for(rival, call.kind, []), rival.character.effect_rows).value)
        roll = AttributeTest(rolled, rival.terms.with_pips(score), call.on or None)
    shown = preview(roll)
    untrained = " (not on the sheet)" if row.kind == ABILITY and not row.key else ""
    return f"{rolled}{untrained} · {shown.spoken}" if shown.odds else str(rolled)


def pending_calls(seat: Seat) -> list[Pending]:
    """The open calls that the seat can see, each with who has yet to answer."""
    if not Call.objects.filter(campaign_id=seat.campaign_id, open=True).exists():
        return []  # The usual case, and this check costs a quarter of the query below.
    asks = list(Ask.objects.visible_to(seat).filter(call__open=True).select_related("call", "character"))
    if not asks:
        return []
    told = {
        entry.seq: entry for entry in Entry.objects.visible_to(seat).filter(seq__in={a.seq for a in asks})
    }
    answerable = {ask for ask in asks if ask.is_waiting and may_play(seat, ask.character)}
    if answerable:
        load_effects([ask.character for ask in asks])
    rows = defaultdict(list)
    unfixed = {ask.character_id for ask in answerable if not ask.score}
    for row in Row.objects.filter(character__in=unfixed, kind__in={ask.call.kind for ask in asks}):
        rows[row.character_id].append(row)
    by_call = defaultdict(list)
    for ask in asks:
        by_call[ask.call].append(ask)
    found = []
    for call, seen in by_call.items():
        entry = told[seen[0].seq]
        terms = entry.facts_as(Called).terms_in_words
        pending = Pending(call, _title(call, seen), entry.words.get("task", ""), terms)
        awaited = [ask for ask in seen if ask.is_waiting]
        if seat.is_gm and not awaited:  # Version 1.0 waited for the retired, and only a GM can end that.
            awaited = [ask for ask in seen if ask.answer is None]
        for ask in awaited:
            may_answer = ask in answerable
            waiting = Waiting(ask, may_answer, may_answer and ask.character.seat_id == seat.pk)
            if may_answer:
                # The odds would give away the score of a rival whose sheet is closed.
                others = seen if call.contest else []
                rivals = [other for other in others if other != ask and reads_sheet(seat, other.character)]
                waiting.preview = _preview(ask, call, rows[ask.character_id], rivals)
            pending.waiting.append(waiting)
        if pending.waiting:
            found.append(pending)
    return found


def _title(call: Call, asks: list[Ask]) -> str:
    """A call's heading: the rating called for, or the sides of a contest."""
    if not call.contest:
        return f"The GM asks for {asks[0].rating}"
    return "Contest: " + " against ".join(f"{ask.character.name}’s {ask.rating}" for ask in asks)
