from playwright.sync_api import expect

from tests.browser.actions import box, button, cards, link, risen, row, tap


def test_the_roll_box_rolls_for_the_audience_chosen_on_the_sheet(visit, table):
    page = visit(table.player, table.player.url("table"))
    page.locator("#roller-audience").select_option("blind")
    link(page, "Characters").click()
    link(page, "Table").click()
    box(page).fill("/r 3")
    page.keyboard.press("Enter")
    expect(risen(page)).to_contain_text("Rolled blind")


def test_the_roll_box_beside_a_hidden_npc_is_for_gms(visit, table):
    page = visit(table.gm, table.gm.url("sheet", table.npc()))
    box(page).fill("/r 3")
    page.keyboard.press("Enter")
    expect(cards(page)).to_contain_text("GMs only")


def test_a_result_is_in_sight_however_far_a_laptop_has_scrolled(visit, table):
    for number in range(30):
        table.player.post("add_row", table.wren, kind="ability", name=f"Skill {number}", value="2d8")
        table.other.type("3")
    page = visit(table.player, table.player.url("table"))
    tap(page, "Might")
    expect(cards(page).last).to_contain_text("Might")
    expect(cards(page).last).to_be_in_viewport()
    page.locator("#feed").evaluate("feed => (feed.firstElementChild.scrollIntoView())")
    tap(page, "Stealth")
    expect(cards(page).last).to_contain_text("Stealth")
    expect(cards(page).last).to_be_in_viewport()


def test_a_calls_button_is_whole_and_still_on_a_small_phone(visit, table):
    table.allow(real_dice=True)
    sent = {"character": [table.wren.key, table.odo.key], "kind": "ability", "audience": "table"}
    for rating in ("Notice", "Stealth"):
        table.gm.post("ask", rating=rating, task="spot the lantern in the reeds", **sent)
    page = visit(table.player, table.player.url("table"), viewport={"width": 360, "height": 640})
    expect(button(page, "Roll Notice")).to_be_in_viewport(ratio=1)
    place = button(page, "Roll Notice").bounding_box()
    table.other.type("3")
    expect(page.locator("#strip")).to_be_in_viewport()
    assert button(page, "Roll Notice").bounding_box() == place
    button(page, "Roll Notice").click()
    expect(button(page, "Roll Stealth")).to_be_in_viewport(ratio=1)


def test_a_phones_tabs_come_back_to_the_same_sheet(visit, table):
    page = visit(table.player, table.player.url("sheet", table.player.make("Lark: Song 2d12")), phone=True)
    link(page, "World").click()
    link(page, "Sheet").click()
    expect(row(page, "Song")).to_be_visible()
    expect(page.locator("h1")).to_have_text("Lark")
