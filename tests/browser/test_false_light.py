"""What The False Light tells its GM to do has the result that it promises."""

import pytest
from playwright.sync_api import expect

from tests.browser.actions import button
from tests.cast import Member
from tests.factories import UserFactory
from twofold.adventures.shelf import shelf
from twofold.adventures.starting import start_adventure


@pytest.fixture
def gm(visit):
    user = UserFactory()
    member = Member(user, start_adventure(user, shelf()["the-false-light"].zipped()).campaign.key)
    return visit(member, member.url("table"))


def start(gm, title):
    button(gm, f"Start this scene: {title}").click()
    expect(gm.get_by_role("heading", name=title, exact=True)).to_be_visible()


def test_the_flood_goes_on_rising_in_the_belfry(gm):
    start(gm, "The drowned chapel")
    switch, remove = gm.locator("#prep p", has_text="If anyone goes up").locator("strong").all_inner_texts()
    button(gm, "Fill a segment of The flood").click()
    button(gm, "The flood 1 of 4").click()
    gm.get_by_role("checkbox", name=switch).check()
    gm.keyboard.press("Escape")
    start(gm, "The belfry")
    button(gm, "The flood 1 of 4").click()
    button(gm, remove).click()
    expect(button(gm, "The flood 1 of 4")).to_have_count(0)


def test_the_last_rolls_are_asked_at_the_scenes_difficulty(gm):
    start(gm, "The Constance")
    gm.locator("#terms").get_by_role("radio", name="3").check()
    gm.locator('[data-ask][data-task="take the helm"]').click()
    expect(gm.get_by_role("dialog", name="Ask").get_by_role("radio", name="3")).to_be_checked()
