from playwright.sync_api import expect

from tests.browser.actions import button
from world.services import add_note


def test_a_gm_removes_a_player_and_passes_her_characters_on(table, visit):
    table.player.do(add_note, title="Her diary")
    gm = visit(table.gm, table.gm.url("people"))
    button(gm.locator(f"#seat-{table.player.seat.key}"), "Remove").click()
    button(gm, "Link for the same person").click()
    expect(gm.locator(".invite")).to_contain_text("For Pia alone")
    button(gm, "Link for someone else").click()
    link = gm.locator(".invite", has_text="taking over Pia’s characters").locator("code").inner_text()

    xan = visit(table.outsider, link[link.index("/join/") :], phone=True)
    button(xan, "Join as Xan").click()
    expect(xan.locator("#sheet button.row", has_text="Stealth")).to_be_visible()
    xan.goto(table.outsider.url("notes"))
    expect(xan.locator("main")).not_to_contain_text("Her diary")
    expect(gm.locator("#seats")).to_contain_text("Xan")
    expect(button(gm, "Link for someone else")).to_have_count(0)
