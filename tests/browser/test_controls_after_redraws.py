"""A control does what it says now, and a choice stays made, however often the page has been redrawn."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.actions import ask_card, button, choose_clock, link, row, sent, start_turns
from tests.scenes.playing import Play
from world.services import change_note


@pytest.fixture
def play(table):
    return Play(table, "Wrecker x2: Blades 2d8, Health 5/5")


def at_table(visit, member, **options):
    page = visit(member, member.url("table"), **options)
    expect(page.locator("#link")).to_have_text("Live")
    return page


def posts_of(page):
    """The last part of each address that the page posts a change to."""
    posts = []

    def note(request):
        if request.method == "POST" and not request.url.endswith("/seen"):
            posts.append(request.url.rpartition("/")[2])

    page.on("request", note)
    return posts


def conditions_of(character):
    return list(character.rows.filter(kind="condition").values_list("name", flat=True))


def test_roll_for_order_in_the_menu_rolls_for_order_once_turns_have_started(visit, table, play):
    table.gm.post("add_condition", table.wren, name="Shaken")
    gm = at_table(visit, table.gm)
    start_turns(gm)
    expect(gm.locator("#round")).to_contain_text("Round 1")
    posts = posts_of(gm)
    button(gm, "Turn order").click()
    gm.locator("#menu").get_by_role("button", name="Stealth").click()
    sent(gm)
    assert posts == ["order"]
    assert table.campaign.scene == play.key
    assert conditions_of(table.wren) == ["Shaken"]


def test_a_button_in_the_place_of_another_does_only_what_it_says(visit, table, play):
    play("next_turn")
    gm = at_table(visit, table.gm)
    button(gm, "End scene").click()
    expect(button(gm, "Back")).to_have_count(0)
    posts = posts_of(gm)
    button(gm, "Start a scene").click()
    expect(gm.get_by_label("A new scene’s title")).to_be_visible()
    assert posts == []


def test_ending_a_scene_is_undone_from_its_notice(visit, table, play):
    table.gm.post("add_condition", table.wren, name="Shaken")
    gm = at_table(visit, table.gm)
    pia = at_table(visit, table.player, phone=True)
    button(gm, "End scene").click()
    expect(pia.locator("#sheet .states")).not_to_contain_text("Shaken")
    button(gm, "Undo").click()
    expect(pia.locator("#sheet .states")).to_contain_text("Shaken")
    expect(pia.locator("#banner")).to_contain_text("The False Light")
    expect(gm.locator("#cast")).to_contain_text("Wrecker 2")


def test_a_card_that_is_closed_or_redrawn_keeps_its_task_bonus_and_faces(visit, table, play):
    gm = at_table(visit, table.gm)
    card = ask_card(gm, "Stealth", further=True)
    card.get_by_label("Task").fill("the gate")
    card.get_by_label("Larger die").select_option("1")
    card.get_by_role("checkbox", name="Odo").uncheck()
    gm.keyboard.press("Escape")
    gm.locator("#terms [value='3']").click()
    play.add("Rat: Bite 2d6")
    expect(gm.locator("#cast")).to_contain_text("Rat")
    gm.wait_for_timeout(500)  # Or it would be taken for a double tap.
    button(ask_card(gm), "Ask Wren").click()
    expect(gm.locator("#feed > .asked")).to_contain_text("the gate")
    assert table.last.facts.chosen.in_words() == ["difficulty 2", "larger die +1"]
    expect(card.get_by_label("Task")).to_have_value("")


def test_the_clock_that_asks_fill_stays_chosen_over_a_visit_to_another_page(visit, table, play):
    table.gm.post("add_clock", name="Escape", segments=4)
    roll = table.player.roll(table.wren, "Stealth")
    gm = at_table(visit, table.gm)
    choose_clock(gm, "Escape")
    table.gm.post("add_clock", name="Alarm", segments=4)
    expect(gm.locator("#clock-choice option")).to_have_count(3)
    gm.goto(table.gm.url("entry", roll.seq))
    table.gm.post("void", roll.seq, reason="Too soon")
    link(gm, "Table").click()
    expect(gm.locator("#clock-choice :checked")).to_have_text("Escape")


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_until_the_script_has_come_a_row_plainly_takes_no_tap(visit, table, motion):
    page = visit(table.player, table.player.url("people"), phone=True, reduced_motion=motion)
    held = []
    page.route("**/built/twofold.js", lambda route: held.append(route))
    page.goto(table.player.url("table"), wait_until="commit")
    expect(row(page, "Stealth")).to_have_css("opacity", "0.5")
    expect(row(page, "Stealth")).to_have_css("pointer-events", "none")
    held[0].continue_()
    row(page, "Stealth").click()
    expect(page.locator("#result")).to_contain_text("Stealth")


def test_a_note_that_is_taken_back_leaves_the_handout_and_the_scenes_links(visit, table, play):
    table.gm.post("add_note", title="Gull Point", text="A ruined light.", audience="table")
    note = table.campaign.notes.get()
    play("edit_scene", field="words", value="Wreckers hold [[Gull Point]].")
    pia = at_table(visit, table.player)
    table.gm.post("show_note", note)
    expect(pia.locator("#shown")).to_contain_text("A ruined light.")
    expect(link(pia.locator("#banner"), "Gull Point")).to_be_visible()
    table.gm.do(change_note, key=note.key, audience="gm")
    expect(pia.locator("#shown")).not_to_contain_text("A ruined light.")
    expect(pia.locator("#banner a.link")).to_have_count(0)


def test_the_feed_follows_a_new_name_and_a_link_that_has_been_hidden(visit, table):
    table.gm.post("add_note", title="Gull Point", text="A ruined light.", audience="table")
    table.other.post("say", text="Meet me at [[Gull Point]].")
    pia = at_table(visit, table.player)
    post = pia.locator("#feed > .say")
    expect(post.locator("a.link")).to_have_count(1)
    table.gm.do(change_note, key=table.campaign.notes.get().key, audience="gm")
    expect(post.locator("a.link")).to_have_count(0)
    table.other.client.post(reverse("change_name"), {"username": "Ottoline"})
    expect(post).to_contain_text("Ottoline")
