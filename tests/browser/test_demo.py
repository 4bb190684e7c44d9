"""The site as a host serves it, with minified files; the other browser tests read the sources."""

import re

from playwright.sync_api import expect

from tests.browser.actions import row
from tests.process import MANAGE, Served, free_port


def test_the_demos_link_signs_straight_in_and_a_roll_reaches_a_second_tab(browser, tmp_path):
    port = free_port()
    env = {"TWOFOLD_URL": f"http://table.test:{port}/rpg/"}
    with (
        Served(tmp_path, command=(*MANAGE, "demo"), env=env, port=port) as server,
        browser.new_context(viewport={"width": 1366, "height": 768}) as context,
    ):
        errors = []
        context.on("weberror", lambda error: errors.append(error.error))
        context.on("response", lambda response: response.status < 400 or errors.append(response.url))
        page = context.new_page()
        page.goto(re.search(r"http\S+/link/\S+", server.output)[0])
        expect(page).to_have_title(re.compile("The False Light"))
        expect(page.locator("#ground .piece:visible")).to_have_count(6)
        page.get_by_role("radio", name="List").check()
        expect(page.locator(".member")).to_have_count(6)
        for member in page.locator(".member").all():
            expect(member).to_be_in_viewport(ratio=1)
        second = context.new_page()
        second.goto(page.url)
        page.locator("#cast").get_by_role("button", name="Wren Ashdown", exact=True).click()
        page.get_by_role("link", name="Open the sheet").click()
        page.locator("#sheet [name=task]").fill("row out to the wreck")
        row(page, "Anything else").click()
        expect(second.locator("#feed")).to_contain_text("row out to the wreck")
        assert errors == []
