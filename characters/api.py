"""The API's routes for characters."""

from typing import Annotated, Any, Literal

import ninja
from django.http import Http404, HttpResponse, JsonResponse
from django.urls.converters import StringConverter, register_converter
from ninja import Path, Router
from pydantic import Field

from campaigns.access import seat_in
from campaigns.api import Key
from campaigns.log.format import KEY
from campaigns.log.pen import writing
from campaigns.models import Seat
from characters import models
from characters.access import character_for, may_play
from characters.files import preview
from characters.files.document import as_document, from_document
from characters.services.characters import add_characters
from characters.sheets import sheet_of
from common.api import Id, Reply, Request
from common.errors import Conflict
from common.marks import accepts_upload

router = Router(tags=["Characters"])


class CharacterIdConverter(StringConverter):
    regex = f"{KEY}(?:{KEY})?"


register_converter(CharacterIdConverter, "character_id")
CharacterId = Annotated[str, Path(pattern=f"^{CharacterIdConverter.regex}$")]


def character_id(campaign: str, key: str) -> str:
    """A character's key is unique only within its campaign."""
    return campaign + key


def keys_in(request: Request, character: str) -> tuple[str, str]:
    """The campaign's key and the character's, from its id or from its key alone, as pages show it."""
    campaign, key = character[:-12], character[-12:]
    if campaign:
        return campaign, key
    seats = Seat.objects.filter(user_id=request.auth.pk, campaign__characters__key=key)
    found = [
        seat.campaign.key
        for seat in seats.select_related("campaign").order_by("pk")
        if models.Character.objects.visible_to(seat).filter(key=key).exists()
    ]
    if not found:
        raise Http404("There is no such character.")
    if len(found) > 1:
        ids = ", ".join(character_id(campaign, key) for campaign in found)
        raise Conflict(f"This character is in {len(found)} of your campaigns. Use one of its full ids: {ids}.")
    return found[0], key


class Character(Id):
    name: str
    concept: str
    player: str | None
    """Null for an NPC."""
    hidden: bool
    retired: bool
    may_roll: bool
    """Whether you can roll for this character now."""


class Characters(Reply):
    characters: list[Character]


class CharacterFile(Reply):
    format: Literal["twofold.character/1"] = "twofold.character/1"
    name: str = Field(examples=["Wren Ashdown"])
    concept: str = ""
    abilities: list[Any] = []
    attributes: list[Any] = []
    trackers: list[Any] = []
    items: list[Any] = []
    notes: str = ""


@router.get("campaigns/{key:campaign}/characters", response=Characters, summary="List characters")
def list_characters(request: Request, campaign: Key) -> Characters:
    """Only GMs get hidden NPCs."""
    seat = seat_in(request.auth, campaign)
    visible = models.Character.objects.visible_to(seat).select_related("seat").defer("notes", "gm_note")
    listed = [
        Character(
            id=character_id(campaign, character.key),
            name=character.name,
            concept=character.concept,
            player=character.seat.name if character.seat else None,
            hidden=character.hidden,
            retired=character.retired,
            may_roll=may_play(seat, character),
        )
        for character in visible
    ]
    return Characters(characters=listed)


# The file's own reader checks this body, so that the API and the Import page agree.
_FILE = {"application/json": {"schema": {"$ref": "#/components/schemas/CharacterFile"}}}


@router.post(
    "campaigns/{key:campaign}/characters",
    response=Id,
    summary="Add a character",
    openapi_extra={"requestBody": {"content": _FILE}},
)
@accepts_upload("A character file", preview.MAX_BYTES)
def add_character(request: Request, campaign: Key, body: ninja.Body[dict[str, Any]], npc: bool = False) -> Id:
    """The body is a character file, and the character is yours. With `npc=true`, a GM adds a hidden NPC."""
    sheet = from_document(body)
    with writing(request.auth, campaign) as pen:
        [character] = add_characters(pen, sheets=[sheet], npc=npc)
    return Id(id=character_id(campaign, character.key))


@router.get("characters/{character_id:character}", response=CharacterFile, summary="Read a character")
def read_character(request: Request, character: CharacterId) -> HttpResponse:
    campaign, key = keys_in(request, character)
    return JsonResponse(as_document(sheet_of(character_for(seat_in(request.auth, campaign), key))))
