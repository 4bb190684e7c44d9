from playwright.sync_api import expect

from tests.browser.actions import button


def test_a_gm_adds_finds_and_shows_an_npc(visit, table):
    gm = visit(table.gm, table.gm.url("party"))
    pia = visit(table.player, table.player.url("party"), phone=True)
    button(gm, "Add NPCs").click()
    gm.get_by_label("One NPC a line").fill("Vhey: Blades 2d7")
    button(gm, "Add").click()
    expect(gm.locator("#npcs field-error")).to_be_visible()
    gm.get_by_label("One NPC a line").fill("Vhey: Blades 2d10")
    button(gm, "Add").click()
    expect(gm.locator("#npcs")).to_be_hidden()

    gm.get_by_label("Search the characters").press_sequentially("vh")
    expect(gm.locator("#roster b")).to_have_text(["Vhey"])
    expect(gm.get_by_label("Search the characters")).to_be_focused()
    expect(pia.locator("#roster b")).to_have_text(["Odo", "Wren"])

    button(gm, "Show Vhey").click()
    expect(pia.locator("#roster b")).to_have_text(["Odo", "Wren", "Vhey"])
    expect(pia.get_by_role("link", name="Vhey")).to_have_count(0)
    gm.reload()
    expect(gm.locator("#roster b")).to_have_text(["Vhey"])
    gm.locator("#roster a").click()
    gm.get_by_role("link", name="Edit").click()
    gm.get_by_label("Players see").select_option("sheet")
    expect(pia.get_by_role("link", name="Vhey")).to_be_visible()


def test_an_accent_reaches_open_pages_and_the_serif_loads(visit, table):
    gm = visit(table.gm, table.gm.url("settings"))
    pia = visit(table.player, table.player.url("party"))
    button(gm, "Wine").click()
    expect(button(gm, "Wine")).to_have_attribute("aria-pressed", "true")
    expect(pia.get_by_role("link", name="New character")).to_have_css("background-color", "rgb(134, 38, 74)")
    assert pia.evaluate("document.fonts.load('1em Vollkorn').then(faces => faces.length)") == 1
