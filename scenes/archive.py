"""Scenes with their casts, in a campaign's archive."""

from typing import Any, Literal

from django.db.models import QuerySet
from pydantic import Field

from campaigns.log.kinds import Count, Key, KeyOrEmpty, Seq
from campaigns.models import Campaign
from campaigns.records import CampaignImport, Record, Shape
from characters.archive import character_in
from common import db
from common.errors import Refused
from rolls.kinds import Rolled
from scenes.kinds import AboutScene, Difficulty, SceneEnded, SceneStarted
from scenes.models import Member, Scene, Stretch
from scenes.services import harm
from scenes.services.cast import MAX_CAST
from scenes.services.scenes import MAX_SCENES, clean_field
from scenes.stage import grouped


class MemberShape(Shape):
    model = Member
    character: Key
    group: Key
    down: bool
    harm: Literal["well", "hurt", "down"] | None = None
    entrance: Literal["", "hidden", "face", "sheet"]
    rolled: Seq | None


class StretchShape(Shape):
    model = Stretch
    first: Seq
    last: Seq | None


class SceneRecord(Record):
    model = Scene
    file = "scenes.jsonl"
    most = MAX_SCENES
    changed_by = {"scene", "cast", "turn"}
    key: Key
    title: str
    words: str
    picture: KeyOrEmpty
    difficulty: Difficulty
    target: str
    round: Count
    turn: KeyOrEmpty
    hidden_round: Count
    hidden_turn: KeyOrEmpty
    acted: list[Key] = Field([], max_length=10 * MAX_CAST, fail_fast=True)
    # The retired are not counted toward a cast's limit.
    cast: list[MemberShape] = Field(max_length=10 * MAX_CAST, fail_fast=True)
    stretches: list[StretchShape] = Field(fail_fast=True)

    @classmethod
    def stored(cls, campaign: Campaign) -> QuerySet[Scene]:
        return campaign.scenes.filter(removed=None).order_by("pk")

    @classmethod
    def written(cls, row: Scene, **given: Any) -> dict[str, Any]:
        members = row.members.filter(left=None).select_related("character")
        return super().written(
            row,
            cast=[MemberShape.written(member, character=member.character.key) for member in members],
            stretches=[StretchShape.written(stretch) for stretch in row.stretches.all()],
        )

    def save(self, importing: CampaignImport) -> None:
        campaign = importing.campaign
        self._check_stretches(importing)
        members = [
            Member(
                **each.model_dump(exclude_none=True) | {"character": character_in(importing, each.character)}
            )
            for each in self.cast
        ]
        for seq in {member.rolled for member in members if member.rolled}:
            importing.entry(seq, Rolled)
        cleaned = {field: clean_field(field, getattr(self, field)) for field in ("title", "words", "target")}
        with db.atomic():
            given = self.model_dump(exclude={"cast", "stretches"}) | cleaned
            scene = campaign.scenes.create(**given, started=bool(self.stretches))
            for position, member in enumerate(each for group in grouped(members) for each in group):
                member.scene = scene
                member.position = position
            Member.objects.bulk_create(members)
            if scene.key == campaign.scene:
                db.update(campaign, difficulty=scene.difficulty, target=scene.target)
                harm.catch_up(members)  # For an archive from 2.0.
        for stretch in self.stretches:
            with db.atomic():
                scene.stretches.create(**dict(stretch))

    def _check_stretches(self, importing: CampaignImport) -> None:
        ended: int | None = 0
        for stretch in self.stretches:
            if ended is None or stretch.first <= ended or (stretch.last or stretch.first) < stretch.first:
                raise Refused("A scene’s stretches of the log must follow one another.")
            for seq, kind in ((stretch.first, SceneStarted), (stretch.last, SceneEnded)):
                if seq and importing.entry(seq, kind).facts_as(AboutScene).scene != self.key:
                    raise Refused(f"Entry #{seq} belongs to another scene.")
            ended = stretch.last
        if (ended is None) != (self.key == importing.campaign.scene):
            raise Refused("It and the campaign disagree about which scene is live.")


RECORDS = [SceneRecord]
LEFT_OUT = {
    "Scene: started": "It has started if it has a stretch of the log.",
    "Scene: removed": "A removed scene is kept only for Undo.",
    "Member: left": "Those who have left are kept only for Undo.",
    "Member: scene position": "They follow from its place in its scene’s `cast`.",
    "Stretch: scene": "It goes with its scene.",
}
