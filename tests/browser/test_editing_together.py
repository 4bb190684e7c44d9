import pytest
from playwright.sync_api import expect

from tests.browser.actions import button, link, save, sent
from tests.browser.editing import pick, shown, typed_score


@pytest.fixture
def editors(visit, table):
    return [visit(member, member.url("editor", table.wren)) for member in (table.player, table.gm)]


def notes(page):
    return page.get_by_label("Notes", exact=True).and_(page.locator("textarea"))


def test_a_live_update_keeps_the_focus_and_what_is_typed(editors):
    pia, gm = editors
    pia.get_by_label("New ability", exact=True).fill("Half a tho")
    notes(pia).fill("She owes")
    save(typed_score(gm, "Might"), "5 c")
    expect(shown(pia, "Might")).to_have_text("5C")
    pia.keyboard.type(" money")
    expect(notes(pia)).to_have_value("She owes money")
    expect(pia.get_by_label("New ability", exact=True)).to_have_value("Half a tho")
    notes(pia).blur()
    expect(notes(gm)).to_have_value("She owes money")


@pytest.mark.parametrize(("choice", "kept"), [("Keep mine", "Poet"), ("Take theirs", "Spy")])
def test_on_the_same_field_the_second_sees_both_and_chooses(editors, table, choice, kept):
    pia, gm = editors
    pia.get_by_label("Concept", exact=True).fill("Poet")
    save(gm.get_by_label("Concept", exact=True), "Spy")
    pia.get_by_label("Concept", exact=True).blur()
    expect(pia.locator("field-error")).to_contain_text("changed this to “Spy”")
    expect(pia.get_by_label("Concept", exact=True)).to_have_value("Poet")
    button(pia, choice).click()
    expect(pia.locator("field-error")).to_have_count(0)
    for page in editors:
        expect(page.get_by_label("Concept", exact=True)).to_have_value(kept)


def test_an_error_sits_beside_its_field_through_live_updates(editors):
    pia, gm = editors
    save(typed_score(pia, "Might"), "3h")
    save(gm.get_by_label("Concept", exact=True), "Spy")
    expect(pia.get_by_label("Concept", exact=True)).to_have_value("Spy")
    expect(pia.locator("#row-pop field-error")).to_contain_text("the first pip is 3+h")
    expect(pia.get_by_label("Score", exact=True)).to_have_value("3h")


def test_leaving_straight_from_a_field_saves_it(editors):
    pia, _ = editors
    notes(pia).fill("The **last** words")
    link(pia, "Done").click()
    expect(pia.locator("#sheet strong")).to_have_text("last")


def test_choices_by_keyboard_all_count_and_keep_the_focus(editors):
    pia, gm = editors
    shown(pia, "Might").focus()
    for value in ("3+1", "4", "4+h"):
        pia.wait_for_timeout(500)  # A second tap any sooner would count as the same one.
        for key in ("Enter", "Tab", "Enter"):
            pia.keyboard.press(key)
        expect(shown(pia, "Might")).to_have_text(value)
    expect(shown(gm, "Might")).to_have_text("4+h")
    expect(shown(pia, "Might")).to_be_focused()


def test_typing_then_tapping_both_count(editors):
    pia, gm = editors
    typed_score(pia, "Might").fill("5")
    pia.keyboard.press("Escape")
    expect(shown(pia, "Might")).to_have_text("5")
    pick(pia, "Might: 5", "5+1")
    sent(pia)
    expect(shown(gm, "Might")).to_have_text("5+1")


def test_a_refusal_opens_the_menu_that_it_came_from(editors):
    pia, _ = editors
    typed_score(pia, "Might").fill("3h")
    pia.get_by_role("heading", level=1).click()
    expect(pia.locator("#row-pop field-error")).to_be_visible()


def test_rows_are_added_one_after_another_and_on_leaving(editors):
    pia, _ = editors
    name = pia.get_by_label("New ability", exact=True)
    name.fill("Blades")
    pia.keyboard.press("Tab")
    pia.keyboard.type("2d10\n")
    expect(name).to_be_focused()
    pia.keyboard.type("Swim d6+d12")
    link(pia, "Done").click()
    expect(pia.locator("#sheet button.row", has_text="Swim").get_by_role("img")).to_have_accessible_name(
        "d6+d12"
    )


def test_the_focus_stays_near_a_removed_row(editors):
    pia, _ = editors
    pia.get_by_label("More for Stealth").click()
    button(pia, "Remove").first.press("Enter")
    expect(pia.locator("#ability-rows ul")).to_be_focused()
