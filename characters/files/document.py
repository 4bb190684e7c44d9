"""The character file, which docs/reference/files.md describes."""

import base64
import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Final, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from campaigns.models import Seat
from characters import aims, effects
from characters.access import controls
from characters.models import ABILITY, ATTRIBUTE, CONDITION, ITEM, TRACKER, Character
from characters.sheets import MAX_ROWS, Line, Sheet, check_lines, clean_line, clean_sheet, sheet_of
from common import pictures
from common.errors import Refused

FORMAT: Final = "twofold.character/1"
_LISTS = {
    "abilities": ABILITY,
    "attributes": ATTRIBUTE,
    "trackers": TRACKER,
    "items": ITEM,
    "conditions": CONDITION,
}
_WANTED = {
    "string_type": "text",
    "int_type": "a whole number",
    "bool_type": "true or false",
    "list_type": "a list",
    "model_type": "an object",
}
_GIVEN: dict[type, str] = {
    str: "text",
    int: "a whole number",
    float: "a number with a decimal point",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, use_attribute_docstrings=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, data: object) -> object:
        """Stops at the first unknown key, where pydantic would list a million."""
        if isinstance(data, dict):
            # First, because a later format's new keys would otherwise hide the cause.
            if "format" in cls.model_fields and data.get("format", FORMAT) != FORMAT:
                raise ValueError(
                    f"The format is “{_shown(data['format'])}”, but this server reads “{FORMAT}”."
                )
            for key in data:
                if key not in cls.model_fields:
                    raise ValueError(
                        f"The key “{_shown(key)}” is unknown. The keys are: {', '.join(cls.model_fields)}."
                    )
        return data


class Ability(_Part):
    name: str
    dice: str = Field(default="", examples=["d8+d10"])
    """`d8+d8` if left out."""
    heading: str = ""

    def line(self) -> Line:
        """This ability as a checked sheet line."""
        return clean_line(ABILITY, self.name, self.dice, self.heading)


class Attribute(_Part):
    name: str
    score: str = Field(default="", examples=["3+h B"])
    """`3 B` if left out."""
    heading: str = ""

    def line(self) -> Line:
        """This attribute as a checked sheet line."""
        return clean_line(ATTRIBUTE, self.name, self.score, self.heading)


class Tracker(_Part):
    name: str
    value: int = 0
    maximum: int | None = None
    heading: str = ""
    counts_up: bool | None = None
    """Whether it began empty, and so says nothing of being hurt. If left out, whether it is empty now."""

    def line(self) -> Line:
        """This tracker as a checked sheet line."""
        maximum = "" if self.maximum is None else str(self.maximum)
        return clean_line(
            TRACKER, self.name, str(self.value), self.heading, maximum, counts_up=self.counts_up
        )


class Effect(_Part):
    steps: int = 0
    """Added to abilities, from -6 to 6."""
    pips: int = 0
    """Added to attributes, from -99 to 99."""
    on: list[str] = Field(default=[], fail_fast=True)
    """The names of the ratings that it applies to. With none, it applies to every rating."""
    active: bool | None = None
    """Whether it is switched on. If left out, it has no switch and always applies."""

    def cleaned(self) -> effects.Effect | None:
        """This effect, checked, in the form that sheets use."""
        return effects.clean_effect(self.steps, self.pips, self.on, self.active)


class Aim(_Part):
    rating: str = Field(examples=["Blades"])
    """The ability or attribute that the item rolls."""
    dice: str = Field(default="", examples=["1d6+1"])
    """What a success takes from a tracker of whoever it is aimed at."""
    tracker: str = ""
    """If left out, their first that has a maximum."""
    heals: bool = False
    """Whether the dice are added instead."""
    condition: str = ""
    """What a success gives them, in place of dice."""


class Item(_Part):
    name: str
    text: str = ""
    heading: str = ""
    """The name of its list."""
    quantity: int = 1
    effect: Effect | None = None
    aim: Aim | None = None

    def line(self) -> Line:
        """This item as a checked sheet line."""
        effect = self.effect.cleaned() if self.effect else None
        aim = aims.clean_aim(**dict(self.aim)) if self.aim else None
        return clean_line(
            ITEM, self.name, self.text, self.heading, quantity=self.quantity, effect=effect, aim=aim
        )


class Condition(_Part):
    name: str
    effect: Effect | None = None
    ends_with_scene: bool = False

    def line(self) -> Line:
        """This condition as a checked sheet line."""
        effect = self.effect.cleaned() if self.effect else None
        return clean_line(CONDITION, self.name, effect=effect, ends_with_scene=self.ends_with_scene)


class Portrait(_Part):
    image: str
    """The whole picture: WebP, in Base64."""
    crop: int | None = None
    """How far along the longer side the square is cut, from 0 to 100."""

    def picture(self) -> pictures.Picture:
        """Decode and check the portrait, keeping its original bytes unless they carry extra data."""
        try:
            data = base64.b64decode(self.image, validate=True)
        except ValueError:
            raise Refused("“image” is not Base64.") from None
        if not pictures.stored_size(data):
            raise Refused(f"“image” must be a WebP picture of at most {pictures.WHOLE_SIDE:,} pixels a side.")
        picture = pictures.read_picture(data, self.crop)
        # An exported picture keeps its bytes, so that moving a character never wears it down.
        has_extras = len(data) > 2 * len(picture.whole) or b"EXIF" in data or b"XMP " in data
        return picture if has_extras else picture._replace(whole=data)


class CharacterFile(_Part):
    """A sheet, as it is imported and exported. Whatever is empty is left out."""

    format: Literal["twofold.character/1"] = FORMAT
    name: str = Field(examples=["Wren Ashdown"])
    concept: str = ""
    tags: list[str] = Field(default=[], fail_fast=True)
    abilities: list[Ability] = Field(default=[], max_length=MAX_ROWS)
    attributes: list[Attribute] = Field(default=[], max_length=MAX_ROWS)
    trackers: list[Tracker] = Field(default=[], max_length=MAX_ROWS)
    items: list[Item] = Field(default=[], max_length=MAX_ROWS)
    conditions: list[Condition] = Field(default=[], max_length=MAX_ROWS)
    notes: str = ""
    gm_note: str = ""
    """Read on import, and never exported."""
    advances: int = 0
    """Not yet spent."""
    npc: bool = False
    """Exported only for a GM, as `hidden` and `face_only` are."""
    hidden: bool = False
    face_only: bool = False
    difficulty: int | None = None
    """For abilities that are aimed at it, from 1 to 4. Only a GM’s import keeps it, or `target`."""
    target: str | int = ""
    """For attributes that are aimed at it, such as `5` or `8 C`."""
    portrait: Portrait | None = None


def _row(line: Line) -> dict[str, Any]:
    """A sheet line as a row of the JSON character file, leaving out what is empty."""
    values: dict[str, Any] = {{ABILITY: "dice", ATTRIBUTE: "score"}.get(line.kind, "text"): line.value}
    if line.kind == TRACKER:
        values = {"value": int(line.value), "maximum": line.maximum and int(line.maximum)}
        if line.is_misleading:
            values["counts_up"] = line.counts_up
    row = {"name": line.name, **values, "heading": line.heading}
    if line.kind == ITEM and (line.quantity != 1 or line.effect):
        row["quantity"] = line.quantity
    if line.effect:
        row["effect"] = line.effect.data
    if line.aim:
        row["aim"] = line.aim.data
    if line.ends_with_scene:
        row["ends_with_scene"] = True
    return {key: value for key, value in row.items() if value != ""}


def as_document(sheet: Sheet) -> dict[str, Any]:
    """A sheet as a character file. It leaves out the GM's note, since files get passed around."""
    portrait = sheet.portrait and Portrait(
        image=base64.b64encode(sheet.portrait.whole).decode(), crop=sheet.portrait.crop
    )
    lists: dict[str, Any] = {
        key: [_row(line) for line in sheet.lines if line.kind == kind] for key, kind in _LISTS.items()
    }
    same = ("name", "concept", "notes", "advances", "npc", "hidden", "face_only", "difficulty", "target")
    tags = sheet.tags.split(", ") if sheet.tags else []
    file = CharacterFile(**{key: getattr(sheet, key) for key in same}, tags=tags, portrait=portrait, **lists)
    return {"format": FORMAT} | {
        key: part for key, part in file.model_dump(exclude_unset=True).items() if part
    }


def file_of(character: Character, reader: Seat) -> dict[str, Any]:
    """A character's file, holding only what this reader may see."""
    sheet = sheet_of(character, reader, with_portrait=True)
    if sheet.portrait and not controls(reader, character):  # What was cropped away is not theirs to see.
        sheet = replace(sheet, portrait=sheet.portrait._replace(whole=sheet.portrait.webp))
    return as_document(sheet if reader.is_gm else replace(sheet, npc=False))


def _shown(text: object) -> str:
    """The start of a value, escaped for a message, so that it is safe to encode whatever the file held."""
    return repr(str(text)[:60])[1:-1]


@contextmanager
def _at(place: str) -> Iterator[None]:
    """Puts this place in the file before the message of any refusal."""
    try:
        yield
    except Refused as refusal:
        message = refusal.message.encode(errors="replace").decode()
        raise Refused(f"In {place}: {message}") from refusal


def _explained(invalid: ValidationError) -> Refused:
    """Turns pydantic's first error into a refusal in plain words."""
    error = invalid.errors(include_url=False)[0]
    # After a key that takes either of two types, pydantic names the one that it tried.
    path = list(error["loc"][:1] if error["loc"][:1] == ("target",) else error["loc"])
    given = error["input"]
    is_about_a_key = path and isinstance(path[-1], str) and error["type"] != "value_error"
    key = path.pop() if is_about_a_key else ""
    what = f"“{_shown(key)}”" if key else "It"
    messages = {
        "missing": f"{what} is missing.",
        "value_error": error["msg"].removeprefix("Value error, "),
        "too_long": f"{what} holds at most {MAX_ROWS} rows.",
        "string_unicode": f"{what} holds a character that is not Unicode.",
    }
    wrong_type = f"{what} must be {_WANTED.get(error['type'])}, not {_GIVEN.get(type(given), 'null')}."
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).lstrip(".")
    return Refused(f"In {place or 'the character file'}: {messages.get(error['type'], wrong_type)}")


def from_document(data: object) -> Sheet:
    """Checks a parsed character file and returns its sheet.

    It decodes any portrait, which is slow: call it before taking a lock.
    """
    try:
        file = CharacterFile.model_validate(data)
    except ValidationError as invalid:
        raise _explained(invalid) from None
    lines: list[Line] = []
    for key in _LISTS:
        found = []
        for place, row in enumerate(getattr(file, key)):
            with _at(f"{key}[{place}]"):
                found.append(row.line())
        with _at(key):
            lines += check_lines(found)
    with _at("portrait"):
        portrait = file.portrait.picture() if file.portrait else None
    with _at("the character file"):
        fields = file.model_dump(exclude={"format", "portrait", "tags", *_LISTS})
        return clean_sheet(lines=lines, portrait=portrait, tags=",".join(file.tags), **fields)


def _no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Make a dictionary of a JSON object's pairs, refusing a key that appears twice."""
    found = dict(pairs)
    if len(found) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise Refused(f"The key “{_shown(key)}” appears twice in one object, so one value would be lost.")
    return found


def parse_json(text: str) -> object:
    try:
        return json.loads(text, object_pairs_hook=_no_repeats)
    except json.JSONDecodeError as error:
        raise Refused(
            f"This is not valid JSON, at line {error.lineno}, column {error.colno}: {error.msg}."
        ) from error
    except (ValueError, RecursionError) as error:
        raise Refused("This JSON holds a number too long or lists too deep to read.") from error
