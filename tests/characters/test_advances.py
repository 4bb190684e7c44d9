import pytest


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


def test_sheets_are_free_until_the_campaign_charges_and_the_sheet_is_ready(table):
    assert change(table, "Stealth", value="2d12").status_code == 204
    table.allow(charge_advances=True)
    assert change(table, "Might", value="9").status_code == 204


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
    assert charged.campaign.characters.get(name="Wren 2").ready
