"""What requests send. These check types; the services check the rest, as they do for the pages."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from campaigns.services import invites

Audience = Literal["table", "gm", "blind"]
RoleName = Literal["gm", "player", "spectator"]
RulesName = Literal["both", "2dx", "d2"]


def _whole(value: object) -> object:
    """In JSON, 3.0 is the integer 3."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


Whole = Annotated[int, BeforeValidator(_whole)]


class Body(BaseModel):
    # A mistyped "audience" must not become an open roll.
    model_config = ConfigDict(extra="forbid", strict=True, use_attribute_docstrings=True)


class NewCampaign(Body):
    name: str = Field(examples=["The Salt Marches"])
    description: str = ""
    rules: RulesName = "both"
    time_zone: str = "UTC"
    """Where the campaign’s days begin and end, such as `Europe/Paris`."""


class NewInvite(Body):
    role: RoleName
    days: Whole = Field(invites.DAYS, ge=1, le=invites.MAX_DAYS)
    """How long the invite lasts."""


class Answer(Body):
    nonce: str = Field(min_length=16, max_length=64, json_schema_extra={"pattern": "^[ -~]+$"})
    """16 to 64 ASCII characters, new for each roll. Sending the request again returns the first roll."""
    faces: str = ""
    """What real dice showed, such as `4 6` or `H H T`, if the campaign allows them."""


class _Attempt(Answer):
    task: str = ""
    """What is being tried, in up to 200 characters."""
    audience: Audience = "table"
    """Who sees it: everyone, you and the GMs, or only the GMs."""


class TypedRoll(_Attempt):
    roll: str = Field(examples=["d8+d10 vs 3"])
    """Notation, such as `d8+d10 vs 3`, `3+h >= 5`, `6 C vs 70 B` or `sum 1d20+3`."""


class SheetRoll(_Attempt):
    rating: str = Field(examples=["Stealth"])
    """The ability’s or attribute’s name, in any letter case. An ability not on the sheet rolls 2d8."""
    kind: Literal["ability", "attribute"] | None = None
    """Needed only if the sheet has both by that name."""
    difficulty: Whole = Field(2, ge=1, le=4)
    """For an ability."""
    small: Whole = Field(0, ge=-3, le=3)
    """For an ability: steps up or down of the smaller die, for this roll only."""
    large: Whole = Field(0, ge=-3, le=3)
    """The same for the larger die."""
    changed: str = ""
    """For an ability: what has changed since this task was fumbled."""
    target: str | Whole = ""
    """For an attribute: the total to meet, such as `5` or `7 C`. With no letter it is on scale B."""
    against: str | Whole = ""
    """For an attribute, in place of `target`: the opposing score, such as `3+h`."""
    pips: Whole = Field(0, ge=-99, le=99)
    """For an attribute: pips added or taken away, for this roll only."""
    on: str = ""
    """For an attribute, and only from a GM: the letter of the scale to flip on."""
