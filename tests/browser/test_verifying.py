from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.actions import button
from tests.cast import Table
from tests.history.verify.playing import fingerprint_of, play


def test_a_player_keeps_a_fingerprint_and_verifies_against_it(visit):
    table = Table()
    play(table)
    page = visit(table.player, table.player.url("verify"), phone=True)
    kept = page.locator("#fingerprint code").inner_text()
    assert kept == fingerprint_of(table.campaign)
    table.other.type("2d8 vs 2")
    pasted = page.get_by_label("An old fingerprint")
    result = page.locator(".verified")

    pasted.fill(kept[:-4])
    button(page, "Check it").click()
    expect(page.locator(".error")).to_contain_text("has 16 characters")

    pasted.fill(f"“{kept}”.")
    button(page, "Check it").click()
    for said in (
        "The history is sound",
        f"still contains {kept}",
        "1 sealed",
        "1 struck",
        "1 entered by hand",
    ):
        expect(result).to_contain_text(said)
    expect(page.locator(".error")).to_be_hidden()
    copy = page.locator("#fingerprint button")
    expect(copy).to_have_attribute("data-copy", fingerprint_of(table.campaign))
    assert Axe().run(page).violations_count == 0

    pasted.fill("3:" + "a" * 20)
    pasted.press("Enter")
    expect(result).to_contain_text("does not contain your fingerprint")
