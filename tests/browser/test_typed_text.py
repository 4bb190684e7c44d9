"""Nothing that is typed is lost."""

import pytest
from playwright.sync_api import expect

from tests.browser.actions import button, link, risen, row, sent, set_hidden
from tests.browser.engines import eventually


@pytest.fixture
def editor(visit, table):
    return visit(table.player, table.player.url("editor", table.wren))


def notes(page):
    return page.locator("textarea#notes")


def stored_notes(table):
    table.wren.refresh_from_db()
    return table.wren.notes


def test_a_new_note_is_a_draft_until_it_is_added(visit, table):
    page = visit(table.gm, table.gm.url("new_note"))
    title = page.locator("#note-editor [name=title]")
    text = page.locator("#note-editor textarea")
    title.fill("Plans")
    text.fill("The duke is lying")
    link(page, "Characters").click()
    link(page, "World").click()
    link(page, "New").click()
    expect(text).to_have_value("The duke is lying")
    button(page, "Add the note").click()
    expect(page.locator("#note")).to_contain_text("The duke is lying")
    link(page, "New").click()
    expect(text).to_have_value("")


@pytest.mark.parametrize("leave", ["back", "close", "hide"])
def test_a_field_in_focus_is_saved_when_its_page_goes(editor, table, leave):
    notes(editor).press_sequentially("Last words")
    {"back": editor.go_back, "close": editor.close, "hide": lambda: set_hidden(editor, True)}[leave]()
    assert eventually(lambda: stored_notes(table)) == "Last words"


def test_pauses_save_seldom_and_leave_the_typing_alone(editor, table):
    editor.clock.install()
    editor.reload()
    before = table.campaign.entries.count()
    for word in ("One ", "two ", "three\n"):
        notes(editor).press_sequentially(word)
        editor.clock.fast_forward(2500)
        sent(editor)
        editor.wait_for_timeout(300)
    assert (stored_notes(table), table.campaign.entries.count()) == ("One", before + 1)
    editor.clock.fast_forward(30_000)
    sent(editor)
    assert stored_notes(table) == "One two three"
    expect(notes(editor)).to_have_value("One two three\n")


def test_a_draft_does_not_overwrite_what_someone_has_written_since(editor, table):
    concept = editor.get_by_label("Concept", exact=True)
    concept.fill("Mine")
    table.gm.post("edit_character", table.wren, field="concept", value="Theirs")
    for _ in range(2):
        editor.reload()
        expect(editor.locator("field-error")).to_contain_text("changed this to “Theirs”")
        expect(concept).to_have_value("Mine")
    table.wren.refresh_from_db()
    assert table.wren.concept == "Theirs"
    button(editor, "Take theirs").click()
    editor.reload()
    expect(concept).to_have_value("Theirs")


def test_a_heading_is_saved_whole_though_its_first_row_moves(editor, table):
    stealth, sailing = (table.wren.rows.get(name=name) for name in ("Stealth", "Sailing"))
    for ability in (stealth, sailing):
        table.player.post("edit_row", table.wren, ability, field="heading", value="Skills")
    editor.reload()
    editor.get_by_label("Heading Skills").fill("Dark ")
    table.gm.post("move_row", table.wren, stealth, to="down")
    expect(editor.locator("#ability-rows .name").first).to_have_value("Sailing")
    editor.keyboard.type("arts\n")
    sent(editor)
    assert set(table.wren.rows.filter(kind="ability").values_list("heading", flat=True)) == {"Dark arts"}


def test_an_answer_to_what_has_changed_outlasts_another_roll(visit, table, load_dice):
    load_dice(1, 1, 5, 5, 6, 6)
    table.player.roll(table.wren, "Stealth", task="the vault")
    page = visit(table.player, table.player.url("table"), phone=True)
    page.get_by_label("Task").first.fill("the vault")
    row(page, "Stealth").click()
    answer = page.get_by_label("What changed, in your own words")
    answer.fill("I oiled the ")
    table.gm.roll(table.wren, "Sailing")
    expect(page.locator("#announcer")).to_contain_text("Sailing")
    page.keyboard.type("hinges\n")
    expect(risen(page)).to_contain_text("I oiled the hinges")
    expect(page.get_by_label("Task").first).to_have_value("")


def test_a_question_that_the_next_roll_replaces_leaves_word(visit, proxy, table, load_dice):
    load_dice(1, 1, 5, 5)
    table.player.roll(table.wren, "Stealth", task="the vault")
    page = visit(table.player, table.player.url("table"), through=proxy)
    proxy.go_offline()
    row(page, "Stealth").click()
    row(page, "Sailing").click()
    proxy.mend()
    expect(page.locator("#alert")).to_contain_text("“Stealth” was not rolled")


def test_undo_is_offered_across_a_redirect(visit, table):
    table.gm.post("add_note", title="Plans", text="The duke is lying", audience="gm")
    note = table.campaign.notes.get()
    page = visit(table.gm, table.gm.url("note", note))

    def remove_and_redirect(route):
        offer = table.gm.post("remove_note", note)["HX-Trigger"]
        route.fulfill(headers={"HX-Trigger": offer, "HX-Redirect": table.gm.url("party")})

    page.route("**" + table.gm.url("remove_note", note), remove_and_redirect)
    button(page, "Remove the note").click()
    expect(page.get_by_role("heading", name="Characters")).to_be_visible()
    button(page, "Undo").click()
    sent(page)
    assert table.campaign.notes.get().text == "The duke is lying"
