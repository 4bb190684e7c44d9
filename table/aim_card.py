"""The card that opens on a face: whom its reader can act with, what they can do, and the odds."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial
from typing import NamedTuple

from characters.access import may_play, rows_of
from characters.aims import Aim
from characters.models import ABILITY, ITEM, TRACKER, Row
from characters.rated import Rated
from common import text
from common.errors import Refused
from rolls.previews import preview
from rolls.rows import SheetRows
from rolls.terms import Terms
from rules.notation import Rating, parse_rating
from rules.twodx import DIFFICULTIES
from scenes.models import Member
from scenes.services.extras import stem_of
from scenes.stage import grouped
from table.context import Table

# Offered at once to someone with no aimed item.
_FIRST_RATINGS = 3


class Action(NamedTuple):
    """An item or a rating to aim."""

    label: str
    detail: str
    # What its button sends, such as `item:Sabre`.
    sent: str
    rating: Rating
    # Its chance at each difficulty, or at each target.
    odds: tuple[tuple[str, str], ...]
    # The tracker that an item names, and the keys of those in the scene who lack it.
    tracker: str = ""
    useless_on: str = ""


class Actor(NamedTuple):
    """One character, or several NPCs who are alike and can roll in one tap."""

    members: list[Member]
    first: list[Action]
    rest: list[Action]

    @property
    def could_arm(self) -> list[str]:
        """The ratings that a first weapon could roll, best first. Someone with an aimed item has none."""
        offered = [action.sent.partition(":") for action in self.first + self.rest]
        if any(kind == ITEM for kind, _, _ in offered):
            return []
        return [name for _, _, name in offered if name]

    @property
    def choices(self) -> list[tuple[str, str]]:
        """Who of them may roll, as keys and a label: all, those who share a turn, or one."""
        together = [group for group in grouped(self.members) if 1 < len(group) < len(self.members)]
        name = self.members[0].character.name.rstrip("0123456789 ")
        choices = [(self.members, f"{name} ×{len(self.members)}")]
        choices += [(group, f"{group[0].character.name} and {len(group) - 1} more") for group in together]
        choices += [([member], member.character.name) for member in self.members]
        return [(" ".join(member.character.key for member in who), label) for who, label in choices]


@lru_cache(maxsize=1024)
def _odds(value: str, kind: str, targets: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    """A rating's figure at every difficulty, or at each of these targets, where "" is none."""
    if kind == ABILITY:
        terms = {str(each): Terms(each) for each in DIFFICULTIES}
    else:
        terms = {target: Terms(mode="target" if target else "none", against=target) for target in targets}
    return tuple((name, _figure(parse_rating(value), each)) for name, each in terms.items())


def _figure(rating: Rating, terms: Terms) -> str:
    try:
        return preview(terms.roll_for(rating)).figure
    except Refused:
        return "?"


def _lacking(table: Table, tracker: str) -> str:
    """The keys of those in the scene who have no tracker of this name."""
    characters = [member.character for member in table.cast]
    named = Row.objects.filter(character__in=characters, kind=TRACKER, name_key=text.name_key(tracker))
    having = set(named.values_list("character_id", flat=True))
    return " ".join(character.key for character in characters if character.pk not in having)


def _actions(
    table: Table, rows: SheetRows, targets: tuple[str, ...], lacking: Callable[[str], str]
) -> tuple[list[Action], list[Action]]:
    """What a character is offered at once, and what else they can aim."""

    def action(label: str, detail: str, sent: str, rated: Rated, aim: Aim | None = None) -> Action:
        offered = Action(label, detail, sent, rated.rating, _odds(rated.value, rated.kind, targets))
        if aim and aim.tracker:
            return offered._replace(tracker=aim.tracker, useless_on=lacking(aim.tracker))
        return offered

    items = [
        action(aimed.item.name, aimed.detail, f"item:{aimed.item.name}", aimed.rated, aimed.item.aim)
        for aimed in rows.aimed(table.campaign)
    ]
    ratings = [action(rated.name, "", f"{rated.kind}:{rated.name}", rated) for rated in rows.foremost]
    if table.campaign.has_abilities:
        ratings.append(action(rows.anything_else.name, "", f"{ABILITY}:", rows.anything_else))
    return (items, ratings) if items else (ratings[:_FIRST_RATINGS], ratings[_FIRST_RATINGS:])


def _acting(table: Table) -> Iterator[tuple[Member, SheetRows]]:
    """The reader's own characters in the cast, and for a GM the NPCs who are standing."""
    seat = table.seat
    for member in table.cast:
        character = member.character
        if not may_play(seat, character):
            continue
        if seat.is_gm:
            if character.seat_id == seat.pk or not (character.seat_id or member.down):
                yield member, table.cast_sheets[character.pk]
        else:
            yield member, table.sheet if character == table.character else SheetRows(rows_of(character))


def actors(table: Table) -> list[Actor]:
    """Those whom the reader can aim with in the live scene."""
    if not table.stage:
        return []
    targets = tuple(sorted({member.character.target or table.campaign.target for member in table.cast}))
    lacking = cache(partial(_lacking, table))
    found: dict[object, Actor] = {}
    for member, rows in _acting(table):
        character = member.character
        first, rest = _actions(table, rows, targets, lacking)
        alike = (
            character.pk if character.seat_id else (stem_of(character.name), character.hidden, *first, *rest)
        )
        found.setdefault(alike, Actor([], first, rest)).members.append(member)
    return [actor for actor in found.values() if actor.first]
