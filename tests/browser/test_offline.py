"""With no connection, a change shows in its place while it waits, and anything else says that it cannot."""

import pytest
from playwright.sync_api import expect

from tests.browser.actions import button, link, row, sent, show_part, write


@pytest.fixture
def cut_off(visit, proxy):
    def open_page(member, path):
        page = visit(member, path, through=proxy, phone=True)
        expect(page.locator("#link")).to_have_text("Live")
        proxy.go_offline()
        expect(page.locator("#link")).to_have_text("Offline")
        return page

    return open_page


def test_an_added_item_and_a_removed_row_are_dashed_at_once(cut_off, proxy, table):
    page = cut_off(table.player, table.player.url("editor", table.wren))
    show_part(page, "Gear")
    page.get_by_label("New item", exact=True).fill("Rope")
    page.keyboard.press("Enter")
    waiting = page.locator("#item-rows waiting-rows p")
    expect(waiting).to_have_text("Rope")
    expect(waiting).to_have_css("border-top-style", "dashed")
    show_part(page, "Rolls")
    page.get_by_label("More for Stealth").click()
    button(page, "Remove").first.click()
    expect(page.locator('[data-name="Stealth"]')).to_have_css("outline-style", "dashed")
    proxy.mend()
    sent(page)
    expect(waiting).to_have_count(0)
    expect(page.get_by_label("Name of Rope")).to_have_count(1)
    expect(page.locator('[data-name="Stealth"]')).to_have_count(0)


def test_waiting_posts_stand_under_the_story_and_are_counted_in_whole_words(cut_off, table):
    page = cut_off(table.player, table.player.url("table") + "#story")
    for text in ("One", "Two", "Three"):
        write(page, text)
    expect(page.locator("#boxes waiting-rows p")).to_have_text(["One", "Two", "Three"])
    expect(page.locator("#boxes waiting-rows")).to_be_visible()
    expect(page.locator("#waiting")).to_contain_text("Waiting to send “One” and 2 more.")


def test_a_note_that_waits_takes_no_second_save(cut_off, proxy, table):
    page = cut_off(table.gm, table.gm.url("new_note"))
    page.get_by_label("Title").fill("Harbour")
    button(page, "Add the note").click()
    expect(page.get_by_label("Text", exact=True)).not_to_be_editable()
    page.get_by_role("radio", name="Everyone").check()
    button(page, "Add the note").click()
    proxy.mend()
    expect(page.locator("#note")).to_contain_text("Harbour")
    sent(page)
    assert table.campaign.notes.count() == 1


@pytest.mark.parametrize("label", ["Conditions of Wren", "Use or give Rope"])
def test_a_pop_up_says_that_it_needs_a_connection(cut_off, table, label):
    table.player.post("add_row", table.wren, kind="item", name="Rope")
    page = cut_off(table.player, table.player.url("table"))
    show_part(page, "Gear")
    button(page, label).click()
    expect(page.locator("#alert")).to_contain_text(f"“{label}” needs a connection")


@pytest.mark.parametrize(("name", "query", "label"), [("editor", "", "Done"), ("builder", "?step=1", "Next")])
def test_a_link_says_that_it_needs_a_connection_and_the_page_stays(cut_off, proxy, table, name, query, label):
    page = cut_off(table.player, table.player.url(name, table.wren) + query)
    address = page.url
    link(page, label).click()
    expect(page.locator("#alert")).to_contain_text(f"“{label}” needs a connection")
    assert page.url == address
    proxy.mend()
    link(page, label).click()
    expect(page).not_to_have_url(address)


def test_abilities_keep_their_odds_when_an_attributes_target_changes(cut_off, table):
    page = cut_off(table.player, table.player.url("table"))
    page.locator("#attributes").get_by_role("radio", name="Target").check()
    expect(page.locator("body")).to_have_class("doubts-attributes")
    page.wait_for_timeout(700)  # Odds in doubt go after half a second.
    expect(row(page, "Stealth").locator(".chance")).to_be_visible()
