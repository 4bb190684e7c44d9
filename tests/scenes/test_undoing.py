"""Ending a scene by mistake."""

import json
from datetime import timedelta

import pytest
from django.utils import timezone

from rolls.pending import pending_calls
from tests.scenes.playing import Play


@pytest.fixture
def play(table):
    play = Play(table, "Wrecker x2: Might 3, Health 5/5", "?Lookout: Might 2")
    for character in (table.wren, play.character("Wrecker 1"), play.character("Lookout")):
        table.gm.post("add_condition", character, name="Shaken")
    table.gm.post("add_condition", table.wren, name="Wounded")
    play("edit_scene", field="difficulty", value="3")
    play.turns(2)
    return play


def undo(table, reply, nonce="u" * 16):
    return table.gm.client.post(json.loads(reply["HX-Trigger"])["twofold:undo"]["url"], {"nonce": nonce})


def state(play):
    campaign = play.table.campaign
    rows = campaign.characters.filter(retired=False).order_by("pk", "rows__kind", "rows__position")
    return {
        "scene": (campaign.scene, campaign.difficulty),
        "up": play.up(),
        "cast": play.names(),
        "rows": list(rows.values_list("name", "rows__key", "rows__name", "rows__effect_data")),
        "calls": [each.call.key for each in pending_calls(play.gm.seat)],
    }


def test_undo_restores_the_turn_the_cast_their_conditions_and_a_contest(table, play):
    sides = {"character": table.wren.key, "versus": play.character("Wrecker 2").key}
    table.gm.post("ask", rating="Might", audience="table", **sides)
    before = state(play)
    assert len(before["calls"]) == 1
    ending = play("end_scene")
    assert not table.wren.rows.filter(name="Shaken").exists()
    assert pending_calls(table.gm.seat) == []
    undo(table, ending)
    assert state(play) == before


def test_starting_another_scene_over_it_is_undone_too(table, play):
    before = state(play)
    undo(table, table.gm.post("new_scene", title="A slip"))
    assert state(play) == before


def test_a_first_scene_offers_no_undo(table):
    assert "HX-Trigger" not in table.gm.post("new_scene", title="The quay")


def test_undo_tells_players_nothing_of_the_hidden(table, play):
    undo(table, play("end_scene"))
    assert "Lookout" not in table.player.get("history").text


def test_a_condition_given_again_meanwhile_is_not_doubled(table, play):
    ending = play("end_scene")
    table.gm.post("add_condition", table.wren, name="Shaken")
    assert undo(table, ending).status_code == 204
    assert table.wren.rows.filter(name="Shaken").count() == 1


def test_a_second_undo_and_a_late_one_are_refused(table, play, monkeypatch):
    ending = play("end_scene")
    undo(table, ending)
    assert "live again already" in undo(table, ending, nonce="v" * 16).text
    ending = play("end_scene")
    later = timezone.now() + timedelta(hours=2)
    monkeypatch.setattr("scenes.services.undoing.timezone.now", lambda: later)
    assert "too long ago" in undo(table, ending, nonce="w" * 16).text


@pytest.mark.parametrize("by_starting_another", [False, True])
def test_an_unanswered_call_ends_with_its_scene_and_undo_asks_again(table, play, by_starting_another):
    asked = [table.wren.key, table.odo.key, play.character("Lookout").key]
    table.gm.post("ask", character=asked, rating="Might", audience="table")
    call = table.campaign.calls.get()
    table.other.post("answer_call", call, table.odo)
    ending = table.gm.post("new_scene", title="Later") if by_starting_another else play("end_scene")
    assert pending_calls(table.gm.seat) == []
    assert table.player.post("answer_call", call, table.wren).status_code == 409
    assert "Lookout" not in table.player.get("history").text
    undo(table, ending)
    assert table.player.post("answer_call", call, table.wren).status_code < 300
