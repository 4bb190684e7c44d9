"""A sheet as a checked value, apart from any campaign: what is pasted, imported, copied and exported."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from campaigns.models import Seat
from characters.access import reads_sheet
from characters.aims import Aim
from characters.effects import Effect
from characters.models import ABILITY, ATTRIBUTE, CONDITION, ITEM, KINDS, TRACKER, Character, Row
from common import text
from common.errors import Refused
from common.pictures import Picture
from rules.notation import parse_ability, parse_score, parse_target
from rules.scores import HUMAN
from rules.twodx import EASIEST, HARDEST, UNTRAINED

MAX_ROWS = 500  # Of each kind.
MAX_CONDITIONS = 20
MAX_EFFECTS = 50  # Of items. Every roll reads them all.
MAX_QUANTITY = 999_999
MAX_TAGS = 12
MAX_TRACKER = 999_999_999
MAX_ADVANCES = 999_999_999
STARTING = {ABILITY: str(UNTRAINED), ATTRIBUTE: "3 B", TRACKER: "0", ITEM: "", CONDITION: ""}
LIMITS = {"name": text.NAME, "concept": 200, "tags": 200, "notes": text.PAGE, "gm_note": text.PAGE}


class Line(NamedTuple):
    """What a row holds. Make one with `clean_line`."""

    kind: str
    name: str
    value: str
    heading: str = ""
    maximum: str = ""
    quantity: int = 1
    effect: Effect | None = None
    ends_with_scene: bool = False
    aim: Aim | None = None
    # Whether it is a tracker that began empty, and so says nothing of being hurt.
    counts_up: bool = False

    @property
    def seems_to_count_up(self) -> bool:
        """Whether it is a tracker that begins empty, such as Stress 0/6."""
        return self.kind == TRACKER and int(self.value) <= 0

    @property
    def is_misleading(self) -> bool:
        """Whether it counts the other way than it seems to, as Stress 3/6 and Health 0/9 do."""
        return bool(self.maximum) and self.counts_up != self.seems_to_count_up


@dataclass(frozen=True)
class Sheet:
    """A character's whole sheet as a value. Make one with `clean_sheet`."""

    name: str
    concept: str = ""
    notes: str = ""
    lines: tuple[Line, ...] = ()
    gm_note: str = ""
    advances: int = 0
    npc: bool = False
    hidden: bool = False
    portrait: Picture | None = None
    face_only: bool = False
    tags: str = ""
    # For rolls that are aimed at it.
    difficulty: int | None = None
    target: str = ""


def _clean_tags(typed: str) -> str:
    tags: dict[str, str] = {}
    for tag in text.clean(typed, field="tags", limit=text.LINE, label="The list of tags").split(","):
        tags.setdefault(text.name_key(tag), tag.strip())
    tags.pop("", None)
    if len(tags) > MAX_TAGS:
        raise Refused(f"A character has at most {MAX_TAGS} tags.", field="tags")
    return text.clean(", ".join(tags.values()), field="tags", limit=LIMITS["tags"], label="The list of tags")


def clean_field(field: str, value: str) -> str:
    """Check and tidy the value of one of a character's text fields."""
    if field == "tags":
        return _clean_tags(value)
    label = "The note" if field == "gm_note" else ""
    limit = LIMITS[field]
    multiline = field in ("notes", "gm_note")
    return text.clean(
        value, field=field, limit=limit, required=field == "name", label=label, multiline=multiline
    )


def clean_difficulty(value: int | str | None) -> int | None:
    """Checks a character's own difficulty, which may be left empty."""
    if value in (None, ""):
        return None
    return text.whole_number(str(value), field="difficulty", low=EASIEST, high=HARDEST)


def clean_target(value: int | str) -> str:
    """Checks and tidies a character's own target, which may be left empty."""
    with text.refusals_at("target"):
        return str(parse_target(str(value))) if str(value).strip() else ""


def _number(value: str, field: str) -> str:
    """Check a whole number within a tracker's limits, and return it as text."""
    return str(text.whole_number(value, field=field, low=-MAX_TRACKER, high=MAX_TRACKER))


def clean_line(
    kind: str,
    name: str,
    value: str = "",
    heading: str = "",
    maximum: str = "",
    quantity: int | str = 1,
    effect: Effect | None = None,
    ends_with_scene: bool = False,
    aim: Aim | None = None,
    counts_up: bool | None = None,
    *,
    scale: str = HUMAN,
) -> Line:
    """Checks and tidies a row's values, and returns its `Line`.

    An empty value gives the starting one. A tracker's value may carry its maximum, as in 7/9.
    """
    text.one_of(kind, KINDS, field="kind")
    name = text.clean(name, field="name", required=True)
    heading = text.clean(heading, field="heading")
    value = value.strip() or STARTING[kind]
    if kind == CONDITION:
        effect = effect._replace(active=None) if effect else None  # It is lifted, not switched off.
        return Line(kind, name, "", effect=effect, ends_with_scene=ends_with_scene)
    if kind == ITEM:
        value = text.clean(value, field="value", limit=text.LINE, label="The text")
        count = text.whole_number(str(quantity), field="quantity", low=0, high=MAX_QUANTITY)
        return Line(kind, name, value, heading, quantity=count, effect=effect, aim=aim)
    if kind != TRACKER:
        with text.refusals_at("value"):
            rating = parse_ability(value) if kind == ABILITY else parse_score(value, scale)
        return Line(kind, name, str(rating), heading)
    value = text.plain_signs(value)
    if "/" in value:
        value, maximum = value.split("/", 1)
    value = _number(value, "value")
    maximum = _number(maximum, "maximum") if maximum.strip() else ""
    if maximum and int(value) > int(maximum):
        raise Refused(f"{name} cannot be {value} when its maximum is {maximum}.", field="value")
    line = Line(kind, name, value, heading, maximum)
    return line._replace(counts_up=line.seems_to_count_up if counts_up is None else counts_up)


def check_lines(lines: Iterable[Line]) -> tuple[Line, ...]:
    """Returns the rows, but refuses too many of a kind, too many effects, or a name that is used twice."""
    lines = tuple(lines)
    for kind in KINDS:
        keys: set[str] = set()
        for count, line in enumerate((line for line in lines if line.kind == kind), 1):
            if count > (most := MAX_CONDITIONS if kind == CONDITION else MAX_ROWS):
                raise Refused(f"A sheet holds at most {most} {kind} rows.", field="name")
            key = text.name_key(line.name)
            if kind != ITEM and key in keys:
                raise Refused(f"This sheet already has the {kind} “{line.name}”.", field="name")
            keys.add(key)
    if sum(1 for line in lines if line.kind == ITEM and line.effect) > MAX_EFFECTS:
        raise Refused(f"At most {MAX_EFFECTS} of a sheet’s items can have an effect.", field="name")
    return lines


def clean_sheet(
    name: str,
    concept: str = "",
    notes: str = "",
    lines: Iterable[Line] = (),
    *,
    gm_note: str = "",
    advances: int | str = 0,
    npc: bool = False,
    hidden: bool = False,
    portrait: Picture | None = None,
    face_only: bool = False,
    tags: str = "",
    difficulty: int | str | None = None,
    target: int | str = "",
) -> Sheet:
    """Checks a sheet's fields and returns it. Whatever is hidden, or shows only its face, is an NPC."""
    return Sheet(
        name=clean_field("name", name),
        concept=clean_field("concept", concept),
        notes=clean_field("notes", notes),
        lines=check_lines(lines),
        gm_note=clean_field("gm_note", gm_note),
        advances=text.whole_number(str(advances), field="advances", low=0, high=MAX_ADVANCES),
        npc=npc or hidden or face_only,
        hidden=hidden,
        portrait=portrait,
        face_only=face_only and not hidden,
        tags=clean_field("tags", tags),
        difficulty=clean_difficulty(difficulty),
        target=clean_target(target),
    )


def line_of(row: Row) -> Line:
    """A stored row's contents as a `Line`."""
    return Line(*(getattr(row, field) for field in Line._fields))


def sheet_of(character: Character, reader: Seat | None = None, *, with_portrait: bool = False) -> Sheet:
    """A stored character as a `Sheet`, with only what any `reader` may see.

    Only a `reader` who is a GM gets the GM's note, and how the character is shown.
    """
    portrait = character.picture() if with_portrait else None
    if reader and not reads_sheet(reader, character):
        conditions = (Line(CONDITION, row.name, "") for row in character.rows.filter(kind=CONDITION))
        return Sheet(character.name, lines=tuple(conditions), npc=True, portrait=portrait)
    for_gm = reader is not None and reader.is_gm
    rows = list(character.rows.all())
    return Sheet(
        name=character.name,
        concept=character.concept,
        notes=character.notes,
        lines=tuple(line_of(row) for row in rows),
        gm_note=character.gm_note if for_gm else "",
        advances=character.advances,
        npc=character.seat_id is None,
        hidden=for_gm and character.hidden,
        portrait=portrait,
        face_only=for_gm and character.face_only,
        tags=character.tags,
        difficulty=character.difficulty,
        target=character.target,
    )
