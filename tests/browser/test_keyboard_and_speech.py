from playwright.sync_api import expect

from tests.browser.actions import box, button, cards, row


def test_shortcuts_pick_the_difficulty_and_reach_the_roll_box(visit, table):
    page = visit(table.player, table.player.url("table"))
    row(page, "Stealth").focus()
    page.keyboard.press("4")
    expect(row(page, "Stealth")).to_contain_text("30%")
    page.keyboard.press("Enter")
    expect(cards(page).last).to_contain_text("Difficulty 4")
    expect(row(page, "Stealth")).to_be_focused()
    page.keyboard.press("/")
    page.keyboard.type("2d8 vs 1\n")
    expect(cards(page).last).to_contain_text("Difficulty 1")


def test_enter_in_the_task_rolls_nothing(visit, table):
    page = visit(table.player, table.player.url("table"))
    page.get_by_label("Task").first.press_sequentially("door 3\n")
    expect(page.get_by_label("Task").first).to_have_value("door 3")
    assert table.last.kind != "roll"


def test_each_result_is_announced_once_as_a_sentence(visit, table, load_dice):
    page = visit(table.player, table.player.url("table"))
    load_dice(4, 9, coins=[0])
    row(page, "Stealth").click()
    expect(cards(page)).to_have_count(1)
    table.other.roll(table.odo, "Might")
    said = [
        "Wren rolled Stealth: Critical success (d8+d10 vs 2; 4 and 9).",
        "Odo rolled Might: Total 3 (3 B).",
    ]
    expect(page.locator("#announcer p")).to_have_text(said)


def test_answering_a_call_leaves_the_focus_on_the_sheet(visit, table):
    table.gm.post("ask", character=[table.wren.key], kind="ability", rating="Notice", audience="table")
    page = visit(table.player, table.player.url("table"))
    button(page, "Roll Notice").press("Enter")
    expect(page.locator(".call")).to_have_count(0)
    expect(row(page, "Stealth")).to_be_focused()


def test_a_roll_copies_as_text_with_its_link_over_plain_http(visit, table, load_dice):
    load_dice(coins=[0])
    seq = table.other.roll(table.odo, "Might").seq
    page = visit(table.player, table.player.url("table"))
    assert page.evaluate("navigator.clipboard") is None
    button(page, "Copy").click()
    box(page).press("Control+V")
    expect(box(page)).to_have_value(f"Odo rolled Might: Total 3 (3 B). {page.url}log/{seq}/")
