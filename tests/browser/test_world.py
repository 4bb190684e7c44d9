import random
import re

from playwright.sync_api import expect

from common.secret_blocks import secrets_in
from tests.browser.actions import button, link
from tests.samples import CHART
from world import services

TYPE_AT_ONCE = (
    "(field, text) => { field.value = text; field.dispatchEvent(new Event('input', {bubbles: true})) }"
)


def begin(page, title, tag):
    link(page, "New").click()
    page.get_by_label("Title").fill(title)
    button(page, tag).click()
    return page.get_by_label("Text", exact=True)


def add(page, title):
    button(page, "Add the note").click()
    expect(page.locator("#note h1")).to_have_text(title)


def test_a_gm_preps_a_mystery_tells_a_clue_shows_a_map_and_rolls_a_rumour(table, visit, load_dice):
    gm = visit(table.gm, table.gm.url("notes"))
    pia = visit(table.player, table.player.url("history"), phone=True)
    otto = visit(table.other, table.other.url("table"))

    text = begin(gm, "The harbour", "Places")
    gm.locator("#note-editor [data-pick]").set_input_files(CHART)
    expect(text).to_have_value(re.compile("picture:"))
    text.press_sequentially("\n\nHome of [[wr")
    expect(gm.get_by_role("option", name="Wren")).to_be_visible()
    text.press("Enter")
    text.press_sequentially(". Someone lost [[the grey coat]].\n\nThe sergeant did it")
    button(gm, "Secret").click()
    button(gm, "Preview").click()
    expect(gm.locator("#preview .secret")).to_contain_text("The sergeant did it")
    add(gm, "The harbour")
    harbour = gm.url

    gm.get_by_label("Make a note for the grey coat").click()
    expect(gm.get_by_label("Title")).to_have_value("the grey coat")
    button(gm, "Clues").click()
    text.fill("It smells of lamp oil.")
    add(gm, "the grey coat")
    expect(gm.locator("#mentioned")).to_contain_text("The harbour")
    button(gm, "Wren knows").click()
    button(gm, "Show").click()
    expect(pia.locator("#shown")).to_contain_text("lamp oil")
    button(pia, "Close").click()
    gm.get_by_label("More of the world").click()
    link(gm, "Who knows which clue").click()
    expect(button(gm, "Wren knows the grey coat")).to_have_attribute("aria-pressed", "true")
    expect(button(gm, "Odo knows the grey coat")).to_have_attribute("aria-pressed", "false")
    expect(otto.locator("#shown")).to_be_empty()

    gm.goto(harbour)
    button(gm, "Show everyone").click()
    for page, links in ((pia, 2), (otto, 1)):
        expect(page.locator("#shown img")).to_have_js_property("naturalWidth", 1200)
        expect(page.locator("#shown a.link")).to_have_count(links)
        assert "sergeant" not in page.content()
    button(otto, "Close").click()

    begin(gm, "Rumours", "Tables").fill("The goat has left\nThe light has moved")
    text.press("Control+a")
    button(gm, "Numbers").click()
    gm.get_by_label("Everyone").check()
    add(gm, "Rumours")
    load_dice(2)
    gm.get_by_role("button", name="Roll d2").click()
    expect(otto.locator("#feed")).to_contain_text("The light has moved")


def test_two_writers_lose_nothing_even_across_a_reload(table, visit):
    note = table.player.do(services.add_note, title="Journal", body="One\n\nTwo", audience="table")
    page = visit(table.player, table.player.url("write_note", note), phone=True)
    text = page.get_by_label("Text", exact=True)
    text.fill("Mine\n\nTwo")
    table.other.post("save_note", note, text="Theirs\n\nSecond")
    page.reload()
    expect(text).to_have_value("Mine\n\nTwo")
    button(page, "Save").click()
    expect(page.get_by_text("Someone else changed the same lines")).to_be_visible()
    expect(text).to_have_value("Theirs\nMine\n\nSecond")
    text.fill("Theirs and mine\n\nSecond")
    button(page, "Save").click()
    expect(page.locator("#note")).to_contain_text("Theirs and mine")
    link(page, "Earlier versions").click()
    button(page, "Restore this version").click()
    expect(link(page, "Edit")).to_be_visible()
    assert table.campaign.notes.get().text == "Theirs\n\nSecond"


def test_a_sheet_says_what_mentions_it_and_the_list_filters_as_you_type(table, visit):
    for title in ("Mill", "Harbour"):
        table.gm.do(services.add_note, title=title, body="[[Wren]]", audience="table")
    page = visit(table.player, table.player.url("sheet", table.wren))
    page.get_by_text("In the world and the story").click()
    page.locator(".mentions").get_by_role("link", name="Mill").click()
    page.locator("#prep-contents > button").click()
    page.get_by_role("link", name="Go to its page").click()
    page.get_by_label("Filter notes").fill("harb")
    expect(page.locator("#shelves li")).to_have_text(["Harbour"])


def paste(field, words):
    """Through the real clipboard, by way of the field itself."""
    before = field.input_value()
    field.fill(words)
    field.press("Control+a")
    field.press("Control+x")
    field.fill(before)
    field.press("Control+v")


def test_a_paste_into_a_secret_is_all_secret_and_the_editor_shows_where_it_ends(table, visit):
    note = table.gm.do(services.add_note, title="Quay", body="Open", audience="table")
    page = visit(table.gm, table.gm.url("write_note", note))
    text = page.get_by_label("Text", exact=True)
    text.fill("Open\n\n")
    button(page, "Secret").click()
    paste(text, "One\n\n# Two")
    text.press_sequentially("\n\nOpen again")
    expect(page.locator(".outlined")).to_have_attribute("data-copy", "> [!secret]\n> One\n> \n> # Two\n")
    button(page, "Save").click()
    expect(page.locator("#note .secret")).to_contain_text("Two")
    assert table.campaign.notes.get().text_for(table.player.seat) == "Open\n\nOpen again"


def test_the_editor_outlines_exactly_the_lines_that_the_server_keeps_secret(table, visit):
    luck = random.Random(1)
    starts = ["", "", "> ", ">", "> > ", "- ", "  ", "  > ", "- > ", "1. > ", "# "]
    lines = [
        luck.choice(starts) + luck.choice(["", "a", "b", "[!secret]", "[! Secret]-"]) for _ in range(1000)
    ]
    page = visit(table.gm, table.gm.url("new_note"))
    typed = "\n".join(lines)
    page.get_by_label("Text", exact=True).evaluate(TYPE_AT_ONCE, typed)
    outlined = page.locator(".outlined").evaluate_all("all => all.map(each => each.dataset.copy).join('')")
    assert outlined == "".join(f"{secret}\n" for secret in secrets_in(typed))
