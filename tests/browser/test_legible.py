"""Words and marks have room to be read, on a phone and in the dark."""

from io import BytesIO

from PIL import Image
from playwright.sync_api import expect

from tests.browser.actions import button, link, row
from tests.browser.test_nothing_covered import overlap
from tests.routes import Furnished
from world.services import add_note

LINES = """(element) => {
    const range = new Range();
    range.selectNodeContents(element);
    return new Set([...range.getClientRects()].map((line) => line.top)).size;
}"""
CLIPPED = """(selects) => selects.filter((select) => {
    const { font, paddingLeft, paddingRight } = getComputedStyle(select);
    const pen = Object.assign(document.createElement("canvas").getContext("2d"), { font });
    const room = select.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
    return pen.measureText(select.selectedOptions[0].text).width > room;
}).map((select) => select.name)"""


def test_a_notes_buttons_leave_its_title_whole(visit, table):
    note = table.gm.do(add_note, title="Captain Vhey", body="He darns his own coat.")
    page = visit(table.gm, table.gm.url("note", note), phone=True)
    assert page.locator("#note h1").evaluate(LINES) == 1


def test_a_rolls_options_show_what_is_chosen(visit, table):
    page = visit(table.player, table.player.url("table"), phone=True)
    button(page, "Options for this roll only").click()
    expect(page.get_by_label("Smaller die")).to_be_visible()
    assert page.locator("#extras select").evaluate_all(CLIPPED) == []


def test_the_last_rolls_reason_has_the_cards_width_and_its_buttons_stand_clear(visit, table):
    page = visit(table.player, table.player.url("table"), phone=True)
    page.get_by_label("Task").first.fill("hold the boat steady against the tide")
    row(page, "Sailing").click()
    card = page.locator("#result > [data-seq]")
    assert card.locator(".verdict small").bounding_box()["width"] > 240
    for neighbour in ("header .grow", ".why"):
        assert not overlap(card.locator(neighbour), button(card, "Dismiss"))


def test_who_knows_marks_stand_under_their_faces(visit, table):
    table.gm.do(add_note, title="The cuff", body="Lamp oil.", tags=["Clues"])
    page = visit(table.gm, table.gm.url("who_knows"))
    # Elsewhere the mark is pinned to the corner of a face.
    position = "button => getComputedStyle(button, '::after').position"
    assert page.locator("#grid .telling").first.evaluate(position) == "static"


def test_the_option_that_lets_phones_in_is_never_broken(visit, table):
    page = visit(table.gm, table.gm.url("people"), phone=True)
    page.locator("main").evaluate("main => main.innerHTML = '<p class=notice>With <code>--lan</code></p>'")
    for width in range(320, 80, -4):
        page.locator("main .notice").evaluate("(notice, width) => notice.style.width = `${width}px`", width)
        assert page.locator("main code").evaluate(LINES) == 1


def test_done_stands_beside_the_name_in_a_phones_editor(visit, table):
    page = visit(table.player, table.player.url("editor", table.wren), phone=True)
    name = page.locator("main h1").bounding_box()
    assert link(page, "Done").bounding_box()["y"] < name["y"] + name["height"]


def test_an_empty_storys_hint_has_the_storys_width(visit, table):
    page = visit(table.gm, table.gm.url("table") + "#story", phone=True)
    page.locator("#feed").evaluate("feed => feed.replaceChildren()")
    assert (
        page.locator("#feed").evaluate("feed => parseFloat(getComputedStyle(feed, '::before').width)") > 320
    )


def test_a_menu_has_a_light_edge_in_the_dark(visit, table):
    page = visit(table.gm, table.gm.url("table"), color_scheme="dark", reduced_motion="reduce")
    page.locator("#me > button").click()
    expect(page.locator("#me-menu a").first).to_be_visible()
    menu = page.locator("#me-menu").bounding_box()
    across = {"x": menu["x"] - 4, "y": menu["y"] + 30, "width": 8, "height": 1}
    darkest, lightest = Image.open(BytesIO(page.screenshot(clip=across))).convert("L").getextrema()
    assert lightest - darkest > 40


def test_a_players_turn_is_told_whole_beside_a_map(visit, table):
    Furnished(table)
    page = visit(table.player, table.player.url("table"), viewport={"width": 1280, "height": 800})
    told = page.locator("#banner").get_by_role("heading", name="You’re up")
    assert told.evaluate("heading => heading.scrollWidth <= heading.clientWidth")
