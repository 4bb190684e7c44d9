"""Whom the Ask card offers, and their odds."""

import json

import pytest
from bs4 import BeautifulSoup

from tests.scenes.playing import Play


def card(table, *sheet):
    page = table.gm.get("sheet", *sheet) if sheet else table.gm.get("table")
    return BeautifulSoup(page.text, "html.parser").find(id="ask-card")


def faces(found):
    return {box["aria-label"]: box.has_attr("checked") for box in found.select("[name=character]")}


def test_only_a_gm_gets_the_card_or_its_script_and_styles(table):
    assert "ask-card" not in table.player.get("table").text
    assert "running" not in table.player.get("table").text


def test_the_players_who_are_standing_are_ticked_and_only_this_scenes_npcs_are_offered(table):
    npc = table.npc()
    assert faces(card(table)) == {"Wren": True, "Odo": True, "Deckhand": False}
    Play(table, "Bat: Bite 2d6")
    Play(table, "Rat: Bite 2d6")("mark_down", "Odo", down="1")
    assert faces(card(table)) == {"Wren": True, "Odo": False, "Rat": False}
    assert "Deckhand" in faces(card(table, npc))


def test_a_removed_players_character_is_not_ticked(table):
    table.campaign.seats.filter(pk=table.odo.seat_id).update(user=None)
    assert faces(card(table)) == {"Wren": True, "Odo": False}


def test_a_face_holds_its_ratings_as_they_would_be_rolled(table):
    table.gm.post("add_condition", table.wren, name="Wounded")
    values = json.loads(card(table).find(id=f"face-{table.wren.key}")["data-values"])
    table.gm.post("ask", character=table.wren.key, rating="Haggle", audience="table", now="yes")
    assert table.last.facts.roll == f"{values['ability:']} vs 2"
    assert values["attribute:might"] == "3 B"


@pytest.mark.parametrize(
    ("sent", "wren", "odo"),
    [
        ({"listed": "ability:Stealth", "difficulty": 3, "large": 0}, "43%", "38%"),
        ({"listed": "attribute:Might", "versus": "target", "against": "5", "pips": -1}, "50%", "25%"),
        ({"listed": "attribute:Guns", "versus": "target", "against": ""}, None, "6–12"),
        ({"listed": "attribute:Might", "versus": "target", "against": "lots"}, None, None),
    ],
)
def test_the_odds_of_other_terms_are_worked_out_on_request(table, sent, wren, odo):
    odds = table.gm.get("ask_odds", **sent).json()
    assert odds.get(table.wren.key) == wren
    assert odds.get(table.odo.key) == odo


def test_a_contests_odds_are_against_the_other_side_with_its_pips(table):
    sent = {"listed": "attribute:Might", "versus": table.odo.key, "their_pips": 1}
    assert table.gm.get("ask_odds", **sent).json()[table.wren.key] == "36%"
