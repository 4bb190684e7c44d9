import re
from io import BytesIO

from PIL import Image
from playwright.sync_api import expect

from tests.browser.actions import (
    add_row,
    ask_card,
    box,
    button,
    cards,
    link,
    mine,
    newest,
    risen,
    row,
    save,
    tap,
)
from tests.browser.editing import pick


def prepare(gm, table):
    mine(gm, "Settings")
    for switch in ("Allow real dice", "Charge advances"):
        with gm.expect_response("**/settings/edit"):
            gm.get_by_label(switch).check()
    link(gm, "Starting list").click()
    button(gm, "Use starships").click()
    expect(gm.get_by_label("Attributes")).to_have_value(
        "Crew 4 B, Hull 6 C, Guns 4 C, Shields 3 C, Drive 2 D"
    )
    link(gm, "World").click()
    link(gm, "New").click()
    gm.get_by_label("Title").fill("Tides")
    gm.get_by_label("Text", exact=True).fill("The **Gap** dries out.")
    gm.get_by_role("radio", name="Everyone").check()
    button(gm, "Add the note").click()
    expect(gm.locator("#note strong")).to_have_text("Gap")
    mine(gm, "People and invites")
    with gm.expect_response("**/role"):
        gm.get_by_label("Role of Sam").select_option("Player")
    link(gm, "History").click()
    gm.get_by_text("Start a session by hand").click()
    gm.get_by_label("Title (optional)").fill("The Customs House")
    button(gm, "Start session").click()
    expect(gm.locator("#session")).to_contain_text("Session 1")
    link(gm, "Characters").click()
    button(gm, "Add NPCs").click()
    gm.get_by_label("One NPC a line").fill("Deckhand: Blades d8+d10, Might 3")
    button(gm, "Add").click()
    gm.locator("#roster a", has_text="Deckhand").click()
    link(gm, "Edit").click()
    button(gm, "Duplicate").click()
    expect(gm.get_by_role("heading", name="Deckhand 2")).to_be_visible()
    link(gm, "Characters").click()
    expect(gm.get_by_role("link", name="Deckhand 2")).to_be_visible()


def make_a_ship(sam):
    link(sam, "Make a character").click()
    sam.get_by_label("Name").fill("The Heron")
    button(sam, "Skip to the full editor").click()
    add_row(sam, "item", "Grapnel", "Hooks a rail")
    Image.new("RGB", (500, 400), "teal").save(picture := BytesIO(), "PNG")
    sam.get_by_label("Choose a portrait").set_input_files(
        {"name": "a.png", "mimeType": "image/png", "buffer": picture.getvalue()}
    )
    expect(sam.locator("img.avatar")).to_be_visible()
    link(sam, "Done").click()
    expect(row(sam, "Hull")).to_contain_text("60 on human scale")
    expect(sam.locator("#sheet")).to_contain_text("Hooks a rail")


def open_newest(gm):
    cards(gm).last.locator(".when").click()


def test_a_gm_runs_a_whole_game_session(visit, table, load_dice):
    gm = visit(table.gm, table.gm.url("table"))
    pia = visit(table.player, table.player.url("table"), phone=True)
    otto = visit(table.other, table.other.url("table"))
    prepare(gm, table)
    sam = visit(table.spectator, table.spectator.url("table"))
    make_a_ship(sam)

    # The GM rolls from an NPC's sheet, and a hidden NPC's roll reaches nobody else.
    load_dice(5, 5)
    gm.get_by_role("link", name="Deckhand").first.click()
    row(gm, "Blades").click()
    expect(risen(gm)).to_contain_text("GMs only")

    # A call: one player answers, the GM rolls for another and cancels the rest.
    link(gm, "Table").click()
    card = ask_card(gm, "Notice")
    card.get_by_role("radio", name="3").check()
    button(card, "Ask all three").click()
    expect(pia).to_have_title(re.compile(r"^\(Your roll( · \d+)?\) Wren · The Salt Marches"))
    load_dice(8, 4, 6, 6)
    button(pia, "Roll Notice").click()
    expect(risen(pia)).to_contain_text("Critical success")
    button(gm, "Roll for Odo").click()
    expect(gm.locator(".call")).to_contain_text("Roll for The Heron")
    button(gm, "Stop asking").click()
    expect(sam.locator(".call")).to_have_count(0)

    # A contest across scales, then an order.
    ask_card(gm, "Might", further=True)
    card.get_by_label("Up against").select_option(label="The Heron")
    card.get_by_label("Their attribute").select_option("Guns")
    button(gm, "Ask both").click()
    load_dice(coins=[0b11, 0b1])
    button(pia, "Roll Might").click()
    expect(risen(pia)).to_contain_text("Total 5")
    button(sam, "Roll Guns").click()
    for card in (otto.locator("#feed"), risen(pia)):
        expect(card).to_contain_text("The Heron wins, 41 to 5")
    expect(ask_card(gm, "Might").get_by_role("checkbox", name="The Heron")).to_be_disabled()
    load_dice(coins=[0b0, 0b111])
    button(gm, "Roll for them").click()
    expect(newest(sam).locator(".order li").first).to_contain_text("Odo")

    # A fumble, and what changed.
    load_dice(1, 2, 7, 7)
    for _ in range(2):
        pia.keyboard.press("Escape")
        pia.get_by_label("Task").first.fill("the vault door")
        tap(pia, "Stealth")
        expect(row(pia, "Stealth")).to_contain_text("Fumbled: the vault door")
    button(pia, "Got help").click()
    expect(newest(gm)).to_contain_text("What changed: Got help")
    expect(row(pia, "Stealth")).not_to_contain_text("Fumbled")
    expect(pia.get_by_label("Task").first).to_have_value("")

    # A blind roll, revealed, re-judged and voided.
    otto.locator("#roller-audience").select_option("Blind: GMs only")
    otto.get_by_label("Task").first.fill("read the lantern")
    load_dice(3, 4)
    tap(otto, "Notice")
    expect(risen(otto)).to_contain_text("Rolled blind")
    expect(newest(gm)).to_contain_text("read the lantern")
    expect(otto.locator("#feed")).not_to_contain_text("read the lantern")
    open_newest(gm)
    button(gm, "Reveal to everyone").click()
    expect(cards(otto).last).to_contain_text("read the lantern")
    button(gm, "Delete the words").click()
    expect(cards(otto).last).not_to_contain_text("read the lantern")
    gm.get_by_label("The difficulty that was meant").fill("4")
    button(gm, "Re-judge the same faces").click()
    expect(cards(otto).last).to_contain_text("Fumble")
    link(gm, "Table").click()
    open_newest(gm)
    gm.get_by_label("Reason").fill("Not his watch")
    button(gm, "Void this roll").click()
    expect(cards(otto).last).to_contain_text("Voided")

    # For this roll only, with real dice; then plain dice and a line of text.
    otto.locator("#roller-audience").select_option("Everyone")
    otto.locator("#extras > button").click()
    otto.get_by_label("Larger die").select_option("1 size up")
    expect(row(otto, "Notice")).to_contain_text("63%")
    otto.locator("#extras [name=faces]").fill("2 12")
    tap(otto, "Notice")
    expect(newest(sam)).to_contain_text("Entered by hand")
    expect(newest(sam)).to_contain_text("the sheet has d10+d10")
    expect(row(otto, "Notice")).to_contain_text("60%")
    load_dice(17)
    box(sam).fill("sum d20+3")
    expect(sam.locator("#reading")).to_contain_text("totals 4 to 23")
    sam.keyboard.press("Enter")
    expect(newest(otto)).to_contain_text("Total 20")
    box(sam).fill("All aboard")
    sam.keyboard.press("Enter")
    expect(newest(otto)).to_contain_text("All aboard")

    # Trackers from two people, advances, and a prepared sheet handed over.
    link(gm, "Table").click()
    pia.keyboard.press("Escape")
    button(pia, "Health down").click()
    gm.get_by_label("Health of Wren", exact=True).click()
    button(gm, "−1").click()
    button(pia, "Health down").click()
    expect(pia.get_by_label("Health", exact=True)).to_have_value("4")
    link(gm, "Characters").click()
    button(gm, "Award advances").click()
    button(gm, "Award").click()
    expect(pia.locator("#sheet")).to_contain_text("1 advance to spend")
    table.campaign.characters.update(pips_left=0)  # The building budget is spent first.
    link(pia, "Edit").click()
    expect(pia.get_by_text("1 advance to spend")).to_be_visible()
    pick(pia, "Might: 3+h", "3+1")
    expect(pia.get_by_text("0 advances to spend")).to_be_visible()
    pick(pia, "Might: 3+1", "4")
    expect(pia.locator("#refusals")).to_contain_text("That costs 1 advance")
    gm.locator("#roster a", has_text="Deckhand 2").click()
    link(gm, "Edit").click()
    save(gm.get_by_label("Note for GMs only"), "An informer")
    gm.get_by_label("Played by").select_option("Otto")
    link(otto, "Deckhand 2").click()
    expect(row(otto, "Blades")).to_be_visible()
    expect(otto.locator("main")).not_to_contain_text("An informer")
    gm.get_by_label("Retired").click()
    expect(otto.locator("#sheet .badge")).to_have_text("Retired")

    # The evening ends, and in time so does the campaign.
    link(gm, "History").click()
    gm.get_by_role("link", name="The whole campaign").click()
    button(gm, "End the session").click()
    expect(newest(sam)).to_contain_text("ended session 1")
    mine(gm, "Settings")
    button(gm, "Archive the campaign").click()
    expect(sam.locator("#sheet button.row")).to_have_count(0)
    gm.get_by_label("Type the campaign’s name").fill("The Salt Marches")
    button(gm, "Delete for good").click()
    expect(sam.get_by_role("heading", name="Not found")).to_be_visible()
