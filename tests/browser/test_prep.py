"""An adventure is pasted at the table, and played without leaving it."""

import pytest
from playwright.sync_api import expect

from scenes.services.scenes import prepare_scene
from story.services import post
from tests.browser.actions import button, sent
from tests.browser.test_nothing_covered import assert_uncovered
from world.services import add_note

LAPTOP = {"width": 1366, "height": 768}
ADVENTURE = """# Low water

## 1. The Eel Pot

> The talk stops when you come in.

{roll} spots oil on a cuff. Ask about [[The keeper]], or try [[Rumours]].

- [ ] Who lit the lantern?

## 2. The boathouse

> Tar and wet rope.

Wrecker x2: {rating}, Health 5/5
Clock: The roof catches, 6

> [!secret]
> The keeper is fed well.

## 3. The stair

> A hundred steps.

Sergeant: {rating}, Health 9/9
Clock: The lamp goes out
"""


@pytest.mark.parametrize(
    ("rules", "roll", "rating"), [("2dx", "Notice vs 3", "Blades 2d8"), ("d2", "Might >= 5", "Might 3")]
)
def test_a_pasted_adventure_is_played_without_leaving_the_table(table, visit, rules, roll, rating):
    table.allow(rules=rules)
    table.gm.do(add_note, title="The keeper", body="He has a goat.")
    table.gm.do(add_note, title="Rumours", body="1. Fog\n2. More fog", tags=["Tables"])
    gm = visit(table.gm, table.gm.url("table"), viewport=LAPTOP)
    player = visit(table.player, f"{table.player.url('table')}#story", phone=True)
    gm.evaluate("window.hasStayed = true")
    prep = gm.locator("#prep")
    story = player.locator("#feed")

    button(gm, "Prep").click()
    button(gm, "Paste or write").click()
    prep.get_by_role("textbox", name="Text").fill(ADVENTURE.format(roll=roll, rating=rating))
    expect(prep.locator("#near-misses")).to_contain_text("number of segments")
    assert_uncovered(prep.locator("#near-misses > p"))
    button(gm, "Save").click()

    button(gm, "Start this scene: The Eel Pot").click()
    expect(player.locator("#banner")).to_contain_text("The Eel Pot")
    prep.get_by_label("Read aloud: The talk").click()
    expect(story).to_contain_text("The talk stops")
    prep.locator("[data-ask]").click()
    button(gm, "Ask both").click()
    button(player, f"Roll {roll.split()[0]}").click()
    expect(gm.locator("#feed .faces")).to_be_visible()
    button(gm, "Roll Rumours").click()
    expect(prep.locator(".landing")).to_contain_text("og")
    with gm.expect_request("**/prep/pane?*"):
        prep.get_by_role("link", name="The keeper").hover()
    prep.get_by_role("link", name="The keeper").click()
    expect(prep).to_contain_text("He has a goat.")
    prep.get_by_label("Back").click()
    prep.get_by_label("Who lit the lantern?").check()

    button(gm, "Start this scene: The boathouse").click()
    expect(gm.locator("#members")).to_contain_text("Wrecker 2")
    expect(gm.locator("#clocks")).to_contain_text("The roof catches")
    prep.get_by_label("Wren knows this secret").click()
    expect(story).to_contain_text("The keeper is fed well.")

    button(gm, "Edit").click()
    text = prep.get_by_role("textbox", name="Text")
    assert "- [x] Who lit" in text.input_value()
    text.fill(text.input_value().replace("goes out", "goes out, 4"))
    button(gm, "Save").click()
    expect(button(gm, "Start: The lamp goes out")).to_be_visible()
    button(gm, "Start this scene: The stair").click()
    expect(gm.locator("#members")).to_contain_text("Sergeant")
    expect(gm.locator("#clocks")).to_contain_text("The lamp goes out")
    expect(prep).to_contain_text("✓ Read aloud")
    assert gm.evaluate("window.hasStayed")
    assert "cuff" not in player.content()


def test_prep_opens_where_the_gm_was_on_another_device_and_stays_live(table, visit):
    body = "".join(
        f"## Room {name}\n\n> A {name} room.\n\n" + "Dust.\n\n" * 20 for name in ("red", "blue", "grey")
    )
    note = table.gm.do(add_note, title="The house", body=body)
    laptop = visit(table.gm, f"{table.gm.url('table')}?open=notes/{note.key}/", viewport=LAPTOP)
    laptop.locator("#prep-contents > button").click()
    with laptop.expect_response("**/prep/bookmark"):
        laptop.get_by_role("link", name="Room blue").click()
    phone = visit(table.gm, table.gm.url("table"), phone=True)
    phone.get_by_role("link", name="Prep").click()
    expect(phone.locator("#prep-at")).to_have_text("Room blue")
    laptop.get_by_label("Read aloud: A blue room").click()
    expect(phone.get_by_text("✓ Read aloud")).to_be_in_viewport()


def test_a_players_link_opens_in_place_and_follows_its_note(table, visit):
    note = table.gm.do(add_note, title="The quay", body="Gulls.", audience="table")
    table.gm.do(post, text="You reach [[The quay]].")
    page = visit(table.player, f"{table.player.url('table')}#story", phone=True)
    page.evaluate("window.hasStayed = true")
    page.context.set_offline(True)
    page.locator("#feed").get_by_role("link", name="The quay").last.click()
    expect(page.locator("#alert")).to_contain_text("It was not opened.")
    page.context.set_offline(False)
    expect(page.locator("#alert")).to_be_empty()
    page.locator("#feed").get_by_role("link", name="The quay").last.click()
    expect(page.get_by_text("Gulls.")).to_be_visible()
    table.gm.post("edit_note", note, field="text", value="Terns.")
    expect(page.get_by_text("Terns.")).to_be_visible()
    table.gm.post("edit_note", note, field="audience", value="gm")
    expect(page.locator("#prep")).to_contain_text("no longer open to you")
    page.get_by_label("Close the note").click()
    expect(page.locator("#feed")).to_be_visible()
    assert page.evaluate("window.hasStayed")


def test_panes_close_stay_closed_and_open_again(table, visit):
    scene = table.gm.do(prepare_scene, title="Ambush", words="Reeds.")
    page = visit(table.gm, f"{table.gm.url('table')}?open=scenes/{scene.key}/", viewport=LAPTOP)
    button(page, "Edit").click()
    page.get_by_label("Title", exact=True).fill("The trap")
    button(page, "Save").click()
    expect(page.locator("#prep-text")).to_contain_text("The trap")
    button(page, "Start this scene").click()
    expect(page.locator("#banner")).to_contain_text("The trap")
    sent(page)
    button(page, "Close all but the story").click()
    page.reload()
    expect(page.locator("#scene")).to_be_hidden()
    story = page.locator("#story").bounding_box()
    assert 600 < story["width"] < 800
    button(page, "Scene").click()
    button(page, "Close the story").click()
    expect(page.locator("#scene")).to_be_visible()
    expect(page.locator("#story")).to_be_hidden()
