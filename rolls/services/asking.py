"""Asking and answering at the table, where nobody is made to roll twice for the same thing."""

from collections.abc import Sequence

from campaigns.log.pen import Pen
from campaigns.models import Entry
from characters.models import ABILITY, ATTRIBUTE, RATINGS, Row
from common import text
from rolls.audiences import EVERYONE
from rolls.models import Ask, Call
from rolls.services import calls
from rolls.services.rolling import Attempt


def kind_called(pen: Pen, rating: str, characters: Sequence[str]) -> str:
    """Decide whether a name that is called for means an ability or an attribute.

    It is an ability, since anyone can roll one, unless these characters have the name only as an attribute,
    or none has it and the campaign has no abilities.
    """
    rows = Row.objects.filter(
        character__campaign=pen.campaign,
        character__key__in=filter(str.isalnum, characters),
        name_key=text.name_key(calls.rating_name(rating)),
        kind__in=RATINGS,
    )
    kinds = set(rows.values_list("kind", flat=True))
    return ATTRIBUTE if kinds == {ATTRIBUTE} or not (kinds or pen.campaign.has_abilities) else ABILITY


def _task_of(pen: Pen, ask: Ask) -> str:
    """The task of the call that an ask is part of."""
    return pen.campaign.entries.get(seq=ask.seq).words.get("task", "")


def _asked_already(pen: Pen, plan: calls.Plan) -> list[Ask]:
    """The asks of open calls, answered or not, that are for just what this plan would ask."""
    call = plan.call

    def request(ask: Ask) -> tuple[object, ...]:
        """What an ask requests, as a tuple that is equal for duplicates."""
        terms = ask.terms.for_log(call.kind)
        return ask.character_id, ask.rating.casefold(), terms, ask.seen_by, ask.audience

    alike = pen.campaign.calls.filter(
        open=True, kind=call.kind, contest=call.contest, on=call.on, clock=call.clock
    )
    theirs = Ask.objects.filter(call__in=alike, character__in=[ask.character_id for ask in plan.asks])
    wanted = list(map(request, plan.asks))
    same = [ask for ask in theirs.select_related("call", "character") if request(ask) in wanted]
    told = pen.campaign.entries.filter(seq__in={ask.seq for ask in same})
    for_task = {entry.seq for entry in told if entry.words.get("task", "") == plan.task}
    return [ask for ask in same if ask.seq in for_task]


def ask(pen: Pen, plan: calls.Plan) -> list[Ask]:
    """Open a call on those who do not owe this very roll already, and return every ask that now waits."""
    asked = _asked_already(pen, plan)
    if plan.call.contest:
        for call in {each.call for each in asked}:
            if len(sides := [each for each in asked if each.call == call]) == len(plan.asks):
                return [side for side in sides if side.answer is None]
        asked = []
    owed = {each.character_id: each for each in asked if each.answer is None}
    others = [each for each in plan.asks if each.character_id not in owed]
    if others:
        calls.open_call(pen, plan._replace(asks=others))
    return [*owed.values(), *others]


def answer_if_called(pen: Pen, *, character: str, row: str, attempt: Attempt) -> Entry | None:
    """Answer the oldest call that waits for this row of a sheet, and return the roll, if there is one.

    A roll that names another task is no answer, nor is a hidden roll to an open call.
    With no row it is of "Anything else", which answers a call for an ability that is not on the sheet.
    """
    if not Call.objects.filter(campaign=pen.campaign, open=True).exists():
        return None
    waiting = Ask.objects.visible_to(pen.seat).filter(character__key=character, call__open=True, answer=None)
    for each in waiting.select_related("call", "character") if character.isalnum() else ():
        called = each.character.rows.filter(kind=each.call.kind, name_key=text.name_key(each.rating)).first()
        is_that_row = called.key == row if called else not row and each.call.kind == ABILITY
        is_that_task = text.fold(attempt.task.strip()) in ("", text.fold(_task_of(pen, each)))
        if is_that_row and is_that_task and (attempt.seen_by == EVERYONE or each.seen_by != EVERYONE):
            return calls.answer_call(pen, call=each.call.key, character=character, faces=attempt.faces)
    return None
