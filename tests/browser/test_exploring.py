"""Pictures, tables that roll, Find anything and a vault, in a browser."""

from playwright.sync_api import expect

from tests.archives.zips import pack
from tests.rooms.exploring import drawn, note

SEND = """(area, [name, bytes]) => {
    const data = new DataTransfer(), how = { bubbles: true, cancelable: true };
    data.items.add(new File([new Uint8Array(bytes)], "map.png", { type: "image/png" }));
    area.dispatchEvent(name === "paste"
        ? new ClipboardEvent(name, { ...how, clipboardData: data })
        : new DragEvent(name, { ...how, dataTransfer: data }));
}"""


def file(name, data):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


def test_a_picture_is_pasted_dropped_or_picked_and_then_zoomed(table, visit):
    page = visit(table.player, table.player.url("new_note"), phone=True)
    page.get_by_label("Title").fill("Chart")
    area = page.locator("#note-text")
    page.locator("[data-pick]").set_input_files(file("notes.png", b"not one"))
    expect(page.locator("field-error")).to_contain_text("notes.png: That file is not")
    for how in ("paste", "drop"):
        area.evaluate(SEND, [how, list(drawn())])
    page.locator("[data-pick]").set_input_files(file("map.png", drawn((1600, 900))))
    expect(page.locator(".uploading")).to_have_count(0)
    assert area.input_value().count("picture:") == 3
    page.get_by_role("button", name="Add the note").click()
    page.locator("[data-zoom]").last.click()
    page.get_by_role("button", name="Zoom in").click()
    assert page.locator(".zoom img").bounding_box()["width"] > 500
    page.keyboard.press("Escape")
    expect(page.locator(".zoom")).to_have_count(0)


def test_a_table_is_found_by_keyboard_and_rolled(table, visit):
    note(table.gm, "Harbour", "Rumours of every sort.", "table")
    note(table.gm, "Harbour rumours", "## Overheard\n\n1. A light.\n2. A cask.\n3. Salt.", "table")
    page = visit(table.player, table.player.url("table"))
    page.keyboard.press("Control+k")
    page.keyboard.type("rumour")
    expect(page.locator("#found [role=option]")).to_have_count(3)
    for key in ("ArrowDown", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    page.get_by_label("Use Overheard as a d3 table").press("Enter")
    page.get_by_role("button", name="Roll d3 on Overheard").click()
    expect(page.locator(".landed")).to_have_count(1)
    expect(page.locator(".landed")).to_have_text(table.last.words["result"])


def test_a_vault_is_previewed_and_imported(table, visit):
    page = visit(table.gm, table.gm.url("import_world"))
    page.locator("#zip").set_input_files(file("vault.zip", b"not one"))
    expect(page.locator("field-error")).to_contain_text("not a zip")
    page.locator("#zip").set_input_files(file("vault.zip", pack({"Quay.md": "[[Nowhere]]"})))
    expect(page.locator("#preview")).to_contain_text("Quay.md links to")
    assert not table.campaign.notes.exists()
    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_role("link", name="Open the world").click()
    expect(page.locator("#shelves")).to_contain_text("Quay")
