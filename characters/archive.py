"""Sheets, their portraits and the template, in a campaign's archive."""

from collections.abc import Collection
from typing import Any

from django.db.models import QuerySet
from pydantic import Field, model_validator

from campaigns.log.kinds import Count, Key
from campaigns.models import Campaign, new_key
from campaigns.records import CampaignImport, Record, Shape, within
from characters.effects import Effect, clean_effect
from characters.harm import find_counting_up
from characters.logged import LoggedAim, LoggedEffect
from characters.models import CONDITION, TRACKER, Character, Condition, Portrait, Row, Template
from characters.services.advances import LEFT
from characters.services.characters import MAX_CHARACTERS, MAX_EXTRAS, new_row
from characters.services.notes import with_secrets_apart
from characters.services.template import lines_in
from characters.sheets import (
    LIMITS,
    Line,
    check_lines,
    clean_difficulty,
    clean_field,
    clean_line,
    clean_target,
)
from common import db, pictures, text
from common.errors import Refused

_SQUARE = "portraits/{}.webp"
_WHOLE = "portraits/{}.whole.webp"
_ROWS_AT_ONCE = 100


def character_in(importing: CampaignImport, key: str) -> Character:
    """The already imported character with this key. Refuses the archive if there is none."""
    character = importing.campaign.characters.filter(key=key).only("pk").first()
    if character is None:
        raise Refused("It names a character that the archive does not hold.")
    return character


class TemplateShape(Shape):
    model = Template
    abilities: str
    attributes: str
    trackers: str

    def save(self, campaign: Campaign) -> None:
        """Check the archived sheet template, and store it for the campaign."""
        cleaned = {
            name: text.clean(typed, field=name, limit=text.PAGE, multiline=True) for name, typed in self
        }
        for name, typed in cleaned.items():
            lines_in(name, typed)
        with db.atomic():
            Template.objects.create(campaign=campaign, **cleaned)


class AffectingShape(Shape):
    effect_data: LoggedEffect | None = None
    ends_with_scene: bool = False

    @property
    def effect(self) -> Effect | None:
        """The archived effect, checked, or None if there is none."""
        return clean_effect(**self.effect_data.model_dump()) if self.effect_data else None


class RowShape(AffectingShape):
    model = Row
    key: Key
    kind: str
    name: str
    value: str
    heading: str
    maximum: str
    quantity: int = 1
    aim_data: LoggedAim | None = None
    counts_up: bool | None = None

    def line(self) -> Line:
        """The archived row as a checked sheet line."""
        plain = self.model_dump(exclude={"key", "effect_data", "aim_data", "counts_up"})
        return clean_line(**plain, effect=self.effect, aim=self.aim_data.aim if self.aim_data else None)


class SheetRecord(Record):
    model = Character
    file = "sheets.jsonl"
    most = MAX_CHARACTERS + MAX_EXTRAS
    changed_by = {"sheet", "tracker", "roster"}
    key: Key
    name: str
    concept: str
    notes: str
    gm_note: str
    tags: str = ""
    hidden: bool
    face_only: bool = False
    extra: bool = False
    retired: bool
    advances: Count
    steps_left: Count = 0
    pips_left: Count = 0
    difficulty: int | None = None
    target: str = ""
    seat: Key | None
    rows: list[RowShape] = Field(fail_fast=True)
    crop: int = Field(pictures.MIDDLE, ge=0, le=100)

    @model_validator(mode="before")
    @classmethod
    def _without_ready(cls, data: object) -> object:
        """Drops the member `ready`, which 1.0 and 2.0 wrote and which no longer means anything."""
        return {name: data[name] for name in data if name != "ready"} if isinstance(data, dict) else data

    @classmethod
    def stored(cls, campaign: Campaign) -> QuerySet[Character]:
        return campaign.characters.select_related("seat", "portrait").order_by("pk")

    @classmethod
    def changed(cls, rows: QuerySet[Character], changes: Collection[str]) -> QuerySet[Character]:
        """Pick the characters that these changes name."""
        return rows.filter(key__in={change.split(":")[1] for change in changes if ":" in change})

    @classmethod
    def written(cls, row: Character, **given: Any) -> dict[str, Any]:
        return super().written(
            row,
            seat=row.seat.key if row.seat else None,
            rows=list(row.rows.order_by("position", "pk").values(*RowShape.model_fields)),
            crop=row.portrait.crop if row.portrait_key else pictures.MIDDLE,
        )

    @classmethod
    def attachments(cls, row: Character) -> dict[str, bytes]:
        if not row.portrait_key:
            return {}
        files = {_SQUARE: row.portrait.webp, _WHOLE: row.portrait.whole}
        return {name.format(row.key): bytes(data) for name, data in files.items() if data}

    def save(self, importing: CampaignImport) -> None:
        seat = importing.campaign.seats.filter(key=self.seat).first() if self.seat else None
        if self.seat and seat is None:
            raise Refused("It belongs to a seat that the archive does not hold.")
        if seat and (self.hidden or self.face_only):
            raise Refused("Only an NPC can be hidden.")
        if self.hidden and self.face_only:
            raise Refused("A hidden NPC cannot show its face.")
        lines = []
        for given in self.rows:
            lines.append(given.line())
        check_lines(lines)
        portrait = self._portrait(importing)
        fields = {field: clean_field(field, getattr(self, field)) for field in LIMITS}
        fields |= with_secrets_apart(fields["notes"], fields["gm_note"])
        with db.atomic():
            character = importing.campaign.characters.create(
                seat=seat,
                portrait_key=new_key() if portrait else "",
                difficulty=clean_difficulty(self.difficulty),
                target=clean_target(self.target),
                **self.model_dump(
                    include={"key", "hidden", "face_only", "extra", "retired", "advances", *LEFT.values()}
                ),
                **fields,
            )
            if portrait:
                Portrait.objects.create(character=character, **portrait._asdict())
        for start in range(0, len(lines), _ROWS_AT_ONCE):
            batch = lines[start : start + _ROWS_AT_ONCE]
            rows = [new_row(character, line, place) for place, line in enumerate(batch, start)]
            for row in rows:
                row.key = self.rows[row.position].key
                row.counts_up = bool(self.rows[row.position].counts_up)
            with db.atomic():
                Row.objects.bulk_create(rows)
        if any(row.kind == TRACKER and row.counts_up is None for row in self.rows):
            with db.atomic():
                find_counting_up(Character.objects.filter(pk=character.pk))

    def _portrait(self, importing: CampaignImport) -> pictures.Picture | None:
        """Reads the sheet's portrait from the archive, if it has one.

        It is stricter than one upload, since an archive may hold thousands that each swell when opened.
        """
        with within(name := _WHOLE.format(self.key)):
            if (whole := importing.attachment(name)) is not None:
                if not pictures.stored_size(whole):
                    raise Refused(f"It is not a WebP picture of up to {pictures.WHOLE_SIDE:,} pixels a side.")
                return pictures.read_picture(whole, self.crop)
        with within(name := _SQUARE.format(self.key)):
            if (square := importing.attachment(name)) is None:
                return None
            if pictures.stored_size(square) != (pictures.SQUARE_SIDE, pictures.SQUARE_SIDE):
                raise Refused(f"It is not a WebP picture {pictures.SQUARE_SIDE} pixels square.")
            return pictures.read_picture(square, self.crop)._replace(whole=b"")


class ConditionRecord(AffectingShape, Record):
    model = Condition
    file = "conditions.jsonl"
    changed_by = {"sheet", "template"}
    name: str
    secret: bool

    @classmethod
    def stored(cls, campaign: Campaign) -> QuerySet[Condition]:
        return campaign.conditions.order_by("pk")

    def save(self, importing: CampaignImport) -> None:
        line = clean_line(CONDITION, self.name, effect=self.effect)
        with db.atomic():
            importing.campaign.conditions.create(
                name=line.name,
                name_key=text.name_key(line.name),
                effect_data=line.effect and line.effect.data,
                **self.model_dump(include={"secret", "ends_with_scene"}),
            )


RECORDS = [SheetRecord, ConditionRecord]
LEFT_OUT = {
    "Condition: name_key": "It follows from the name.",
    "Character: portrait_key": "It only tells browsers that the picture has changed.",
    "Row: name_key position": "They follow from the names and the order of the rows.",
    "Portrait: webp whole crop": "They go with the sheet: two files and its `crop`.",
    "Removal": "Undo lasts an hour, on the page that offered it.",
}
