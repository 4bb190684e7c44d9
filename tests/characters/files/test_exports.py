import csv
import io
import re
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from characters.effects import Effect
from characters.files.document import as_document, from_document
from characters.files.headers import read_item, write_item
from characters.files.importing import preview_for
from characters.files.party import as_csv, party_of
from characters.files.reading import understand
from characters.models import Character
from characters.services.characters import add_characters
from characters.sheets import check_lines, clean_line, clean_sheet, sheet_of
from common.errors import Refused

AWKWARD = st.sampled_from(
    [
        *("Might", "might", "Name", "Notes", "Row order", "GM", "X (list)", "Y (tracker: Z)", "a: b\\"),
        *("=1+1", "'=x", "7/9", "3 A", "#REF!", "-", "---", "n/a", 'Zoë, "Z"; 山', "{", "a|b|c"),
    ]
)
OPTIONAL = st.just("") | AWKWARD
VALUES = {
    "ability": st.sampled_from(["2d8", "d6+d12"]),
    "attribute": st.sampled_from(["3", "3 A", "0+1 P", "2 E", "4 H", "2 D"]),
    "tracker": st.sampled_from(["0", "-4", "7/9", "-2/-1"]),
    "item": OPTIONAL,
}
LINES = st.one_of(
    st.builds(clean_line, st.just(kind), AWKWARD, value, OPTIONAL) for kind, value in VALUES.items()
)


@st.composite
def sheets(draw):
    sheet = clean_sheet(draw(AWKWARD), draw(OPTIONAL), "\n".join(draw(st.lists(OPTIONAL, max_size=3))))
    for line in draw(st.lists(LINES, max_size=8)):
        with suppress(Refused):
            sheet = replace(sheet, lines=check_lines([*sheet.lines, line]))
    return sheet


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.lists(sheets(), min_size=1, max_size=3))
def test_any_party_imports_again_the_same(party):
    documents = list(map(as_document, party))
    assert [as_document(from_document(document)) for document in documents] == documents
    preview = understand(b"".join(as_csv(party)), "party.csv")
    assert preview.problems == preview.unanswered() == []
    assert list(map(as_document, preview.sheets)) == documents


def test_an_effect_keeps_names_that_hold_the_bar_between_names():
    line = clean_line("item", "Sabre", effect=Effect(1, 0, ("Cut | Thrust", "Parry \\| Block", "Bows")))
    assert read_item(write_item(line), "") == line


def test_a_spreadsheet_finds_no_formula_or_date(table):
    lines = [clean_line("attribute", "@Size", "3 A"), clean_line("tracker", "Debt", "-4")]
    table.player.do(add_characters, sheets=[clean_sheet("=Zoë()", "1-2", "- a list", lines)])
    data = table.player.get("export_party").getvalue()
    assert data.startswith(b"\xef\xbb\xbf")
    wren, _, zoe = csv.DictReader(io.StringIO(data.decode("utf-8-sig")))
    assert (wren["Stealth"], wren["Health (tracker)"]) == ("d8+d10", "7 of 9")
    assert [cell for cell in zoe.values() if cell] == ["'=Zoë()", "'1-2", "'3 A", "-4", "'- a list"]
    assert zoe["'@Size"]


def test_the_party_is_those_in_play_whom_the_reader_may_see(table):
    npc = table.npc()
    Character.objects.filter(pk=table.odo.pk).update(retired=True)
    for member, expected in ((table.spectator, [table.wren]), (table.gm, [table.wren, npc])):
        data = member.get("export_party").getvalue()
        assert understand(data).sheets == [sheet_of(each, member.seat) for each in expected]
        assert (b"Blades" in data) == (member is table.gm)
    assert table.outsider.get("export_party").status_code == 404


@pytest.mark.parametrize("page", ["export_character", "print_character"])
def test_secrets_stay_out(table, page):
    npc = table.npc()
    Character.objects.update(gm_note="A traitor", notes="Tall")
    assert table.player.get(page, npc).status_code == table.outsider.get(page, table.wren).status_code == 404
    shown = table.gm.get(page, npc).text
    assert "Tall" in shown
    assert "traitor" not in shown


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ('../"Red"; Jack\\', 'filename="Red Jack.json"'),
        ("Zoë", "filename*=utf-8''Zo%C3%AB.json"),
        ("🎲", 'filename="twofold.json"'),
    ],
)
def test_any_name_makes_a_safe_filename(table, name, header):
    Character.objects.update(name=name)
    assert table.gm.get("export_character", table.wren)["Content-Disposition"] == f"attachment; {header}"


def test_the_printed_sheet_has_odds_at_each_difficulty(table):
    page = table.spectator.get("print_character", table.wren).text
    stealth = page[page.index("Stealth") : page.index("Sailing")]
    assert stealth.count("%") == 4
    assert "55%" in stealth
    assert "3–7" in page
    assert "<b>7</b> / 9" in page


def test_a_printed_conditions_effect_and_its_end_are_two_phrases(table):
    table.gm.post("add_condition", table.wren, name="Shaken")
    assert re.search(r"\)</i>\s+<i>until the scene ends", table.gm.get("print_character", table.wren).text)


def test_the_printed_odds_name_the_effects_that_they_leave_out(table):
    assert "leave out" not in table.gm.get("print_character", table.wren).text
    table.gm.post("add_condition", table.wren, name="Wounded")
    assert "leave out the effects of Wounded." in table.gm.get("print_character", table.wren).text


def test_which_way_a_tracker_counts_survives_a_spreadsheet_and_can_be_written_as_text(table):
    lark = table.player.make("Lark: Stress 0/6, Health 9/9, Air 6/6")
    for name, by in (("Stress", 3), ("Health", -9)):
        table.player.post("adjust_tracker", lark, lark.rows.get(name=name), by=by)
    written = b"Lark\nStress 3/6 counts up\nHealth 0/9 counts down, Air 6/6"
    for data, name in ((b"".join(as_csv(party_of(table.gm.seat))), "party.csv"), (written, "")):
        sheet = preview_for(table.gm.seat, data, name, {}).sheets[-1]
        assert {line.name: line.counts_up for line in sheet.lines} == {
            "Stress": True,
            "Health": False,
            "Air": False,
        }
