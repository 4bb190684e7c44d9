import re

import pytest
from playwright.sync_api import expect

from campaigns.models import Seat
from story.services import post
from tests.browser.actions import button, link, row, set_hidden, until
from tests.scenes.playing import Play


def test_the_title_follows_the_story_on_another_page(visit, table):
    play = Play(table)
    Seat.objects.update(seen=table.campaign.seq)
    table.other.type("3")
    page = visit(table.player, table.player.url("people"))
    name = "People · The Salt Marches"
    expect(page).to_have_title(f"(1) {name}")
    table.other.type("3")
    expect(page).to_have_title(f"(2) {name}")
    whisper = table.gm.do(post, text="Duck! [[/r 1d20]]", audience=table.player.seat.key)
    expect(page).to_have_title(f"(Whisper · 3) {name}")
    table.gm.post("strike", whisper.seq)
    expect(page).to_have_title(f"(2) {name}")
    play("give_turn", "Wren")
    expect(page).to_have_title(f"(You’re up · 2) {name}")


def test_a_phones_title_counts_the_story_until_it_is_opened(visit, table):
    Seat.objects.update(seen=table.campaign.seq)
    page = visit(table.player, table.player.url("table"), phone=True)
    table.other.do(post, text="Over here, @Pia")
    expect(page).to_have_title("(Mention · 1) Wren · The Salt Marches")
    link(page, "Story").click()
    expect(page).to_have_title("Wren · The Salt Marches")


def test_the_home_page_looks_again_when_its_reader_returns(visit, table):
    page = visit(table.player, "/")
    set_hidden(page, True)
    table.other.do(post, text="Over here, @Pia")
    set_hidden(page, False)
    expect(page).to_have_title("(Mention · 1) Your campaigns · Twofold")
    expect(page.get_by_role("link", name="Otto mentioned you")).to_be_visible()


@pytest.mark.parametrize(("phone", "after"), [(True, 3), (False, 60)])
def test_a_whispers_link_opens_at_it_and_leaves_the_story_before_it_unread(visit, table, phone, after):
    Seat.objects.update(seen=table.campaign.seq)
    for text in [
        "The start",
        *["Fog.\n\nMore fog."] * 12,
        "/w Pia That coat",
        *["Rain.\n\nMore rain."] * after,
    ]:
        table.gm.do(post, text=text)
    seen = table.player.seat.seen
    page = visit(table.player, "/", phone=phone)
    page.get_by_role("link", name="whispered to you").click()
    expect(page.locator("#feed > .item", has_text="That coat")).to_be_in_viewport(ratio=1)
    expect(page.locator("body")).to_have_attribute("data-seen", re.compile(f"^0-{seen} "))
    button(page, "First unread ↑").click()
    expect(page.locator("#feed > .item", has_text="The start")).to_be_in_viewport()
    expect(page.locator("#skipped")).to_be_hidden()
    until(page, lambda: table.player.seat.seen > seen)


def test_a_whisper_read_as_it_comes_stops_waiting_on_other_devices(visit, table):
    Seat.objects.update(seen=table.campaign.seq)
    phone = visit(table.player, table.player.url("table"), phone=True)
    seq = table.gm.do(post, text="/w Pia Duck!").seq
    expect(phone).to_have_title("(Whisper · 1) Wren · The Salt Marches")
    set_hidden(phone, True)
    desk = visit(table.player, table.player.url("table"))
    until(desk, lambda: table.player.seat.seen == seq)
    table.gm.do(post, text="/w Pia Jump!")
    until(desk, lambda: table.player.seat.seen > seq)
    set_hidden(phone, False)
    expect(phone).to_have_title("Wren · The Salt Marches")


def test_a_result_leads_to_the_rules_and_their_dice(visit, table):
    table.player.roll(table.wren, "Stealth")
    page = visit(table.player, table.player.url("table"))
    page.locator("#feed").get_by_role("button", name="Explain this roll").click()
    page.locator("#picker").get_by_role("link", name="How the dice work").click()
    trial = page.locator("#abilities")
    trial.get_by_label("3", exact=True).check()
    expect(row(page, "Skilled").locator(".chance:visible")).to_have_text("43%")
    row(page, "Skilled").click()
    expect(trial.get_by_role("status")).to_contain_text("Difficulty 3.")
    page.context.set_offline(True)
    row(page, "Skilled").click()
    expect(trial.get_by_role("status")).to_contain_text("did not answer")
