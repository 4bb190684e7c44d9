"""How a kind of entry is declared. Each room declares its own in `kinds.py`.

A declaration must read every entry of its kind that a release has stored. It is also all that stands between
an imported archive and the pages, so its types say everything that they take for granted.
"""

from collections.abc import Iterable, Mapping
from enum import Enum, auto
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, NamedTuple

from django.db.models import Model
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from campaigns.log.format import KEY, TABLE
from common import text

if TYPE_CHECKING:
    from campaigns.models import Campaign

MAX_SEQ = 2**31 - 1

# Each seat's name, by its key.
Names = Mapping[str, str]


@lru_cache(maxsize=1024)  # Names recur, and checking each again adds a fifth to reading a whole log.
def _tidy(name: str) -> str:
    """Refuse a name that is not already clean, since a hashed name cannot be tidied."""
    if text.clean(name, field="name", label="A name") != name:
        raise ValueError("A name has stray spaces or line breaks")
    return name


Key = Annotated[str, Field(pattern=f"^{KEY}$")]
KeyOrEmpty = Annotated[str, Field(pattern=f"^({KEY})?$")]
Name = Annotated[str, AfterValidator(_tidy)]
Seq = Annotated[int, Field(ge=1, le=MAX_SEQ)]
# Half of what a column holds, which leaves room to add to it.
Count = Annotated[int, Field(ge=0, le=MAX_SEQ // 2)]
Number = Annotated[int, Field(gt=-(2**53), lt=2**53)]

KINDS: dict[str, type["Facts"]] = {}


class Relation(Enum):
    """What an entry is to its parent."""

    # It has no task of its own, and shows its parent's. An answer does this with its call.
    BORROWS_TASK = auto()
    # Its words take the place of its parent's, as an edit's do.
    REPLACES_WORDS = auto()
    # It points at its parent, and neither takes from it nor changes it.
    REFERS_TO = auto()


class InStory(Enum):
    """How the feed shows an entry. A heading, a card and a post count as unread until they are seen."""

    # Bookkeeping, which is left to the history.
    NOWHERE = auto()
    SMALL_LINE = auto()
    HEADING = auto()
    CARD = auto()
    POST = auto()


class Play(Enum):
    """What an entry is to the finding of game sessions."""

    # Out of character. It keeps a table from going quiet, but does not make an evening.
    TALK = auto()
    MOVE = auto()
    ROLL = auto()
    SCENE = auto()


class Copy(NamedTuple):
    """A field outside the log that was given one of an entry's words."""

    word: str
    row: Model
    field: str
    # Who can read the field now, and so hears that it was erased.
    audience: str = TABLE
    # What is left in a field that cannot be empty.
    blank: str = ""
    # Prose is saved as it grows, so an earlier version's words may stand inside it.
    prose: bool = False


class Data(BaseModel):
    """A base for facts, or for a group of them. A fact with its default value is left out of the log."""

    model_config = ConfigDict(frozen=True, strict=True, defer_build=True)


class Facts(Data):
    """What an entry of one kind records. Facts are data: free text goes in the words, which can be struck."""

    kind: ClassVar[str]
    # The words that it may have, and the most characters in each.
    words: ClassVar[Mapping[str, int]] = {}
    # Archiving must not trap anyone, or their words, in a campaign.
    while_archived: ClassVar[bool] = False
    # What the history's filter calls this kind, with the others that share the part of `kind` before the dot.
    family: ClassVar[str] = ""
    in_story: ClassVar[InStory] = InStory.NOWHERE
    # Whether what the feed shows of it depends on who reads it.
    is_personal: ClassVar[bool] = False
    # Whether its line in the feed quotes its words.
    is_quoted: ClassVar[bool] = True
    # What it is to the entry that `parent` gives.
    relation: ClassVar[Relation] = Relation.REFERS_TO
    # A GM may strike any words.
    author_may_strike: ClassVar[bool] = False
    # An open entry of a kind that has one begins a game session, or keeps it going.
    play: ClassVar[Play | None] = None
    # Whether a hidden one is addressed to its audience, as a whisper is.
    addresses_audience: ClassVar[bool] = False

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        if "kind" in vars(cls):
            KINDS[cls.kind] = cls

    @property
    def has_gm_controls(self) -> bool:
        """Whether its card has buttons for GMs, and so is drawn apart for them."""
        return False

    @property
    def is_story(self) -> bool:
        """Whether the feed shows it to all who may see it."""
        return self.in_story is not InStory.NOWHERE

    def sentence(self, names: Names) -> str:
        """What it says, after the name of the seat that made it."""
        raise NotImplementedError

    def searched(self, names: Names) -> str:
        """What a search finds it by, besides its words."""
        return self.sentence(names)

    def as_play(self) -> Play | None:
        """Its kind's `play`, unless this one counts for less."""
        return self.play

    def parent(self) -> int | None:
        """The seq of the earlier entry that it belongs to, if any. `relation` says how."""
        return None

    def seats_named(self) -> Iterable[str]:
        """The keys of the seats that it names or mentions. A search for their names finds it."""
        return ()

    def page(self) -> str:
        """Where its subject can be read, from the campaign's address."""
        return ""

    def brief(self, task: str) -> str:
        """What the feed's small line says in place of the sentence, if anything shorter will do."""
        return ""

    def changes(self) -> Iterable[str]:
        """What open pages must redraw: `campaigns.live.parts` explains the names."""
        return ()

    def changes_if_open(self) -> Iterable[str]:
        """Name what else it changes, but only when the whole table sees it."""
        return ()

    def copies(self, campaign: "Campaign") -> Iterable[Copy]:
        """Where its words were also put. A strike erases each copy that still holds them."""
        return ()


def kinds_that(*relations: Relation) -> list[str]:
    """The names of the kinds that have one of these relations to their parent."""
    return [kind for kind, facts in KINDS.items() if facts.relation in relations]


def kinds_in_story(*ways: InStory) -> list[str]:
    """The names of the kinds that the feed shows in one of these ways, or with none in any."""
    ways = ways or tuple(set(InStory) - {InStory.NOWHERE})
    return [kind for kind, facts in KINDS.items() if facts.in_story in ways]


def name_of(seat: str | None, names: Names) -> str:
    """The name to show for a seat: "The host" for no seat, and "Someone" for an unknown one."""
    return names.get(seat, "Someone") if seat else "The host"
