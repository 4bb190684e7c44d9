"""The API's routes for characters."""

from typing import Annotated, Any, Literal, cast

import ninja
from django.db.models import QuerySet
from django.http import HttpResponse, JsonResponse
from django.urls.converters import StringConverter, register_converter
from ninja import Path, Router
from pydantic import Field

from campaigns.access import seat_in
from campaigns.api import Key, write_once
from campaigns.log.format import KEY
from campaigns.log.pen import Pen, writing
from campaigns.models import Role, Seat
from characters import models
from characters.access import character_for, may_play, own_character, reads_sheet
from characters.files import importing, preview
from characters.files.document import CharacterFile, file_of, from_document
from characters.services import rows
from characters.services.characters import set_shown
from common import text
from common.api import Body, Id, Once, Reply, Request
from common.errors import Conflict, Missing, Refused
from common.limits import rates
from common.limits.decorators import limit_posts
from common.view_options import accepts_upload

router = Router(tags=["Characters"])


class CharacterIdConverter(StringConverter):
    regex = f"{KEY}(?:{KEY})?"


register_converter(CharacterIdConverter, "character_id")
CharacterId = Annotated[str, Path(pattern=f"^{CharacterIdConverter.regex}$")]


def character_id(campaign: str, key: str) -> str:
    """A character's id in the API: both keys, since its own is unique only within its campaign."""
    return campaign + key


def keys_in(request: Request, character: str) -> tuple[str, str]:
    """The campaign's key and the character's, from its id or from its key alone, as pages show it."""
    campaign = character[:-12]
    key = character[-12:]
    if campaign:
        return campaign, key
    seats = Seat.objects.filter(user_id=request.auth.pk, campaign__characters__key=key)
    found = [
        seat.campaign.key
        for seat in seats.select_related("campaign").order_by("pk")
        if models.Character.objects.visible_to(seat).filter(key=key).exists()
    ]
    if not found:
        raise Missing("There is no such character.")
    if len(found) > 1:
        ids = ", ".join(character_id(campaign, key) for campaign in found)
        raise Conflict(
            f"This character is in {len(found)} of your campaigns. Use one of its full ids: {ids}."
        )
    return found[0], key


Shown = Literal["hidden", "face", "sheet"]


class Showing(Body):
    shown: Shown = Field(examples=["sheet"])
    """What players see of an NPC: nothing, its name and face, or its whole sheet."""


class Character(Id):
    name: str
    concept: str
    """Empty, as `tags` is, if you may not read the sheet."""
    tags: list[str]
    player: str | None
    """Null for an NPC."""
    hidden: bool
    shown: Shown
    retired: bool
    may_roll: bool
    """Whether you can roll for this character now."""


class Characters(Reply):
    characters: list[Character]


class TrackerChange(Once):
    name: str = Field(examples=["Health"])
    """The tracker’s name, in any letter case."""
    change: str = Field(examples=["-5"])
    """`-5` or `+2` changes it, and `=7` sets it. A change past the maximum stops there."""


class TrackerValue(Reply):
    value: int


def _listed(seat: Seat, characters: QuerySet[models.Character]) -> Characters:
    """The API's list of these characters, with concept and tags only where the seat reads the sheet."""
    listed = [
        Character(
            id=character_id(seat.campaign.key, character.key),
            name=character.name,
            concept=character.concept if reads_sheet(seat, character) else "",
            tags=character.tag_list if reads_sheet(seat, character) else [],
            player=character.seat.name if character.seat else None,
            hidden=character.hidden,
            shown=cast(Shown, character.shown),
            retired=character.retired,
            may_roll=may_play(seat, character),
        )
        for character in characters.select_related("seat").defer("notes", "gm_note")
    ]
    return Characters(characters=listed)


@router.get("campaigns/{key:campaign}/characters", response=Characters, summary="List characters")
def list_characters(request: Request, campaign: Key) -> Characters:
    """Only GMs get hidden NPCs. A scene’s extras are only in its cast."""
    seat = seat_in(request.auth, campaign)
    return _listed(seat, models.Character.objects.visible_to(seat).filter(extra=False))


# The file's own reader checks this body, so that the API and the Import page agree.
_FILE = {"application/json": {"schema": {"$ref": "#/components/schemas/CharacterFile"}}}
_LINES = "Tam: Stealth d8+d10, Might 3, Health 17/20"
_BYTES = {
    "application/octet-stream": {"schema": {"type": "string", "format": "binary", "examples": [_LINES]}}
}


@router.post(
    "campaigns/{key:campaign}/characters",
    response=Id,
    summary="Add a character",
    openapi_extra={"requestBody": {"content": _FILE}},
)
@accepts_upload("A character file", preview.MAX_BYTES, importing.POOL)
def add_character(request: Request, campaign: Key, body: ninja.Body[dict[str, Any]], npc: bool = False) -> Id:
    """The body is a character file, and the character is yours. With `npc=true`, a GM adds a hidden NPC."""
    seat = seat_in(request.auth, campaign, Role.PLAYER)
    [character] = importing.import_sheets(request.auth, seat, [from_document(body)], npc=npc)
    return Id(id=character_id(campaign, character.key))


@router.get("characters/{character_id:character}", response=CharacterFile, summary="Read a character")
def read_character(request: Request, character: CharacterId) -> HttpResponse:
    """Of an NPC that shows only its face, players get the name, the portrait and the conditions."""
    campaign, key = keys_in(request, character)
    seat = seat_in(request.auth, campaign)
    return JsonResponse(file_of(character_for(seat, key), seat))


@router.patch("characters/{character_id:character}", response=Character, summary="Show or hide an NPC")
def show_character(request: Request, character: CharacterId, body: Showing) -> Character:
    """For GMs."""
    campaign, key = keys_in(request, character)
    with writing(request.auth, campaign) as pen:
        character_for(pen.seat, key)
        set_shown(pen, key=key, shown=body.shown)
    return _listed(pen.seat, pen.campaign.characters.filter(key=key)).characters[0]


class Question(Reply):
    key: str
    """The query parameter that answers it."""
    question: str
    hint: str
    choices: dict[str, str]
    """Each answer that it takes, with what that means."""


class Questions(Reply):
    """The reply to an import that could be read in more than one way."""

    detail: str
    questions: list[Question] = []


@router.post(
    "campaigns/{key:campaign}/imports",
    response={200: Characters, 422: Questions},
    summary="Import characters",
    openapi_extra={"requestBody": {"content": _BYTES, "required": True}},
)
@accepts_upload("A character file", preview.MAX_BYTES, importing.POOL)
@limit_posts(rates.UPLOADS)
def import_characters(
    request: Request, campaign: Key, name: str = "", npc: bool = False
) -> Characters | JsonResponse:
    """The body is the bytes of anything that the Import page takes, and `name` is the file’s name.

    With `npc=true`, a GM adds hidden NPCs. A 422 names any problem, and lists any `questions`. Send the same
    body again with `KEY=CHOICE` in the query for each.
    """
    try:
        made = importing.import_file(
            request.auth, campaign, request.body, name=name, npc=npc, answers=request.GET.dict()
        )
    except preview.Unanswered as refusal:
        asked = [
            Question(key=each.key, question=each.label, hint=each.hint, choices=dict(each.options))
            for each in refusal.questions
        ]
        return JsonResponse(Questions(detail=refusal.message, questions=asked).model_dump(), status=422)
    seat = seat_in(request.auth, campaign)
    return _listed(seat, models.Character.objects.visible_to(seat).filter(pk__in=[each.pk for each in made]))


@router.post(
    "characters/{character_id:character}/trackers", response=TrackerValue, summary="Change a tracker"
)
def change_tracker(request: Request, character: CharacterId, body: TrackerChange) -> TrackerValue:
    """For the character’s player and the GMs."""
    campaign, key = keys_in(request, character)

    def change(pen: Pen) -> None:
        owner = own_character(pen.seat, key)
        name = text.clean(body.name, field="name", required=True)
        tracker = owner.rows.filter(kind=models.TRACKER, name_key=text.name_key(name)).first()
        if tracker is None:
            raise Refused(f"{owner.name} has no tracker called “{name}”.", field="name")
        pen.answer = rows.change_tracker(pen, character=key, key=tracker.key, change=body.change).value

    return TrackerValue(value=int(write_once(request, campaign, body, change).answer))
