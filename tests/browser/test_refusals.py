"""A refusal reaches its person wherever they now are, with their text and a way back."""

from io import BytesIO

import pytest
from django.urls import reverse
from PIL import Image
from playwright.sync_api import expect

from tests.browser.actions import box, button, link, row, save, sent, show_part, write
from tests.browser.editing import typed_score
from tests.browser.proxy import Fate
from tests.scenes.playing import Play
from world.services import change_note

LONG = "c" * 201


@pytest.fixture
def editor(visit, proxy, table):
    page = visit(table.player, table.player.url("editor", table.wren), through=proxy, phone=True)
    expect(page.locator("#link")).to_have_text("Live")
    return page


def refusal(page):
    return page.locator("#refusals > p")


def notes(page):
    return page.locator("textarea#notes")


def stored_notes(table):
    table.wren.refresh_from_db()
    return table.wren.notes


@pytest.mark.parametrize("delay", [0, 1], ids=["refused before leaving", "refused after leaving"])
@pytest.mark.parametrize(
    ("label", "typed", "reason"),
    [
        ("Concept", LONG, "201 characters"),
        ("Name of Stealth", "Sailing", "Sailing"),
        ("New ability", "Climb d10", "d10"),
        ("Maximum of Health", "3", "maximum"),
    ],
    ids=["too long", "a name twice", "one die", "a low maximum"],
)
def test_a_refusal_follows_its_person_out_of_the_editor(editor, proxy, label, typed, reason, delay):
    proxy.treat_posts(Fate(request_delay=delay))
    show_part(editor, {"Concept": "About", "Maximum of Health": "Gear"}.get(label, "Rolls"))
    field = editor.get_by_label(label, exact=True)
    field.fill(typed)
    link(editor, "Done").click()
    expect(row(editor, "Stealth")).to_be_visible()
    expect(refusal(editor).locator("span")).to_contain_text(reason)
    expect(refusal(editor).locator("q")).to_have_text(typed)
    link(editor, "Go back to it").click()
    expect(field).to_have_value(typed)
    expect(field).to_be_visible()
    expect(editor.locator("field-error")).to_contain_text(reason)


def test_a_refusal_follows_its_person_through_the_builder_until_it_is_mended(visit, table):
    page = visit(table.player, table.player.url("builder", table.wren) + "?step=1", phone=True)
    page.get_by_label("Concept").fill(LONG)
    link(page, "Next").click()
    expect(refusal(page)).to_be_in_viewport(ratio=1)
    expect(link(page, "Try a first roll")).to_be_in_viewport(ratio=1)
    link(page, "Go back to it").click()
    expect(page.get_by_label("Concept")).to_have_value(LONG)
    save(page.get_by_label("Concept"), "Smuggler")
    link(page, "Next").click()
    expect(link(page, "Try a first roll")).to_be_visible()
    expect(refusal(page)).to_have_count(0)


def test_a_refused_summary_is_heard_on_the_next_page_and_can_be_discarded(visit, table):
    table.gm.post("start_session")
    page = visit(table.gm, table.gm.url("recap", 1))
    page.get_by_text("Write a summary").click()
    page.get_by_label("Summary").fill("s" * 30_000)
    link(page, "World").click()
    expect(refusal(page)).to_contain_text("“Summary” was not saved")
    button(page, "Discard").click()
    page.go_back()
    expect(page.get_by_label("Summary")).to_have_value("")
    expect(refusal(page)).to_have_count(0)


def test_two_peoples_lines_in_a_sheets_notes_merge(editor, table):
    show_part(editor, "About")
    save(notes(editor), "First\nLast")
    notes(editor).fill("First\nLast\nMine")
    table.gm.post("edit_character", table.wren, field="notes", value="Theirs\nFirst\nLast")
    notes(editor).blur()
    expect(notes(editor)).to_have_value("Theirs\nFirst\nLast\nMine")
    assert stored_notes(table) == "Theirs\nFirst\nLast\nMine"


def test_a_clash_far_out_of_view_has_a_notice_that_leads_to_both_texts(editor, proxy, table):
    show_part(editor, "About")
    save(notes(editor), "She owes ten")
    notes(editor).fill("She owes twenty")
    table.gm.post("edit_character", table.wren, field="notes", value="She owes nothing")
    proxy.treat_posts(Fate(request_delay=0.5))
    show_part(editor, "Rolls")
    expect(refusal(editor)).to_be_in_viewport(ratio=1)
    button(editor, "Show it").click()
    expect(notes(editor)).to_be_in_viewport()
    expect(notes(editor)).to_have_value("She owes nothing\nShe owes twenty")
    expect(refusal(editor)).to_have_count(0)
    button(editor, "Save both").click()
    sent(editor)
    assert stored_notes(table) == "She owes nothing\nShe owes twenty"


def test_text_in_an_item_that_is_removed_is_handed_back(editor, table):
    table.player.post("add_row", table.wren, kind="item", name="Rope")
    show_part(editor, "Gear")
    editor.get_by_role("textbox", name="Rope", exact=True).fill("Fifty feet of silk")
    table.gm.post("remove_row", table.wren, table.wren.rows.get(name="Rope"))
    expect(refusal(editor)).to_contain_text("no longer on the sheet")
    expect(refusal(editor).locator("q")).to_have_text("Fifty feet of silk")


def test_text_in_a_journal_that_is_made_private_is_handed_back(visit, table):
    table.other.post("add_note", title="Our log", text="Day one", audience="table")
    note = table.campaign.notes.get()
    page = visit(table.player, table.player.url("write_note", note))
    expect(page.locator("#link")).to_have_text("Live")
    page.get_by_label("Text", exact=True).fill("Day one\nDay two")
    table.other.do(change_note, key=note.key, audience="gm")
    button(page, "Save").click()
    expect(row(page, "Stealth")).to_be_visible()
    expect(refusal(page).locator("q")).to_have_text("Day one\nDay two")
    expect(refusal(page)).to_contain_text("no such note")
    expect(link(page, "Go back to it")).to_have_count(0)


def test_a_scale_set_offline_does_not_overwrite_the_gms(editor, proxy, table):
    might = table.wren.rows.get(name="Might")
    typed_score(editor, "Might")
    proxy.go_offline()
    editor.get_by_label("Scale", exact=True).select_option("D")
    table.gm.post("edit_row", table.wren, might, field="scale", value="C")
    proxy.mend()
    expect(editor.locator("field-error")).to_contain_text("changed this to “C”")
    expect(editor.get_by_label("Scale", exact=True)).to_have_value("C")
    assert table.wren.rows.get(name="Might").value == "3+h C"


def test_each_tab_keeps_its_own_draft(visit, table):
    first = visit(table.player, table.player.url("table"))
    box(first).fill("A long post")
    second = first.context.new_page()
    second.goto(first.url)
    second.wait_for_timeout(1000)  # Long enough to have taken it, if it were going to.
    expect(box(second)).to_have_value("")
    write(second, "A line")
    sent(second)
    first.reload()
    expect(box(first)).to_have_value("A long post")
    box(first).press("Enter")
    sent(first)
    second.reload()
    expect(second.locator("#feed")).to_contain_text("A long post")
    expect(box(second)).to_have_value("")


def test_a_refused_post_does_not_undo_the_whisper_that_was_chosen_since(visit, proxy, table):
    page = visit(table.player, table.player.url("table"), through=proxy)
    proxy.go_offline()
    write(page, "/shout Ahoy")
    page.get_by_label("Send to").select_option("gm")
    proxy.mend()
    expect(refusal(page).locator("q")).to_have_text("/shout Ahoy")
    expect(page.get_by_label("Send to")).to_have_value("gm")


def test_a_refused_post_that_is_then_made_a_whisper_stays_one(visit, table):
    page = visit(table.player, table.player.url("table"))
    write(page, "/shout I pocket the ring")
    expect(page.locator("#box field-error")).to_be_visible()
    page.get_by_label("Send to").select_option("gm")
    link(page, "World").click()
    link(page, "Table").click()
    expect(box(page)).to_have_value("/shout I pocket the ring")
    expect(page.get_by_label("Send to")).to_have_value("gm")


def test_two_texts_can_take_turns_in_the_box_and_neither_is_doubled(visit, proxy, table):
    page = visit(table.player, table.player.url("table"), through=proxy)
    proxy.go_offline()
    write(page, "/shout Ahoy")
    box(page).fill("Half typed")
    proxy.mend()
    for text, waits in [("/shout Ahoy", "Half typed"), ("Half typed", "/shout Ahoy")]:
        button(page, "Put it back").click()
        expect(box(page)).to_have_value(text)
        expect(refusal(page).locator("q")).to_have_text([waits])
    expect(page.locator("field-error")).to_have_count(0)


def test_a_change_that_two_tabs_both_send_is_refused_once(visit, table):
    page = visit(table.player, table.player.url("table"))
    other = page.context.new_page()
    other.goto(table.player.url("people"))
    page.context.set_offline(True)
    write(page, "/shout Ahoy")
    page.context.set_offline(False)
    sent(page)
    other.wait_for_timeout(500)
    expect(refusal(other)).to_have_count(1)


def test_a_closed_tabs_draft_opens_in_the_next(visit, table):
    first = visit(table.gm, table.gm.url("table"))
    first.get_by_label("Send to").select_option(label="To Pia")
    box(first).fill("You know that coat.")
    second = first.context.new_page()
    first.close()
    second.goto(table.gm.url("table"))
    expect(box(second)).to_have_value("You know that coat.")
    expect(second.get_by_label("Send to")).to_have_value(table.player.seat.key)


def test_signing_out_with_refused_text_asks_first(editor):
    show_part(editor, "About")
    save(editor.get_by_label("Concept", exact=True), LONG)
    expect(editor.locator("field-error")).to_be_visible()
    editor.goto(reverse("account"))
    questions = []
    editor.on("dialog", lambda dialog: questions.append(dialog.message))
    button(editor, "Sign out").click()
    expect(link(editor, "Sign in")).to_be_visible()
    assert questions == ["Some text that you typed has not been saved. Sign out and lose it?"]


def test_a_reload_during_an_upload_says_that_the_picture_was_not_added(visit, table):
    page = visit(table.player, table.player.url("table"))
    picture = BytesIO()
    Image.new("RGB", (40, 30), "teal").save(picture, "PNG")
    page.route("**/pictures", lambda route: None)
    file = {"name": "map.png", "mimeType": "image/png", "buffer": picture.getvalue()}
    page.get_by_label("Add a picture").set_input_files(file)
    expect(page.locator(".uploading")).to_be_visible()
    page.reload()
    expect(refusal(page)).to_contain_text("“map.png” was not added")


def test_a_dismissed_answer_is_not_offered_for_another_task(visit, table, load_dice):
    load_dice(1, 1, 1, 1)
    table.player.roll(table.wren, "Stealth", task="the vault")
    table.player.roll(table.wren, "Sailing", task="the reef")
    page = visit(table.player, table.player.url("table"))
    answer = page.get_by_label("What changed, in your own words")
    row(page, "Stealth").click()
    answer.fill("I oiled the hinges")
    button(page.locator("#result"), "Dismiss").click()
    row(page, "Sailing").click()
    expect(page.locator("#result")).to_contain_text("the reef")
    expect(answer).to_have_value("")


def test_picking_a_suggestion_empties_the_box_for_adding(visit, table):
    Play(table)
    table.npc("Brother Eel: Might 2")
    gm = visit(table.gm, table.gm.url("table"))
    line = gm.get_by_label("Find a character, or type some NPCs")
    button(gm, "Add").click()
    line.fill("Broth")
    gm.locator("#cast-choices").get_by_role("button", name="Brother Eel").click()
    expect(gm.locator("#cast")).to_contain_text("Brother Eel")
    button(gm, "Add").click()
    expect(gm.locator("#menu > [inert]")).to_have_count(0)
    expect(line).to_have_value("")


def test_odds_follow_a_choice_that_a_refusal_puts_back_on_another_visit(visit, table):
    page = visit(table.player, table.player.url("table"))
    dice = row(page, "Stealth").locator(".die")
    usual = dice.all_text_contents()
    page.locator("#attempt").get_by_label("Task").fill(LONG)
    page.locator("#extras > button").click()
    page.get_by_label("Larger die").first.select_option("-1")
    expect(dice).not_to_have_text(usual)
    page.keyboard.press("Escape")
    row(page, "Stealth").click()
    expect(page.locator("#attempt field-error")).to_be_visible()
    page.reload()
    expect(page.get_by_label("Larger die").first).to_have_value("-1")
    expect(dice).not_to_have_text(usual)
