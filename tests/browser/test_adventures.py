from itertools import combinations

import pytest
from playwright.sync_api import expect

from campaigns.models import Campaign
from common.jobs import running
from tests.browser.actions import button
from tests.cast import Member

NOTE_STYLES = """document.addEventListener(
  "load", ({target}) => (window.isStyled ||= target.matches(".pinned link")), true
)"""


def test_one_tap_starts_an_adventure_however_slowly_and_a_player_picks_a_hero(visit, table, monkeypatch):
    monkeypatch.setattr(running, "QUICK_SECONDS", 0)
    gm = visit(table.outsider, "/campaigns/new/", timezone_id="Europe/Oslo")
    button(gm, "Run The False Light").click()
    gm.wait_for_url("**/people/")
    campaign = Campaign.objects.get(name="The False Light")
    assert campaign.time_zone == "Europe/Oslo"
    gm.goto(f"/c/{campaign.key}/")
    expect(gm.get_by_role("heading", name="Before you begin")).to_be_attached()

    phones = []
    for member in (table.player, table.other):
        campaign.seats.create(user=member.user, name=member.user.name, role="player")
        phones.append(visit(member, Member(member.user, campaign.key).url("table"), phone=True))
    for phone in phones:
        phone.get_by_role("radio", name="Wren Ashdown").check()
    button(phones[0], "Play this hero").click()
    expect(phones[0].get_by_role("heading", name="Wren Ashdown")).to_be_visible()
    expect(phones[1].get_by_role("radio", name="Wren Ashdown")).to_be_disabled()


@pytest.fixture
def hill(visit, table):
    """A GM's table with The Hill Gets Up open, which has pinned maps in its text."""
    gm = visit(table.outsider, "/campaigns/new/")
    gm.set_viewport_size({"width": 1366, "height": 768})
    button(gm, "Run The Hill Gets Up").click()
    gm.wait_for_url("**/people/")
    gm.get_by_role("link", name="Go to the table").click()
    gm.wait_for_selector("html.ready")
    return gm


def test_back_returns_to_the_line_that_was_left_in_a_text_with_pins(hill):
    link = hill.locator("#prep-text li").get_by_role("link", name="The bell tower")
    link.scroll_into_view_if_needed()
    left_at = link.bounding_box()["y"]
    link.click()
    expect(hill.locator("#prep-text")).to_contain_text("swings like a mast")
    hill.evaluate(NOTE_STYLES)
    button(hill, "Back a page").click()
    hill.wait_for_function("() => window.isStyled")
    assert link.bounding_box()["y"] == pytest.approx(left_at, abs=2)


def test_no_pin_of_the_village_lies_on_the_name_of_another(hill):
    village = hill.locator("#prep-text .pinned").first
    expect(village.locator("svg.pins")).to_have_css("position", "absolute")
    village.scroll_into_view_if_needed()
    village.locator("img").evaluate("picture => picture.decode()")
    pins = village.locator("text")
    expect(pins).to_have_count(3)
    boxes = pins.evaluate_all("(pins) => pins.map((pin) => pin.getBoundingClientRect().toJSON())")
    for one, other in combinations(boxes, 2):
        assert abs(one["y"] - other["y"]) >= 24  # The height of a pin.
