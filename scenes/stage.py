"""A scene as one reader sees it: its cast, the round and who is up."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from campaigns.log.format import GMS, TABLE
from campaigns.models import Campaign, Seat
from common.errors import Missing
from scenes.models import Member, Scene


class Turn(NamedTuple):
    round: int = 0
    group: str = ""


@dataclass
class Stage:
    """A scene with its members, as either the GMs or the table see it."""

    scene: Scene
    # In order, with those whom this reader does not see and those who have left. Pages use `cast`.
    members: list[Member]
    live: bool
    for_gm: bool

    @property
    def cast(self) -> list[Member]:
        """The members that this reader sees, in turn order.

        A GM may be preparing a scene that is not live, so only GMs see its cast.
        """
        return [member for member in self.members if self._sees(member)]

    def _sees(self, member: Member) -> bool:
        """Whether this member is in the cast that the reader sees."""
        character = member.character
        # Extras are retired while their scene is not live.
        if member.left or (character.retired and (self.live or not character.extra)):
            return False
        return self.for_gm or (self.live and not character.hidden)

    @property
    def groups(self) -> list[list[Member]]:
        """The cast, a turn at a time."""
        return grouped(self.cast)

    @property
    def turn(self) -> Turn:
        """The present turn as this reader sees it. For GMs, a hidden turn comes first."""
        scene = self.scene
        if self.for_gm and scene.hidden_turn:
            return Turn(scene.hidden_round, scene.hidden_turn)
        return Turn(scene.round, scene.turn) if self.live or self.for_gm else Turn()

    @property
    def round(self) -> int:
        """The round's number, or 0 while the scene has no turns."""
        return self.turn.round

    @property
    def seen(self) -> str:
        """The present turn as a string.

        A page sends this with Next, Back and End turn, so that a late tap does not pass another turn.
        """
        return f"{self.round}:{self.turn.group}"

    @property
    def up(self) -> list[Member]:
        """The members whose turn it is."""
        return self.acting(self.turn.group)

    @property
    def next(self) -> list[Member]:
        """The members whose turn comes next."""
        return self.acting(self.coming.group)

    @property
    def coming(self) -> Turn:
        """The next turn. During a hidden one, GMs pass over those that the players have since ended."""
        turn = self.step(1)
        table = self.at_table
        if self.turn == table.turn:
            return turn
        reached = self._place(table.turn)
        for _ in self.order_in(turn.round):
            if not (table.has_standing(turn.group) and self._place(turn) < reached):
                break
            turn = self.step(1, turn)
        return turn

    def order_in(self, round: int) -> list[str]:
        """Every group, in the order of its turn in this round.

        Turns that have been taken stay where they were, so a change of order costs nobody a turn.
        """
        groups = [member.group for member in self.members]
        acted = [group for group in self.scene.acted if group in groups] if round == self.scene.round else []
        return list(dict.fromkeys([*acted, *groups]))

    def _place(self, turn: Turn) -> tuple[int, int]:
        """A turn's round and its place in it, by which the earlier of two is told."""
        order = self.order_in(turn.round)
        return turn.round, order.index(turn.group) if turn.group in order else -1

    def has_standing(self, group: str) -> bool:
        """Whether this reader sees anyone in the group who is not down."""
        return any(not member.down for member in self.acting(group))

    def acting(self, group: str) -> list[Member]:
        """Those of a group who are standing, or all of it if none are."""
        members = [member for member in self.cast if member.group == group]
        return [member for member in members if not member.down] or members

    def step(self, by: int, start: Turn | None = None) -> Turn:
        """The turn after this one, or with -1 the one before. With nobody standing, nobody is up."""
        standing = {member.group for member in self.cast if not member.down}
        round, group = self.turn if start is None else start
        order = self.order_in(round)
        at = order.index(group) if group in order else len(order) - (by > 0)
        for ahead in range(1, 2 * len(order)):
            laps, place = divmod(at + ahead * by, len(order))
            if (reached := self.order_in(round + laps)[place]) in standing:
                return Turn(round + laps, reached) if round + laps > 0 else Turn()
        return Turn(round)

    @property
    def at_table(self) -> "Stage":
        """The same scene, as everyone but the GMs sees it."""
        return Stage(self.scene, self.members, self.live, for_gm=False)

    @property
    def as_gms_see_it(self) -> "Stage":
        """The same scene, as the GMs see it."""
        return Stage(self.scene, self.members, self.live, for_gm=True)

    def audience(self, member: Member) -> str:
        """Who may hear of a change to this member."""
        return TABLE if self.live and not member.character.hidden else GMS

    def member(self, character: str) -> Member:
        """The cast's member for this character's key. Raises `Missing` if there is none."""
        return member_of(self.cast, character)


def member_of(cast: list[Member], character: str) -> Member:
    """The cast's member for this character's key. Raises `Missing` if there is none."""
    for member in cast:
        if member.character.key == character:
            return member
    raise Missing("That character is not in the scene.")


def grouped(members: Iterable[Member]) -> list[list[Member]]:
    """Split members into the groups that share a turn, keeping their order."""
    groups: dict[str, list[Member]] = {}
    for member in members:
        groups.setdefault(member.group, []).append(member)
    return list(groups.values())


def _stage(campaign: Campaign, scene: Scene, for_gm: bool) -> Stage:
    """Load a scene's members, and return its stage for the GMs or the table."""
    members = scene.members.select_related("character").defer("character__notes", "character__gm_note")
    return Stage(scene, list(members), scene.key == campaign.scene, for_gm)


def live_stage(campaign: Campaign, *, for_gm: bool = False) -> Stage | None:
    """The live scene's stage, in two queries. With no live scene it is None, and takes no query."""
    scene = campaign.scenes.filter(key=campaign.scene).first() if campaign.scene else None
    return _stage(campaign, scene, for_gm) if scene else None


def scene_for(seat: Seat, key: str) -> Scene:
    """The scene with this key. Raises `Missing` unless the seat can see it."""
    if key.isalnum() and (scene := Scene.objects.visible_to(seat).filter(key=key).first()):
        return scene
    raise Missing("There is no such scene.")


def stage_for(seat: Seat, key: str) -> Stage:
    """The scene with this key and its members, as the seat sees them."""
    return _stage(seat.campaign, scene_for(seat, key), seat.is_gm)
