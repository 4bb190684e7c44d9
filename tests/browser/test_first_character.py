from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from characters.models import Character
from tests.browser.actions import button, link, row, sent
from tests.browser.editing import pick, shown
from tests.browser.proxy import SOUND
from tests.browser.test_every_page import faults


@pytest.fixture
def page(visit, proxy, table):
    table.gm.post("use_starter", starter="High seas")
    return visit(table.player, table.player.url("new_character"), phone=True, through=proxy)


def test_a_character_in_three_steps_with_back_and_reload(page, table):
    page.get_by_label("Name").fill("Lark")
    page.reload()
    expect(page.get_by_label("Name")).to_have_value("Lark")
    button(page, "Next").dblclick()
    expect(page.get_by_role("heading", level=1)).to_have_text("What is Lark good at?")
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_have_text("Who is Lark?")
    link(page, "Next").click()

    steps = page.locator("#steps-left")
    sailing = page.locator('[data-name="Sailing"]')
    pick(page, "Sailing, die 2", "d12")
    pick(page, "Sailing, die 1", "d10")
    expect(sailing).to_contain_text("3 steps up")
    expect(sailing).to_contain_text("63%")
    page.get_by_role("button", name="Stealth, die 1").click()
    expect(page.locator(".offers button")).to_have_text(["d6 42%", "d8 50%", "d10 55%", "d12 58%"])
    expect(button(page, "d12 58%")).to_be_disabled()
    assert faults(page, []) == []
    page.keyboard.press("Escape")
    pick(page, "Etiquette, die 1", "d6")
    pick(page, "Might: 3", "3+1")
    page.reload()
    expect(steps).to_have_text("2 steps left")
    expect(page.locator("#pips-left")).to_have_text("4 pips left")
    expect(page.locator('[data-name="Etiquette"]')).to_contain_text("A weakness: 1 step back")
    sent(page)

    link(page, "Try a first roll").click()
    seq = table.campaign.seq
    for name, says in (("Sailing", "Difficulty 2"), ("Might", "against")):
        row(page, name).click()
        expect(page.locator("#practice")).to_contain_text(says)
    expect(page.locator("#practice")).to_be_in_viewport(ratio=1)
    assert faults(page, []) == []
    assert table.campaign.seq == seq
    assert Character.objects.get(name="Lark").rows.get(name="Sailing").value == "d10+d12"


def test_something_else_keeps_to_the_budget(page):
    page.get_by_label("Name").fill("Lark")
    button(page, "Next").click()
    page.get_by_text("+ Something else").first.click()
    for typed in ("Knitting 2d6", "Swim 2d12"):
        page.get_by_label("New ability").fill(typed)
        button(page, "Add ability").click()
        expect(page.locator(f'[data-name="{typed.split()[0]}"]')).to_be_visible()
    expect(page.locator('[data-name="Knitting"]')).to_contain_text("A weakness: nothing back")
    expect(page.locator("#steps-left")).to_have_text("0 steps left")
    pick(page, "Knitting, die 1", "d8")
    page.get_by_label("New ability").fill("Climb d8+d10")
    button(page, "Add ability").click()
    expect(page.get_by_text("Lark has too few steps left")).to_be_visible()
    assert Character.objects.get(name="Lark").rows.get(name="Knitting").value == "d6+d8"


def test_a_mistyped_row_is_renamed_or_removed_in_the_builder(page, table):
    table.gm.post("use_starter", starter="Starships")
    page.get_by_label("Name").fill("Lark")
    button(page, "Next").click()
    expect(page.locator('[data-name="Hull"] small')).to_have_text("As it starts")
    expect(button(page, "Remove Hull")).to_have_count(0)
    page.get_by_text("+ Something else").first.click()
    page.get_by_label("New ability").fill("Swmi d8+d10")
    button(page, "Add ability").click()
    page.get_by_label("Name of Swmi").fill("Swim")
    page.keyboard.press("Enter")
    expect(page.locator('[data-name="Swim"]')).to_contain_text("1 step up")
    assert faults(page, []) == []
    button(page, "Remove Swim").click()
    expect(page.locator("#steps-left")).to_have_text("4 steps left")
    assert not Character.objects.get(name="Lark").rows.filter(name__startswith="Sw").exists()


def test_a_portrait_can_be_chosen_with_the_name(page):
    Image.new("RGB", (60, 40), "teal").save(png := BytesIO(), "PNG")
    page.get_by_label("Name").fill("Lark")
    chosen = {"name": "me.png", "mimeType": "image/png", "buffer": png.getvalue()}
    page.get_by_label("Choose a portrait").set_input_files(chosen)
    expect(page.locator("#crop-picture")).to_be_visible()
    assert Character.objects.get(name="Lark").portrait_key


def test_taps_show_before_any_reply_and_a_refused_one_is_put_right(page, proxy, table):
    page.goto(table.player.url("builder", table.wren) + "?step=2")
    proxy.go_offline()
    pick(page, "Sailing, die 2", "d10")
    pick(page, "Stealth, die 1", "d10")
    expect(shown(page, "Stealth")).to_have_text(["10", "10"])
    expect(page.locator("#steps-left")).to_have_text("0 steps left")
    assert table.wren.rows.get(name="Stealth").value == "d8+d10"
    table.gm.post("edit_row", table.wren, table.wren.rows.get(name="Stealth"), field="value", value="2d6")
    proxy.treat_posts(SOUND)
    page.reload()
    expect(page.locator("#refusals")).to_contain_text("“Stealth d10+d10” was not done")
    expect(shown(page, "Stealth")).to_have_text(["6", "6"])
    expect(shown(page, "Sailing")).to_have_text(["10", "10"])


def test_a_gm_is_asked_before_giving_up_the_role(visit, table):
    table.gm.post("change_role", table.player.seat, value="gm")
    page = visit(table.gm, table.gm.url("people"))
    page.evaluate("() => { window.confirm = (question) => { window.asked = question; return false; }; }")
    page.get_by_label("give up your role").click()
    button(page, "Become a player").click()
    assert "only another GM" in page.evaluate("asked")
    assert table.gm.seat.is_gm
    page.reload()
    page.get_by_label("give up your role").click()
    button(page, "Become a player").click()
    expect(page.locator("#invites")).to_have_count(0)
    assert table.gm.seat.role == "player"
