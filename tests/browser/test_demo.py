"""The site as a host serves it, with minified files; the other browser tests read the sources."""

import re

from playwright.sync_api import expect

from tests.process import MANAGE, Served, free_port


def test_the_demos_link_signs_straight_in_and_a_roll_reaches_a_second_tab(browser, tmp_path):
    port = free_port()
    env = {"TWOFOLD_URL": f"http://table.test:{port}/rpg/"}
    with (
        Served(tmp_path, command=(*MANAGE, "demo"), env=env, port=port) as server,
        browser.new_context() as context,
    ):
        errors = []
        context.on("weberror", lambda error: errors.append(error.error))
        context.on("response", lambda response: response.status < 400 or errors.append(response.url))
        page = context.new_page()
        page.goto(re.search(r"http\S+/link/\S+", server.output)[0])
        expect(page).to_have_title(re.compile("The Salt Marches"))
        second = context.new_page()
        second.goto(page.url)
        page.locator("[name=task]").first.fill("row out to the wreck")
        page.get_by_role("button", name="Stealth").first.click()
        expect(second.locator("#feed")).to_contain_text("row out to the wreck")
        assert errors == []
