import pytest

from characters.aims import Aim
from characters.files.document import as_document, from_document
from characters.files.party import as_csv, party_of
from characters.files.reading import understand
from characters.services import items, rows
from characters.services.characters import add_characters, duplicate_character, set_foe_term
from characters.sheets import clean_line, clean_sheet, sheet_of
from characters.shorthand import read_sheet
from common.errors import Conflict, Forbidden, Refused
from common.text import Edit

VHEY = "Vhey: Blades d10+d12, Health 14/14, Sabre (Blades 1d6+1), Net (Blades, Tangled)"
VHEY += ", Difficulty 3, Target 8 C"


@pytest.mark.parametrize(
    ("typed", "aim"),
    [
        ("Blades 1d6+1", Aim("Blades", "1d6+1")),
        ("Blades, D6 − 1 damage", Aim("Blades", "1d6-1")),
        ("Blades 2d8", Aim("Blades", "2d8")),
        ("Cutting words: 1d4 + 1d6 off Nerve", Aim("Cutting words", "1d4+1d6", "Nerve")),
        ("Blades 1d4 Hull", Aim("Blades", "1d4", "Hull")),
        ("First aid heals 1d4", Aim("First aid", "1d4", heals=True)),
        ("First aid 1d4 healing", Aim("First aid", "1d4", heals=True)),
        ("Might adds 2d2 to Stress", Aim("Might", "2d2", "Stress", heals=True)),
        ("first aid, Patched up", Aim("First aid", condition="Patched up")),
        ("Blades: Tangled", Aim("Blades", condition="Tangled")),
        ("Blades Tangled", Aim("Blades", condition="Tangled")),
        ("Blades", Aim("Blades")),
    ],
)
def test_a_typed_item_names_its_rating_and_what_it_does(typed, aim):
    for written in (typed, aim):
        item = read_sheet(f"Guard: Blades 2d8, Old hook ({written}), First aid 2d6").lines[1]
        assert (item.kind, item.name, item.aim) == ("item", "Old hook", aim)


@pytest.mark.parametrize(
    "typed",
    [
        "Blades (d4 d8)",
        "Lore (ships, tides)",
        "Hook (Blades 1d1)",
        "Health 5/5 Hook (Blades 1d4)",
        "Blades 2d8, Hook (Blades 4)",
        "Difficulty 2, Difficulty 3",
        "Hook (" + "a b" * 100 + ")",
    ],
)
def test_what_is_no_aim_is_refused(typed):
    with pytest.raises(Refused):
        read_sheet(f"Guard: {typed}")


def test_brackets_and_names_that_made_rows_still_do():
    sheet = read_sheet("Guard: Blades (d8 d10), Lore (ships) 2d10, Difficulty 3 B, Target 3+h")
    assert [line.kind for line in sheet.lines] == ["ability", "ability", "attribute", "attribute"]
    assert (sheet.difficulty, sheet.target) == (None, "")


def test_a_typed_line_gives_a_foe_its_terms():
    sheet = read_sheet(VHEY)
    assert (sheet.difficulty, sheet.target) == (3, "8 C")
    assert [line.name for line in sheet.lines] == ["Blades", "Health", "Sabre", "Net"]


def test_a_character_file_keeps_aims_and_terms():
    file = {
        "format": "twofold.character/1",
        "name": "Vhey",
        "items": [
            {
                "name": "Sabre",
                "aim": {"rating": "Blades", "dice": "1d6+1", "tracker": "Health", "heals": False},
            },
            {"name": "Net", "aim": {"rating": "Sailing", "condition": "Tangled"}},
        ],
        "difficulty": 3,
        "target": "5 B",
    }
    assert as_document(from_document(file)) == file
    assert from_document(file | {"target": 5}).target == "5 B"


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"difficulty": 5}, "1 to 4"),
        ({"target": "3+h"}, "no pip"),
        ({"target": []}, "“target” must be text"),
        ({"items": [{"name": "Net", "aim": {"dice": "1d6"}}]}, r"items\[0\].aim: “rating” is missing"),
        ({"items": [{"name": "Net", "aim": {"rating": "A", "dice": "1d6", "condition": "B"}}]}, "not both"),
    ],
)
def test_a_bad_aim_in_a_file_names_its_cause(given, cause):
    with pytest.raises(Refused, match=cause):
        from_document({"name": "Vhey", **given})


def test_the_partys_csv_keeps_aims_and_terms(table):
    odd = [
        clean_line("item", "Sabre (Blades 1d6)"),
        clean_line("item", "Odd [rolls A]", "a: b", quantity=2, aim=Aim("A|B: [c]\\", "1d4", "x | y", True)),
        clean_line("item", "Pick", aim=Aim("Locks")),
    ]
    table.gm.do(add_characters, sheets=[read_sheet(VHEY), clean_sheet("Odd", lines=odd)], npc=True)
    party = party_of(table.gm.seat)
    again = understand(b"".join(as_csv(party)), "party.csv", None).sheets
    assert [as_document(sheet) for sheet in again] == [as_document(sheet) for sheet in party]


def test_in_a_written_list_only_dice_after_the_sheets_own_rating_are_taken_for_an_aim():
    typed = "Wren\nBlades 2d8\nGear:\n- Sabre (Blades 1d6+1)\n- Flask (burns for 1d4)\n- Book (Blades, Bows)"
    [sheet] = understand(typed.encode(), "", None).sheets
    assert [(line.name, line.aim) for line in sheet.lines[1:]] == [
        ("Sabre", Aim("Blades", "1d6+1")),
        ("Flask (burns for 1d4)", None),
        ("Book (Blades, Bows)", None),
    ]


def test_a_copy_keeps_aims_and_terms(table):
    vhey = table.npc(VHEY)
    copy = sheet_of(table.gm.do(duplicate_character, key=vhey.key))
    assert copy.lines == sheet_of(vhey).lines
    assert (copy.difficulty, copy.target) == (3, "8 C")


def test_only_a_gm_sets_the_terms_against_a_character(table):
    assert table.player.make(VHEY).difficulty is None
    with pytest.raises(Forbidden):
        table.player.do(set_foe_term, key=table.wren.key, edit=Edit("difficulty", "4"))
    npc = table.npc()
    table.gm.post("edit_character", npc, field="target", value="7c", was="")
    npc.refresh_from_db()
    assert npc.target == "7 C"
    assert table.last.audience == "gm"


def test_an_aim_follows_its_rating_and_outlasts_undo_and_giving(table):
    wren = table.wren
    table.player.post("add_row", wren, kind="item", name="Cosh (stealth 1d4)")
    cosh = wren.rows.get(name="Cosh")
    stealth = wren.rows.get(name="Stealth")
    table.player.do(rows.edit_row, character=wren.key, key=stealth.key, edit=Edit("name", "Sneaking"))
    table.player.post("remove_row", wren, cosh)
    table.player.post("undo_removal", wren, table.last.seq)
    table.player.do(items.give, character=wren.key, key=cosh.key, to=table.odo.key)
    assert table.odo.rows.get(name="Cosh").aim == Aim("Sneaking", "1d4")


def test_the_form_sets_an_aim_and_catches_a_clash(table):
    wren = table.wren
    net = table.player.do(rows.add_row, character=wren.key, line=clean_line("item", "Net"))
    assert "What Net rolls" in table.player.get("row_menu", wren, net, aim="").text
    table.player.post(
        "set_aim", wren, net, rating="Sailing", does="gives", dice="1d6", condition="Tangled", was=""
    )
    net.refresh_from_db()
    assert net.aim == Aim("Sailing", condition="Tangled")
    with pytest.raises(Conflict):
        table.gm.do(items.set_aim, character=wren.key, key=net.key, aim=None, was="")


@pytest.mark.parametrize(
    ("does", "aim"),
    [
        ("Stealth 1d6+1", Aim("Stealth", "1d6+1")),
        ("Sailing heals 1d4", Aim("Sailing", "1d4", heals=True)),
        ("Stealth is easier at night", None),
        ("Stealth 1d6 when it rains", None),
        ("Deals 1d6", None),
        ("Deals 500d6", None),
    ],
)
def test_a_new_item_whose_whole_text_is_a_rating_and_dice_is_aimed(table, does, aim):
    table.player.post("add_row", table.wren, kind="item", name="Knife", value=does)
    knife = table.wren.rows.get(name="Knife")
    assert (knife.aim, knife.value) == (aim, "" if aim else does)
