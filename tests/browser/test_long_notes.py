from playwright.sync_api import expect

from tests.browser.actions import button, link
from tests.world.adventures import adventure
from world import services

TEXT = adventure(60_000).replace("- coin20x", "> [!tip]- A rumour\n> Of opals.\n\n- coin20x")


def test_a_phone_goes_by_the_contents_and_keeps_each_sections_draft_apart(table, visit):
    note = table.gm.do(services.add_note, title="Keep", body=TEXT, audience="table")
    reader = visit(table.player, f"{table.player.url('note', note)}?at=Room+20%23Loot#at-loot", phone=True)
    expect(reader.get_by_text("coin20x")).to_be_in_viewport()
    reader.get_by_text("A rumour").click()

    gm = visit(table.gm, f"{table.gm.url('write_note', note)}?at=Room+20", phone=True)
    text = gm.get_by_label("Text", exact=True)
    text.fill(text.input_value().replace("coin20x", "a silver bell"))
    gm.goto(f"{table.gm.url('write_note', note)}?at=Room+2")
    assert text.input_value().startswith("## Room 2\n")
    link(gm, "Discard").click()
    button(gm, "Contents").click()
    gm.get_by_role("link", name="Room 20", exact=True).click()
    gm.get_by_label("Edit Room 20").click()
    expect(gm.locator("html.ready")).to_be_attached()
    button(gm, "Save").click()
    expect(gm.get_by_role("heading", name="Room 20")).to_be_in_viewport()

    expect(reader.get_by_text("a silver bell")).to_be_visible()
    expect(reader.get_by_text("Of opals.")).to_be_visible()
