from collections.abc import Callable
from typing import Annotated, Literal

from django.http import HttpRequest
from ninja import Path, Query, Router
from pydantic import Field

from campaigns.access import names, seat_in
from campaigns.api import Key, write_once
from campaigns.log.format import KEY
from campaigns.log.kinds import MAX_SEQ
from campaigns.log.pen import Pen
from campaigns.models import Campaign, Role
from characters.access import own_character
from characters.api import CharacterId, character_id, keys_in
from characters.models import ABILITY, ATTRIBUTE, Character, Row
from common import text
from common.api import Id, Once, Reply, Request, Whole
from common.errors import Refused
from common.limits import rates
from common.limits.decorators import limit_reads
from common.view_options import Pool, runs_in
from rolls.aiming import applying, helping
from rolls.aiming import rolling as aimed
from rolls.aiming.impacts import Aiming
from rolls.api.entries import Entry, as_replies
from rolls.audiences import Choice
from rolls.kinds import Rolled
from rolls.pending import pending_calls
from rolls.services import calls, rolling
from rolls.services.judgings import judgings
from rolls.services.rolling import Attempt
from rolls.terms import Terms
from rules.errors import RulesError
from rules.typed import parse_typed

router = Router(tags=["Rolls and calls"], exclude_unset=True)
_TERMS = {ABILITY: ("difficulty", "small", "large"), ATTRIBUTE: ("target", "against", "pips", "on")}


class Answer(Once):
    faces: str = ""
    """What real dice showed, such as `4 6` or `H H T`, if the campaign allows them."""


class Roll(Answer):
    task: str = ""
    """What is being tried, in up to 200 characters."""
    audience: Choice = "table"
    """Who sees it: everyone, you and the GMs, or only the GMs."""


class TypedRoll(Roll):
    roll: str = Field(examples=["d8+d10 vs 3"])
    """Notation, such as `d8+d10 vs 3`, `3+h >= 5`, `6 C vs 70 B` or `1d20+3`."""


class SheetRoll(Roll):
    rating: str = Field("", examples=["Stealth"])
    """The ability’s or attribute’s name, in any letter case. An ability not on the sheet rolls 2d8."""
    item: str = ""
    """In place of `rating`: the name of an item that rolls."""
    toward: str = Field("", pattern=f"^({KEY}){{0,2}}$")
    """The id of the character to aim at. Their own difficulty or target is used, or else the scene’s."""
    kind: Literal["ability", "attribute"] | None = None
    """Needed only if the sheet has both by that name."""
    difficulty: Whole | None = Field(None, ge=1, le=4)
    """For an ability. With none, the live scene’s, or else 2."""
    small: Whole = Field(0, ge=-3, le=3)
    """For an ability: steps up or down of the smaller die, for this roll only."""
    large: Whole = Field(0, ge=-3, le=3)
    """The same for the larger die."""
    changed: str = ""
    """For an ability: what has changed since this task was fumbled."""
    target: str | Whole = ""
    """For an attribute: the total to meet, such as `5` or `7 C`. With no letter it is on scale B."""
    against: str | Whole = ""
    """For an attribute, in place of `target`: the opposing score, such as `3+h`."""
    pips: Whole = Field(0, ge=-99, le=99)
    """For an attribute: pips added or taken away, for this roll only."""
    on: str = ""
    """For an attribute, and only from a GM: the letter of the scale to flip on."""

    def terms_for(self, row: Row, campaign: Campaign, foe: Character | None = None) -> Terms:
        """Build the roll's terms from this body, refusing any that belong to the other rule set.

        Otherwise a mistyped attribute would roll 2d8 with no target.
        """
        chosen = self.model_dump(exclude_defaults=True)
        for name in _TERMS[ATTRIBUTE if row.kind == ABILITY else ABILITY]:
            if name in chosen and (name, chosen[name]) != ("difficulty", 2):
                found = f"is an {row.kind}" if row.key else "is not on the sheet, so it rolls as an ability"
                raise Refused(
                    f"{row.name} {found}. Its terms are: {', '.join(_TERMS[row.kind])}.", field=name
                )
        if "target" in chosen and "against" in chosen:
            raise Refused("Send “target” or “against”, not both.")
        mode = next((name for name in ("target", "against") if name in chosen), "none")
        if mode != "none" or not (foe or self.item):
            chosen |= {"mode": mode, "against": str(chosen.get(mode, ""))}
        terms = Terms.at(campaign, aimed.terms_against(foe) | chosen)
        with text.refusals_at(mode or "target"):
            terms.opposition()
        return terms


class Applying(Once):
    change: Whole | None = None
    """In place of the result’s own. Negative for damage."""
    tracker: str = ""
    condition: str = ""


class Odds(Reply):
    odds: dict[str, str]
    """Each outcome’s exact chance, such as `5/48`, `0` or `1`. Empty for a roll that has only a total."""


class Waiting(Reply):
    character: str
    character_name: str
    rating: str
    may_answer: bool
    """Whether you can roll for this character."""


class Call(Id):
    title: str
    task: str
    contest: bool
    terms: list[str]
    """In words, such as `difficulty 3`."""
    waiting: list[Waiting]
    """Who is still to roll."""


class Calls(Reply):
    calls: list[Call]


def _roll(request: Request, campaign: str, body: Once, act: Callable[[Pen], object]) -> Entry:
    """Make a roll once and return its entry, sealed if the roller may not see it."""
    pen = write_once(request, campaign, body, act)
    entry = next(entry for entry in pen.entries if isinstance(entry.facts, Rolled))
    if not pen.seat.sees(entry.audience):
        return Entry(seq=entry.seq, at=entry.at, kind="sealed")
    return as_replies([entry], {pen.seat.key: pen.seat.name}, campaign)[0]


@router.get("odds", auth=None, response=Odds, summary="Work out a roll’s odds")
@runs_in(Pool("odds", 1))
@limit_reads(rates.ODDS)
def odds(request: HttpRequest, roll: Annotated[str, Query(examples=["d8+d10 vs 3"])]) -> Odds:
    """`roll` is notation, such as `d8+d10 vs 3`. In an address, write `+` as `%2B`."""
    try:
        chances = parse_typed(roll).roll.odds()
    except RulesError as error:
        lost_plus = "+" in request.META["QUERY_STRING"] and "+" not in roll and "%2B" not in str(error)
        raise Refused(
            f"{error} In an address, + is %2B." if lost_plus else str(error), field="roll"
        ) from error
    return Odds(odds={outcome: str(chance) for outcome, chance in chances.items()})


@router.post("campaigns/{key:campaign}/rolls", response=Entry, summary="Roll notation")
def roll_notation(request: Request, campaign: Key, body: TypedRoll) -> Entry:
    """If you may not see your own roll, the reply has kind `sealed`."""

    def roll(pen: Pen) -> None:
        rolling.roll_typed(pen, notation=body.roll, attempt=Attempt(body.task, body.audience, body.faces))

    return _roll(request, campaign, body, roll)


@router.post("characters/{character_id:character}/rolls", response=Entry, summary="Roll from a sheet")
def roll_from_sheet(request: Request, character: CharacterId, body: SheetRoll) -> Entry:
    """For the character’s player and the GMs. A fumbled task gets 409 until you say what has `changed`."""
    campaign, key = keys_in(request, character)

    def roll(pen: Pen) -> None:
        roller = own_character(pen.seat, key)
        if body.rating and body.item:
            raise Refused("Send “rating” or “item”, not both.")
        roller.effect_rows = rows = list(roller.rows.all())
        foe = aimed.foe_for(pen.seat, body.toward.removeprefix(campaign)) if body.toward else None
        item = aimed.item_named(roller, rows, text.clean(body.item, field="item")) if body.item else None
        if item and item.aim:
            row = aimed.rating_of(pen, roller, rows, item.aim.rating, body.kind)
        else:
            name = text.clean(body.rating, field="rating", required=True)
            kind = body.kind or (None if pen.campaign.has_abilities else ATTRIBUTE)
            row = rolling.row_named(roller, rows, name, kind)
        attempt = Attempt(body.task, body.audience, body.faces, body.changed)
        aimed.roll_aimed(pen, roller, row, body.terms_for(row, pen.campaign, foe), attempt, Aiming(foe, item))

    return _roll(request, campaign, body, roll)


@router.post("campaigns/{key:campaign}/results/{seq:seq}/apply", response=Entry, summary="Apply a result")
def apply_result(
    request: Request, campaign: Key, seq: Annotated[int, Path(ge=1, le=MAX_SEQ)], body: Applying
) -> Entry:
    """For GMs. `seq` is the aimed roll’s, and the reply is its latest judging. It is applied only once."""
    changes = body.model_dump(exclude={"nonce"})
    pen = write_once(request, campaign, body, lambda pen: applying.apply_impact(pen, seq=seq, **changes))
    pen.require(Role.GM)
    return as_replies(judgings(pen.campaign, seq)[-1:], names(pen.campaign.pk), campaign)[0]


@router.post(
    "characters/{character_id:character}/help/{character_id:friend}", response=Entry, summary="Help a friend"
)
def help_friend(request: Request, character: CharacterId, friend: CharacterId, body: Once) -> Entry:
    """For the helper’s player and the GMs. The friend may then try a fumbled task again."""
    campaign, key = keys_in(request, character)

    def help_them(pen: Pen) -> None:
        helping.help_friend(pen, friend=friend.removeprefix(campaign), character=key)

    pen = write_once(request, campaign, body, help_them)
    return as_replies(pen.entries[:1], names(pen.campaign.pk), campaign)[0]


@router.get("campaigns/{key:campaign}/calls", response=Calls, summary="List waiting calls")
def list_calls(request: Request, campaign: Key) -> Calls:
    """The rolls and contests that a GM has called for and someone has yet to answer."""
    listed = [
        Call(
            id=pending.call.key,
            title=pending.title,
            task=pending.task,
            contest=pending.call.contest,
            terms=pending.terms,
            waiting=[
                Waiting(
                    character=character_id(campaign, waiting.ask.character.key),
                    character_name=waiting.ask.character.name,
                    rating=waiting.ask.rating,
                    may_answer=waiting.may_answer,
                )
                for waiting in pending.waiting
            ],
        )
        for pending in pending_calls(seat_in(request.auth, campaign))
    ]
    return Calls(calls=listed)


@router.post(
    "characters/{character_id:character}/calls/{key:call}/answer", response=Entry, summary="Answer a call"
)
def answer_call(request: Request, character: CharacterId, call: Key, body: Answer) -> Entry:
    """Rolls on the terms, and for the audience, that the GM chose."""
    campaign, key = keys_in(request, character)

    def answer(pen: Pen) -> None:
        calls.answer_call(pen, call=call, character=key, faces=body.faces)

    return _roll(request, campaign, body, answer)
