import pytest
from playwright.sync_api import expect

from tests.browser.actions import button, cards

# The newest card again and again under later numbers, as the stream would bring it.
ARRIVE = """async (count) => {
    const card = document.querySelector("#feed > .card"), first = Number(card.dataset.seq);
    let most = 0;
    for (let seq = first + 1; seq <= first + count; seq++) {
        const entry = card.cloneNode(true);
        entry.dataset.seq = seq;
        htmx.trigger(document.body, "twofold:entry", {entry});
        most = Math.max(most, document.getElementsByTagName("*").length);
    }
    return {most, last: first + count};
}"""


def shown(page):
    return cards(page).evaluate_all("cards => cards.map(card => Number(card.dataset.seq))")


@pytest.mark.parametrize("tab", ["", "#rolls"])
def test_a_scrolled_page_stays_small_while_thousands_of_entries_arrive(visit, table, tab):
    for number in range(20):
        table.player.post("add_row", table.wren, kind="ability", name=f"Skill {number}", value="2d8")
    for _ in range(20):
        table.other.type("3")
    page = visit(table.player, table.player.url("table") + tab, phone=True)
    page.evaluate("scrollTo(0, 900)")
    arrived = page.evaluate(ARRIVE, 3000)
    assert arrived["most"] <= 5000

    page.evaluate("location.hash = 'rolls'; scrollTo(0, 0)")
    expect(cards(page).first).to_have_attribute("data-seq", str(arrived["last"]))
    seqs = shown(page)
    assert seqs == list(range(seqs[0], seqs[-1] - 1, -1))
    assert button(page, "Show earlier").get_attribute("hx-get").endswith(f"/{seqs[-1]}")


def test_struck_words_leave_the_strip_and_the_screen_readers_log(visit, table):
    page = visit(table.player, table.player.url("table"), phone=True)
    table.other.post("say", text="something rude")
    expect(page.locator("#strip")).to_contain_text("something rude")
    expect(page.locator("#announcer")).to_contain_text("something rude")
    table.gm.post("strike", table.last.seq)
    expect(page.locator("#feed")).to_contain_text("Words struck")
    assert "something rude" not in page.content()
