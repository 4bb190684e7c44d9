from playwright.sync_api import expect

from tests.browser.actions import button


def test_the_sample_opens_at_its_fight_and_a_pin_in_the_prep_opens_there(table, visit):
    page = visit(table.outsider, "/")
    button(page, "Try the sample campaign").click()
    expect(button(page, "Roll Notice")).to_be_visible(timeout=30_000)
    at_the_table = page.url
    page.locator("#prep .pins a", has_text="Gull Point").last.locator("circle").click()
    expect(page.locator("#prep")).to_contain_text("One tower, one keeper and a goat.")
    assert page.url == at_the_table
