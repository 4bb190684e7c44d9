"""The calls that are waiting, as one seat may see them."""

from dataclasses import dataclass, field

from django.db.models import Q, QuerySet

from campaigns.log.format import TABLE
from campaigns.models import Entry, Seat
from characters.access import may_play
from characters.models import ABILITY, Row
from common import db
from common.errors import Refused
from rolls.models import Ask, Call
from rolls.previews import preview
from rolls.services.calls import row_for
from rules.d2 import AttributeTest
from rules.notation import parse_score
from rules.scores import Score


@dataclass
class Waiting:
    ask: Ask
    may_answer: bool
    is_own: bool
    preview: str = ""


@dataclass
class Pending:
    call: Call
    title: str
    task: str
    terms: list[str]
    waiting: list[Waiting] = field(default_factory=list)

    @property
    def is_own(self) -> bool:
        return any(waiting.is_own for waiting in self.waiting)


def waiting_for(seats: list[Seat]) -> QuerySet[Ask]:
    """The asks that these seats' own characters have yet to answer."""
    told = Q(audience=TABLE) | Q(audience__in=[seat.key for seat in seats])
    own = Ask.objects.filter(told, character__seat__in=[seat for seat in seats if seat.may_play])
    return own.filter(answer=None, call__open=True, character__retired=False)


def _preview(ask: Ask, call: Call, rows: list[Row], rivals: list[Ask]) -> str:
    try:
        row = row_for(ask, call.kind, rows)
        rating = row.rating
        roll = ask.terms.roll_for(rating)
    except Refused as refusal:
        return refusal.message
    rolled = ask.terms.adjusted(rating)
    if rivals and isinstance(rolled, Score):
        roll = AttributeTest(rolled, rivals[0].terms.with_pips(parse_score(rivals[0].score)), call.on or None)
    shown = preview(roll)
    untrained = " (not on the sheet)" * (row.kind == ABILITY and not row.key)
    return f"{rolled}{untrained} · {shown.spoken}" if shown.odds else str(rolled)


def pending_calls(seat: Seat) -> list[Pending]:
    calls = db.select(Call, 'WHERE campaign_id = %s AND "open" ORDER BY id', seat.campaign_id)
    if not calls:
        return []
    asks = [
        ask
        for ask in Ask.objects.filter(call__in=calls).select_related("character")
        if seat.sees(ask.audience) and seat.sees(ask.character.audience)
    ]
    told = {
        entry.seq: entry for entry in Entry.objects.visible_to(seat).filter(seq__in={ask.seq for ask in asks})
    }
    answerable = [ask for ask in asks if ask.answer is None and may_play(seat, ask.character)]
    rows = list(
        Row.objects.filter(
            character__in={ask.character_id for ask in answerable}, kind__in={c.kind for c in calls}
        )
    )
    found = []
    for call in calls:
        seen = [ask for ask in asks if ask.call_id == call.pk]
        if all(ask.answer is not None for ask in seen):
            continue
        entry = told[seen[0].seq]
        pending = Pending(call, _title(call, seen), entry.words.get("task", ""), entry.raw_facts["terms"])
        for ask in (ask for ask in seen if ask.answer is None):
            may_answer = ask in answerable
            waiting = Waiting(ask, may_answer, may_answer and ask.character.seat_id == seat.pk)
            if may_answer:
                own_rows = [row for row in rows if row.character_id == ask.character_id]
                rivals = [other for other in seen if other != ask] if call.contest else []
                waiting.preview = _preview(ask, call, own_rows, rivals)
            pending.waiting.append(waiting)
        found.append(pending)
    return found


def _title(call: Call, asks: list[Ask]) -> str:
    if not call.contest:
        return f"The GM calls for {asks[0].rating}"
    return "Contest: " + " against ".join(f"{ask.character.name}’s {ask.rating}" for ask in asks)
