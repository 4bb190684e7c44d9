"""The types of what an archive holds. Its text then goes through the same cleaners as the pages'."""

from functools import lru_cache
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter, with_config
from typing_extensions import TypedDict

from campaigns.log.format import KEY
from campaigns.log.kinds import MAX_SEQ
from common import text
from rolls.services.calls import MAX_CALLED

Key = Annotated[str, Field(pattern=f"^{KEY}$")]
KeyOrEmpty = Annotated[str, Field(pattern=f"^({KEY})?$")]
Audience = Annotated[str, Field(pattern=f"^(table|gm|{KEY})$")]
Seq = Annotated[int, Field(ge=1, le=MAX_SEQ)]
# Half of what the column holds, which leaves room for later awards.
Count = Annotated[int, Field(ge=0, le=MAX_SEQ // 2)]


class Record(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class Format(BaseModel):
    format: str


class TemplateRecord(Record):
    abilities: str
    attributes: str
    trackers: str


class CampaignRecord(Record):
    format: str
    fingerprint: str
    downloaded_by: Key
    name: str
    description: str
    time_zone: str
    rules: str
    real_dice: bool
    fumble_marks: bool
    charge_advances: bool
    archived: bool
    template: TemplateRecord


class SeatRecord(Record):
    key: Key
    name: str
    role: Literal["gm", "player", "spectator"]
    since: Annotated[int, Field(ge=0, le=MAX_SEQ)]


class RowRecord(Record):
    key: Key
    kind: str
    name: str
    value: str
    heading: str
    maximum: str


class SheetRecord(Record):
    key: Key
    seat: Key | None
    name: str
    concept: str
    notes: str
    gm_note: str
    hidden: bool
    retired: bool
    ready: bool
    advances: Count
    rows: list[RowRecord] = Field(fail_fast=True)


class NoteRecord(Record):
    key: Key
    title: str
    text: str
    audience: str


class SessionRecord(Record):
    number: Seq
    title: str
    summary: str
    first: Seq
    last: Seq | None


class MarkRecord(Record):
    character: Key
    row: KeyOrEmpty
    seq: Seq
    task_seq: Seq


class AskRecord(Record):
    character: Key
    rating: str
    score: str
    terms: dict[str, str | int]
    seen_by: str
    seq: Seq
    audience: Audience
    answer: Seq | None


class CallRecord(Record):
    key: Key
    kind: str
    contest: bool
    on: str
    asks: list[AskRecord] = Field(min_length=1, max_length=MAX_CALLED, fail_fast=True)


@lru_cache(maxsize=1024)
def _name(name: str) -> str:
    """A hashed name cannot be tidied, so it must be tidy already."""
    if text.clean(name, field="name", label="A name") != name:
        raise ValueError("A name has stray spaces or line breaks")
    return name


Name = Annotated[str, AfterValidator(_name)]
Number = Annotated[int, Field(gt=-(2**53), lt=2**53)]


class LoggedRow(TypedDict, total=False):
    kind: Name
    value: Name
    heading: Name
    maximum: Name


class NamedRow(LoggedRow):
    name: Name


class Roller(TypedDict):
    character: Key
    character_name: Name
    rating: Name


class Side(Roller):
    seq: Seq
    flipped: Name
    total: Number


class Coins(TypedDict):
    faces: list[int]
    total: int


@with_config(strict=True)
class LoggedFacts(TypedDict, total=False):
    """Each fact that a page reads has one type, whatever the kind of its entry."""

    audience: Audience
    character: Key
    character_name: Name
    rating: Name
    row: KeyOrEmpty
    row_name: Name
    sheet: Name
    seat: Key | None
    roller: Key
    by_hand: Literal[True]
    by_gm: Literal[True]
    opponent: Coins
    target: Seq
    first: Seq
    after_fumble: Seq
    fumble: Seq
    asked_in: Seq
    call: Seq | Key
    session: Seq
    spent: Count
    field: Name
    before: Number | NamedRow | Name
    after: Number | NamedRow | Name
    rows: Annotated[list[NamedRow], Field(fail_fast=True)]
    terms: Annotated[list[Name], Field(max_length=10)]
    asked: Annotated[list[Roller], Field(max_length=MAX_CALLED)]
    sides: Annotated[list[Side], Field(min_length=2, max_length=2)]
    order: Annotated[list[Side], Field(min_length=2, max_length=MAX_CALLED)]


FACTS = TypeAdapter(LoggedFacts)
