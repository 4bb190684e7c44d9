"""The GM asks for rolls on one card, and speaks as whoever is tapped."""

from playwright.sync_api import expect

from tests.browser.actions import ask_card, box, button, newest, sent, write
from tests.browser.test_every_page import faults
from tests.browser.test_instant import at_table, requests_of
from tests.scenes.playing import Play

ADD_BUTTON = """(cast, data) => {
  const prep = Object.assign(document.createElement("button"), {type: "button", textContent: "Prep"});
  Object.assign(prep.dataset, data);
  cast.replaceChildren(prep);
}"""


def press_one_with(gm, **data):
    gm.locator("#cast").evaluate(ADD_BUTTON, {"ask": "", **data})
    button(gm, "Prep").click()


def test_the_odds_follow_at_once_and_a_button_fills_the_card_in(visit, table):
    Play(table)
    gm = at_table(visit, table.gm)
    made = requests_of(gm)
    card = ask_card(gm, "Stealth")
    odds = card.locator(".chance")
    expect(odds).to_have_text(["55%", "50%"])
    gm.keyboard.press("Tab")
    gm.keyboard.press("3")
    expect(odds).to_have_text(["43%", "38%"])
    card.get_by_label("What to roll", exact=True).select_option(label="Might")
    expect(odds).to_have_text(["3–7", "3–6"])
    for target, chances in (("5", ["69%", "50%"]), ("1", ["100%", "100%"]), ("99", ["0%", "0%"])):
        card.get_by_label("Target", exact=True).fill(target)
        expect(odds).to_have_text(chances)
    gm.keyboard.press("Escape")

    press_one_with(gm, rating="haggle", difficulty="4", task="the toll")
    assert made == []
    button(card, "Ask both").click()
    expect(card).to_be_hidden()
    assert table.last.facts.sentence({}) == "asked for haggle (difficulty 4) from Wren and Odo"
    assert table.last.words["task"] == "the toll"
    assert table.campaign.difficulty == 2

    press_one_with(gm, rating="guns", target="8 C")
    expect(odds).to_have_text(["–", "89%"])
    button(card, "Ask Odo").click()
    expect(card).to_be_hidden()
    assert table.last.facts.sentence({}) == "asked for Guns (target 8 C) from Odo"
    assert table.last.words.get("task", "") == ""


def test_a_refusal_stays_in_the_card_which_is_accessible_on_a_phone(visit, table):
    gm = at_table(visit, table.gm, phone=True, has_touch=True, reduced_motion="reduce")
    card = ask_card(gm, "Might", further=True)
    card.get_by_label("Target", exact=True).fill("lots")
    button(card, "Ask both").click()
    expect(card.locator("field-error")).to_be_in_viewport()
    assert faults(gm, []) == []


def test_an_npc_is_revealed_and_spoken_as_in_two_taps_until_the_next_scene(visit, table):
    table.npc("Vhey: Bluff 2d10")
    table.npc("Keeper: Lore 2d10")
    Play(table, "Vhey")
    gm = at_table(visit, table.gm)
    button(gm, "Vhey").click()
    button(gm, "Show and speak as them").click()
    expect(box(gm)).to_be_focused()
    write(gm, "Rough night.")
    expect(newest(gm)).to_contain_text("Rough night.")
    assert (table.last.facts.character_name, table.last.audience) == ("Vhey", "table")

    speaker = gm.get_by_label("Write as").locator(":checked")
    table.gm.post("new_scene", title="The Reef")
    expect(speaker).to_have_text("As the GM")
    gm.get_by_label("Write as").select_option(label="As Keeper (hidden)")
    box(gm).fill("Who is there?")
    button(gm, "Show their name and face").click()
    sent(gm)
    expect(speaker).to_have_text("As Keeper")
    table.gm.post("new_scene", title="The Stair")
    expect(gm.locator("#banner")).to_contain_text("The Stair")
    expect(speaker).to_have_text("As Keeper")
    box(gm).press("Enter")
    expect(speaker).to_have_text("As the GM")
    assert (table.last.facts.character_name, table.last.audience) == ("Keeper", "table")


def test_a_hidden_speaker_is_shown_before_anything_is_written(table, visit):
    table.npc("Keeper")
    gm = visit(table.gm, table.gm.url("table"))
    gm.get_by_label("Write as").select_option(label="As Keeper (hidden)")
    button(gm, "Show their name and face").click()
    expect(gm.get_by_label("Write as").locator(":checked")).to_have_text("As Keeper")


def test_the_last_call_can_be_brought_back(visit, table):
    Play(table)
    gm = at_table(visit, table.gm)
    press_one_with(gm, rating="Haggle", difficulty="4", task="the toll", who=table.odo.key)
    button(gm, "Roll for them").click()
    sent(gm)
    card = ask_card(gm, "Stealth")
    button(card, "As last time").click()
    button(card, "Ask Odo").click()
    sent(gm)
    assert table.last.facts.sentence({}) == "asked for Haggle (difficulty 4) from Odo"
    assert table.last.words["task"] == "the toll"


def test_one_tap_leaves_only_one_of_three_to_be_asked(visit, table):
    table.player.post("new_character", name="Pell")
    gm = at_table(visit, table.gm, phone=True, has_touch=True, reduced_motion="reduce")
    card = ask_card(gm, "Stealth")
    expect(button(card, "Ask all three")).to_be_in_viewport(ratio=1)
    button(card, "Only Odo").tap()
    button(card, "Ask Odo").tap()
    expect(card).to_be_hidden()
    assert table.last.facts.sentence({}) == "asked for Stealth (difficulty 2) from Odo"
