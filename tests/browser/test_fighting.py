"""A fight by touch: a face, then what you do, then one tap by the GM."""

import pytest
from playwright.sync_api import expect

from tests.browser.actions import button, risen
from tests.scenes.playing import Play

# The rules, the rating, the foe's own term, the odds without and with it, and the draws of a hit.
FIGHTS = {
    "2dX": ("2dx", "Stealth", "Difficulty 4", ("55%", "30%"), (6, 9)),
    "d2": ("d2", "Might", "Target 7", ("69%", "6%"), (16,)),
}


@pytest.mark.parametrize("name", FIGHTS)
def test_a_fight_by_touch(table, visit, load_dice, name):
    rules, rating, term, (usual, harder), hit = FIGHTS[name]
    table.allow(rules=rules)
    table.player.post("add_row", table.wren, kind="item", name=f"Sabre ({rating} 1d6+1)")
    dice = "d8+d10" if rules == "2dx" else "3+h"
    play = Play(table, f"Wrecker x2: Hooks {dice}, Health 5/5, Hook (Hooks 1d4)", f"Vhey: Health 9/9, {term}")
    play("edit_scene", field="target", value="5")
    play("next_turn")
    player, gm = (
        visit(who, who.url("table") + "#scene", phone=True, has_touch=True)
        for who in (table.player, table.gm)
    )
    sabre = player.locator("#aim button", has_text="Sabre")
    wrecker = player.get_by_role("listitem", name="Wrecker 1")

    button(player, "Aim at Vhey").tap()
    expect(sabre).to_contain_text(harder)
    button(player, "Close").tap()
    button(player, "Aim at Wrecker 1").tap()
    expect(sabre).to_contain_text(usual)
    load_dice(*hit, 6)
    sabre.tap()
    expect(risen(player)).to_contain_text("7 off Health")
    expect(player.locator("#up h2")).to_have_text("Go again" if rules == "2dx" else "You’re up")

    gm.wait_for_timeout(600)  # A card that comes unasked takes no tap at first.
    apply = risen(gm).get_by_role("button", name="Apply")
    expect(apply).to_have_text("Apply: Health 5 → 0")
    first = play.character("Wrecker 1")
    table.gm.post("adjust_tracker", first, first.rows.get(name="Health"), by=-1)
    expect(apply).to_have_text("Apply: Health 4 → 0")
    apply.tap()
    expect(wrecker).to_contain_text("Down")
    expect(risen(player)).to_contain_text("Applied")

    load_dice(*hit, 2)
    button(gm, "Aim at Wren").tap()
    gm.locator("#aim button", has_text="1d4").tap()
    expect(risen(gm)).to_contain_text("Wrecker 2 Hooks at Wren")

    load_dice(*((3, 4) if rules == "2dx" else (1,)))
    button(player, "Dismiss").tap()
    player.wait_for_timeout(600)
    button(player, "Aim at Vhey").tap()
    sabre.tap()
    expect(risen(player)).to_contain_text("Sabre at Vhey")
    expect(player.locator("#up h2")).to_have_text("You’re up")


@pytest.mark.parametrize("name", FIGHTS)
def test_an_unarmed_hero_takes_a_weapon_without_leaving_the_fight(table, visit, load_dice, name):
    rules, rating, _, _, hit = FIGHTS[name]
    table.allow(rules=rules)
    play = Play(table, "Wrecker: Health 5/5")
    play("edit_scene", field="target", value="5")
    player = visit(table.player, table.player.url("table") + "#scene", phone=True, has_touch=True)

    button(player, "Aim at Wrecker").tap()
    player.get_by_text("Take a weapon").tap()
    player.get_by_label("What it rolls").select_option(f"{rating} 1d6")
    player.get_by_label("Weapon").fill("Knife")
    player.get_by_label("Weapon").blur()
    wrecker = play.character("Wrecker")
    table.gm.post("adjust_tracker", wrecker, wrecker.rows.get(name="Health"), by=-1)
    expect(player.locator("#aim")).to_contain_text("Hurt")
    button(player, "Take it").tap()

    expect(player.get_by_text("Take a weapon")).to_have_count(0)
    assert str(table.wren.rows.get(name="Knife").aim) == f"{rating} 1d6"
    load_dice(*hit, 3)
    player.locator("#aim button", has_text="Knife").tap()
    expect(risen(player)).to_contain_text("3 off Health")


def test_the_aim_card_stays_open_when_the_reply_brings_the_weapon(table, visit):
    Play(table, "Wrecker: Health 5/5")
    player = visit(table.player, phone=True, has_touch=True)
    # The stream could bring the weapon first, and the reply would then find no form to close.
    player.route("**/live?*", lambda route: None)
    player.goto(table.player.url("table") + "#scene")

    button(player, "Aim at Wrecker").tap()
    player.get_by_text("Take a weapon").tap()
    player.get_by_label("Weapon").fill("Knife")
    button(player, "Take it").tap()
    expect(player.locator("#aim button", has_text="Knife")).to_be_visible()
