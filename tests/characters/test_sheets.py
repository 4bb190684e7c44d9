from dataclasses import replace

import pytest

from characters.services.characters import add_characters
from characters.sheets import clean_line, clean_sheet, sheet_of
from common.errors import Forbidden
from common.pictures import read_picture
from tests.characters.test_portraits import full_length


def test_a_gm_gets_back_all_that_a_sheet_held_and_a_player_no_secret(table):
    portrait = read_picture(full_length().read(), 30)
    lines = [clean_line("tracker", "Gold", "1,200")]
    sheet = clean_sheet("Spy", lines=lines, gm_note="Traitor", advances=3, hidden=True, portrait=portrait)
    [spy] = table.gm.do(add_characters, sheets=[sheet])
    assert sheet_of(spy, table.gm.seat, with_portrait=True) == sheet
    assert sheet_of(spy, table.player.seat) == clean_sheet("Spy", npc=True)
    spy.hidden = False
    assert sheet_of(spy, table.player.seat) == replace(sheet, gm_note="", hidden=False, portrait=None)
    assert table.last.audience == "gm"


@pytest.mark.parametrize("secret", [{"gm_note": "Traitor"}, {"hidden": True}])
def test_a_player_cannot_add_secrets(table, secret):
    with pytest.raises(Forbidden, match="only a GM"):
        table.player.do(add_characters, sheets=[clean_sheet("Spy", **secret)])


def test_an_npc_that_a_player_brings_is_their_own(table):
    [cook] = table.player.do(add_characters, sheets=[clean_sheet("Cook", npc=True, advances=2)])
    assert (cook.seat, cook.advances) == (table.player.seat, 2)


def test_an_error_in_pasted_npcs_names_its_line(table):
    reply = table.gm.post("paste_npcs", npcs="Good: Might 3\n\nBad: Blades d4+d8")
    assert reply.json()["detail"].startswith("Line 3: ")
