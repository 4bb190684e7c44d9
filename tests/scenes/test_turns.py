import random

import pytest
from django.db.models import Value
from django.db.models.functions import Concat

from campaigns.models import Entry
from characters.services.characters import set_retired, set_shown
from common.errors import Refused
from rolls.models import Mark
from scenes.services import cast, extras, order, scenes, turns
from scenes.stage import live_stage
from tests.cast import Table
from tests.scenes.playing import Play
from twofold.accounts.models import User


def test_next_and_back_go_round_and_skip_the_down(table):
    play = Play(table, "Wrecker x2: Blades 2d8")
    play("mark_down", "Wrecker 1", down="1")
    assert play.up() == "0"
    assert play.turns(4) == ["1 Wren", "1 Odo", "1 Wrecker 2", "2 Wren"]
    assert play.turns(5, "previous_turn") == ["1 Wrecker 2", "1 Odo", "1 Wren", "0", "0"]


def test_two_presses_on_the_same_turn_pass_it_once(table):
    play = Play(table)
    play("next_turn")
    seen = play.stage().seen
    play("next_turn", seen=seen)
    play("next_turn", seen=seen)
    play("next_turn", by_seat=table.player, seen=seen)
    play("previous_turn", seen=seen)
    assert play.up() == "1 Odo"


def test_a_player_ends_only_their_own_turn(table):
    play = Play(table)
    play("next_turn", by_seat=table.player, status=403)
    play("next_turn")
    play("next_turn", by_seat=table.other, status=403)
    play("next_turn", by_seat=table.player)
    assert play.up() == "1 Odo"


def test_a_group_takes_one_turn_until_someone_splits_off(table):
    play = Play(table, "Wrecker x3: Blades 2d8")
    play("give_turn", "Wrecker 2")
    play("group_member", "Wrecker 1", together="1")
    assert play.up() == "1 Wrecker 1 Wrecker 2 Wrecker 3"
    play("move_member", "Wrecker 3", by="-1")
    play("group_member", "Wrecker 1")
    assert play.turns(3) == ["1 Wrecker 1", "2 Wren", "2 Wrecker 2 Wrecker 3"]
    play("group_member", "Wren", together="1", status=422)


@pytest.mark.parametrize(
    ("who", "before", "then"),
    [
        ("Odo", "Rat 2", ["1 Rat 1", "1 Rat 2", "2 Wren", "2 Rat 1", "2 Odo"]),
        ("Rat 2", "Wren", ["1 Rat 2", "1 Rat 1", "2 Rat 2", "2 Wren", "2 Odo"]),
        ("Wren", "Rat 2", ["1 Rat 1", "1 Rat 2", "2 Odo", "2 Rat 1", "2 Wren"]),
    ],
)
def test_a_move_in_the_middle_of_a_round_gives_everyone_one_turn(table, who, before, then):
    play = Play(table, "Rat x2: Bite 2d6")
    play.turns(2)
    play("move_member", who, before=play.character(before).key)
    assert play.up() == "1 Odo"
    assert play.turns(5) == then


def test_someone_who_is_moved_down_and_given_the_turn_takes_it_there(table):
    play = Play(table, "Rat: Bite 2d6")
    play.turns(1)
    play("move_member", "Wren", by="1")
    assert play.turns(1) == ["1 Odo"]
    play("give_turn", "Wren")
    assert play.turns(2) == ["1 Rat", "2 Odo"]


def test_moving_a_hidden_npc_on_its_turn_costs_the_next_one_nothing(table):
    play = Play(table, "?Spy x2: Bows 2d8", "Rat: Bite 2d6")
    assert play.turns(3)[-1] == "1 Spy 1"
    play("move_member", "Spy 1", by="1")
    assert play.turns(2) == ["1 Spy 2", "1 Rat"]


@pytest.mark.parametrize("how", ["remove", "retire", "hide"])
def test_the_turn_passes_on_when_its_holder_goes(table, how):
    npc = table.npc("Vhey: Blades 2d10")
    table.gm.do(set_shown, key=npc.key)
    play = Play(table, "Vhey")
    play("give_turn", "Vhey")
    if how == "remove":
        play("remove_member", "Vhey")
    elif how == "retire":
        table.gm.do(set_retired, key=npc.key, retired=True)
    else:
        table.gm.do(set_shown, key=npc.key, shown="hidden")
    assert (play.up(gm=False), play.names(gm=False)) == ("2 Wren", ["Wren", "Odo"])
    assert play.up() == ("1 Vhey" if how == "hide" else "2 Wren")


def test_the_table_is_shown_the_next_visible_turn_while_gms_see_the_hidden_one(table):
    play = Play(table, "?Lookout: Bows 2d8")
    play.turns(2)
    before = table.campaign.seq
    assert play.turns(1) == ["1 Lookout"]
    assert (play.up(gm=False), table.campaign.seq, table.last.audience) == ("2 Wren", before + 1, "table")
    assert (play.turns(1), table.last.audience) == (["2 Wren"], "gm")
    assert (play.turns(1, "previous_turn"), play.up(gm=False)) == (["1 Lookout"], "2 Wren")
    table.gm.do(set_shown, key=play.character("Lookout").key)
    assert play.up(gm=False) == "1 Lookout"


def test_a_quick_player_does_not_cost_a_hidden_npc_its_turn(table):
    play = Play(table, "?Lookout: Bows 2d8")
    play.turns(3)
    play("next_turn", by_seat=table.player)
    assert (play.up(), play.up(gm=False), play.turns(1)) == ("1 Lookout", "2 Odo", ["2 Odo"])


def test_quick_players_do_not_cost_a_later_hidden_npc_its_turn(table):
    play = Play(table, "?Spy x2: Bows 2d8")
    play("move_member", "Spy 1", before=table.wren.key)
    play("move_member", "Spy 2", before=table.odo.key)
    assert play.turns(1) == ["1 Spy 1"]
    play("next_turn", by_seat=table.player)
    play("next_turn", by_seat=table.other)
    assert [each.character.name for each in play.stage().next] == ["Spy 2"]
    assert play.turns(3) == ["1 Spy 2", "2 Spy 1", "2 Wren"]
    assert play.up(gm=False) == "2 Wren"


def test_hidden_npcs_alone_have_rounds_that_the_table_does_not(table):
    play = Play(table, "?Rat x2: Bite 2d6")
    for name in ("Wren", "Odo"):
        play("remove_member", name)
    assert play.turns(3) == ["1 Rat 1", "1 Rat 2", "2 Rat 1"]
    assert play.up(gm=False) == "0"


def test_abilities_rank_by_outcome_and_ties_keep_their_order(table, load_dice):
    play = Play(table, "Wrecker x2: Notice 2d8", "?Lookout: Notice 2d8")
    load_dice(1, 1, 5, 5, 5, 6, 3, 3, 8, 8)
    play("roll_order", rating="ability:Notice")
    assert play.names() == ["Lookout", "Odo", "Wrecker 1", "Wrecker 2", "Wren"]
    assert (play.up(), play.up(gm=False)) == ("1 Lookout", "1 Odo")
    rolls = Entry.objects.filter(kind="roll")
    assert [roll.audience for roll in rolls.order_by("seq")] == ["table"] * 4 + ["gm"]
    assert not Mark.objects.exists()


def test_attributes_rank_by_total_across_scales_and_those_without_go_last(table, load_dice):
    play = Play(table, "Ghost: Blades 2d8", "Ship: Might 1 C")
    play.add("Rat x3: Might 1", together="1")
    load_dice(coins=[0, 0b111, 0, 0])
    play("roll_order", kind="attribute", rating="might")
    assert play.names() == ["Ship", "Odo", "Wren", "Rat 1", "Rat 2", "Rat 3", "Ghost"]
    refusal = play("roll_order", rating="attribute:Grace", status=422).json()
    assert refusal["field"] == "rating"


def test_the_order_follows_corrections_until_a_gm_moves_someone(table, load_dice):
    play = Play(table, "Wrecker: Notice 2d8")
    load_dice(8, 8, 3, 3, 5, 2)
    play("roll_order", rating="ability:Notice")
    wren, odo, wrecker = Entry.objects.filter(kind="roll").order_by("seq")
    table.gm.post("rejudge", wrecker.seq, meant="1")
    assert play.names() == ["Wren", "Wrecker", "Odo"]
    table.gm.post("void", wren.seq, reason="Cocked")
    assert (play.names(), play.up()) == (["Wrecker", "Odo", "Wren"], "1 Wren")
    play("move_member", "Odo", by="-1")
    table.gm.post("void", odo.seq, reason="Cocked")
    assert play.names() == ["Odo", "Wrecker", "Wren"]


class Twin:
    """One of two tables that play the same scene, with or without hidden NPCs."""

    def __init__(self):
        self.table = Table()
        # The next table has people of the same names.
        User.objects.update(**{field: Concat(field, Value("'")) for field in ("name", "name_key")})
        joining = [self.table.wren, self.table.odo]
        self.key = self.table.gm.do(scenes.prepare_scene, title="Twins", joining=joining).key
        self.do(scenes.start_scene)
        self.read = self.table.campaign.seq

    def do(self, service, who="gm", **given):
        named = {name: self.key_of(given[name]) for name in ("character", "before") if name in given}
        try:
            getattr(self.table, who).do(service, scene=self.key, **given | named)
        except Refused as refusal:
            return refusal.message

    def key_of(self, name):
        return self.table.campaign.characters.filter(name=name).latest("pk").key

    def add(self, line, shown, together):
        joining = [extras.from_line(self.table.gm.seat, line, shown, together)]
        self.do(cast.add_to_cast, joining=joining)

    def at_table(self):
        seat = self.table.player.seat
        stage = live_stage(seat.campaign)
        entries = Entry.objects.visible_to(seat).filter(seq__gt=self.read)
        self.read = seat.campaign.seq
        return (
            stage.round,
            [[(each.character.name, each.down) for each in group] for group in stage.groups],
            [[each.character.name for each in members] for members in (stage.up, stage.next)],
            [(each.kind, each.facts.sentence({})) for each in entries.order_by("seq") if each.kind != "roll"],
        )


@pytest.mark.parametrize("seed", [2, 12, 15])
def test_the_table_sees_exactly_what_it_would_with_no_hidden_npc(db, seed, monkeypatch):
    """Whatever a GM does only to hidden NPCs, or to their turns, is not done at the second table."""
    monkeypatch.setattr("rolls.dice.secrets.randbelow", lambda sides: 4)
    chance = random.Random(seed)
    full = Twin()
    plain = Twin()
    full.add("Spy x2: Notice 2d8", "hidden", False)
    full.do(order.move_member, character="Spy 1", before=chance.choice(["Wren", "Odo"]))
    hidden_turns = 0
    for _ in range(70):
        stage = live_stage(full.table.campaign, for_gm=True)
        actions = ["next"] * 6 + ["back", "end", "end", "add", "down", "move", "move", "give"]
        action = chance.choice(
            [*actions, "remove", "group", "split", "roll", "clear"] if stage.cast else ["add"]
        )
        member = chance.choice(stage.cast) if stage.cast else None
        who = {"character": member and member.character.name}
        both = member and not member.character.hidden
        hidden_turns += stage.turn != stage.at_table.turn
        if action == "add":
            both = chance.random() < 0.5
            together = chance.random() < 0.3
            for twin in (full, plain) if both else (full,):
                twin.add(
                    "Thug x2: Notice 2d8" if both else "Spy: Notice 2d8",
                    "face" if both else "hidden",
                    together,
                )
            service = None
        elif action == "end":
            service = turns.next_turn
            who = {"who": chance.choice(["player", "other"])}
            both = True
        elif action == "next":
            leads_on = stage.next and not (stage.scene.turn or stage.next[0].character.hidden)
            service = turns.next_turn
            who = {}
            both = not stage.scene.hidden_turn or leads_on
            both = both and stage.at_table.next
        elif action == "back":
            previous = stage.acting(stage.step(-1).group)
            service = turns.previous_turn
            who = {}
            both = not (previous and previous[0].character.hidden)
        elif action == "move":
            service = order.move_member
            who["before"] = chance.choice(stage.at_table.cast or stage.cast).character.name
            both = both and stage.at_table.cast
        elif action == "down":
            service = cast.mark_down
            who["down"] = not member.down
        elif action == "roll":
            service = order.roll_order
            who = {"kind": "ability", "rating": "Notice"}
            both = True
        elif action == "clear":
            service = cast.clear_beaten
            who = {}
            both = True
        else:
            service = {
                "give": turns.give_turn,
                "remove": cast.remove_member,
                "group": order.group_member,
                "split": order.split_member,
            }[action]
        if service:
            answers = [twin.do(service, **who) for twin in ((full, plain) if both else (full,))]
            assert action != "end" or answers[0] == answers[1]
        assert full.at_table() == plain.at_table(), action
    assert hidden_turns
