import re

from playwright.sync_api import expect

from tests.browser.test_every_page import faults
from tests.cast import Member
from twofold.sample.campaign import play_sample


def test_reading_the_sample_on_a_phone_and_on_paper(table, visit):
    gm = Member(table.gm.user, play_sample(user=table.gm.user).key)
    page = visit(gm, gm.url("sessions"), phone=True, has_touch=True)
    page.locator("main").get_by_role("link", name="Story", exact=True).click()
    assert faults(page, []) == []
    page.get_by_role("link", name="The marsh").click()
    expect(page.get_by_role("heading", name="The marsh")).to_be_in_viewport()
    expect(page.locator(".secret", has_text="He cannot look Vhey")).to_contain_text("Whisper to the GMs")
    expect(page.locator(".inline-roll")).to_have_count(2)

    page.get_by_text("Read or keep").click()
    page.get_by_role("link", name="The players’ edition").click()
    expect(page.locator(".title-page")).to_contain_text("The players’ edition")
    expect(page.locator(".secret")).to_have_count(0)
    page.get_by_text("Read or keep").click()
    with page.expect_download() as saved:
        page.get_by_role("link", name="Download as Markdown").click()
    text = saved.value.path().read_text(encoding="utf-8")
    assert "half a pie" in text
    assert "He cannot look Vhey" not in text

    page.emulate_media(media="print")
    expect(page.get_by_role("link", name="Back to the table")).to_be_hidden()
    expect(page.locator(".top")).to_be_hidden()
    # The title, the contents, and a new sheet for each of two sessions.
    assert 4 <= len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) <= 10
