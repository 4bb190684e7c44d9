"""Each page, full and with very long names: WCAG 2.2 AA in each theme and accent, any width, by keyboard."""

from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from campaigns.models import Accent
from rolls.terms import Terms
from tests.browser.actions import row
from tests.browser.proxy import Fate
from tests.routes import ROUTES, Furnished
from tests.samples import PREP
from world.services import add_note

AXE = Axe().axe_script
RULES = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
LONG = "Wolfeschlegelsteinhausenbergerdorff" * 2
SIGNED_OUT = ("home", "sign_in", "sign_up", "start", "join")
# Seen as a player too, at one width only, since each page takes seconds.
UNLIKE_A_GMS = ("home", "table", "party", "editor", "notes", "note", "scenes", "scene", "people", "sessions")
OPEN_ALL = "document.querySelectorAll('main details').forEach(each => each.open = true)"
LOOKING = Path(__file__).with_name("looking.js").read_text(encoding="utf-8")
# The narrowest phone and window, and the first width with the desktop's layout.
WIDTHS = {320: (320, 390, 600), 1280: (861, 1280)}


@pytest.fixture
def world(table):
    world = Furnished(table)
    gm = table.gm
    table.allow(name=LONG, description=LONG, real_dice=True, charge_advances=True)
    gm.post("edit_character", table.wren, field="name", value=LONG)
    for kind in ("ability", "attribute", "tracker", "item"):
        gm.post("add_row", table.wren, kind=kind, name=f"{LONG} {kind}", heading=LONG)
    gm.roll(table.wren, f"{LONG} attribute", Terms(mode="against", against="6 C"), task=LONG, seen_by="gm")
    gm.post("void", gm.roll(table.wren, f"{LONG} ability").seq, reason=LONG)
    gm.type("sum 30d20")
    keys = [table.wren.key, table.odo.key, table.npc().key]
    gm.post("ask", character=keys, kind="attribute", rating="Might", audience="table", now="yes")
    return world


def violations(page, rules):
    """What axe finds wrong. Working out selectors, and sending back all that passed, would take it longer."""
    page.evaluate(AXE)
    options = {"runOnly": rules, "resultTypes": ["violations"], "selectors": False}
    return page.evaluate("async options => (await axe.run(options)).violations", options)


def faults(page, inks):
    """`inks` gathers the pairings of text and ground that have been tried in every accent."""
    page.evaluate(f"{LOOKING}; {OPEN_ALL}")
    size = page.viewport_size
    found = [
        f"{violation['id']}: {node['html'][:150]}"
        for violation in violations(page, RULES)
        for node in violation["nodes"][:2]
    ]
    if new := page.evaluate("known => looking.newInks(known)", inks):
        inks += new
        found += page.evaluate("accents => looking.faintIn(accents)", Accent.values)
    if size["width"] < 500:
        found += page.evaluate("looking.tooSmall()")
    else:
        page.keyboard.press("+".join(["Tab"] * page.evaluate("looking.watchFocus()")))
        found += page.evaluate("looking.missedByTab()")
    for width in WIDTHS.get(size["width"], [size["width"]]):
        page.set_viewport_size(size | {"width": width})
        found += page.evaluate("looking.misfits()")
    page.set_viewport_size(size)
    return found


@pytest.mark.parametrize(("theme", "width"), [("light", 1280), ("dark", 320)])
def test_every_page_is_accessible_and_fits(visit, world, theme, width):
    gm = world.table.gm
    player = world.table.player
    names = [name for name, route in ROUTES.items() if route.posts is None and not route.refusal]
    # One never ends. The other would sign someone else in, to look at the rest.
    names = [name for name in names if name not in ("live", "link")]
    pages = [url for url in map(world.url, names) if b"".join(gm.client.get(url)).startswith(b"<!DOCTYPE")]
    assert len(pages) > 40
    options = {"color_scheme": theme, "viewport": {"width": width, "height": 800}, "reduced_motion": "reduce"}
    options["has_touch"] = width < 500
    panes = [f"{gm.url('table')}#{pane}" for pane in ("sheet", "scene", "story") if width < 500]
    found = []
    inks = []
    for page, addresses in (
        (visit(gm, **options), [*panes, "/nowhere/", *pages]),
        (visit(player, **options), map(world.url, UNLIKE_A_GMS if width > 500 else ())),
        (visit(**options), map(world.url, SIGNED_OUT)),
    ):
        for url in addresses:
            reply = page.goto(url)
            assert not reply or reply.ok or url == "/nowhere/", url
            found += [f"{url} {fault}" for fault in faults(page, inks)]
            # The table shows its map first, in place of the cast's rows.
            for radio in page.get_by_role("radio", name="List", exact=True, checked=False).all():
                radio.click()
                found += [f"{url} as a list {fault}" for fault in faults(page, inks)]
    assert not found, "\n".join(found)


@pytest.mark.parametrize(("theme", "width"), [("light", 1280), ("dark", 320)])
def test_prep_is_accessible_and_fits(visit, world, theme, width):
    gm = world.table.gm
    note = gm.do(add_note, title=LONG, body=PREP.replace("CHART", world.values["picture"]))
    options = {"color_scheme": theme, "viewport": {"width": width, "height": 800}, "has_touch": width < 500}
    page = visit(gm, f"{gm.url('table')}?open=notes/{note.key}/#prep", reduced_motion="reduce", **options)
    assert faults(page, []) == []


def test_a_bad_page_is_found_out(visit):
    page = visit(path=reverse("sign_in"))
    bad = """main => {
        main.innerHTML = `<input aria-label="Name" size="4" placeholder="Far too long to fit">
            <button tabindex="-1">Skipped</button> <button>Bare</button> <a href="#">Pale</a> <hr> <img>`;
        const [, , bare, pale, rule] = main.children;
        bare.style.outline = "none";
        pale.style.color = "color-mix(in srgb, var(--accent) 50%, white)";
        rule.style.width = "900px";
    }"""
    page.locator("main").evaluate(bad)
    assert {fault.split(":")[0] for fault in faults(page, [])} >= {
        *("clipped placeholder at 861", "scrolls sideways at 861", "out of Tab's reach", "no focus ring"),
        *(f"faint in {accent}" for accent in Accent.values),
        "image-alt",
    }


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_players_phone_is_accessible_with_a_result_and_an_error_showing(visit, table, theme):
    options = {"color_scheme": theme, "reduced_motion": "reduce", "has_touch": True}
    page = visit(table.player, table.player.url("table"), phone=True, **options)
    row(page, "Stealth").click()
    page.get_by_label("Health", exact=True).fill("lots")
    page.keyboard.press("Enter")
    expect(page.locator("field-error")).to_be_visible()
    assert faults(page, []) == []


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_every_accent_can_be_read_on_every_ground(visit, table, theme):
    page = visit(table.gm, table.gm.url("people"), color_scheme=theme)
    words = '<a href="#">Link</a> <small>Soft</small> <span class="danger">Fumble</span>'
    chips = '<span class="chip">Tag</span><span class="chip good">Up</span><span class="chip bad">Down</span>'
    grounds = "".join(f'<p class="{ground}">{words}</p>' for ground in ("", "panel", "current", "secret"))
    sample = f'{grounds}{chips}<button class="primary">Roll</button>'
    faces = "".join(f'<span class="avatar hue{hue}">GM</span>' for hue in range(13))
    every = "".join(f'<div data-accent="{accent}">{sample}</div>' for accent in Accent.values)
    page.locator("main").evaluate("(main, markup) => main.innerHTML = markup", every + faces)
    assert violations(page, ["color-contrast"]) == []


@pytest.mark.parametrize("phone", [True, False])
def test_the_table_does_not_shift_as_it_loads(visit, table, proxy, phone):
    for _ in range(10):
        table.player.roll(table.wren, "Might")
    proxy.fate = lambda method, path: Fate(reply_delay=1 if path.endswith(".js") else 0)
    page = visit(table.player, table.player.url("table"), phone=phone, through=proxy)
    page.wait_for_timeout(300)
    shifts = """() => {
        const watcher = new PerformanceObserver(() => {});
        watcher.observe({type: "layout-shift", buffered: true});
        return watcher.takeRecords().reduce((sum, shift) => sum + shift.value, 0);
    }"""
    assert page.evaluate(shifts) == 0


def test_it_can_be_installed_with_its_own_icon(visit):
    page = visit()
    manifest = page.evaluate(
        "fetch(document.querySelector('[rel=manifest]').href).then(reply => reply.json())"
    )
    sizes = "src => new Promise(done => Object.assign(new Image(), {src, onload() { done(this.width); }}))"
    assert (manifest["display"], [page.evaluate(sizes, icon["src"]) for icon in manifest["icons"]]) == (
        "standalone",
        [192, 512],
    )


def test_the_odds_pages_answer_has_a_phones_whole_width(visit):
    page = visit(path=reverse("odds"), phone=True)
    page.get_by_label("Target or other score").fill("70 B")
    page.get_by_role("radio", name="Against").check()
    page.locator("#score").fill("6 C")
    answer = page.locator("#test .answer")
    expect(page.locator("#test")).to_contain_text("60 B vs 70 B")
    assert answer.locator("b").bounding_box()["width"] > 100
    assert answer.bounding_box()["height"] < 200
