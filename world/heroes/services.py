"""Taking a hero, or joining the heroes with a character of one's own."""

from dataclasses import replace

from campaigns.log.pen import Pen
from campaigns.models import Role
from characters.models import Character
from characters.services.characters import add_ready_made
from common import db, text
from common.errors import Conflict
from common.secret_blocks import secrets_in
from common.secret_spellings import find_front_matter
from rules.scores import HUMAN
from world.heroes.reading import hero_of, heroes_in, note_of, portrait_from
from world.models import Note


def _secrets_of(note: Note) -> list[str]:
    """A note's secrets, apart from its front matter."""
    front = find_front_matter(note.text)
    return secrets_in(note.text[front.end :] if front else note.text)


def take_hero(pen: Pen, *, key: str) -> Character:
    """Makes a free hero the pen's own character. As much of its secrets as fits is the GM's note."""
    pen.require(Role.PLAYER)
    campaign = pen.campaign
    note = note_of(campaign, key)
    hero = hero_of(note, campaign)
    if hero.character and hero.character.seat_id == pen.seat.pk:
        return hero.character
    if not hero.sheet:
        raise Conflict("The GM is rewriting that hero. Pick another, or try again.", field="hero")
    if hero.is_taken:
        raise Conflict(f"Someone else has just taken {hero.name}. Pick another hero.", field="hero")
    sheet = replace(
        hero.sheet,
        concept=hero.sheet.concept or hero.hook,
        gm_note="\n\n".join([hero.sheet.gm_note, *_secrets_of(note)]).strip()[: text.PAGE],
        portrait=pen.without_lock(("portrait", hero.picture), lambda: portrait_from(campaign, hero.picture)),
    )
    character = add_ready_made(pen, sheet=sheet)
    Note.objects.filter(pk=note.pk).update(played_as=character.key)
    return character


def lend_target(sender: object, *, pen: Pen, character: Character, **_: object) -> None:
    """Gives a player's new character the heroes' lowest target on human scale, so that it can be hit."""
    if character.target or not pen.campaign.has_attributes:
        return
    targets = (hero.sheet.target for hero in heroes_in(pen.campaign) if hero.sheet)
    if human := [target for target in targets if target.endswith(f" {HUMAN}")]:
        db.update(character, target=min(human, key=lambda target: int(target.split()[0])))
