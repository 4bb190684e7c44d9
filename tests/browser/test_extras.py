"""Scripts that only some pages load."""

from playwright.sync_api import expect

from tests.browser.actions import button

LATE = "/static/built/late.js"


def scripts_of(page):
    addresses = page.evaluate("performance.getEntriesByType('resource').map(({ name }) => name)")
    return sorted(address.rpartition("/")[2] for address in addresses if "/built/" in address)


def test_a_players_table_loads_one_script_and_a_gms_table_two(visit, table):
    assert scripts_of(visit(table.player, table.player.url("table"))) == ["twofold.js"]
    assert scripts_of(visit(table.gm, table.gm.url("table"))) == ["running.js", "twofold.js"]


def test_a_page_takes_no_tap_until_its_extra_has_run(visit, table):
    page = visit(table.gm, table.gm.url("people"))
    held = []
    page.route("**/built/running.js", lambda route: held.append(route))
    page.goto(table.gm.url("table"), wait_until="commit")
    expect(page.locator("#link")).to_have_text("Live")
    expect(page.locator("[data-menu]").first).to_have_css("pointer-events", "none")
    held[0].continue_()
    expect(page.locator("[data-menu]").first).to_have_css("pointer-events", "auto")


def test_an_extra_that_does_not_arrive_is_told_of(visit, table):
    page = visit(table.gm, table.gm.url("people"))
    page.route("**/built/running.js", lambda route: route.abort())
    page.goto(table.gm.url("table"))
    expect(page.locator("#alert")).to_contain_text("Part of this page did not load.")
    page.unroute("**/built/running.js")
    button(page, "Try again").click()
    expect(page.locator("#alert")).to_be_empty()


def test_an_extra_that_comes_with_a_redraw_runs_before_its_place_takes_a_tap(visit, table):
    page = visit(table.player, table.player.url("table"))
    markup = table.player.client.get(table.player.url("table")).text
    place = f'<div id="late" data-region><script type="module" src="{LATE}"></script></div>'
    held = []
    page.evaluate("document.body.insertAdjacentHTML('beforeend', '<div id=late data-region></div>')")
    page.route(f"**{LATE}", lambda route: held.append(route))
    page.route(
        lambda url: url.partition("?")[0] == page.url,
        lambda route: route.fulfill(body=markup.replace("</body>", place), content_type="text/html"),
    )
    with page.expect_request(f"**{LATE}"):
        page.locator("[data-odds]").first.dispatch_event("input")
    expect(page.locator("#late")).to_have_attribute("inert", "")
    held[0].fulfill(body="document.body.dataset.late = 'ran'", content_type="text/javascript")
    expect(page.locator("#late")).not_to_have_attribute("inert", "")
    expect(page.locator("body")).to_have_attribute("data-late", "ran")
