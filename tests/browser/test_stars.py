from playwright.sync_api import expect

from characters.services.characters import set_hidden, set_shown
from scenes.clocks.services import add_clock, tick_clock
from story.services import post
from story.stars.counting import stars_in
from tests.browser.actions import cards, row
from world.services import add_note, change_note


def test_a_star_is_one_tap_reaches_its_writer_and_waits_for_a_connection(table, visit):
    written = table.player.do(post, text="The tide turns.")
    writer = visit(table.player, table.player.url("table"))
    reader = visit(table.spectator, table.spectator.url("table") + "#story", phone=True, has_touch=True)
    star = reader.get_by_role("checkbox", name=f"Star #{written.seq}")
    assert min(star.bounding_box()[side] for side in ("width", "height")) >= 44
    star.tap()
    expect(writer.locator(".star").get_by_text("Sam")).to_be_visible()
    expect(reader.locator(".star b")).to_have_text("1")

    row(writer, "Stealth").click()
    expect(cards(reader)).to_have_count(1)
    roll = table.last
    reader.context.set_offline(True)
    star.tap()
    cards(reader).get_by_role("checkbox").tap()
    expect(star).not_to_be_checked()
    reader.context.set_offline(False)
    expect(cards(writer).locator(".star")).to_contain_text("Sam")
    expect(writer.locator(".say .star")).not_to_contain_text("Sam")
    assert stars_in(table.campaign, 1, roll.seq) == {roll.seq: 1}


def test_a_handout_leaves_the_story_when_its_note_is_taken_back(table, visit):
    page = visit(table.other, table.other.url("table"))
    note = table.gm.do(add_note, title="The chart", audience="table")
    expect(page.locator("#feed").get_by_role("link", name="The chart")).to_be_visible()
    table.gm.do(change_note, key=note.key, audience="gm")
    expect(page.locator("#feed")).not_to_contain_text("The chart")


def test_a_page_left_open_gets_each_new_previously(table, visit, log_clock):
    npc = table.npc()
    page = visit(table.other, table.other.url("table"))
    for week in (1, 2):
        for _ in range(6):
            table.player.roll(table.wren, "Stealth")
        log_clock.wait(days=7)
        table.player.do(post, text=f"Week {week} is over.", character=table.wren.key)
        expect(page.locator(".previously + li")).to_contain_text(f"Week {week} is over.")
        table.gm.do(set_shown, key=npc.key)
    expect(page.locator(".previously")).to_contain_text("You met Deckhand")
    table.gm.do(set_hidden, key=npc.key, hidden=True)
    expect(page.locator(".previously")).to_contain_text("You played session 2")


def test_a_recap_draws_a_filled_clock(table, visit):
    table.player.roll(table.wren, "Stealth")
    table.gm.do(tick_clock, key=table.gm.do(add_clock, name="Dawn", segments="2").key, by=2)
    page = visit(table.other, table.other.url("recap", 1))
    fill = "shape => getComputedStyle(shape).fill"
    assert page.locator(".dial .on").first.evaluate(fill) != page.locator(".dial").evaluate(fill)
