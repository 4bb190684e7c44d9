"""Preparing, starting and ending scenes."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from campaigns import gate
from campaigns.log.format import GMS, TABLE
from campaigns.log.pen import Pen
from campaigns.models import Role
from campaigns.pictures import places
from characters.services.conditions import end_with_scene
from common import db, text
from common.db import get_or_missing
from common.errors import Conflict, Refused
from common.secret_blocks import without_secrets
from common.text import Edit
from rolls.services.calls import cancel_call
from rules.notation import parse_target
from rules.scores import HUMAN
from rules.twodx import EASIEST, HARDEST
from scenes import kinds
from scenes.models import Scene
from scenes.services import cast, extras, harm, turns
from scenes.services.extras import Joiner
from scenes.stage import Stage, live_stage, scene_for, stage_for

MAX_SCENES = 2000
USUAL_DIFFICULTY = 2
UNDO_FOR = timedelta(hours=1)
FIELDS = ("title", "words", "picture", "difficulty", "target")


def clean_field(field: str, value: str) -> str:
    """Check and tidy a scene's typed title, words, difficulty or target."""
    if field == "title":
        return text.clean(value, field=field, required=True)
    if field == "words":
        return text.clean(value, field=field, limit=kinds.WORDS, label="The description", multiline=True)
    if field == "difficulty":
        return str(text.whole_number(value, field=field, low=EASIEST, high=HARDEST))
    with text.refusals_at(field):
        return str(parse_target(typed, HUMAN)) if (typed := text.clean(value, field=field)) else ""


def _admitted(pen: Pen, words: str, before: str = "") -> str:
    """Passes a scene's words through the gate. Only GMs get them as they were typed."""
    return gate.admit(pen.seat, words, field="words", readers=GMS, before=before, keeps_secrets=True)


def prepare_scene(
    pen: Pen,
    *,
    title: str,
    words: str = "",
    difficulty: int = USUAL_DIFFICULTY,
    target: str = "",
    joining: Sequence[Joiner] = (),
) -> Scene:
    """Create a scene with any first members of its cast, without starting it."""
    pen.require(Role.GM)
    if pen.campaign.scenes.count() >= MAX_SCENES:
        raise Refused(f"A campaign holds at most {MAX_SCENES:,} scenes.", field="title")
    scene = pen.campaign.scenes.create(
        title=clean_field("title", title),
        words=_admitted(pen, clean_field("words", words)),
        difficulty=int(clean_field("difficulty", str(difficulty))),
        target=clean_field("target", target),
    )
    gate.index(scene)
    facts = kinds.ScenePrepared(scene=scene.key, difficulty=scene.difficulty, aim=scene.target)
    pen.append(facts, words={"title": scene.title, "text": scene.words}, audience=GMS)
    if joining:
        cast.add_to_cast(pen, scene=scene.key, joining=joining)
    pen.answer = scene.key
    return scene


def edit_scene(pen: Pen, *, scene: str, edit: Edit) -> None:
    pen.require(Role.GM)
    found = scene_for(pen.seat, scene)
    field = text.one_of(edit.field, FIELDS, field="field")
    if field == "words":
        edit = edit.merged_with(found.words)
    with text.refusals_at("value"):
        value = places.chosen(pen.seat, edit.value) if field == "picture" else clean_field(field, edit.value)
    before = str(getattr(found, field))
    is_term = field in ("difficulty", "target")
    # The last tap on a term wins, as at a real table. Only writing can be lost.
    if not text.is_change(before, value, None if is_term else edit.was):
        return
    if field == "words":
        value = _admitted(pen, value, before)
    gate.update(found, **{field: int(value) if field == "difficulty" else value})
    about = {"scene": found.key, "field": field}
    if is_term:
        if live := found.key == pen.campaign.scene:
            db.update(pen.campaign, difficulty=found.difficulty, target=found.target)
        facts = kinds.SceneTermsSet.model_validate(about | {"after": value})
        pen.append(facts, audience=TABLE if live else GMS)
        return
    written = kinds.SceneWritten.model_validate(about)
    if field == "words":
        pen.append(written, words={"text": value}, audience=GMS)
    if field != "words" or (found.started and without_secrets(before) != without_secrets(value)):
        pen.append(written, words={"title": value if field == "title" else ""}, audience=found.audience)


def start_scene(pen: Pen, *, scene: str) -> None:
    """Makes a scene live, and ends any that was. One that has been live before goes on from where it was."""
    pen.require(Role.GM)
    if scene_for(pen.seat, scene).key == pen.campaign.scene:
        return
    if playing := live_stage(pen.campaign, for_gm=True):
        _end(pen, playing)
    stage = stage_for(pen.seat, scene)
    if newcomers := cast.newcomers(pen, stage):
        stage.members += cast.add_to_cast(pen, scene=scene, joining=newcomers)
    found = stage.scene
    resumed = stage.scene.started
    cast.retire_extras(pen, stage.cast, retired=False)
    extras.apply_entrances(pen, stage.cast)
    harm.catch_up(stage.cast)
    stage.live = True
    db.update(found, started=True)
    db.update(pen.campaign, scene=found.key, difficulty=found.difficulty, target=found.target)
    facts = kinds.SceneStarted(
        scene=found.key,
        resumed=resumed,
        difficulty=found.difficulty,
        aim=found.target,
        characters=turns.named(stage.at_table.cast),
    )
    found.stretches.create(first=pen.append(facts, words={"title": found.title}).seq)
    turns.pass_if_vacant(pen, stage)


def end_scene(pen: Pen, *, scene: str) -> None:
    _end(pen, turns.live_for(pen, scene))


def _end(pen: Pen, stage: Stage) -> None:
    """End the live scene: cancel open calls, retire its extras, log the ending and reset the terms."""
    for call in list(pen.campaign.calls.filter(open=True).order_by("pk")):
        cancel_call(pen, call=call.key)
    end_with_scene(pen, npcs=[member.character for member in stage.members])
    cast.retire_extras(pen, stage.cast, retired=True)
    stage.scene.stretches.filter(last=None).update(
        last=pen.append(kinds.SceneEnded(scene=stage.scene.key)).seq
    )
    db.update(pen.campaign, scene="", difficulty=USUAL_DIFFICULTY, target="")


def remove_scene(pen: Pen, *, scene: str) -> None:
    """Removes a scene that has never started, and keeps it for Undo.

    A played one has entries, so it stays.
    """
    stage = cast.for_gm(pen, scene)
    if stage.scene.started:
        raise Conflict("A scene that has been played stays, because its entries belong to it.")
    pen.campaign.scenes.filter(removed__lt=timezone.now() - UNDO_FOR).delete()
    cast.retire_extras(pen, stage.cast, retired=True)
    db.update(stage.scene, removed=timezone.now())
    pen.append(kinds.SceneRemoved(scene=scene, removed=True), audience=GMS)


def restore_scene(pen: Pen, *, scene: str) -> None:
    pen.require(Role.GM)
    found = get_or_missing(pen.campaign.scenes, key=scene)
    if found.removed:
        db.update(found, removed=None)
        cast.retire_extras(pen, stage_for(pen.seat, scene).cast, retired=False)
        pen.append(kinds.SceneRemoved(scene=scene, removed=False), audience=GMS)
