"""The cast's members follow their sheets: hurt below their first tracker's maximum, and down at 0."""

from collections.abc import Sequence

from django.db.models import QuerySet

from campaigns.log.format import GMS, TABLE
from campaigns.log.pen import Pen
from campaigns.models import Campaign
from characters.harm import DOWN, find_counting_up, harm_of
from characters.models import Character
from common import db
from scenes.kinds import CastChanged
from scenes.models import Member
from scenes.services import turns


def catch_up(members: Sequence[Member]) -> list[Member]:
    """Reads these members' harm from their sheets, and returns those whose state that changed.

    Only crossing 0 puts someone down or stands them up, so a GM can still do either by hand.
    """
    harms = harm_of([member.character for member in members])
    changed = []
    for member in members:
        harm = harms[member.character_id]
        if harm != member.harm:
            was = member.state
            db.update(member, harm=harm, down=harm == DOWN if DOWN in (harm, member.harm) else member.down)
            if member.state != was:
                changed.append(member)
    return changed


def _in_live_scene(campaign: Campaign) -> QuerySet[Member]:
    here = Member.objects.filter(scene__campaign=campaign, scene__key=campaign.scene, left=None)
    return here.select_related("character", "scene")


def follow_tracker(pen: Pen, character: Character, **signal: object) -> None:
    """Tells the table when someone in the live scene becomes hurt, down or well, with no numbers."""
    if not pen.campaign.scene:
        return
    for member in catch_up(list(_in_live_scene(pen.campaign).filter(character=character))):
        facts = CastChanged.model_validate(
            {"scene": member.scene.key, "change": member.state, "characters": turns.named([member])}
        )
        pen.append(facts, audience=GMS if character.hidden else TABLE)


def find_harm(campaign: Campaign) -> None:
    """Works out who is hurt or down in a campaign from 1.0 or 2.0."""
    find_counting_up(campaign.characters.all())
    catch_up(list(_in_live_scene(campaign)))
