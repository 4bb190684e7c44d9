from django.http import HttpResponse
from ninja import Router

from campaigns.access import seat_in
from campaigns.log.pen import writing
from characters.access import character_for, may_play
from characters.files.document import as_document, from_document
from characters.models import Character
from characters.services.characters import add_characters
from characters.sheets import sheet_of
from twofold.api import shapes
from twofold.api.entries import character_id, keys_in
from twofold.api.http import CharacterId, Id, Json, Request, reply

router = Router(tags=["Characters"])
# The file's own reader checks this body, so that the API and the import page agree.
_FILE = {"application/json": {"schema": {"$ref": "#/components/schemas/CharacterFile"}}}


@router.get("campaigns/{key:campaign}/characters", response=shapes.Characters, summary="List characters")
def list_characters(request: Request, campaign: Id) -> HttpResponse:
    """Only GMs get hidden NPCs."""
    seat = seat_in(request.auth, campaign)
    players = dict(seat.campaign.seats.values_list("pk", "name"))
    listed = [
        {
            "id": character_id(campaign, character.key),
            "name": character.name,
            "concept": character.concept,
            "player": players[character.seat_id] if character.seat_id else None,
            "hidden": character.hidden,
            "retired": character.retired,
            "may_roll": may_play(seat, character),
        }
        for character in Character.objects.visible_to(seat).defer("notes", "gm_note")
    ]
    return reply({"characters": listed})


@router.post(
    "campaigns/{key:campaign}/characters",
    response=shapes.Id,
    summary="Add a character",
    openapi_extra={"requestBody": {"content": _FILE, "required": True}},
)
def add_character(request: Request, campaign: Id, npc: bool = False) -> HttpResponse:
    """The body is a character file, and the character is yours. With `npc=true`, a GM adds a hidden NPC."""
    sheet = from_document(Json().parse_body(request))
    with writing(request.auth, campaign) as pen:
        [character] = add_characters(pen, sheets=[sheet], npc=npc)
    return reply({"id": character_id(campaign, character.key)})


@router.get("characters/{keys:character}", response=shapes.CharacterFile, summary="Read a character")
def read_character(request: Request, character: CharacterId) -> HttpResponse:
    campaign, key = keys_in(character)
    return reply(as_document(sheet_of(character_for(seat_in(request.auth, campaign), key))))
