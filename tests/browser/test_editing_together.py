import pytest
from playwright.sync_api import expect

from tests.browser.actions import button, link, save


@pytest.fixture
def editors(visit, table):
    return [visit(member, member.url("editor", table.wren)) for member in (table.player, table.gm)]


def notes(page):
    return page.get_by_label("Notes", exact=True).and_(page.locator("textarea"))


def test_a_live_update_keeps_the_focus_and_what_is_typed(editors):
    pia, gm = editors
    pia.get_by_label("New ability", exact=True).fill("Half a tho")
    notes(pia).fill("She owes")
    save(gm.get_by_label("Might", exact=True), "5 c")
    expect(pia.get_by_label("Might", exact=True)).to_have_value("5 C")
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
    save(pia.get_by_label("Might", exact=True), "3h")
    save(gm.get_by_label("Concept", exact=True), "Spy")
    expect(pia.get_by_label("Concept", exact=True)).to_have_value("Spy")
    expect(pia.locator(".edit-row field-error")).to_contain_text("the first pip is 3+h")
    expect(pia.get_by_label("Might", exact=True)).to_have_value("3h")


def test_leaving_straight_from_a_field_saves_it(editors):
    pia, _ = editors
    notes(pia).fill("The **last** words")
    link(pia, "Done").click()
    expect(pia.locator("#sheet strong")).to_have_text("last")


def test_quick_steps_all_count_and_keep_the_focus(editors):
    pia, _ = editors
    step = pia.get_by_role("button", name="Raise by a pip")
    for value in ("3+1 B", "4 B", "4+h B"):
        step.press("Enter")
        expect(pia.get_by_label("Might", exact=True)).to_have_value(value)
    expect(step).to_be_focused()


def test_typing_then_stepping_twice_all_counts(editors):
    pia, _ = editors
    pia.get_by_label("Might", exact=True).fill("5")
    pia.get_by_role("button", name="Raise by a pip").dblclick()
    expect(pia.get_by_label("Might", exact=True)).to_have_value("5+1 B")


def test_rows_are_added_one_after_another_and_on_leaving(editors):
    pia, _ = editors
    name = pia.get_by_label("New ability", exact=True)
    name.fill("Blades")
    pia.keyboard.press("Tab")
    pia.keyboard.type("2d10\n")
    expect(name).to_be_focused()
    pia.keyboard.type("Swim d6+d12")
    link(pia, "Done").click()
    expect(pia.locator("button.row", has_text="Swim").get_by_role("img")).to_have_accessible_name("d6+d12")


def test_the_focus_stays_near_a_removed_row(editors):
    pia, _ = editors
    pia.get_by_label("More for Stealth").click()
    button(pia, "Remove").first.press("Enter")
    expect(pia.locator("#ability-rows ul")).to_be_focused()
