from django.urls import reverse
from playwright.sync_api import expect

from campaigns.models import Campaign
from tests.browser.actions import button, risen, row, sent
from tests.browser.proxy import Fate


def tap_twice(target, *, after_it_goes=False):
    """Timed in the page, since a busy machine would stretch the gap between two real taps."""
    target.evaluate(
        """async (button, afterItGoes) => {
            const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
            button.scrollIntoView({block: "center"});
            const {x, y, width, height} = button.getBoundingClientRect(), text = button.textContent;
            const tap = () => document.elementFromPoint(x + width * 0.7, y + height * 0.2)
                .dispatchEvent(new MouseEvent("click", {bubbles: true, cancelable: true, detail: 1}));
            tap();
            while (afterItGoes && button.isConnected && button.textContent === text) await pause(10);
            await pause(200);
            tap();
        }""",
        after_it_goes,
    )


def test_an_award_is_made_once(visit, table):
    page = visit(table.gm, table.gm.url("party"))
    button(page, "Award advances").click()
    page.get_by_label("Advances each").fill("2")
    tap_twice(button(page, "Award"))
    sent(page)
    table.wren.refresh_from_db()
    assert table.wren.advances == 2


def test_a_plain_form_is_sent_once(visit, proxy, table):
    page = visit(table.outsider, reverse("new_campaign"), through=proxy)
    page.locator("[name=name]").fill("Twice")
    proxy.treat_posts(Fate(reply_delay=1.5))
    button(page, "Start the campaign").evaluate(
        "button => { button.click(); setTimeout(() => button.click(), 700); }"
    )
    page.wait_for_url("**/c/**")
    assert Campaign.objects.filter(name="Twice").count() == 1


def test_rolling_for_one_player_does_not_roll_for_the_next(visit, table):
    characters = [table.wren.key, table.odo.key]
    table.gm.post("ask", character=characters, kind="ability", rating="Notice", audience="table")
    page = visit(table.gm, table.gm.url("table") + "#rolls", phone=True)
    tap_twice(button(page, "Roll for Wren"), after_it_goes=True)
    sent(page)
    expect(button(page, "Roll for Odo")).to_be_visible()
    assert table.campaign.entries.filter(kind="roll").count() == 1


def test_a_row_rests_when_a_card_takes_the_place_of_the_question_over_it(visit, table, load_dice):
    for number in range(15):
        table.player.post("add_row", table.wren, kind="ability", name=f"Knack {chr(65 + number)}")
    load_dice(1, 1, 8, 8)
    table.player.roll(table.wren, "Stealth", task="the door")
    page = visit(table.player, table.player.url("table"), phone=True)
    row(page, "Stealth").click()
    expect(risen(page)).to_contain_text("the door")
    page.wait_for_timeout(600)
    page.evaluate("""() => {
      const animate = Element.prototype.animate;
      Element.prototype.animate = function (...how) {
        if (this.matches("#sheet button.row")) document.body.dataset.rested = "yes";
        return animate.apply(this, how);
      };
    }""")
    button(page, "No, something else").click()
    expect(page.locator("#result > :not(.ask)")).to_be_visible()
    expect(page.locator("body")).to_have_attribute("data-rested", "yes")


def test_ending_a_session_starts_no_other(visit, table):
    table.gm.post("start_session")
    page = visit(table.gm, table.gm.url("sessions"), phone=True)
    tap_twice(button(page, "End the session"), after_it_goes=True)
    sent(page)
    assert table.last.kind == "session.end"
