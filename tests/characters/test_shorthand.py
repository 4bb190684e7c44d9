import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from characters.models import KINDS
from characters.services.template import FIELDS, STARTERS
from characters.shorthand import read_lines, read_sheet
from common.errors import Refused


def read(typed, kind=None):
    return [
        (line.name, "/".join(filter(None, (line.value, line.maximum)))) for line in read_lines(typed, kind)
    ]


def test_notation_says_the_kind():
    sheet = read_sheet("Guard 2: Blades d8+d10, Might 3+h; Health 6/6, Wits 2")
    assert sheet.name == "Guard 2"
    assert [line.kind for line in sheet.lines] == ["ability", "attribute", "tracker", "attribute"]
    assert read_sheet("Guard: Wits 2", bare_number="tracker").lines[0].kind == "tracker"


@pytest.mark.parametrize(
    ("typed", "rows"),
    [
        ("Blades d8, d10, Might 3", [("Blades", "d8+d10"), ("Might", "3 B")]),
        ("Blades (D10/d8) | Might=1d2-1+3d2.", [("Blades", "d8+d10"), ("Might", "3+h B")]),
        ("Blades – 2d8; Hull....6C", [("Blades", "d8+d8"), ("Hull", "6 C")]),
        ("Health 7 of 9, Debt –3/5", [("Health", "7/9"), ("Debt", "-3/5")]),
        ("Deck 2 guns: 6 C", [("Deck 2 guns", "6 C")]),
        ("Lore (ships, tides) 2d10", [("Lore (ships, tides)", "d10+d10")]),
        ("Lore: 2nd age d8 d8, 3D printing 2d6", [("Lore: 2nd age", "d8+d8"), ("3D printing", "d6+d6")]),
        ("Plan D 3", [("Plan D", "3 B")]),
        ("Might\u00a03\r\nWits\t2", [("Might", "3 B"), ("Wits", "2 B")]),
    ],
)
def test_ways_of_writing(typed, rows):
    assert read(typed) == rows


@pytest.mark.parametrize("kind", [None, *KINDS[:3]])
@pytest.mark.parametrize(
    "typed",
    [
        "Blades d8+d10 Might 3",
        "Blades d8+d10 and Might: 3",
        "Might 3 Wits 4",
        "Might: 3 Wits: 4",
        "Blades d4 d8",
        "Blades,d8+d10",
        "Bladesd8+d10",
        "Might3+h",
        "Might-3",
        "Might +3",
        "Might 3 1",
        "Might 3h",
        "3 Might",
        "Silver 1,20",
        "Silver 1.5",
        "Health 10hp",
        "Health 10/9",
        "Might\0 3",
    ],
)
def test_what_could_be_misread_is_refused(typed, kind):
    with pytest.raises(Refused):
        read(typed, kind)


@pytest.mark.parametrize("typed", ["Guard Blades d8+d10", "Guard, Might 3", "Heron Hull 6 C", "Might: 3"])
def test_rows_are_never_taken_for_the_name(typed):
    with pytest.raises(Refused):
        read_sheet(typed)


def test_a_known_kind_may_leave_values_out():
    assert read("Blades, First aid 2d10", "ability") == [("Blades", "d8+d8"), ("First aid", "d10+d10")]
    for starter in STARTERS.values():
        for field, typed in starter.items():
            assert len(read(typed, FIELDS[field])) == typed.count(",") + 1


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from([*" ,:;+/-()\n\0٣", "Might", "d8", "2d10", "3", "h", "C", "9" * 30])))
def test_any_text_is_read_or_refused(pieces):
    try:
        sheet = read_sheet("Guard:" + "".join(pieces))
    except Refused as refusal:
        assert refusal.message
    else:
        assert all(line.name and " d8" not in line.name for line in sheet.lines)


@pytest.mark.parametrize("number", ["1,200", "1 200", "1\u202f200", "１２００"])
def test_thousands_make_a_tracker(number):
    silver, purse = read_sheet(f"Guard: Silver {number}, Purse 5/{number}").lines
    assert (silver.kind, silver.value, purse.maximum) == ("tracker", "1200", "1200")


@pytest.mark.parametrize("row", ["Gold 120g", "Loot 15s", "Speed 30 m", "Gold 120 G", "Copper 15c"])
def test_a_unit_is_not_taken_for_a_scale(row):
    with pytest.raises(Refused, match="may be an amount"):
        read_sheet(f"Guard: {row}")


def test_a_secret_at_the_end_of_a_line_is_the_gms_note():
    sheet = read_sheet("Secret agent: Hidden blade: 2d8, Speed 4 C. Secret: owes 3, and lies")
    assert [line.name for line in sheet.lines] == ["Hidden blade", "Speed"]
    assert (sheet.name, sheet.gm_note) == ("Secret agent", "Secret: owes 3, and lies")
