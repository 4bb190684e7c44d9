"""Whom a newcomer can play: one of the campaign's heroes, a new character, or one from another campaign."""

from django.db.models import Q
from django.urls import reverse

from campaigns.access import Person
from campaigns.log.pen import Pen
from campaigns.models import Campaign, Invite, Role
from characters.models import ABILITY, ATTRIBUTE, Character
from characters.services.characters import copy_character
from common import text
from common.errors import Conflict, Missing
from world.heroes.services import take_hero

# The other choices are a hero's key, and `choice_of` a character.
MY_OWN = "own"
MOST_OFFERED = 50


def offers_heroes(invite: Invite) -> bool:
    """Whether an invite is for players who come with no character."""
    return invite.role == Role.PLAYER and not invite.seat_id and not invite.is_shut


def left_a_character(user: Person, campaign: Campaign) -> bool:
    """Whether this person has played here before, and so gets a character back by joining."""
    return bool(user.pk) and campaign.characters.filter(seat__former_user=user.pk, retired=False).exists()


def choice_of(character: Character) -> str:
    """What the form sends for a character from another campaign."""
    return f"{character.campaign.key}:{character.key}"


def bringable(user: Person, campaign: Campaign) -> dict[str, Character]:
    """This person's newest characters elsewhere that this campaign's rules can roll, by `choice_of` each."""
    if not user.pk:
        return {}
    theirs = Character.objects.filter(Q(seat__user=user.pk) & ~Q(seat__role=Role.SPECTATOR), retired=False)
    for kind, is_played in ((ABILITY, campaign.has_abilities), (ATTRIBUTE, campaign.has_attributes)):
        if not is_played:
            theirs = theirs.exclude(rows__kind=kind)
    newest = theirs.exclude(campaign=campaign).select_related("campaign").order_by("-pk")
    return {choice_of(character): character for character in newest[:MOST_OFFERED]}


def play_as(pen: Pen, user: Person, choice: str) -> str:
    """Give a new player the character that they chose, and return the address at which they go on."""
    if choice in ("", MY_OWN):
        return reverse("new_character", args=[pen.campaign.key])
    with text.refusals_at("hero"):
        if ":" not in choice:
            try:
                take_hero(pen, key=choice)
            except Missing as gone:  # The invite is still good, so its page must stay.
                raise Conflict(gone.message) from gone
        elif original := bringable(user, pen.campaign).get(choice):
            copy_character(pen, original=original)
        else:
            raise Conflict("You can no longer bring that character. Pick another.")
    return reverse("table", args=[pen.campaign.key])
