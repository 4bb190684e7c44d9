from playwright.sync_api import expect

from tests.browser.actions import button


def test_a_removed_note_leaves_the_table_and_comes_back_with_undo(table, visit):
    table.gm.post("add_note", title="Tides", text="High at noon", audience="table")
    path = table.gm.url("note", table.campaign.notes.get())
    gm = visit(table.gm, path)
    player = visit(table.player, path, phone=True)
    button(gm, "Remove the note").click()
    expect(gm.get_by_role("heading", name="“Tides” was removed")).to_be_visible()
    expect(player.get_by_text("High at noon")).to_have_count(0)
    button(gm, "Undo").click()
    for page in (gm, player):
        expect(page.locator("#note")).to_contain_text("High at noon")
