from urllib.parse import urlsplit

from playwright.sync_api import expect

from campaigns.models import Campaign
from tests.browser.actions import add_row, button, cards, link, newest, risen, row, tap
from tests.browser.editing import pick, shown
from tests.factories import PASSWORD


def introduce(page, name):
    page.locator("[name=username]").fill(name)
    page.locator("[name=password]").fill(PASSWORD)


def join(visit, invite, name, character, **options):
    page = visit(None, invite, **options)
    page.get_by_label("Your name").fill(name)
    page.keyboard.press("Enter")
    page.locator("#new-character [name=name]").fill(character)
    page.keyboard.press("Enter")
    return page


def test_a_gm_sends_a_link_and_two_friends_play(visit, load_dice):
    gm = visit()
    link(gm, "Start a campaign").click()
    introduce(gm, "Mara")
    gm.keyboard.press("Enter")
    gm.wait_for_url("**/campaigns/new/")
    gm.get_by_label("Name").fill("The Salt Marches")
    expect(gm.get_by_role("radio", name="2dX")).to_be_checked()
    for choice in ("Both", "Modern", "Wine"):
        gm.get_by_role("radio", name=choice).check()
    button(gm, "Start the campaign").click()
    expect(gm.locator("#title")).to_have_attribute("data-accent", "wine")
    invite = urlsplit(gm.locator("code.link").inner_text()).path
    link(gm, "Go to the table").click()

    pia = join(visit, invite, "Pia", "Wren O’Dwyer 🗝", phone=True)
    pick(pia, "Stealth, die 2", "d10")
    expect(shown(pia, "Stealth")).to_have_text(["8", "10"])
    link(pia, "Try a first roll").click()
    link(pia, "Go to the table").click()
    otto = join(visit, invite, "Otto", "李明")
    link(otto, "Skip to the full editor").click()
    add_row(otto, "attribute", "Might", "3+h")
    link(otto, "Done").click()

    pia.get_by_role("radio", name="3").check()
    expect(row(pia, "Stealth")).to_contain_text("43%")
    pia.get_by_label("Task").first.fill("slip past the boat")
    load_dice(4, 9, coins=[0b1101])
    tap(pia, "Stealth")
    expect(risen(pia)).to_be_in_viewport()
    expect(pia.get_by_label("Task").first).to_have_value("")
    for card in (risen(pia), newest(gm), newest(otto)):
        expect(card).to_contain_text("Critical success")
        expect(card).to_contain_text("slip past the boat")

    otto.get_by_role("radio", name="Target").check()
    expect(row(otto, "Might")).to_contain_text("69%")
    tap(otto, "Might")
    expect(pia.locator("#strip")).to_contain_text("Success with 6 · 李明 Might")
    for page in (gm, pia, otto):
        expect(cards(page)).to_have_count(2)

    link(gm, "History").click()
    link(gm, "Rolls").click()
    expect(gm.locator("main .card")).to_have_count(2)
    assert Campaign.objects.get().entries.filter(kind="roll").count() == 2


def test_someone_alone_goes_from_the_home_page_to_a_roll(visit):
    page = visit(phone=True)
    link(page, "Make a character").click()
    introduce(page, "Sol")
    page.get_by_label("Character’s name").fill("Wren")
    page.keyboard.press("Enter")
    for step in ("Next", "Try a first roll", "Go to the table"):
        link(page, step).click()
    tap(page, "Anything else")
    expect(risen(page)).to_contain_text("Difficulty 2")
