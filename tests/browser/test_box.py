import re
from io import BytesIO

from PIL import Image
from playwright.sync_api import expect

from campaigns.models import Seat
from characters.services.characters import set_shown
from scenes.services.scenes import prepare_scene, start_scene
from tests.browser.actions import box, button, newest, sent, write


def at_table(visit, member, **options):
    return visit(member, member.url("table") + "#story", **options)


def test_what_is_typed_is_shown_then_sent(visit, table, load_dice):
    page = at_table(visit, table.player)
    box(page).fill("Stealth vs 3")
    expect(page.locator("#reading")).to_contain_text("43% to succeed")
    load_dice(1, 1, 6, 6)
    page.locator("#box").get_by_label("Task").fill("the gate")
    box(page).press("Enter")
    expect(newest(page)).to_contain_text("Fumble")
    write(page, "Stealth vs 3")
    expect(page.locator("#box field-error")).to_contain_text("“the gate” was fumbled")
    page.get_by_label("What has changed").fill("Got help")
    page.keyboard.press("Enter")
    expect(newest(page)).to_contain_text("What changed: Got help")

    low = box(page).bounding_box()["height"]
    box(page).fill("Wren waits.")
    for composing in ({"isComposing": True}, {"keyCode": 229}):
        box(page).dispatch_event("keydown", {"key": "Enter", **composing})
    box(page).press("Shift+Enter")
    page.keyboard.type("For @Od")
    page.get_by_role("option", name="Odo Otto").wait_for()
    page.keyboard.press("Enter")
    page.keyboard.type("by [[Wre")
    page.locator("#suggestions").get_by_role("option", name="Wren").click()
    assert box(page).bounding_box()["height"] > low
    page.keyboard.press("Enter")
    expect(newest(page)).to_contain_text("Wren waits.")
    assert table.last.words == {"text": "Wren waits.\nFor @Odo by [[Wren]]"}
    assert (table.last.character, table.last.facts.mentions) == (table.wren.key, [table.other.seat.key])
    expect(box(page)).to_have_value("")


def test_on_a_phone_enter_is_a_new_line_and_a_picture_can_be_added(visit, table):
    page = at_table(visit, table.player, phone=True, has_touch=True, is_mobile=True)
    picture = BytesIO()
    Image.new("RGB", (40, 30), "teal").save(picture, "PNG")
    write(page, "Look:")
    expect(box(page)).to_have_value("Look:\n")
    file = {"name": "map.png", "mimeType": "image/png", "buffer": picture.getvalue()}
    page.get_by_label("Add a picture").set_input_files(file)
    expect(page.locator("#box .uploading")).to_have_count(0)
    button(page, "Send").tap()
    expect(newest(page).locator(".story img, .prose img")).to_be_visible()


def test_a_whispers_draft_never_comes_back_as_an_open_post(visit, table):
    page = at_table(visit, table.gm)
    pia = table.player.seat
    page.get_by_label("Send to").select_option(label="To Pia")
    box(page).fill("You know that coat.")
    page.reload()
    expect(box(page)).to_have_value("You know that coat.")
    expect(page.locator("#reading")).to_contain_text("Whisper to Pia")
    expect(page.locator("#box")).to_have_css("border-top-style", "dashed")

    Seat.objects.filter(pk=pia.pk).update(user=None)
    page.reload()
    expect(page.get_by_label("Send to")).to_have_value(pia.key)
    page.context.set_offline(True)
    box(page).press("Enter")
    page.get_by_label("Send to").select_option("table")
    box(page).fill("The beam swings past.")
    page.context.set_offline(False)
    button(page, "Put it back").click()
    expect(box(page)).to_have_value("You know that coat.")
    expect(page.get_by_label("Send to")).to_have_value(pia.key)
    page.wait_for_timeout(500)
    button(page, "Put it back").click()
    expect(box(page)).to_have_value("The beam swings past.")
    assert not table.campaign.entries.filter(kind="post").exists()


def test_a_refusal_keeps_the_text_and_offline_nothing_is_rolled_by_surprise(
    visit, table, settings, monkeypatch
):
    settings.ROLLS_PER_MINUTE = 1
    monkeypatch.setattr("rolls.services.rolling.time", type("Clock", (), {"time": lambda: 1_800_000_000}))
    page = at_table(visit, table.player)
    error = "#box field-error"
    write(page, "/shout Ahoy")
    expect(page.locator(error)).to_contain_text("no command /shout")
    expect(box(page)).to_have_value("/shout Ahoy")

    page.context.set_offline(True)
    box(page).fill("d20 games are swingy")
    expect(page.locator("#reading")).to_contain_text("No preview")
    box(page).press("Enter")
    page.context.set_offline(False)
    expect(page.locator(error)).to_contain_text("This reads as a roll")
    write(page, "/say d20 games are swingy")
    sent(page)
    assert table.last.words == {"text": "d20 games are swingy"}

    write(page, "And another thing")
    expect(page.locator(error)).to_contain_text("in a minute")
    page.reload()
    expect(box(page)).to_have_value("And another thing")


def test_the_speakers_follow_the_roster_without_changing_the_choice(visit, table):
    page = at_table(visit, table.gm)
    expect(page.locator("#link")).to_have_text("Live")
    speaker = page.get_by_label("Write as")
    npc = table.npc()
    speaker.select_option(label="As Deckhand (hidden)")
    box(page).fill("Who goes there?")
    expect(page.locator("#reading")).to_contain_text("GMs only: Deckhand is hidden")
    table.npc("Cook: Might 2")
    expect(speaker).to_contain_text("As Cook")
    box(page).press("Enter")
    sent(page)
    assert (table.last.character, table.last.audience) == (npc.key, "gm")


def test_the_box_shows_one_audience_and_a_secret_waits_if_its_speaker_is_shown(visit, table):
    npc = table.npc()
    page = at_table(visit, table.gm)
    box(page).fill("d20")
    expect(page.locator("#box").get_by_label("Task")).to_be_visible()
    expect(page.locator("#box .audience")).to_be_hidden()
    page.get_by_label("Write as").select_option(npc.key)
    box(page).fill("/ooc Back soon")
    expect(page.locator("#box")).to_have_css("border-top-style", "solid")
    box(page).fill("I plot.")
    expect(page.get_by_label("Send to")).to_be_hidden()

    page.context.set_offline(True)
    box(page).press("Enter")
    table.gm.do(set_shown, key=npc.key)
    page.context.set_offline(False)
    expect(page.locator("#box field-error")).to_contain_text("Everyone would now see this")
    expect(box(page)).to_have_value("I plot.")

    box(page).fill("")
    page.get_by_label("Write as").select_option("")
    page.reload()
    expect(page.get_by_label("Write as")).to_have_value("narrator")


def test_the_odds_follow_the_scene(visit, table):
    scene = table.gm.do(prepare_scene, title="Reef", difficulty=3)
    page = at_table(visit, table.player)
    box(page).fill("Over the rail. [[/r Stealth]]")
    expect(page.locator("#reading")).to_contain_text("55%")
    table.gm.do(start_scene, scene=scene.key)
    expect(page.locator("#reading")).to_contain_text("43%")


def test_a_table_is_picked_from_suggestions_and_the_oracle_answers_in_the_story(visit, table, load_dice):
    table.gm.post("add_note", title="Rumours", text="1. A light moved.\n2. Salt is dear.", audience="table")
    page = visit(table.player, table.player.url("table") + "#story", phone=True)
    load_dice(2, 5, 3)
    box(page).press_sequentially("/t")
    page.get_by_role("option", name="/table").click()
    page.get_by_role("option", name="/table Rumours").click()
    expect(page.locator("#reading")).to_contain_text("Rolls d2 on Rumours")
    box(page).press("Enter")
    expect(page.locator("#feed")).to_contain_text("Salt is dear.")
    box(page).press_sequentially("/oracle likely: Is it dark?")
    expect(page.locator("#reading")).to_contain_text("Asks the oracle: likely")
    box(page).press("Enter")
    expect(page.locator("#feed > [data-seq]").last).to_contain_text(re.compile("Is it dark.*Yes", re.DOTALL))
