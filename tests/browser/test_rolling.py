from playwright.sync_api import expect


def test_the_answer_to_what_changed_rolls_on_the_terms_on_the_screen(visit, table, load_dice):
    load_dice(1, 1, 1, 1, 7, 7)
    for task in ("the vault door", "the window"):
        table.player.roll(table.wren, "Stealth", task=task)
    page = visit(table.player, table.player.url("table"), phone=True)
    page.locator("#sheet button.row", has_text="Stealth").click()
    expect(page.locator(".ask")).to_contain_text("The same task again?")
    page.get_by_label("The fumbled task").select_option("the vault door")
    page.locator("#roller-audience").select_option("Roller and GMs")
    page.get_by_role("radiogroup", name="Difficulty").get_by_text("4").click()
    page.get_by_role("button", name="Got help").click()
    expect(page.locator("#result")).to_contain_text("What changed: Got help")
    rolled = table.last
    assert (rolled.facts.roll, rolled.audience) == ("d8+d10 vs 4", table.player.seat.key)
    assert rolled.words["task"] == "the vault door"


def test_a_typed_scale_and_its_menu_agree(visit, table):
    page = visit(table.player, table.player.url("table"))
    page.get_by_role("radiogroup", name="Flip at").get_by_text("Against").click()
    score = page.get_by_label("Target or opposing score")
    menu = page.get_by_label("Its scale")
    for typed, scale in (("3+h", "B"), ("3d", "B"), ("6 C", "C")):
        score.fill(typed)
        expect(menu).to_have_value(scale)
    menu.select_option("E")
    expect(score).to_have_value("6 E")
