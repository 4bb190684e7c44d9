"""An impact is what an aimed item's success does. Its dice are in the roll's own entry."""

from typing import NamedTuple

from characters import harm
from characters.aims import Aim
from characters.logged import LoggedAim
from characters.models import TRACKER, Character, Row
from common import text
from rolls.aiming.facts import Impact
from rolls.dice import faces_for
from rules.real_dice import parse_faces
from rules.results import judge

SUCCESSES = ("critical", "success", "win")


class Aiming(NamedTuple):
    """Whom a roll is aimed at, and with what. Either may be left out."""

    toward: Character | None = None
    item: Row | None = None

    @property
    def aim(self) -> Aim | None:
        return self.item.aim if self.item else None

    def item_facts(self) -> dict[str, object]:
        """The facts that name the item and what it does, from which a re-judging can find an impact."""
        return {"item": self.item.name, "aim": LoggedAim.of(self.aim)} if self.item else {}


def real_faces(aim: Aim | None, typed: str) -> list[int] | None:
    """Checks the faces that were typed for an item's real dice. With none, the server throws them."""
    if not (typed and aim and aim.dice):
        return None
    faces = parse_faces(typed, aim.roll)
    judge(aim.roll, faces)
    return faces


def tracker_for(character: Character, name: str) -> Row | None:
    """The tracker of this name. With no name, it is the one that says whether the character is hurt."""
    trackers = list(character.rows.filter(kind=TRACKER))
    if name:
        return next((row for row in trackers if row.name_key == text.name_key(name)), None)
    return harm.vital(trackers) or next((row for row in trackers if row.maximum), None)


def impact_of(aim: Aim | None, toward: Character | None, faces: list[int] | None = None) -> Impact | None:
    """Throws the dice of a success, and returns what it does. None if the aim does nothing more."""
    if aim is None or not (aim.dice or aim.condition):
        return None
    if aim.condition:
        return Impact(condition=aim.condition)
    tracker = tracker_for(toward, aim.tracker) if toward else None
    thrown = judge(aim.roll, faces or faces_for(aim.roll))
    return Impact(
        roll=thrown["roll"],
        faces=thrown["faces"],
        total=thrown["total"],
        by_hand=faces is not None,
        tracker=tracker.name if tracker else aim.tracker,
        heals=aim.heals,
    )
