from playwright.sync_api import expect

from scenes.clocks.services import add_clock
from tests.browser.actions import add_a_clock, button, choose_clock, sent
from world.services import add_note


def test_a_gm_runs_a_clock_without_leaving_the_table(table, visit):
    table.gm.post("new_scene", title="The False Light")
    gm = visit(table.gm, table.gm.url("table"))
    player = visit(table.player, table.player.url("table"))
    add_a_clock(gm, "Clear the reef")
    expect(player.locator("#clocks")).to_contain_text("0 of 6")
    expect(gm.locator("#clock-choice option")).to_have_count(2)
    choose_clock(gm, "Clear the reef")

    gm.context.set_offline(True)
    gm.locator("#clocks button.face").click(click_count=3, delay=20)
    expect(gm.locator("#clocks")).to_contain_text("3 of 6")
    expect(gm.locator("#clocks .dial .on")).to_have_count(3)
    gm.context.set_offline(False)
    sent(gm)
    expect(player.locator("#clocks")).to_contain_text("3 of 6")

    gm.locator("#clocks .clock .menu > button").click()
    gm.locator("#clocks .clock").get_by_label("Name", exact=True).fill("The tide")
    gm.keyboard.press("Tab")
    expect(gm.locator("#clock-choice option:checked")).to_have_text("The tide")
    gm.locator("#clocks .clock").get_by_label("GMs only").check()
    expect(player.locator(".clock")).to_have_count(0)
    button(gm, "Remove the clock").click()
    expect(gm.locator(".clock")).to_have_count(0)
    button(gm, "Undo").click()
    expect(gm.locator("#clocks")).to_contain_text("3 of 6 · GMs only")


def test_a_one_tap_ask_fills_the_chosen_clock(table, visit, load_dice):
    table.gm.do(add_clock, name="Clear the reef", segments="6")
    gm = visit(table.gm, table.gm.url("table"))
    choose_clock(gm, "Clear the reef")
    expect(gm.locator("#clocks .fed")).to_be_visible()
    with gm.expect_response(lambda reply: reply.request.method == "POST"):
        gm.locator("#scene button", has_text="Stealth").first.click()
    load_dice(8, 4)
    table.player.post("answer_call", table.campaign.calls.get(), table.wren)
    expect(gm.locator("#clocks")).to_contain_text("2 of 6")


def test_a_screen_is_paired_catches_up_and_is_revoked(table, visit, load_dice):
    table.gm.post("new_scene", title="The False Light")
    tv = visit(None, "/screen/")
    gm = visit(table.gm, table.gm.url("table"))
    button(gm, "Scenes").click()
    button(gm, "Show on the screen").click()
    gm.get_by_label("The code on the screen").fill("nope")
    button(gm, "Pair the screen").click()
    expect(gm.locator("#pairing field-error")).to_contain_text("No screen is waiting")
    gm.get_by_label("The code on the screen").fill(tv.locator("#code").inner_text())
    button(gm, "Pair the screen").click()
    expect(tv.locator("#link")).to_have_text("Live")

    load_dice(8, 4)
    table.player.roll(table.wren, "Stealth")
    expect(tv.locator("#thrown")).to_contain_text("Critical success")
    tv.context.set_offline(True)
    expect(tv.locator("#link")).to_have_text("Offline")
    table.gm.do(add_clock, name="Clear the reef", segments="6")
    tv.context.set_offline(False)
    expect(tv.locator("#open-clocks")).to_contain_text("Clear the reef")
    tv.reload()
    expect(tv.locator("#thrown")).to_contain_text("Critical success")

    gm.goto(table.gm.url("screens"))
    gm.get_by_role("button", name="Revoke").click()
    expect(tv.locator("#code")).to_be_visible(timeout=3000)


def test_a_screen_asks_only_for_what_it_has_and_offers_no_help(table, visit):
    tv = visit(None, "/screen/")
    refused = []
    tv.on("response", lambda reply: reply.ok or refused.append(reply.url))
    table.gm.post("pair_screen", code=tv.locator("#code").get_attribute("data-code"))
    expect(tv.locator("#link")).to_have_text("Live")
    table.player.roll(table.wren, "Stealth")
    reason = tv.locator("#thrown .told p").last
    assert reason.evaluate("reason => getComputedStyle(reason, '::before').content") == "none"
    assert refused == []


def test_a_roll_stands_clear_of_a_shown_note_and_gives_its_room_back(table, visit):
    tv = visit(None, "/screen/")
    tv.set_viewport_size({"width": 1366, "height": 768})
    table.gm.post("pair_screen", code=tv.locator("#code").get_attribute("data-code"))
    note = table.gm.do(add_note, title="The paper", body="Come at once.\n\n" * 30, audience="table")
    table.gm.post("show_note", note)
    whole = tv.locator(".shown").bounding_box()["height"]

    table.player.roll(table.wren, "Stealth")
    roll, shown = tv.locator("#thrown > li").bounding_box(), tv.locator(".shown").bounding_box()
    assert shown["y"] + shown["height"] <= roll["y"]
    assert shown["height"] > whole / 2

    tv.locator("#thrown").evaluate("list => list.getAnimations({subtree: true}).forEach(a => a.finish())")
    assert tv.locator(".shown").bounding_box()["height"] > whole * 0.95
