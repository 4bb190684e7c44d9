from urllib.parse import urljoin

import pytest
from django.conf import settings
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from tests.browser.actions import button, cards, row, set_hidden


@pytest.fixture
def pia(visit, table):
    return visit(table.player, table.player.url("table"))


def rolls(table):
    return list(table.campaign.entries.filter(kind="roll").order_by("seq").values_list("seq", flat=True))


def shown(page):
    return [int(card.get_attribute("data-seq")) for card in cards(page).all()]


def test_a_double_tap_is_one_roll_and_two_rows_are_two(pia, table):
    row(pia, "Stealth").dblclick()
    row(pia, "Sailing").click()
    expect(cards(pia)).to_have_count(2)
    pia.wait_for_timeout(300)
    assert len(rolls(table)) == 2


def test_quick_taps_on_a_tracker_all_count(pia):
    button(pia, "Health down").evaluate("button => [1, 2, 3, 4].forEach(() => button.click())")
    expect(pia.get_by_label("Health", exact=True)).to_have_value("3")


def test_a_strike_and_a_void_reach_a_hidden_roll_in_its_rollers_feed(pia, table):
    seq = table.player.type("3", task="something rude", seen_by="gm").seq
    expect(cards(pia)).to_contain_text("something rude")
    table.gm.post("strike", seq)
    table.gm.post("void", seq, reason="No")
    expect(cards(pia)).to_contain_text("Voided")
    expect(cards(pia)).not_to_contain_text("something rude")


def test_a_restarted_server_leaves_no_gap_and_no_repeat(pia, table, site):
    table.other.type("3")
    expect(cards(pia)).to_have_count(1)
    site.stop()
    expect(pia.locator("#link")).to_have_text("Offline")
    for _ in range(3):
        table.other.type("3")
    table.gm.post("edit_character", table.wren, field="concept", value="Changed meanwhile")
    site.start()
    expect(cards(pia)).to_have_count(4)
    expect(pia.locator("#sheet")).to_contain_text("Changed meanwhile")
    assert shown(pia) == rolls(table)


def test_a_sleeping_tab_drops_its_stream_asks_for_calls_and_catches_up(visit, table):
    page = visit(table.player, "/")
    page.clock.install()
    page.goto(table.player.url("table"))
    set_hidden(page, True)
    table.other.type("3")
    table.gm.post("ask", character=[table.wren.key], kind="ability", rating="Notice", audience="table")
    page.clock.fast_forward(61_000)
    expect(page).to_have_title("(Your roll · 2) Wren · The Salt Marches")
    expect(cards(page)).to_have_count(0)
    set_hidden(page, False)
    expect(cards(page)).to_have_count(1)
    expect(button(page, "Roll Notice")).to_be_visible()


def test_a_lost_sign_in_says_so_and_keeps_the_task(pia, table):
    pia.get_by_label("Task").first.fill("the vault door")
    Session.objects.all().delete()
    row(pia, "Stealth").click()
    expect(pia.locator("#waiting")).to_contain_text("You are signed out")
    assert rolls(table) == []
    table.player.client.force_login(table.player.user)
    cookie = table.player.client.cookies[settings.SESSION_COOKIE_NAME]
    pia.context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": urljoin(pia.url, "/")}])
    expect(cards(pia)).to_contain_text("the vault door", timeout=20_000)


def test_a_removed_players_page_closes(pia, table):
    table.gm.post("remove_seat", table.player.seat)
    expect(pia.get_by_role("heading", name="Not found")).to_be_visible()
