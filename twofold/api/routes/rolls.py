from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from ninja import Query, Router

from campaigns.access import seat_in
from campaigns.log.pen import Pen, Retry, write
from characters.access import own_character, rows_of
from characters.models import ABILITY, ATTRIBUTE, Row
from common import text
from common.errors import Refused
from rolls.pending import pending_calls
from rolls.services import calls, rolling
from rolls.services.rolling import Attempt
from rolls.terms import Terms
from rules.errors import RulesError
from rules.notation import parse_roll
from twofold.api import shapes
from twofold.api.bodies import Answer, SheetRoll, TypedRoll
from twofold.api.entries import as_json, character_id, keys_in, sealed
from twofold.api.http import CharacterId, Id, Request, reply

router = Router(tags=["Rolls and calls"])
_TERMS = {ABILITY: ("difficulty", "small", "large"), ATTRIBUTE: ("target", "against", "pips", "on")}


def _roll(request: Request, campaign: str, body: Answer, act: Callable[[Pen], object]) -> HttpResponse:
    pen = write(request.auth, campaign, act, retry=Retry(body.nonce, repr((request.path_info, body))))
    entry, seat = pen.entries[0], pen.seat
    return reply(
        as_json(entry, {seat.key: seat.name}, campaign) if seat.sees(entry.audience) else sealed(entry)
    )


def _terms(body: SheetRoll, row: Row) -> Terms:
    """Refuses the other rule set's terms, or a mistyped attribute would roll 2d8 and ignore its target."""
    chosen = body.model_dump(exclude_defaults=True)
    for name in _TERMS[ATTRIBUTE if row.kind == ABILITY else ABILITY]:
        if name in chosen:
            found = f"is an {row.kind}" if row.key else "is not on the sheet, so it rolls as an ability"
            raise Refused(f"{row.name} {found}. Its terms are: {', '.join(_TERMS[row.kind])}.", field=name)
    if "target" in chosen and "against" in chosen:
        raise Refused("Send “target” or “against”, not both.")
    mode = next((name for name in ("target", "against") if name in chosen), "none")
    terms = Terms.sent(chosen | {"mode": mode, "against": str(chosen.get(mode, ""))})
    with text.about(mode):
        terms.opposition()
    return terms


@router.get("odds", auth=None, response=shapes.Odds, summary="Work out a roll’s odds")
def odds(request: HttpRequest, roll: Query[str]) -> HttpResponse:
    """`roll` is notation, such as `d8+d10 vs 3`. In an address, write `+` as `%2B`."""
    try:
        chances = parse_roll(roll).odds()
    except RulesError as error:
        lost_plus = "+" in request.META["QUERY_STRING"] and "+" not in roll and "%2B" not in str(error)
        raise Refused(f"{error}{' In an address, + is %2B.' * lost_plus}", field="roll") from error
    return reply({"odds": {outcome: str(chance) for outcome, chance in chances.items()}})


@router.post("campaigns/{key:campaign}/rolls", response=shapes.Entry, summary="Roll notation")
def roll_notation(request: Request, campaign: Id, body: TypedRoll) -> HttpResponse:
    """If you may not see your own roll, the reply has kind `sealed`."""
    attempt = Attempt(body.task, body.audience, body.faces)
    return _roll(
        request, campaign, body, lambda pen: rolling.roll_typed(pen, notation=body.roll, attempt=attempt)
    )


@router.post("characters/{keys:character}/rolls", response=shapes.Entry, summary="Roll from a sheet")
def roll_from_sheet(request: Request, character: CharacterId, body: SheetRoll) -> HttpResponse:
    """For the character’s player and the GMs. A fumbled task gets 409 until you say what has `changed`."""
    campaign, key = keys_in(character)

    def roll(pen: Pen) -> None:
        roller = own_character(pen.seat, key)
        name = text.clean(body.rating, field="rating", required=True)
        kind = body.kind or (None if pen.campaign.has_abilities else ATTRIBUTE)
        row = rolling.row_named(roller, rows_of(roller), name, kind)
        attempt = Attempt(body.task, body.audience, body.faces, body.changed)
        rolling.roll_rating(pen, roller, row, _terms(body, row), attempt)

    return _roll(request, campaign, body, roll)


@router.get("campaigns/{key:campaign}/calls", response=shapes.Calls, summary="List waiting calls")
def list_calls(request: Request, campaign: Id) -> HttpResponse:
    """The rolls and contests that a GM has called for and someone has yet to answer."""
    listed = [
        {
            "id": pending.call.key,
            "title": pending.title,
            "task": pending.task,
            "contest": pending.call.contest,
            "terms": pending.terms,
            "waiting": [
                {
                    "character": character_id(campaign, waiting.ask.character.key),
                    "character_name": waiting.ask.character.name,
                    "rating": waiting.ask.rating,
                    "may_answer": waiting.may_answer,
                }
                for waiting in pending.waiting
            ],
        }
        for pending in pending_calls(seat_in(request.auth, campaign))
    ]
    return reply({"calls": listed})


@router.post(
    "characters/{keys:character}/calls/{key:call}/answer", response=shapes.Entry, summary="Answer a call"
)
def answer_call(request: Request, character: CharacterId, call: Id, body: Answer) -> HttpResponse:
    """Rolls on the terms, and for the audience, that the GM chose."""
    campaign, key = keys_in(character)
    return _roll(
        request,
        campaign,
        body,
        lambda pen: calls.answer_call(pen, call=call, character=key, faces=body.faces),
    )
