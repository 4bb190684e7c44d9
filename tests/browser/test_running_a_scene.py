"""A GM, three phones and a screen play whole scenes, and the GM never leaves the table."""

import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from campaigns.models import Seat
from tests.browser.actions import (
    add_a_clock,
    ask_card,
    box,
    button,
    choose_clock,
    link,
    risen,
    row,
    sent,
    start_turns,
)

LAPTOP = {"width": 1366, "height": 768}
PHONE = {"width": 390, "height": 844}
COUNT_TAPS = "addEventListener('pointerdown', () => (window.taps = (window.taps ?? 0) + 1), true)"


class Rules:
    """What differs between a game of 2dX and one of d2."""

    def __init__(self, name, load_dice):
        self.is_2dx = name == "2dX"
        self.load_dice = load_dice
        self.rating, self.value = ("Blades", "2d8") if self.is_2dx else ("Might", "3")

    def will_roll(self, *successes):
        if self.is_2dx:
            self.load_dice(*(face for good in successes for face in ((6, 6) if good else (4, 4))))
        else:
            self.load_dice(coins=[0b111 if good else 0 for good in successes])

    def set_terms(self, gm, phones):
        """Every phone follows, and so do its odds."""
        if self.is_2dx:
            gm.get_by_role("radiogroup", name="Difficulty for the table").get_by_text("3").click()
        else:
            gm.get_by_role("textbox", name="Target").fill("5")
            gm.keyboard.press("Enter")
        for phone in phones:
            expect(row(phone, self.rating)).to_contain_text("38%" if self.is_2dx else re.compile(r"(50|69)%"))


@pytest.fixture(params=["2dX", "d2"])
def rules(request, load_dice):
    return Rules(request.param, load_dice)


@pytest.fixture
def players(table):
    Seat.objects.filter(pk=table.spectator.seat.pk).update(role="player")
    table.spectator.make("Zoë: Blades 2d8, Might 3, Health 6/6")
    table.player.post("add_row", table.wren, kind="ability", name="Blades")
    table.other.post("add_row", table.odo, kind="ability", name="Blades")
    return table.player, table.other, table.spectator


def member(page, name):
    return page.get_by_role("listitem", name=name, exact=True)


def choose(gm, name, action):
    button(member(gm, name), name).click()
    button(gm.locator("#menu"), action).click()
    sent(gm)


@contextmanager
def in_taps(page, count):
    page.evaluate("window.taps = 0")
    yield
    assert page.evaluate("window.taps") == count


def start_scene(gm, title):
    gm.get_by_role("button", name=re.compile("^(Start a scene|Scenes)$")).click()
    gm.get_by_label("A new scene’s title").fill(title)
    gm.keyboard.press("Enter")
    expect(gm.locator("#banner")).to_contain_text(title)


def add(gm, line):
    button(gm, "Add").click()
    expect(gm.locator("#menu [name=line]")).to_be_focused()
    gm.keyboard.insert_text(line)
    gm.keyboard.press("Enter")
    expect(gm.locator("#menu")).to_be_hidden()


def press_next(gm, then):
    gm.get_by_role("button", name=re.compile("^Next")).click()
    expect(gm.locator("#round")).to_contain_text(then)


def answer(gm, phone, name, rules, succeeds):
    with in_taps(gm, 1):
        member(gm, name).get_by_role("button", name=f"Ask {rules.rating}").click()
    rules.will_roll(succeeds)
    button(phone, f"Roll {rules.rating}").click()
    expect(risen(phone)).to_contain_text("Success" if succeeds else "Failure")


def end_turn(phone):
    expect(phone).to_have_title(re.compile("You’re up"))
    expect(phone.locator("#banner")).to_contain_text("You’re up")
    button(phone, "End turn").click()
    expect(button(phone, "End turn")).to_have_count(0)


def fight(gm, phones, screen, rules):
    pia, otto, sam = phones
    rules.set_terms(gm, phones)
    with in_taps(gm, 1):
        add(gm, f"Wrecker ×5: {rules.rating} {rules.value}, Health 9/9")
    expect(pia.locator(".member")).to_have_count(8)
    expect(pia.locator("#cast")).not_to_contain_text("9 / 9")
    for seen in (*gm.locator(".member").all(), gm.locator("#feed"), box(gm)):
        expect(seen).to_be_in_viewport(ratio=1)
    assert gm.evaluate("document.documentElement.scrollHeight") == LAPTOP["height"]

    add(gm, f"Lookout: {rules.rating} {rules.value}, Health 4/4")
    choose(gm, "Lookout", "Nothing")
    rules.will_roll(*[True] * 3, *[False] * 6)
    with in_taps(gm, 2):
        button(gm, "Take turns").click()
        button(gm.locator("#menu"), rules.rating).click()
    expect(gm.locator("#round")).to_contain_text("Round 1 Wren is up")
    expect(member(gm, "Wren")).to_have_attribute("aria-current", "step")
    choose(gm, "Wrecker 1", "Act as a group")

    # Round 1. While the hidden lookout acts, the table sees round 2 begin.
    answer(gm, pia, "Wren", rules, succeeds=True)
    with in_taps(gm, 2):
        member(gm, "Wrecker 1").locator(".gauge").click()
        button(gm, "−7").click()
    expect(gm.get_by_label("Health of Wrecker 1", exact=True)).to_have_value("2")
    for phone in phones:
        end_turn(phone)
    expect(screen.locator("#order [aria-current]")).to_contain_text("Wrecker")
    rules.will_roll(True)
    with in_taps(gm, 1):
        member(gm, "Wrecker 2").get_by_role("button", name=rules.rating).click()
    expect(screen.locator("#thrown")).to_contain_text("Wrecker 2")
    member(gm, "Wren").locator(".gauge").click()
    button(gm, "−3").click()
    expect(pia.get_by_label("Health", exact=True)).to_have_value("4")
    press_next(gm, "Lookout is up")
    for page in (pia, screen):
        assert "Lookout is up" not in page.content()
        expect(page.locator("#cast, #order")).not_to_contain_text("Lookout")

    # Round 2. Odo goes down and is skipped.
    press_next(gm, "Round 2 Wren is up")
    choose(gm, "Odo", "Mark down")
    end_turn(pia)
    expect(otto.locator("#banner")).to_contain_text("Zoë is up")
    button(gm, "Back").click()
    expect(gm.locator("#round")).to_contain_text("Wren is up")
    for up in ("Zoë is up", "Wrecker 1 and 4 more are up", "Lookout is up", "Round 3 Wren is up"):
        press_next(gm, up)

    # Round 3.
    expect(screen.locator("main")).to_contain_text("Round 3")
    choose(gm, "Lookout", "Name and face")
    expect(sam.locator("#cast")).to_contain_text("Lookout")
    choose(gm, "Lookout", "Mark down")
    for number in range(1, 6):
        member(gm, f"Wrecker {number}").locator(".gauge").click()
        button(gm, "−9").click()
    sent(gm)
    with in_taps(gm, 1):
        button(gm, "Take out NPCs who are down").click()
    for page in (gm, pia):
        expect(page.locator(".member")).to_have_count(3)


def chase(gm, phones, screen, rules):
    rules.set_terms(gm, phones)
    add_a_clock(gm, "Clear the reef", "4")
    expect(screen.locator("#open-clocks")).to_contain_text("0 of 4")
    choose_clock(gm, "Clear the reef")
    gm.wait_for_timeout(500)  # Or it would be taken for a double tap.
    button(ask_card(gm, rules.rating), "Ask all three").click()
    for filled in (2, 4):
        for phone, succeeds in zip(phones, (True, False, True), strict=True):
            rules.will_roll(succeeds)
            button(phone, f"Roll {rules.rating}").click()
            expect(phone.locator(".call.own")).to_have_count(0)
        for clocks in (gm.locator("#clocks"), phones[0].locator("#clocks"), screen.locator("#open-clocks")):
            expect(clocks).to_contain_text(f"{filled} of 4")
        if filled == 2:
            with in_taps(gm, 2):
                button(ask_card(gm), "Ask all three").click()


def test_a_fight_and_a_chase(visit, table, players, rules):
    gm = visit(table.gm, table.gm.url("table"), viewport=LAPTOP)
    phones = [visit(each, each.url("table"), viewport=PHONE) for each in players]
    screen = visit(None, "/screen/")
    gm.evaluate(COUNT_TAPS)
    expect(gm.locator(".member")).to_have_count(3)
    expect(phones[0].locator("#cast")).to_contain_text("No scene is being played")

    start_scene(gm, "The False Light")
    button(gm, "Scenes").click()
    button(gm, "Show on the screen").click()
    gm.get_by_label("The code on the screen").fill(screen.locator("#code").inner_text())
    button(gm, "Pair the screen").click()
    expect(screen.locator("main")).to_contain_text("The False Light")
    gm.keyboard.press("Escape")
    first = phones[0].locator("#sheet button.row").first.bounding_box()
    assert first["y"] < PHONE["height"] / 4
    fight(gm, phones, screen, rules)

    start_scene(gm, "The Reef")
    chase(gm, phones, screen, rules)

    button(gm, "Scenes").click()
    button(gm, "Resume The False Light").click()
    expect(phones[0].locator("#banner")).to_contain_text("The False Light · Round 3")
    button(gm, "End scene").click()
    expect(phones[0].locator("#banner")).to_be_hidden()
    expect(button(gm, "Start a scene")).to_be_visible()
    assert gm.evaluate("window.taps"), "The GM's page was loaded again."


def test_a_players_terms_follow_the_gms_and_depart_from_them_for_one_roll(visit, table, load_dice):
    table.gm.post("new_scene", title="The False Light")
    scene = table.campaign.scene
    pia = visit(table.player, table.player.url("table"), phone=True)
    expect(pia.locator("#link")).to_have_text("Live")
    requests = []
    pia.on("request", lambda request: requests.append(request.url))

    table.gm.post("edit_scene", scene, field="difficulty", value=3)
    table.gm.post("edit_scene", scene, field="target", value="5")
    expect(row(pia, "Stealth")).to_contain_text("43%")
    expect(row(pia, "Might")).to_contain_text("69%")
    expect(pia.get_by_label("Target or opposing score")).to_have_value("5")
    pia.get_by_role("radiogroup", name="Difficulty").get_by_text("2").click()
    expect(row(pia, "Stealth")).to_contain_text("55%")
    expect(pia.get_by_text("The GM set 3.")).to_be_visible()
    for pane, inside in (("Scene", "#cast"), ("Story", "#feed"), ("Sheet", "#abilities")):
        link(pia, pane).click()
        expect(pia.locator(inside)).to_be_visible()
    # Chromium looks for the icon whenever the address changes. A host lets it keep that for good.
    assert [url for url in requests if "/icons/" not in url] == []

    load_dice(8, 4, coins=[0b1])
    row(pia, "Stealth").click()
    expect(risen(pia)).to_contain_text(re.compile("takes no action", re.IGNORECASE))
    assert table.last.facts.roll == "d8+d10 vs 2"
    expect(row(pia, "Stealth")).to_contain_text("43%")
    pia.get_by_label("Target or opposing score").fill("4")
    expect(row(pia, "Might")).to_contain_text("94%")
    row(pia, "Might").click()
    expect(row(pia, "Might")).to_contain_text("69%")
    assert table.last.facts.roll == "3+h B >= 4 B"


def test_a_gms_sheet_and_the_scene_each_have_a_difficulty(visit, table):
    table.gm.post("new_scene", title="The False Light")
    gm = visit(table.gm, table.gm.url("sheet", table.wren))
    expect(gm.get_by_role("radio", name="2", checked=True)).to_have_count(2)


def test_a_gm_runs_a_scene_from_a_phone(visit, table, load_dice):
    table.npc("Deckhand: Blades d8+d10, Might 2, Health 5/5")
    gm = visit(table.gm, table.gm.url("table"), phone=True, has_touch=True, is_mobile=True)
    start_scene(gm, "The Quay")
    button(gm, "Add").click()
    gm.locator("#menu [name=line]").fill("Wrecker ×500: Blades 2d8")
    gm.keyboard.press("Enter")
    expect(gm.locator("#menu field-error")).to_be_visible()
    gm.locator("#menu [name=line]").fill("deck")
    gm.locator("#menu").get_by_role("button", name="Deckhand").first.click()
    choose(gm, "Deckhand", "Name and face")
    choose(gm, "Deckhand", "Move up")
    button(gm, "Odo").click()
    gm.get_by_label("Move to").select_option("Before Wren")
    expect(gm.locator(".member .name")).to_have_text(["Odo", "Wren", "Deckhand"])
    start_turns(gm)
    expect(gm.locator("#round")).to_contain_text("Odo is up")

    # A fumbled task is asked about when its rating is next tapped.
    load_dice(1, 1, 6, 6)
    button(gm, "Deckhand").click()
    button(gm, "Another roll…").click()
    card = gm.locator("#ask-card")
    card.get_by_label("What to roll", exact=True).select_option(label="Blades")
    card.get_by_label("Task").fill("the rope")
    button(card, "Roll for them").click()
    expect(member(gm, "Deckhand")).to_contain_text("Fumbled Blades")
    member(gm, "Deckhand").get_by_role("button", name="Blades").click()
    button(gm, "Got help").click()
    expect(risen(gm)).to_contain_text("Success")
    assert table.last.words["task"] == "the rope"
    gm.keyboard.press("Escape")

    ask_card(gm, "Might", further=True).get_by_label("Up against").select_option(label="Wren")
    load_dice(coins=[0b111, 0])
    button(gm, "Roll for both").click()
    link(gm, "Story").click()
    expect(gm.locator("#feed")).to_contain_text("Odo wins")
    assert gm.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_offline_a_phone_says_so_without_covering_or_moving_anything(visit, proxy, table):
    table.gm.post("new_scene", title="The False Light")
    table.gm.post("next_turn", table.campaign.scene)
    gm = visit(table.gm, table.gm.url("table"), phone=True, through=proxy)
    expect(gm.locator("#link")).to_have_text("Live")
    before = member(gm, "Wren").bounding_box()
    proxy.go_offline()
    button(gm, "Next: Odo").click()
    expect(gm.locator("#waiting")).to_contain_text("did not answer")
    pane = gm.locator("#scene").bounding_box()
    notice = gm.locator("#waiting p").bounding_box()
    assert pane["y"] + pane["height"] <= notice["y"]
    assert member(gm, "Wren").bounding_box() == before
    button(gm, "Wren").click()
    expect(gm.locator("#menu")).to_contain_text("needs a connection")
    proxy.mend()
    expect(gm.locator("#round")).to_contain_text("Odo is up", timeout=20_000)
