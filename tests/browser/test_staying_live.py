"""The light tells the truth, and play goes on where a stream cannot be had."""

from playwright.sync_api import expect

from tests.browser.actions import button, cards, row


def light(page):
    return page.locator("#link")


def live(page):
    expect(light(page)).to_have_text("Live")
    return page


def test_a_tracker_tap_and_a_call_cost_the_table_one_request_each(visit, table):
    pages = [
        live(visit(member, member.url(name, *args)))
        for member, name, *args in (
            (table.player, "table"),
            (table.gm, "table"),
            (table.other, "sheet", table.wren),
        )
    ]
    pia, mara, otto = pages
    requests = []
    for page in pages:
        page.on("request", lambda request: requests.append(request.url.rpartition("/")[2]))
    button(pia, "Health down").click()
    expect(mara.get_by_label("Health of Wren", exact=True)).to_have_value("6")
    expect(otto.locator(".tracker")).to_contain_text("6 / 9")
    table.gm.post("ask", character=[table.wren.key], kind="ability", rating="Stealth", audience="table")
    expect(mara.locator(".call")).to_have_count(1)
    pia.wait_for_timeout(700)
    button(pia, "Roll Stealth").click()
    for page in pages:
        expect(page.locator(".call")).to_have_count(0)
    assert requests == ["adjust", table.wren.key]


def test_seven_windows_on_one_site_can_all_roll(visit, table):
    first = visit(table.player, table.player.url("table"))
    pages = [first]
    for _ in range(6):
        pages.append(first.context.new_page())
        pages[-1].goto(table.player.url("table"))
        live(pages[-1])
    expect(light(first)).to_have_text("Delayed")
    row(pages[-1], "Stealth").click()
    for page in pages:
        expect(cards(page)).to_have_count(1)


def test_behind_a_proxy_that_holds_streams_back_the_page_polls_and_says_so(visit, table):
    page = visit(table.player, "/")
    page.route("**/live?*", lambda route: None)
    page.goto(table.player.url("table"))
    expect(light(page)).to_have_text("Joining")
    expect(light(page)).to_have_text("Delayed")
    table.other.type("3")
    table.gm.post("edit_character", table.wren, field="concept", value="Changed meanwhile")
    expect(cards(page)).to_have_count(1)
    expect(page.locator("#sheet")).to_contain_text("Changed meanwhile")


def test_a_refresh_that_hangs_times_out_and_catches_up(visit, table):
    page = visit(table.player, "/")
    page.clock.install()
    page.goto(table.player.url("table"))
    before = row(live(page), "Stealth").locator(".chance").text_content()
    with page.expect_request("**/?*large=1*"):
        page.route("**/?*large=1*", lambda route: None, times=1)
        page.locator("#extras > button").click()
        page.get_by_label("Larger die").select_option("1 size up")
    page.clock.run_for(24_000)
    expect(row(page, "Stealth").locator(".chance")).not_to_have_text(before, timeout=25_000)
    table.gm.post("adjust_tracker", table.wren, table.wren.rows.get(name="Health"), by=-2)
    expect(live(page).get_by_label("Health", exact=True)).to_have_value("5")


def test_the_table_follows_whose_sheet_is_the_readers_own(visit, table):
    page = visit(table.other, table.other.url("table"))
    expect(page.locator("#sheet h1")).to_have_text("Odo")
    table.gm.post("edit_character", table.wren, field="seat", value=table.other.seat.key)
    expect(page.locator("#sheet h1")).to_have_text("Wren")
