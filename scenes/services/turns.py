"""Turns and rounds.

The table's turn moves as though hidden NPCs were not in the cast. When one is next, the table is at once
shown the visible character after it, and the GMs see the hidden turn first.
"""

from collections.abc import Iterable

from campaigns.log.format import GMS
from campaigns.log.pen import Pen
from campaigns.models import Role
from characters.access import controls
from characters.kinds import Named
from characters.models import Character
from common import db
from common.errors import Conflict, Forbidden
from scenes.kinds import TurnPassed
from scenes.models import Member
from scenes.stage import Stage, Turn, live_stage, stage_for

NOBODY = Turn()


def named(members: Iterable[Member]) -> list[Named]:
    """The key and name of each member's character, as an entry records them."""
    return [Named(**member.character.named) for member in members]


def live_for(pen: Pen, scene: str, role: Role = Role.GM) -> Stage:
    """Requires the role and that the scene is live, and returns its stage."""
    pen.require(role)
    stage = stage_for(pen.seat, scene)
    if not stage.live:
        raise Conflict("That scene is not live.")
    return stage


def _if_hidden(stage: Stage, turn: Turn) -> Turn:
    """This turn if the table would pass over it, or else nobody's."""
    return NOBODY if stage.at_table.has_standing(turn.group) or not turn.group else turn


def _pass(pen: Pen, stage: Stage, turn: Turn, hidden: Turn = NOBODY) -> None:
    """Saves the table's turn and any hidden turn, and logs the change.

    It makes at most one entry: a second for the GMs would leave the table a telling gap in the numbers.
    """
    scene = stage.scene
    table = stage.at_table
    gms = stage.as_gms_see_it
    was = table.turn
    gms_saw = gms.turn
    leaving = gms.up if scene.hidden_turn else []
    db.update(
        scene,
        round=turn.round,
        turn=turn.group,
        hidden_round=hidden.round,
        hidden_turn=hidden.group,
        acted=scene.acted if turn.round == scene.round else [],
    )
    if turn != was:
        pen.append(TurnPassed(scene=scene.key, round=turn.round, characters=named(table.up)))
    elif gms.turn != gms_saw:
        facts = TurnPassed(scene=scene.key, round=gms.round, characters=named(gms.up), after=named(leaving))
        pen.append(facts, audience=GMS)


def _onward(table: Stage, start: Turn | None = None) -> Turn:
    """The table's next turn. With only hidden NPCs standing, its turn stays as it is."""
    return table.step(1, start) if table.next else table.turn


def _advance(pen: Pen, stage: Stage) -> None:
    """Move on one turn, keeping the table's turn apart from any hidden NPC's."""
    table = stage.at_table
    gms = stage.as_gms_see_it
    hidden = _if_hidden(stage, gms.coming)
    if not stage.scene.hidden_turn:
        _pass(pen, stage, _onward(table), hidden)
    elif not stage.for_gm:
        # A player does not wait for a hidden turn, and does not end it either.
        _pass(pen, stage, _onward(table), gms.turn)
    else:
        shown_already = hidden.group or table.turn.group
        _pass(pen, stage, table.turn if shown_already else _onward(table), hidden)


def next_turn(pen: Pen, *, scene: str, seen: str | None = None) -> None:
    """Passes the turn, for a GM's Next or a player's End turn.

    Nothing happens if the turn is no longer the one `seen`.
    """
    stage = live_for(pen, scene, Role.PLAYER)
    if seen not in (None, stage.seen):
        return
    if not stage.for_gm and not any(controls(pen.seat, member.character) for member in stage.up):
        raise Forbidden("It is not your turn.")
    if stage.for_gm and not stage.next:
        raise Conflict("Nobody in the scene is standing, so nobody can take a turn.")
    _advance(pen, stage)


def previous_turn(pen: Pen, *, scene: str, seen: str | None = None) -> None:
    """Go back one turn, unless there are no turns or the turn is no longer the one `seen`."""
    stage = live_for(pen, scene)
    if seen not in (None, stage.seen) or not stage.round:
        return
    table = stage.at_table
    hidden = _if_hidden(stage, stage.step(-1))
    _pass(pen, stage, table.turn if hidden.group else table.step(-1), hidden)


def give_turn(pen: Pen, *, scene: str, character: str) -> None:
    """Give the turn to a character's group. If the character is hidden, the table's turn stays."""
    stage = live_for(pen, scene)
    member = stage.member(character)
    turn = Turn(max(stage.scene.round, 1), member.group)
    if member.character.hidden:
        _pass(pen, stage, stage.at_table.turn, turn)
    else:
        db.update(stage.scene, acted=[])  # The round goes on from here, in the order that is shown.
        _pass(pen, stage, turn)


def stop_turns(pen: Pen, *, scene: str) -> None:
    _pass(pen, live_for(pen, scene), NOBODY)


def begin_again(pen: Pen, stage: Stage) -> None:
    """Starts the turns again from the top of round 1."""
    db.update(stage.scene, acted=[])
    first = _if_hidden(stage, stage.step(1, start=NOBODY))
    _pass(pen, stage, _onward(stage.at_table, NOBODY), first)


def pass_if_vacant(pen: Pen, stage: Stage) -> None:
    """Passes on a turn whose holder has left the cast, or the table's sight. The stage is the GMs'."""
    if not stage.live:
        return
    table = stage.at_table
    turn_left = table.turn.group and not table.up
    gms_turn_left = stage.turn.group and not stage.up
    if turn_left or gms_turn_left:
        hidden = _if_hidden(stage, stage.coming if gms_turn_left else stage.turn)
        _pass(pen, stage, table.step(1) if turn_left else table.turn, hidden)


def follow_exit(pen: Pen, character: Character, **signal: object) -> None:
    """Passes the turn on, if it was held by a character that has just been hidden or retired."""
    if stage := live_stage(pen.campaign, for_gm=True):
        pass_if_vacant(pen, stage)


def follow_entrance(pen: Pen, character: Character, **signal: object) -> None:
    """Gives the table's turn to an NPC that is shown during its hidden turn."""
    stage = live_stage(pen.campaign, for_gm=True)
    if stage and stage.scene.hidden_turn and any(member.character == character for member in stage.up):
        _pass(pen, stage, Turn(min(stage.round, max(stage.scene.round, 1)), stage.turn.group))
