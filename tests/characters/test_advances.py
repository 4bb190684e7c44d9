import pytest

from characters.models import Character
from characters.services.characters import add_characters
from characters.sheets import clean_sheet
from common.errors import Forbidden
from tests.cast import Member
from tests.factories import GMSeatFactory, SeatFactory


@pytest.fixture
def charged(table):
    table.allow(charge_advances=True)
    table.player.post("edit_character", table.wren, field="ready", value="on")
    table.gm.post("award", character=[table.wren.key], count=2)
    return table


def change(table, name, member=None, **sent):
    sent = {"field": "value", **sent}
    return (member or table.player).post("edit_row", table.wren, table.wren.rows.get(name=name), **sent)


def left(table):
    table.wren.refresh_from_db()
    return table.wren.advances


def newcomer(table):
    return Member(SeatFactory(campaign=table.campaign, role="player").user, table.key)


def test_turning_charging_on_covers_existing_sheets(table):
    assert change(table, "Stealth", value="2d12").status_code == 204
    table.gm.post("edit_setting", field="charge_advances", value="on")
    assert change(table, "Might", value="9").status_code == 409
    assert not Character.objects.still_free().exists()


def test_a_newcomers_first_sheet_is_free_and_listed_until_it_is_ready(charged):
    player = newcomer(charged)
    lark = player.make("Lark: Blades 2d12")
    assert player.post("add_row", lark, kind="attribute", name="Wits", value="5").status_code == 204
    assert lark in Character.objects.still_free()
    player.post("edit_character", lark, field="ready", value="on")
    assert lark not in Character.objects.still_free()


def test_retiring_and_remaking_is_charged(charged):
    charged.gm.post("edit_template", field="attributes", value="Might 3, Hull 6 C")
    charged.player.post("edit_character", charged.wren, field="retired", value="on")
    charged.player.post("new_character", name="Lark")
    lark = Character.objects.get(name="Lark")
    assert charged.player.post("add_row", lark, kind="ability", name="Bows", value="2d12").status_code == 409


@pytest.mark.parametrize("rows", ["Blades 2d12", "Might 4", "Might 3 C"])
def test_a_better_sheet_cannot_be_imported_or_copied_in(charged, rows):
    charged.gm.post("edit_template", field="attributes", value="Might 3")
    with pytest.raises(Forbidden, match="Ask a GM"):
        charged.player.make(f"Lark: {rows}")
    own = Member(charged.player.user, GMSeatFactory(user=charged.player.user).campaign.key)
    assert own.post("copy_character", own.make(f"Lark: {rows}"), to=charged.key).status_code == 403


def test_only_a_gms_file_brings_advances_where_they_are_charged(charged):
    sheets = [clean_sheet("Lark", advances=3)]
    made = [member.do(add_characters, sheets=sheets)[0] for member in (newcomer(charged), charged.gm)]
    assert [character.advances for character in made] == [0, 3]


def test_a_removed_players_character_has_no_player(table):
    table.gm.post("remove_seat", table.other.seat)
    table.npc()
    assert list(Character.objects.with_player()) == [table.wren]


def test_each_step_or_pip_costs_one(charged):
    change(charged, "Stealth", value="d10+d10")
    assert (left(charged), charged.last.raw_facts["spent"]) == (1, 1)
    assert "costs 2 advances" in change(charged, "Might", value="4").json()["detail"]
    change(charged, "Might", value="3+1")
    assert left(charged) == 0


def test_lowering_gives_nothing_back_and_a_gm_pays_nothing(charged):
    change(charged, "Might", value="1")
    change(charged, "Might", charged.gm, value="9")
    assert left(charged) == 2


def test_there_is_no_way_round_the_price(charged):
    wren, player = charged.wren, charged.player
    assert player.post("add_row", wren, kind="ability", name="Blades", value="2d12").status_code == 409
    assert change(charged, "Sailing", field="name", value="Blades").status_code == 403
    assert change(charged, "Might", field="scale", value="C").status_code == 403
    assert player.post("edit_character", wren, field="ready", value="off").status_code == 403
    change(charged, "Stealth", value="2d6")
    player.post("remove_row", wren, wren.rows.get(name="Stealth"))  # Unlisted, it would roll 2d8.
    assert left(charged) == 0


def test_a_gm_cannot_take_back_more_than_there_is(charged):
    assert charged.gm.post("award", character=[charged.wren.key], count=-3).status_code == 422


def test_a_players_duplicate_is_charged_too(charged):
    charged.player.post("duplicate_character", charged.wren)
    copy = charged.campaign.characters.get(name="Wren 2")
    assert (copy.ready, copy.advances) == (True, 0)
