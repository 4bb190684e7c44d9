"""Asking and answering at the table."""

import pytest

from characters.services.characters import set_shown
from rolls.call_kinds import Called
from rolls.models import Ask
from scenes.clocks.services import add_clock


def ask(table, *characters, rating="Notice", **more):
    sent = {"audience": "table", **more}
    return table.gm.post("ask", character=[each.key for each in characters], rating=rating, **sent)


def contest(table, one, other, rating="Might", **more):
    sent = {"audience": "table", **more}
    return table.gm.post("ask", character=one.key, versus=other.key, rating=rating, **sent)


def calls_made(table):
    return table.campaign.calls.count()


def test_an_ask_stays_on_the_page_and_takes_the_tables_terms(table):
    table.allow(difficulty=3, target="5 C")
    reply = ask(table, table.wren, rating="Stealth")
    assert reply.status_code == 204
    assert "HX-Redirect" not in reply
    assert table.last.facts.chosen.difficulty == 3
    ask(table, table.wren, table.odo, rating="might")
    assert table.last.facts.chosen.target == "5 C"
    ask(table, table.wren, rating="Might", mode="none")
    assert table.last.facts.chosen.target == ""
    ask(table, table.wren, rating="Stealth", difficulty=1)
    assert table.last.facts.chosen.difficulty == 1


def test_what_is_being_waited_for_is_asked_once(table):
    for _ in range(2):
        ask(table, table.wren, table.odo)
    call = table.last.facts_as(Called).call
    ask(table, table.wren)
    table.player.post("answer_call", call, table.wren)
    ask(table, table.odo, rating="notice")
    assert calls_made(table) == 1
    ask(table, table.wren)
    assert calls_made(table) == 2
    for _ in range(2):
        contest(table, table.wren, table.odo)
    assert calls_made(table) == 3


@pytest.mark.parametrize(
    "other", [{"difficulty": 4}, {"task": "again"}, {"audience": "blind"}, {"rating": "Sailing"}]
)
def test_a_different_request_is_a_new_call(table, other):
    ask(table, table.wren)
    ask(table, table.wren, **other)
    assert calls_made(table) == 2


def owing():
    return sorted(Ask.objects.filter(answer=None, call__open=True).values_list("character__name", flat=True))


def tap(member, character, name, **sent):
    row = character.rows.get(name=name).key if name else ""
    return member.post("roll", row=f"{character.key}:{row}", **{"audience": "table", **sent})


def test_asking_everyone_again_asks_those_who_do_not_still_owe_the_roll(table):
    ask(table, table.wren, table.odo)
    table.player.post("answer_call", table.last.facts.call, table.wren)
    ask(table, table.wren, table.odo)
    assert [each.character_name for each in table.last.facts.asked] == ["Wren"]
    assert owing() == ["Odo", "Wren"]


def test_rolling_for_someone_who_owes_the_roll_answers_for_them_alone(table):
    ask(table, table.wren, table.odo)
    ask(table, table.wren, now="yes")
    assert calls_made(table) == 1
    assert owing() == ["Odo"]


def test_a_calls_difficulty_is_its_own(table):
    table.gm.post("new_scene", title="The Eel Pot")
    ask(table, table.wren, rating="", listed="ability:Stealth", difficulty=3, now="yes")
    assert table.last.facts.roll == "d8+d10 vs 3"
    assert table.campaign.difficulty == 2


@pytest.mark.parametrize(
    ("versus", "against", "roll"),
    [("target", "6", "3+h B >= 6 B"), ("target", " ", "3+h B"), ("against", "2+1", "3+h B vs 2+1 B")],
)
def test_the_cards_target_takes_the_place_of_the_scenes(table, versus, against, roll):
    table.allow(target="5 C")
    ask(table, table.wren, listed="attribute:Might", versus=versus, against=against, now="yes")
    assert table.last.facts.roll == roll


def test_pips_count_on_both_sides_of_a_contest(table):
    contest(table, table.wren, table.odo, pips=2, their_pips=-1, now="yes")
    assert [side.flipped for side in table.last.facts.sides] == ["4 B", "2+1 B"]


@pytest.mark.parametrize(("called", "tapped"), [("stealth", "Stealth"), ("Notice", "")])
def test_a_tap_on_the_called_row_of_the_sheet_answers_the_call(table, called, tapped):
    ask(table, table.wren, rating=called, difficulty=4, task="the wall")
    asked = table.last.seq
    tap(table.player, table.wren, tapped, difficulty=2)
    assert table.last.facts.call == asked
    assert table.last.facts.roll.endswith("vs 4")
    assert owing() == []


@pytest.mark.parametrize(
    ("tapped", "sent"),
    [("Sailing", {}), ("", {}), ("Stealth", {"task": "the door"}), ("Stealth", {"audience": "gm"})],
)
def test_another_row_or_task_or_a_hidden_roll_leaves_an_open_call_waiting(table, tapped, sent):
    ask(table, table.wren, rating="Stealth", task="the wall")
    tap(table.player, table.wren, tapped, **sent)
    assert table.last.kind == "roll"
    assert owing() == ["Wren"]


def test_a_tap_that_answers_a_blind_call_is_blind(table):
    ask(table, table.wren, rating="Stealth", audience="blind")
    reply = tap(table.player, table.wren, "Stealth")
    assert table.campaign.entries.get(kind="roll").audience == "gm"
    assert 'class="faces"' not in reply.text


def test_nobody_answers_anothers_call_by_a_tap(table):
    ask(table, table.wren, rating="Stealth")
    assert tap(table.other, table.wren, "Stealth").status_code == 403
    assert owing() == ["Wren"]


def test_an_npcs_roll_fills_the_chosen_clock_until_it_is_voided(table, load_dice):
    npc = table.npc()
    table.gm.do(set_shown, key=npc.key)
    table.gm.do(add_clock, name="The alarm", segments="6")
    clock = table.campaign.clocks.get()
    load_dice(8, 4)
    tap(table.gm, npc, "Blades", clock=clock.key)
    assert table.campaign.clocks.get().filled == 2
    table.gm.post("void", table.campaign.entries.get(kind="roll").seq, reason="Too soon")
    assert table.campaign.clocks.get().filled == 0
    assert tap(table.player, table.wren, "Stealth", clock=clock.key).status_code == 403


def test_a_bad_ask_is_refused_beside_its_field(table):
    assert ask(table, table.wren, rating=" ").json()["field"] == "rating"
    assert ask(table, table.wren, table.odo, versus=table.odo.key).json()["field"] == "character"
    assert ask(table, rating="Stealth").json()["field"] == "character"
    assert ask(table, table.wren, clock="x" * 40).json()["field"] == "clock"
    assert calls_made(table) == 0


def test_a_hidden_roll_does_not_give_away_the_scale_of_a_closed_sheet(table):
    npc = table.npc("Rat: Guns 2 A")
    table.gm.do(set_shown, key=npc.key, shown="face")
    assert contest(table, table.odo, npc, "Guns", audience="gm").json()["field"] == "on"
    ask(table, table.odo, npc, rating="Guns", audience="gm")
    assert table.odo.asks.get().terms.on == ""
    assert contest(table, table.odo, npc, "Guns").status_code == 204
