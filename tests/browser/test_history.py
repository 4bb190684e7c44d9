import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from campaigns.log.pen import writing
from campaigns.services.sessions import end_session, start_session
from rolls.services.calls import answer_call
from rolls.services.mistakes import reveal_roll
from story.feed.markup import FEED_LENGTH
from story.striking import strike_words
from tests.cast import say
from tests.history.test_shared_tasks import call

SEQS = "items => items.map(item => Number(item.dataset.seq))"


def chatter(table, count):
    with writing(table.other.user, table.key) as pen:
        for n in range(count):
            say(pen, line=f"Line {n}")


def test_finding_an_old_roll_on_a_phone(table, visit, load_dice):
    load_dice(1, 1, 8, 8, 1, 1)
    old = table.player.roll(table.wren, "Stealth", task="Climb the Café’s wall")
    table.player.roll(table.wren, "Sailing", task="Climb the mast")
    chatter(table, 800)
    page = visit(table.other, table.other.url("history"), phone=True)
    page.get_by_label("Search the history").fill("climb")
    page.locator("#filters summary").click()
    page.get_by_label("Outcome").select_option("Fumble")
    page.get_by_role("button", name="Apply").click()
    expect(page).to_have_url(table.other.url("history") + "?q=climb&outcome=fumble")
    cards = page.locator("#timeline [data-seq]")
    expect(cards).to_have_count(1)
    expect(page.locator("#nothing")).to_be_hidden()
    assert Axe().run(page).violations_count == 0

    chatter(table, 1)
    table.other.roll(table.odo, "Notice", task="Climb down")
    expect(cards).to_contain_text(["Climb down", "Café’s wall"])
    expect(cards).to_have_count(2)
    cards.last.locator(".when").click()
    expect(page.locator("h1")).to_have_text(f"Entry #{old.seq}")


def test_scrolling_back_while_entries_arrive(table, visit):
    table.gm.do(start_session)
    chatter(table, 60)
    secret = table.other.roll(table.odo, "Notice", task="eavesdrop", seen_by="gm")
    chatter(table, FEED_LENGTH)
    page = visit(table.player, table.player.url("history"))
    entries = page.locator("#timeline [data-seq]")
    page.locator(".earlier").scroll_into_view_if_needed()
    expect(entries).to_have_count(2 * FEED_LENGTH)
    reading = page.locator(f'#timeline [data-seq="{secret.seq - 3}"]')
    reading.evaluate("item => item.scrollIntoView()")
    place = reading.bounding_box()["y"]

    chatter(table, 40)  # More than one reply holds.
    table.gm.do(strike_words, seq=secret.seq + 2)
    table.gm.do(reveal_roll, seq=secret.seq)
    expect(entries.first).to_contain_text("revealed")
    expect(page.locator(f'[data-seq="{secret.seq}"]')).to_contain_text("eavesdrop")
    expect(page.locator(f'[data-seq="{secret.seq + 2}"]')).to_contain_text("Words deleted")
    assert abs(reading.bounding_box()["y"] - place) < 2

    page.get_by_role("button", name="New entries").click()
    while page.locator(".earlier").count():
        page.evaluate("document.querySelector('.earlier')?.scrollIntoView()")
    assert entries.evaluate_all(SEQS) == list(range(table.last.seq, 0, -1))
    expect(page.locator(".divider h2")).to_have_text(["Session 1", "Before any game session"])


def test_reading_and_copying_a_recap(table, visit, load_dice):
    load_dice(8, 9, 1, 2)
    table.gm.do(start_session, title="The Wreck")
    table.player.roll(table.wren, "Stealth", task="hide from @everyone")
    page = visit(table.other, table.other.url("history") + "?session=1")
    page.get_by_role("link", name="Recap").click()
    expect(page.locator("#moments")).to_contain_text("hide from @everyone")
    table.other.roll(table.odo, "Notice")
    expect(page.locator("#luck-line")).to_contain_text("1 fumble")
    assert Axe().run(page).violations_count == 0

    page.get_by_role("button", name="Copy for chat").click()
    page.evaluate("document.body.appendChild(document.createElement('textarea')).focus()")
    page.keyboard.press("ControlOrMeta+V")
    pasted = page.locator("textarea").input_value()
    assert pasted.startswith("## Session 1: The Wreck\n")
    assert "@\u200beveryone" in pasted
    assert pasted.endswith(f"`{table.campaign.seq}:{table.campaign.head[:20]}`")


def test_back_returns_to_the_place_among_many_results(table, visit):
    chatter(table, 130)
    page = visit(table.player, table.player.url("history") + "?q=line")
    reading = page.locator(f'#timeline [data-seq="{table.last.seq - 100}"]')
    while not reading.count():
        page.evaluate("document.querySelector('.earlier')?.scrollIntoView()")
    reading.evaluate("item => item.scrollIntoView({block: 'center'})")
    place = reading.bounding_box()["y"]
    reading.locator(".when").click()
    expect(page.locator("h1")).to_contain_text("Entry #")
    page.go_back()
    expect(reading).to_be_in_viewport()
    assert abs(reading.bounding_box()["y"] - place) < 2


def test_open_pages_gain_a_calls_answer_and_lose_its_struck_task(table, visit):
    asked = call(table, table.wren)
    seq = table.last.seq
    history = visit(table.other, table.other.url("history"))
    own_page = visit(table.spectator, table.spectator.url("entry", seq))
    expect(history.locator("#link")).to_have_text("Live")
    requests = []
    history.on("request", requests.append)
    answer = table.player.do(answer_call, call=asked.key, character=table.wren.key)
    cards = [page.locator(f'main [data-seq="{answer.seq}"]') for page in (history, own_page)]
    for card in cards:
        expect(card).to_contain_text("ogre")
    table.gm.do(strike_words, seq=seq)
    for page, card in zip((history, own_page), cards, strict=True):
        expect(card).not_to_contain_text("ogre")
        assert "ogre" not in page.locator("main").inner_html()
    assert requests == []


def test_the_recap_of_a_session_that_is_over_has_the_newest_fingerprint(table, visit):
    table.gm.do(start_session, title="The Wreck")
    table.gm.do(end_session)
    page = visit(table.other, table.other.url("recap", 1))
    roll = table.player.roll(table.wren, "Stealth")
    expect(page.locator("#copy")).to_have_attribute("data-copy", re.compile(f"`{roll.seq}:"))
    expect(page.locator("#session-list .choices")).to_contain_text("2 sessions")


def test_the_times_to_change_follow_a_split(table, visit, log_clock):
    for _ in range(7):
        table.player.roll(table.wren, "Stealth")
        log_clock.wait(minutes=10)
    log_clock.wait(days=1)
    gm = visit(table.gm, table.gm.url("recap", 1))
    gm.locator("#change-session summary").click()
    expect(gm.get_by_label("Ended")).to_have_value("2100-01-01T20:00")
    gm.get_by_role("button", name="Split").click()
    expect(gm.get_by_label("Ended")).to_have_value("2100-01-01T19:20")
