"""What replies hold, for the OpenAPI schema. Tests check replies against these, so that rolls need not."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from twofold.api.bodies import Audience, RoleName, RulesName


class Shape(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Problem(Shape):
    """The reply to any request that is refused."""

    detail: str
    """What is wrong and how to mend it."""


class Odds(Shape):
    odds: dict[str, str]
    """Each outcome’s exact chance, such as `5/48`, `0` or `1`. Empty for a roll that has only a total."""


class Id(Shape):
    id: str


class Address(Id):
    url: str
    """The table page."""


class Campaign(Address):
    name: str
    rules: RulesName
    archived: bool
    seat: str
    """Your seat, as entries name it."""
    role: RoleName
    seq: int
    """The newest entry."""


class Campaigns(Shape):
    campaigns: list[Campaign]


class Invite(Shape):
    code: str
    url: str
    """The page that lets a person join."""


class Character(Id):
    name: str
    concept: str
    player: str | None
    """Null for an NPC."""
    hidden: bool
    retired: bool
    may_roll: bool
    """Whether you can roll for this character now."""


class Characters(Shape):
    characters: list[Character]


class _Row(Shape):
    name: str
    heading: str = ""


class Ability(_Row):
    dice: str = Field("d8+d8", examples=["d8+d10"])


class Attribute(_Row):
    score: str = Field("3 B", examples=["3+h B"])


class Tracker(_Row):
    value: int = 0
    maximum: int = 0
    """Left out if it has none."""


class Item(_Row):
    text: str = ""


class CharacterFile(Shape):
    """A sheet, as it is imported and exported. Whatever is empty is left out."""

    format: Literal["twofold.character/1"] = "twofold.character/1"
    name: str = Field(examples=["Wren Ashdown"])
    concept: str = ""
    abilities: list[Ability] = []
    attributes: list[Attribute] = []
    trackers: list[Tracker] = []
    items: list[Item] = []
    notes: str = ""


class Opponent(Shape):
    faces: list[int]
    flipped: str
    total: int


class Entry(Shape):
    """One entry of a campaign’s log. One of kind `sealed` has only `seq`, `at` and `kind`."""

    seq: int
    """Its number in the log, from 1."""
    at: str
    """The server’s time, in UTC."""
    kind: str
    """`roll`, `rejudge` and `contest` have the fields from `roll` to `rejudged`."""
    roll: str = ""
    """Tidied notation."""
    task: str = ""
    faces: list[int] = []
    """In the notation’s order. For coins, 1 is heads and 0 is tails."""
    outcome: Literal["critical", "success", "failure", "fumble", "win", "tie", "lose"] | None = None
    flipped: str = ""
    """For d2: the score after any conversion."""
    total: int = 0
    """For d2, on the scale of `flipped`, and for plain dice."""
    opponent: Opponent | None = None
    """For an opposed d2 roll."""
    by_hand: bool = False
    """Whether the faces were typed in from real dice."""
    voided: int | None = None
    """The seq of the entry that voided it."""
    rejudged: int | None = None
    """The seq of the entry that judged it again, and replaces it."""
    character: str = ""
    """The id of the character that it is about."""
    character_name: str = ""
    rating: str = ""
    """The name of the ability or attribute."""
    seat: str | None = None
    """The seat that made it; null for the host."""
    seat_name: str = ""
    audience: Audience | None = None
    """Who sees it: everyone, one seat and the GMs, or only the GMs."""
    sentence: str = ""
    """The entry in plain words, ready for a chat."""
    revealed: int | None = None
    """The seq of the entry that showed it to the table."""
    struck: int | None = None
    """The seq of the entry that erased its words."""
    facts: dict[str, Any] = {}
    """Its other facts, as the log stores them."""
    words: dict[str, str] = {}
    """Its other free text."""


class Entries(Shape):
    entries: list[Entry]
    """Newest first."""


class Waiting(Shape):
    character: str
    character_name: str
    rating: str
    may_answer: bool
    """Whether you can roll for this character."""


class Call(Id):
    title: str
    task: str
    contest: bool
    terms: list[str]
    """In words, such as `difficulty 3`."""
    waiting: list[Waiting]
    """Who is still to roll."""


class Calls(Shape):
    calls: list[Call]
