import pytest
from playwright.sync_api import expect

from campaigns.models import Seat
from tests.browser.actions import button, cards, link, newest, risen, seen_by, set_hidden, tap

# Gives the page a stream that the test writes, in place of the server's.
OWN_STREAM = """const real = fetch;
window.fetch = (address, options) => {
    if (!address.toString().includes("/live?")) return real(address, options);
    const start = (stream) => (window.hear = (text) => stream.enqueue(new TextEncoder().encode(text)));
    return Promise.resolve(new Response(new ReadableStream({ start })));
};"""
# The newest card again and again under later numbers, fifty to a chunk of the stream.
ARRIVE = """async ([count, seat]) => {
    const card = document.querySelector("#feed > .card:last-child"), first = Number(card.dataset.seq);
    const lengths = [];
    let most = 0, chunk = "";
    for (let seq = first + 1; seq <= first + count; seq++) {
        const entry = card.cloneNode(true);
        Object.assign(entry.dataset, {seq, seat});
        chunk += `id: ${seq}\\ndata: ${entry.outerHTML.replaceAll("\\n", " ")}\\n\\n`;
        if ((seq - first) % 50) continue;
        hear(chunk);
        chunk = "";
        await new Promise((done) => setTimeout(done));
        most = Math.max(most, document.getElementsByTagName("*").length);
        lengths.push(feed.children.length);
    }
    const [early, late] = [lengths.slice(0, 20), lengths.slice(-20)].map((part) => Math.max(...part));
    return {most, early, late, last: first + count};
}"""


def shown(page):
    return cards(page).evaluate_all("cards => cards.map(card => Number(card.dataset.seq))")


def item(page, entry):
    return page.locator(f'#feed > [data-seq="{entry.seq}"]')


def scroll_to(page, top):
    """Gives where the first card then stands, before the feed can load anything."""
    return page.evaluate(
        """top => {
            feed.scrollTop = top;
            return feed.querySelector(".card").getBoundingClientRect().top;
        }""",
        top,
    )


@pytest.mark.parametrize("scrolled_up", [False, True])
def test_the_page_stays_small_while_thousands_of_entries_arrive(visit, table, scrolled_up):
    rolls = [table.other.type("3") for _ in range(20)]
    page = visit(table.player, table.player.url("table") + "#story", phone=True)
    page.add_init_script(OWN_STREAM)
    page.reload()
    if scrolled_up:
        scroll_to(page, 400)
        top = item(page, rolls[8]).bounding_box()["y"]
    arrived = page.evaluate(ARRIVE, [3000, "" if scrolled_up else table.player.seat.key])
    assert arrived["most"] <= 3500
    # The work for an entry is in walking the feed's items, and the last found no more than the early ones.
    assert arrived["late"] <= arrived["early"]
    seqs = shown(page)
    assert seqs == list(range(seqs[0], seqs[-1] + 1))
    if scrolled_up:
        assert item(page, rolls[8]).bounding_box()["y"] == pytest.approx(top, abs=1)
        expect(page.locator("#feed > .later")).to_have_attribute("data-from", str(seqs[-1]))
        button(page, "Newest ↓").click()
        expect(newest(page)).to_have_attribute("data-seq", str(rolls[-1].seq))
    else:
        assert seqs[-1] == arrived["last"]
        expect(page.locator("#feed > .earlier")).to_have_attribute("data-from", str(seqs[0]))
    expect(newest(page)).to_be_in_viewport()


def test_the_feed_follows_the_newest_unless_its_reader_has_scrolled_up(visit, table):
    rolls = [table.other.type("3") for _ in range(45)]
    page = visit(table.player, table.player.url("table"))
    expect(item(page, table.other.type("4"))).to_be_in_viewport(ratio=1)

    top = scroll_to(page, 0)
    expect(item(page, rolls[10])).to_be_attached()
    late = table.other.type("5")
    expect(item(page, late)).to_be_attached()
    assert item(page, rolls[25]).bounding_box()["y"] == pytest.approx(top, abs=1)
    button(page, "Newest ↓").click()
    expect(item(page, late)).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("phone", [False, True])
def test_the_feed_opens_at_the_first_unread_item(visit, table, phone):
    rolls = [table.other.type("3") for _ in range(30)]
    Seat.objects.filter(pk=table.player.seat.pk).update(seen=rolls[4].seq)
    page = visit(table.player, table.player.url("table") + "#story", phone=phone)
    expect(page.locator(".since + li")).to_have_attribute("data-seq", str(rolls[5].seq))
    expect(page.locator(".since")).to_be_in_viewport()
    expect(item(page, rolls[-1])).not_to_be_in_viewport()
    read = seen_by(page)
    assert rolls[5].seq < read < rolls[-1].seq
    expect(item(page, rolls[read - rolls[0].seq])).to_be_in_viewport()
    page.reload()
    expect(page.locator(".since + li")).to_have_attribute("data-seq", str(read + 1))
    with page.expect_response(lambda reply: table.player.seat.seen == rolls[-1].seq):
        scroll_to(page, 99999)
    page.reload()
    expect(item(page, rolls[-1])).to_be_in_viewport()
    expect(page.locator(".since")).to_have_count(0)


def test_nothing_is_seen_while_the_sheet_covers_the_story(visit, table):
    start = table.other.type("3").seq
    Seat.objects.filter(pk=table.player.seat.pk).update(seen=start)
    page = visit(table.player, table.player.url("table"), phone=True)
    expect(page.locator("#link")).to_have_text("Live")
    rolls = [table.other.type("3") for _ in range(15)]
    expect(item(page, rolls[-1])).to_be_attached()
    tap(page, "Stealth")
    assert seen_by(page) == start
    link(page, "Story").click()
    expect(page.locator(".since + li")).to_have_attribute("data-seq", str(rolls[0].seq))
    expect(page.locator(".since")).to_be_in_viewport()
    assert rolls[0].seq < seen_by(page) < rolls[-1].seq
    with page.expect_response("**/seen"):
        set_hidden(page, True)
    assert table.player.seat.seen == seen_by(page)


def test_talk_out_of_character_folds_away_and_stays_folded(visit, table):
    table.other.post("say", text="Pizza is here")
    table.other.post("say", text="Odo waits.", character=table.odo.key)
    table.gm.post("say", text="/w Pia Are you free on Friday?")
    page = visit(table.player, table.player.url("table"))
    button(page, "Fold out of character").click()
    page.reload()
    feed = page.locator("#feed")
    expect(feed.get_by_text("Odo waits.")).to_be_visible()
    expect(feed.get_by_text("free on Friday")).to_be_visible()
    expect(feed.get_by_text("Pizza is here")).to_be_hidden()
    button(page, "Show out of character").click()
    expect(feed.get_by_text("Pizza is here")).to_be_visible()


def test_a_long_absence_is_read_on_to_the_end(visit, table, monkeypatch):
    monkeypatch.setattr("story.feed.pages._MOST_UNREAD", 22)
    rolls = [table.other.type("3") for _ in range(30)]
    Seat.objects.filter(pk=table.player.seat.pk).update(seen=rolls[0].seq)
    page = visit(table.player, table.player.url("table"))
    expect(cards(page)).to_have_count(22)
    scroll_to(page, 9999)
    expect(cards(page)).to_have_count(29)
    expect(item(page, rolls[22])).to_be_in_viewport()


def test_a_call_fills_in_live_and_the_answer_rises(visit, table, load_dice):
    gm = visit(table.gm, table.gm.url("table"))
    phone = visit(table.player, table.player.url("table"), phone=True)
    expect(gm.locator("#link")).to_have_text("Live")
    table.gm.post("ask", character=[table.wren.key, table.odo.key], rating="Notice", audience="table")
    call = gm.locator("#feed > .asked")
    expect(call.locator(".waiting")).to_have_count(2)
    load_dice(5, 8, 2, 2)
    button(phone, "Roll Notice").click()
    expect(risen(phone)).to_contain_text("Critical success")
    expect(call.locator(".card")).to_contain_text("Critical success")
    expect(call.locator(".waiting")).to_contain_text("Odo")
    expect(gm.locator("#announcer")).to_contain_text("Wren rolled Notice")
    table.gm.post("void", table.last.seq, reason="Too soon")
    for page in (gm, phone):
        expect(page.locator("#feed > .asked")).to_contain_text("Voided")
        expect(cards(page)).to_have_count(0)

    table.gm.post(
        "ask", character=[table.wren.key, table.odo.key], rating="Might", audience="table", now="yes"
    )
    expect(call.last).to_contain_text("Order by Might")
    expect(call).to_have_count(2)
    expect(cards(gm)).to_have_count(0)


def test_changes_to_a_sheet_fold_into_one_line_for_its_player_alone(visit, table):
    table.player.type("3")
    health = table.wren.rows.get(name="Health")
    page, others = (visit(each, each.url("table")) for each in (table.player, table.other))
    for value in (6, 5, 4, 3, 1):
        table.gm.post("edit_row", table.wren, health, field="value", value=value)
    lines = page.locator("#feed > .card ~ .event").locator("visible=true")
    expect(lines).to_have_count(3)
    expect(lines.last.get_by_text("Wren lost 2 Health")).to_be_visible()
    lines.last.get_by_role("button").click()
    expect(lines).to_have_count(5)
    expect(page.get_by_text("Mara changed Wren’s Health from 7 to 6")).to_be_visible()
    table.player.type("3")
    expect(cards(others)).to_have_count(2)
    expect(others.locator("#feed > .event")).to_have_count(0)


def test_struck_words_leave_the_strip_and_the_screen_readers_log(visit, table):
    page = visit(table.player, table.player.url("table"), phone=True)
    table.other.post("say", text="something rude")
    expect(page.locator("#strip")).to_contain_text("something rude")
    expect(page.locator("#announcer")).to_contain_text("something rude")
    table.gm.post("strike", table.last.seq)
    expect(page.locator("#feed")).to_contain_text("Words deleted")
    assert "something rude" not in page.content()


def test_a_voided_roll_comes_into_the_feed_as_void_when_it_is_revealed(visit, table):
    roll = table.gm.roll(table.wren, "Stealth", seen_by="blind")
    table.gm.post("void", roll.seq, reason="Too soon")
    page = visit(table.player, table.player.url("table"))
    expect(page.locator("#feed")).not_to_contain_text("Voided")
    table.gm.post("reveal", roll.seq)
    expect(cards(page)).to_contain_text("Voided")


def test_a_results_question_mark_is_a_fingers_width_and_explains_it_in_place(visit, table):
    page = visit(table.player, table.player.url("table") + "#story", phone=True)
    expect(page.locator("#link")).to_have_text("Live")
    table.allow(real_dice=True)
    table.gm.type("d8+d12 vs 2", faces="1 12")
    why = page.locator("#feed").get_by_role("button", name="Explain this roll")
    size = why.bounding_box()
    assert min(size["width"], size["height"]) >= 44
    why.click()
    expect(page.locator("#picker")).to_contain_text("The d8 shows 1, a fumble.")
    page.locator("#picker").get_by_label("Close").click()
    expect(why).to_be_focused()
