from playwright.sync_api import expect

from tests.browser.actions import add_row, button, show_part


def test_a_condition_takes_two_taps_and_an_item_gets_an_effect(visit, table):
    page = visit(table.player, table.player.url("editor", table.wren), phone=True)
    picker = page.locator("#picker")
    show_part(page, "Gear")
    button(page, "Conditions of Wren").click()
    picker.get_by_role("button", name="Wounded").click()
    expect(page.locator("#condition-rows li")).to_contain_text("Wounded")
    expect(picker).to_be_hidden()

    add_row(page, "item", "Fine sabre", "Deals 2d6+1")
    page.get_by_label("More for Fine sabre").click()
    button(page, "Effect…").click()
    picker.get_by_label("Steps, for abilities").select_option("2")
    picker.get_by_label("Stealth").check()
    picker.get_by_text("Switched on").click()
    button(page, "Save the effect").click()
    expect(page.locator("#item-rows .chip")).to_have_text("two steps up on Stealth, switched on")
    expect(picker).to_be_hidden()

    page.goto(table.player.url("sheet", table.wren))
    expect(page.get_by_text("Fine sabre: two steps up")).to_be_visible()
    show_part(page, "Gear")
    button(page, "Fine sabre: On").click()
    expect(page.get_by_text("Fine sabre: two steps up")).to_have_count(0)
    with page.expect_response(lambda reply: reply.url.endswith("/roll")):
        button(page, "Roll 2d6+1 for Fine sabre").click()
    assert table.last.facts.roll == "sum 2d6+1"
    button(page, "Use or give Fine sabre").click()
    button(page, "Give").click()
    expect(button(page, "Use or give Fine sabre")).to_have_count(0)
    assert table.odo.rows.get(kind="item").name == "Fine sabre"
