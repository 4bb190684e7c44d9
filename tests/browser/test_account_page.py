import json

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.actions import button, link
from tests.cast import Table
from tests.factories import PASSWORD
from twofold.accounts.links import sign_in_path

NEW = "a fresh pair of dice"


def test_a_gm_comes_in_by_a_link_and_uses_the_whole_account_page(visit):
    table = Table()
    page = visit(path=sign_in_path(table.gm.user), phone=True)
    expect(page.get_by_role("heading", name="Your campaigns")).to_be_visible()
    link(page, "Account").click()

    page.get_by_label("Your name").fill("pia")
    button(page, "Change name").click()
    expect(page.locator("#name field-error")).to_contain_text("already called")
    page.get_by_label("Your name").fill("Mara 🎲")
    button(page, "Change name").click()
    expect(page.get_by_role("status")).to_contain_text("You are now Mara 🎲")

    page.get_by_label("Current password").fill(PASSWORD)
    page.get_by_label("New password").fill(NEW)
    button(page, "Change password").click()
    expect(page.get_by_role("status")).to_contain_text("Your password is changed")

    page.get_by_label("Single-key shortcuts").uncheck()
    assert page.evaluate("localStorage.shortcuts") == "off"
    with page.expect_download() as download:
        link(page, "Download my data").click()
    assert json.loads(download.value.path().read_bytes())["account"]["name"] == "Mara 🎲"

    button(page, "Sign out").click()
    page.goto("/account/")
    page.get_by_label("Your name").fill("mara 🎲")
    page.get_by_label("Password").fill(NEW)
    button(page, "Sign in").click()
    expect(page.get_by_label("Single-key shortcuts")).not_to_be_checked()

    page.get_by_text("Delete my account").click()
    assert Axe().run(page).response["violations"] == []
    page.get_by_label("Next GM of The Salt Marches").select_option(label="Otto")
    page.get_by_label("Your password").fill(NEW)
    button(page, "Delete for good").click()
    expect(page.get_by_role("heading", name="Your account is deleted")).to_be_visible()
    assert table.other.seat.is_gm
