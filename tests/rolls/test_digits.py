"""A d66 is two d6, read as tens and units."""

from itertools import product

import pytest

from campaigns.log.verify.outcomes import check_result
from characters.item_dice import roll_of
from rules.errors import RulesError
from rules.typed import parse_typed
from tests.api.conftest import Caller
from tests.archives.zips import exported, imported
from tests.history.verify.playing import verified
from tests.rooms.exploring import note
from tests.world.test_tables import page, ranged, roll

SHELVES = ranged("d66", "11-16", "21-26", "31-36", "41-46", "51-56", "61-66")


@pytest.mark.parametrize(
    ("typed", "faces", "notation", "number"),
    [
        ("d66", [3, 5], "d66", 35),
        ("1D66 + 10", [6, 1], "d66+10", 71),
        ("d666", [1, 2, 3], "d666", 123),
        ("sum 1d66", [7], "sum 1d66", 7),
    ],
)
def test_it_is_typed(table, load_dice, typed, faces, notation, number):
    load_dice(*faces)
    script = Caller(table.player)
    entry = script.read(script.roll(roll=typed))
    assert (entry["roll"], entry["faces"], entry["total"]) == (notation, faces, number)
    assert f"rolled {notation}: Total {number}" in entry["sentence"]


@pytest.mark.parametrize("typed", ["2d66", "d66+d6"])
def test_it_is_rolled_by_itself(typed):
    with pytest.raises(RulesError, match="by itself"):
        parse_typed(typed)


def test_it_reads_the_same_wherever_it_shows(table, load_dice):
    load_dice(3, 5)
    table.player.post("say", text="I search. [[/r d66]]")
    assert "d66" in table.other.get("table").text
    assert "Total 35" in table.other.get("entry", table.last.seq).text
    assert "Total 35" in table.other.get("history", q="total 35").text
    assert ',d66,"[3, 5]",' in b"".join(table.other.get("log_csv")).decode()


def test_it_rolls_from_an_items_text():
    assert roll_of("d66").number([3, 5]) == 35


@pytest.mark.parametrize("faces", ["3 5", "35"])
def test_real_dice_are_typed_apart_or_as_they_read(table, faces):
    table.allow(real_dice=True)
    assert table.player.type("d66", faces=faces).facts.number == 35


def test_the_log_holds_a_sum_that_any_verifier_of_its_format_can_check(table, load_dice):
    load_dice(3, 5)
    facts = table.player.type("d66").raw_facts
    assert facts.items() >= {"roll": "sum 2d6", "faces": [3, 5], "total": 8, "digits": True}.items()
    there = imported(table.gm, exported(table.gm))
    assert verified(there)["sound"]
    assert there.seat.campaign.entries.get(kind="roll").facts.number == 35


def test_a_d66_that_was_logged_as_one_die_still_verifies():
    assert check_result({"roll": "sum 1d66", "faces": [9], "outcome": None, "total": 9}) is None


def test_a_table_always_lands_on_a_line(table, load_dice):
    source = note(table.gm, "T", SHELVES, "table")
    assert "Roll d66" in page(table.gm, source)
    assert "table-problems" not in page(table.gm, source)
    for tens, units in product(range(1, 7), (1, 6)):
        load_dice(tens, units)
        assert f"{tens}, {units}: {tens}{units}" in roll(table.gm, source).text
        assert table.last.words["result"] == f"line {tens - 1}"


def test_a_tables_gaps_are_only_numbers_that_come_up(table):
    source = note(table.gm, "T", ranged("d66", "11-26", "27-30", "41-66"))
    assert "No line for 31–36." in page(table.gm, source)
    stray = note(table.gm, "U", ranged("d66", "11-26", "28-29", "31-66"))
    assert "never lands on line 2." in page(table.gm, stray)


def test_a_line_can_name_a_d66(table, load_dice):
    load_dice(1, 4, 2)
    roll(table.gm, note(table.gm, "T", "1. Room d66\n2. Nothing"))
    assert table.last.words["result"] == "Room 42"


@pytest.mark.parametrize(
    "text", [ranged("d66", "1-6", "7", "8-66"), "".join(f"{n + 1}. line {n - 5}\n" for n in range(66))]
)
def test_a_table_that_counts_from_one_has_a_die_of_66_sides(table, load_dice, text):
    load_dice(7)
    roll(table.gm, note(table.gm, "T", text))
    assert table.last.words["result"] == "line 1"
