from playwright.sync_api import expect

from tests.accounts.joining import link, write_hero
from tests.browser.actions import button, risen, row
from world.services import remove_note


def test_a_guest_rolls_after_a_name_and_three_taps_and_a_rival_is_told_at_once(table, visit):
    write_hero(table, "Lark")
    write_hero(table, "Moss")
    invite = link(table)
    nia, ulla = (visit(None, invite, phone=True, has_touch=True) for _ in range(2))
    ulla.get_by_role("radio", name="Lark").tap()
    ulla.get_by_label("Your name").fill("Ulla")
    moss = ulla.get_by_role("radio", name="Moss")
    place = moss.bounding_box()

    nia.get_by_role("radio", name="Lark").tap()
    nia.get_by_label("Your name").fill("Nia")
    expect(button(nia, "Play as Lark")).to_be_in_viewport()
    button(nia, "Play as Lark").tap()
    expect(row(nia, "Stealth")).to_be_in_viewport()
    row(nia, "Stealth").tap()
    expect(risen(nia)).to_contain_text("Stealth")

    expect(ulla.get_by_role("alert").filter(has_text="has just taken Lark")).to_be_in_viewport()
    expect(ulla.get_by_role("radio", name="Lark")).to_be_disabled()
    expect(ulla.get_by_label("Your name")).to_have_value("Ulla")
    assert moss.bounding_box() == place
    moss.tap()
    button(ulla, "Play as Moss").dblclick()
    expect(ulla.locator("#sheet h1")).to_have_text("Moss")
    assert table.campaign.seats.filter(user__guest_of=table.key).count() == 2


def test_a_hero_that_the_gm_removes_is_not_said_to_be_taken(table, visit):
    lark = write_hero(table, "Lark")
    page = visit(None, link(table), phone=True)
    page.get_by_role("radio", name="Lark").click()
    table.gm.do(remove_note, key=lark)
    expect(page.get_by_role("alert").filter(has_text="The GM no longer offers Lark")).to_be_visible()
    expect(page.get_by_role("radio", name="No longer offered")).to_be_disabled()


def test_a_spectator_lands_on_what_there_is_to_watch(table, visit):
    page = visit(None, link(table, "spectator"), phone=True)
    page.get_by_label("Your name").fill("Nia")
    button(page, "Join").click()
    expect(page.locator("#story")).to_be_visible()
    table.gm.post("new_scene", title="The quay")
    page.reload()
    expect(page.locator("#scene")).to_be_visible()
