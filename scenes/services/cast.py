"""Who is in a scene."""

from collections.abc import Sequence

from django.db.models import QuerySet

from campaigns.access import anyone_in
from campaigns.log.format import GMS, TABLE
from campaigns.log.lookups import fact_is
from campaigns.log.pen import Pen
from campaigns.models import Role
from characters.harm import DOWN, harm_of
from characters.kinds import CharacterHanded, CharacterMade, CharacterRetired, CharactersImported
from characters.models import HIDDEN, Character
from common import db
from common.errors import Conflict, Refused
from rolls.services.calls import stop_waiting_for_all
from scenes.kinds import CastChange, CastChanged, SceneEnded, ScenePrepared
from scenes.models import Member
from scenes.services import extras, harm, turns
from scenes.services.extras import Extras, Hiding, Joiner
from scenes.stage import Stage, stage_for

MAX_CAST = 50


def for_gm(pen: Pen, scene: str) -> Stage:
    """Requires a GM, and returns the scene's stage."""
    pen.require(Role.GM)
    return stage_for(pen.seat, scene)


def log_change(pen: Pen, stage: Stage, change: CastChange, members: Sequence[Member]) -> None:
    """Logs a change to these members, with an entry for each audience among them."""
    for audience in (TABLE, GMS):
        if theirs := [member for member in members if stage.audience(member) == audience]:
            facts = CastChanged(scene=stage.scene.key, change=change, characters=turns.named(theirs))
            pen.append(facts, audience=audience)


def stored(members: Sequence[Member]) -> QuerySet[Member]:
    """A queryset of these members, to update or delete them together."""
    return Member.objects.filter(pk__in=[member.pk for member in members])


def party(pen: Pen) -> list[Character]:
    """The players' characters that are not retired, as many as a cast holds."""
    playing = pen.campaign.characters.filter(retired=False, seat__isnull=False)
    return list(playing.order_by("pk")[:MAX_CAST])


def newcomers(pen: Pen, stage: Stage) -> list[Character]:
    """The players' characters who have come into play since the scene was prepared or last live.

    Any other who is not in its cast was left out on purpose.
    """
    placed = {member.character_id for member in stage.members}
    absent = [character for character in party(pen) if character.pk not in placed]
    if not absent:
        return []
    entries = pen.campaign.entries
    put_aside = entries.filter(kind__in=[ScenePrepared.kind, SceneEnded.kind])
    since = put_aside.filter(fact_is(ScenePrepared, "scene", stage.scene.key)).order_by("-seq").values("seq")
    later = entries.filter(seq__gt=since[:1])
    arrivals = [CharacterMade.kind, CharacterHanded.kind, CharacterRetired.kind]
    arrived = set(later.filter(kind__in=arrivals).values_list("character", flat=True))
    for entry in later.filter(kind=CharactersImported.kind):
        arrived.update(each.character for each in entry.facts_as(CharactersImported).characters)
    return [character for character in absent if character.key in arrived][: MAX_CAST - len(stage.cast)]


def _check_room(stage: Stage, count: int) -> None:
    """Refuse if `count` more members would make the cast too large."""
    if len(stage.cast) + count > MAX_CAST:
        raise Refused(f"A scene holds at most {MAX_CAST} characters.")


def add_to_cast(pen: Pen, *, scene: str, joining: Sequence[Joiner]) -> list[Member]:
    """Adds characters and extras at the end of the order.

    Anyone in the scene already stays where they are.
    """
    return _add(pen, for_gm(pen, scene), joining)


def follow_arrival(pen: Pen, character: Character, **_: object) -> None:
    """Puts a player's new character in the live scene, if that player has nobody in it."""
    if pen.campaign.scene:
        stage = stage_for(anyone_in(pen.campaign, GMS), pen.campaign.scene)
        is_absent = all(member.character.seat_id != character.seat_id for member in stage.cast)
        if is_absent and len(stage.cast) < MAX_CAST:
            _add(pen, stage, [character])


def _add(pen: Pen, stage: Stage, joining: Sequence[Joiner]) -> list[Member]:
    """Adds to a stage as the GMs see it, and returns its new members."""
    present = {member.character_id for member in stage.cast}
    wanted: list[Member | Extras] = []
    for joiner in joining:
        if isinstance(joiner, Extras):
            wanted.append(joiner)
            continue
        character, entrance = (joiner.character, HIDDEN) if isinstance(joiner, Hiding) else (joiner, "")
        if character.pk not in present:
            present.add(character.pk)
            wanted.append(Member(character=character, entrance=entrance))
    if not wanted:
        raise Conflict("They are in the scene already.")
    _check_room(stage, sum(each.copies if isinstance(each, Extras) else 1 for each in wanted))
    extras.check_size([each for each in wanted if isinstance(each, Extras)])
    returning = [member for member in stage.members if member.left and member.character_id in present]
    position = max((member.position for member in stage.members), default=0)
    stage.members = [member for member in stage.members if member not in returning]
    kept = len(stage.members)
    for each in wanted:
        stage.members += extras.make(pen, stage, each) if isinstance(each, Extras) else [each]
    added = stage.members[kept:]
    for member in added:
        position += 1
        member.scene = stage.scene
        member.position = position
    stored(returning).delete()
    Member.objects.bulk_create(added)
    if stage.live:
        harm.catch_up(added)
        extras.apply_entrances(pen, [member for member in added if member.entrance])
    log_change(pen, stage, "add", added)
    return added


def mark_down(pen: Pen, *, scene: str, character: str, down: bool) -> None:
    """Marks a member down, or up again. One who goes down on their own turn keeps it until it is ended."""
    stage = for_gm(pen, scene)
    member = stage.member(character)
    if member.down != down:
        db.update(member, down=down)
        log_change(pen, stage, "down" if down else "up", [member])


def retire_extras(pen: Pen, members: Sequence[Member], *, retired: bool) -> None:
    """Retires the extras among these members, or brings them back. They are in play only with their scene."""
    characters = [member.character for member in members if member.character.extra]
    for character in characters:
        character.retired = retired
    Character.objects.filter(pk__in=[character.pk for character in characters]).update(retired=retired)
    if retired:
        stop_waiting_for_all(pen, characters)


def _remove(pen: Pen, stage: Stage, members: Sequence[Member]) -> None:
    """Takes members out of the cast, and keeps them for Undo.

    The first entry's seq is what `restore` takes.
    """
    seq = pen.campaign.seq + 1
    log_change(pen, stage, "remove", members)
    earlier = sorted((member for member in stage.members if member.left), key=lambda member: member.left or 0)
    stored(earlier[:-MAX_CAST]).delete()
    stored(members).update(left=seq)
    for member in members:
        member.left = seq
    retire_extras(pen, members, retired=True)
    turns.pass_if_vacant(pen, stage)


def remove_member(pen: Pen, *, scene: str, character: str) -> None:
    stage = for_gm(pen, scene)
    _remove(pen, stage, [member := stage.member(character)])
    pen.answer = member.character.name


def clear_beaten(pen: Pen, *, scene: str) -> None:
    """Takes out of the cast every NPC that is down, or whose first tracker that counts down is empty."""
    stage = for_gm(pen, scene)
    npcs = [member for member in stage.cast if member.character.seat_id is None]
    harms = harm_of([member.character for member in npcs])
    beaten = [member for member in npcs if member.down or harms[member.character_id] == DOWN]
    if not beaten:
        raise Conflict("No NPC is down or has run out.")
    _remove(pen, stage, beaten)
    pen.answer = beaten[0].character.name if len(beaten) == 1 else f"{len(beaten)} NPCs who were down"


def restore(pen: Pen, *, scene: str, seq: int) -> None:
    """Undoes a removal. They come back to their places, as they were."""
    stage = for_gm(pen, scene)
    members = [member for member in stage.members if member.left == seq]
    if not members:
        raise Conflict("They have been put back already, or left too long ago.")
    _check_room(stage, len(members))
    stored(members).update(left=None)
    harm.catch_up(members)
    if stage.live or not stage.scene.started:
        retire_extras(pen, members, retired=False)
    log_change(pen, stage, "restore", members)
