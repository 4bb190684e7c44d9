from playwright.sync_api import expect

from tests.browser.actions import add_row, button


def test_a_condition_takes_two_taps_and_an_item_gets_an_effect(visit, table):
    page = visit(table.player, table.player.url("editor", table.wren), phone=True)
    picker = page.locator("#picker")
    button(page, "Conditions of Wren").click()
    picker.get_by_role("button", name="Wounded").click()
    expect(page.locator("#condition-rows li")).to_contain_text("Wounded")
    expect(picker).to_be_hidden()

    add_row(page, "item", "Fine sabre", "Deals 2d6+1")
    page.get_by_label("More for Fine sabre").click()
    button(page, "Add an effect").click()
    picker.get_by_label("Steps, for abilities").select_option("2")
    picker.get_by_label("Stealth").check()
    picker.get_by_text("Switched on").click()
    button(page, "Save the effect").click()
    expect(page.locator("#item-rows .chip")).to_have_text("two steps up on Stealth, switched on")
    expect(picker).to_be_hidden()
