"""The order of a cast: by hand, in groups, or by rolling."""

from collections.abc import Sequence

from campaigns.log.format import GMS, TABLE
from campaigns.log.pen import Pen
from campaigns.models import Entry, new_key
from characters.models import ABILITY, ATTRIBUTE, RATINGS, Row
from common import db, text
from common.errors import Conflict, Refused
from rolls.kinds import ORDER_TASK, Throw
from rolls.models import Mark
from rolls.services import calls
from rolls.services.judgings import first_seq, judgings
from rolls.services.rolling import Attempt
from rolls.terms import Terms
from rules.scores import on_lowest_scale
from scenes.kinds import CastChange, CastChanged
from scenes.models import Member
from scenes.services import cast, turns
from scenes.services.extras import stem_of
from scenes.stage import Stage, grouped, live_stage

MAX_ROLLS = 30
_OUTCOMES = ("fumble", "failure", "success", "critical")


def _lineup(stage: Stage) -> list[list[int]]:
    """The ids of the cast in turn order, as a list for each group."""
    return [[member.pk for member in group] for group in stage.groups]


class _Arranging:
    """Changes to a stage's members, saved together and told to whoever can see a difference."""

    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.table_saw = _lineup(stage.at_table)
        self.gms_saw = _lineup(stage)
        self.was = {each.pk: (each.position, each.group, each.rolled) for each in stage.members}
        self.taken = stage.order_in(stage.scene.round)

    @property
    def shows(self) -> bool:
        """Whether the table can see any difference in the order."""
        return _lineup(self.stage.at_table) != self.table_saw

    def put(self, moving: Sequence[Member], *, before: str = "", after: str = "") -> None:
        """Moves these members next to a group, or else to the end."""
        rest = [member for member in self.stage.members if member not in moving]
        places = [place for place, member in enumerate(rest) if member.group == (before or after)]
        place = len(rest) if not places else places[0] if before else places[-1] + 1
        self.stage.members = [*rest[:place], *moving, *rest[place:]]

    def save(self, pen: Pen, change: CastChange, members: Sequence[Member]) -> None:
        """Store the new order, and log any change: openly if the table can see it, or else for the GMs."""
        stage = self.stage
        for position, member in enumerate(stage.members):
            member.position = position
        changed = [
            each for each in stage.members if (each.position, each.group, each.rolled) != self.was[each.pk]
        ]
        # Several times quicker than `bulk_update`, which builds a CASE for each field.
        Member.objects.bulk_create(
            changed,
            update_conflicts=True,
            unique_fields=["id"],
            update_fields=["position", "group", "rolled"],
        )
        scene = stage.scene
        # A hidden move must not alter what the table's last move left.
        if scene.turn in self.taken and (self.shows or not scene.acted):
            db.update(scene, acted=self.taken[: self.taken.index(scene.turn) + 1])
        if _lineup(stage) != self.gms_saw:
            told = [each for each in (stage.at_table if self.shows else stage).cast if each in members]
            facts = CastChanged(scene=stage.scene.key, change=change, characters=turns.named(told))
            pen.append(facts, audience=TABLE if self.shows else GMS)


def _whole_group(stage: Stage, member: Member) -> list[Member]:
    """Every member of this member's group, even those who are unseen or have left."""
    return [each for each in stage.members if each.group == member.group]


def move_member(pen: Pen, *, scene: str, character: str, before: str = "", by: int = 0) -> None:
    """Moves a member and its group one place up or down, or before another character, or else to the end."""
    stage = cast.for_gm(pen, scene)
    member = stage.member(character)
    arranging = _Arranging(stage)
    moving = _whole_group(stage, member)
    order = [group[0].group for group in stage.groups]
    if by:
        beside = order[max(0, min(order.index(member.group) + by, len(order) - 1))]
    else:
        beside = stage.member(before).group if before else ""
    if beside == member.group:
        return
    if by > 0:
        arranging.put(moving, after=beside)
    else:
        arranging.put(moving, before=beside)
    if arranging.shows:  # The order is now the GM's, and no longer follows the dice.
        for each in stage.members:
            each.rolled = None
    arranging.save(pen, "move", moving)


def group_member(pen: Pen, *, scene: str, character: str) -> None:
    """Has the NPCs of this one's name take one turn, at its place. The hidden are grouped apart."""
    stage = cast.for_gm(pen, scene)
    member = stage.member(character)
    arranging = _Arranging(stage)
    alike = [each for each in stage.cast if are_alike(each, member)]
    if len(alike) < 2:
        raise Refused(f"Nobody else here shares {member.character.name}’s name, as Wrecker 1 and 2 do.")
    # Whoever is up stays up.
    leader = next((each for each in alike if each.group in (stage.scene.turn, stage.turn.group)), member)
    joining = [each for each in alike if each.group != leader.group]
    arranging.put(joining, after=leader.group)
    for each in joining:
        each.group = leader.group
        each.rolled = leader.rolled
    stage.members = [each for group in grouped(stage.members) for each in sorted(group, key=lambda m: m.pk)]
    arranging.save(pen, "group", alike)
    turns.pass_if_vacant(pen, stage)


def are_alike(one: Member, other: Member) -> bool:
    """Whether two members match in name (less any number), seat and hiding, and so can be grouped."""
    first, second = (
        (stem_of(each.character.name), each.enters_hidden, each.character.seat_id) for each in (one, other)
    )
    return first == second


def split_member(pen: Pen, *, scene: str, character: str) -> None:
    """Takes a member out of its group, and gives it a turn of its own just after the group's."""
    stage = cast.for_gm(pen, scene)
    member = stage.member(character)
    arranging = _Arranging(stage)
    others = [each for each in stage.cast if each.group == member.group and each != member]
    # If the table sees it alone already, it keeps its turn and the hidden ones go.
    alone = stage.audience(member) != GMS and all(each.character.hidden for each in others)
    leaving = others if alone or not others else [member]
    group = new_key()
    arranging.put(leaving, after=member.group)
    for each in leaving:
        each.group = group
    arranging.save(pen, "split", leaving)


def _worth(pen: Pen, roll: Entry) -> int:
    """A roll's rank for turn order, where higher goes first. A voided roll is worth as little as none."""
    latest = judgings(pen.campaign, roll.seq)[-1] if roll.rejudged else roll
    facts = latest.facts_as(Throw)
    if latest.voided:
        return -1
    if facts.total is None:
        return _OUTCOMES.index(facts.outcome or "fumble")
    return on_lowest_scale(facts.total, facts.flipped[-1])


def _sort_by_rolls(pen: Pen, arranging: _Arranging) -> None:
    """Sorts the cast by its rolls and saves it. Ties keep their order, and those with no roll go last."""
    stage = arranging.stage
    rolls = pen.campaign.entries.filter(seq__in={member.rolled or 0 for member in stage.members})
    worth = {roll.seq: _worth(pen, roll) for roll in rolls}
    groups = sorted(grouped(stage.members), key=lambda group: -worth.get(group[0].rolled or 0, -1))
    stage.members = [member for group in groups for member in group]
    arranging.save(pen, "order", stage.members)


def roll_order(pen: Pen, *, scene: str, kind: str, rating: str) -> None:
    """Sets the order by one call, rolled at once for each group that is standing. Round 1 then begins."""
    stage = turns.live_for(pen, scene)
    kind = text.one_of(kind, RATINGS, field="rating")
    rating = text.clean(rating, field="rating", required=True, label="The ability or attribute")
    standing = [member for member in stage.cast if not member.down]
    if not standing:
        raise Conflict("Nobody in the scene is standing, so nobody can roll.")
    characters = [member.character for member in standing]
    rows = Row.objects.filter(character__in=characters, kind=kind, name_key=text.name_key(rating))
    listed = set(rows.values_list("character_id", flat=True))
    if kind == ATTRIBUTE and not listed:
        raise Refused(f"Nobody in the scene has an attribute called {rating}.", field="rating")
    in_sight = {member.group for member in stage.at_table.cast}
    able = [
        member
        for member in standing
        if (kind == ABILITY or member.character_id in listed)
        # A hidden roll must not place a group that the table can see.
        and not (member.character.hidden and member.group in in_sight)
    ]
    rolled = _roll(pen, [group[0] for group in grouped(able)], kind, rating) if able else {}
    arranging = _Arranging(stage)
    for member in stage.members:
        member.rolled = rolled.get(member.group)
    _sort_by_rolls(pen, arranging)
    turns.begin_again(pen, stage)


def _roll(pen: Pen, rollers: Sequence[Member], kind: str, rating: str) -> dict[str, int | None]:
    """Calls and answers a roll for each roller, and returns the seq of each group's roll."""
    if len(rollers) > MAX_ROLLS:
        raise Refused(f"At most {MAX_ROLLS} can roll for order. Have some NPCs act together.", field="rating")
    keys = [member.character.key for member in rollers]
    terms = Terms(pen.campaign.difficulty)
    call = calls.call_for(
        pen, characters=keys, kind=kind, rating=rating, terms=terms, attempt=Attempt(ORDER_TASK)
    )
    calls.answer_all(pen, call=call.key)
    answers = dict(call.asks.values_list("character_id", "answer"))
    # Going last is all that this fumble costs: there is no task to try again.
    Mark.objects.filter(character__in=answers, seq__in=answers.values()).delete()
    return {member.group: answers[member.character_id] for member in rollers}


def follow_amendment(pen: Pen, roll: Entry, **signal: object) -> None:
    """Sorts the cast again when a roll for order is voided or re-judged. Whoever is up stays up."""
    stage = live_stage(pen.campaign, for_gm=True)
    if stage and any(member.rolled == first_seq(roll) for member in stage.cast):
        _sort_by_rolls(pen, _Arranging(stage))
