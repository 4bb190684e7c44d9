"""Nothing covers a pop-up, or a control that waits for a tap."""

import pytest
from playwright.sync_api import expect

from tests.browser.actions import box, button, link, row
from tests.scenes.playing import Play
from world.services import add_note

COVERED = """(elements) => elements.filter((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return !element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}).map((element) => element.textContent.trim())"""


def assert_uncovered(controls):
    shown = controls.locator("visible=true")
    expect(shown.first).to_be_visible()
    controls.page.wait_for_timeout(500)  # A button that has only just come takes no taps yet.
    assert shown.evaluate_all(COVERED) == []


def overlap(one, other):
    a = one.bounding_box()
    b = other.bounding_box()
    sides = (("x", "width"), ("y", "height"))
    return all(a[start] < b[start] + b[size] and b[start] < a[start] + a[size] for start, size in sides)


def test_the_face_and_find_open_over_the_banner(visit, table):
    Play(table)
    gm = visit(table.gm, table.gm.url("table"))
    gm.locator("#me > button").click()
    assert_uncovered(gm.locator("#me-menu a"))
    gm.keyboard.press("Escape")
    gm.set_viewport_size({"width": 900, "height": 700})
    gm.get_by_label("Find anything").fill("Wren")
    assert_uncovered(gm.locator("#found a"))


@pytest.mark.parametrize("pane", ["story", "sheet"])
def test_a_handout_leaves_a_call_in_reach_and_goes_with_its_scene(visit, table, pane):
    play = Play(table)
    table.gm.post("add_note", title="The chart", text="A long coast.\n\n" * 40, audience="table")
    pia = visit(table.player, f"{table.player.url('table')}#{pane}", phone=True)
    expect(pia.locator("#link")).to_have_text("Live")
    table.gm.post("show_note", table.campaign.notes.get())
    expect(pia.locator("#shown")).to_contain_text("The chart")
    table.gm.post("ask", character=table.wren.key, rating="Stealth", audience="table")
    assert_uncovered(button(pia, "Roll Stealth"))
    assert_uncovered(pia.locator("#shown :is(a, button)"))
    play("end_scene")
    expect(pia.locator("#shown")).to_be_empty()


@pytest.mark.parametrize("height", [568, 740])
def test_calls_a_result_and_a_handout_leave_room_for_the_sheet_and_the_box(visit, table, height):
    Play(table)
    table.gm.post("add_note", title="The chart", text="A long coast.\n\n" * 40, audience="table")
    pia = visit(table.player, table.player.url("table"), viewport={"width": 360, "height": height})
    row(pia, "Sailing").click()
    table.gm.post("show_note", table.campaign.notes.get())
    for rating in ("Stealth", "Notice"):
        table.gm.post("ask", character=table.wren.key, rating=rating, audience="table")
    expect(pia.locator("#calls > .own")).to_have_count(2)
    assert pia.locator("#rise").bounding_box()["y"] - pia.locator("#sheet").bounding_box()["y"] >= 60
    assert_uncovered(pia.locator("#shown button"))
    link(pia, "Story").click()
    assert not overlap(button(pia, "Send"), pia.locator("#notices"))
    assert not overlap(pia.locator("#shown button"), link(pia, "World"))


def test_the_banners_buttons_leave_its_title_clear_beside_an_npcs_sheet(visit, table):
    play = Play(table, "Captain: Blades 2d10")
    gm = visit(table.gm, table.gm.url("sheet", play.character("Captain")))
    assert not overlap(gm.locator("#banner .title h2"), gm.locator("#banner .tools"))


@pytest.mark.parametrize("phone", [False, True])
def test_suggestions_leave_send_in_reach(visit, table, phone):
    page = visit(table.player, table.player.url("table") + "#story", phone=phone)
    box(page).press_sequentially("Over to you, @Od")
    expect(page.locator("#suggestions")).to_be_visible()
    assert not overlap(page.locator("#suggestions"), button(page, "Send"))


def test_suggestions_leave_a_notes_own_button_in_reach(visit, table):
    for number in range(8):
        table.gm.do(add_note, title=f"Cove {number}", body="", audience="table")
    page = visit(table.player, table.player.url("new_note"), viewport={"width": 360, "height": 740})
    page.get_by_label("Text", exact=True).press_sequentially("[[")
    expect(page.get_by_role("option", name="Cove 0")).to_be_visible()
    assert not overlap(page.locator("#suggestions"), button(page, "Add the note"))
    page.keyboard.press("ArrowUp")
    expect(page.locator("#suggestions [aria-selected=true]")).to_be_in_viewport(ratio=0.9)


def test_the_smallest_phone_shows_who_is_speaking(visit, table):
    page = visit(table.player, table.player.url("table") + "#story", viewport={"width": 320, "height": 568})
    room, needed = page.get_by_label("Write as").evaluate(
        """(select) => {
            const { font, paddingLeft, paddingRight } = getComputedStyle(select);
            const pen = Object.assign(document.createElement("canvas").getContext("2d"), { font });
            const room = select.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
            return [room, pen.measureText("As Wren").width];
        }"""
    )
    assert room + 1 >= needed


@pytest.mark.parametrize("who", ["player", "gm"])
def test_a_phones_tabs_stand_still_from_page_to_page(visit, table, who):
    member = getattr(table, who)
    page = visit(member, member.url("table"), phone=True)

    def places():
        return [link(page, name).bounding_box() for name in ("Sheet", "Scene", "Story", "World")]

    at_the_table = places()
    page.goto(member.url("editor", table.wren))
    assert places() == at_the_table


def test_a_call_stands_clear_of_a_task_that_was_refused(visit, table):
    pia = visit(table.player, table.player.url("table"), phone=True)
    pia.locator("#attempt").get_by_label("Task").fill("c" * 201)
    row(pia, "Stealth").click()
    expect(pia.locator("#attempt field-error")).to_be_visible()
    table.gm.post("ask", character=table.wren.key, rating="Stealth", audience="table")
    expect(button(pia, "Roll Stealth")).to_be_visible()
    assert_uncovered(pia.locator("#attempt").get_by_label("Task"))


@pytest.mark.parametrize("phone", [False, True])
def test_the_first_trackers_name_is_shown_whole(visit, table, phone):
    play = Play(table, "Heron: Sailing 2d10, Timbers 12/12")
    heron = play.character("Heron")
    play("end_scene")  # The sheet is then at its widest.
    gm = visit(table.gm, table.gm.url("sheet", heron) + "#sheet", phone=phone)
    name = gm.locator("#sheet header .gauge > :first-child")
    expect(name).to_have_text("Timbers")
    assert name.evaluate("(name) => name.scrollWidth - name.clientWidth") == 0


def test_a_phones_offline_light_stays_within_the_banner(visit, table):
    Play(table)
    gm = visit(table.gm, table.gm.url("table"), phone=True)
    expect(gm.locator("#link")).to_have_text("Live")
    gm.context.set_offline(True)
    light = gm.locator("#link", has_text="Offline")
    expect(light).to_be_visible()
    assert not any(overlap(light, gm.locator(part)) for part in ("#scene", "#banner .tools"))
