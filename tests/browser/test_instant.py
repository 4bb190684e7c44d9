"""What costs no request, what costs one, and what shows before the server has answered."""

import re

from playwright.sync_api import expect

from tests.browser.actions import ask_card, button, link, risen, row, sent
from tests.cast import Member
from tests.factories import SeatFactory


def at_table(visit, member, **options):
    page = visit(member, member.url("table"), **options)
    expect(page.locator("#link")).to_have_text("Live")
    return page


def requests_of(*pages):
    """The last word of each address. Chromium looks for the icon whenever the page's own changes."""
    made = []
    for page in pages:
        page.on("request", lambda each: "/icons/" in each.url or made.append(each.url.rpartition("/")[2]))
    return made


def test_across_seven_pages_a_tap_is_one_request_and_a_call_with_four_answers_is_five(visit, table):
    watchers = [Member(SeatFactory(campaign=table.campaign, role="player").user, table.key) for _ in range(3)]
    players = [table.player, table.other, *watchers[:2]]
    for number, player in enumerate(players[2:]):
        player.make(f"Deckhand {'AB'[number]}: Might 3")
    table.gm.post("new_scene", title="The False Light")
    gm = at_table(visit, table.gm)
    phones = [at_table(visit, each, phone=True) for each in (*players, watchers[2], table.spectator)]
    made = requests_of(gm, *phones)

    button(phones[0], "Health down").click()
    for page in phones:
        expect(page.locator(f"#m{table.wren.key} .gauge")).to_contain_text("6")
    expect(gm.get_by_label("Health of Wren", exact=True)).to_have_value("6")
    assert made == ["adjust"]

    made.clear()
    button(ask_card(gm, "Might"), "Ask all four").click()
    for phone in phones[:4]:
        button(phone, "Roll Might").click()
    for page in (gm, *phones):
        expect(page.locator("#feed .answers > [data-seq]:not(.outcome)")).to_have_count(4)
    gm.wait_for_timeout(2500)  # Longer than any page waits before it reports or asks anything.
    assert len(made) == 5, made


def test_a_gms_taps_show_before_they_are_saved_and_are_put_right_if_refused(visit, table):
    table.gm.post("new_scene", title="The False Light")
    table.gm.post("add_clock", name="The tide", segments=4)
    gm = at_table(visit, table.gm)
    stealth = gm.locator(f"#m{table.wren.key}").get_by_role("button", name="Ask Stealth")
    health = gm.get_by_label("Health of Wren", exact=True)
    filled = gm.locator("#clocks .on")
    held = []
    changes = re.compile("/(edit|tick|adjust)$")
    gm.route(changes, lambda route: held.append(route))
    gm.locator("#terms [value='3']").click()
    expect(stealth).to_contain_text("43%")
    gm.locator("#clocks .face").click()
    expect(filled).to_have_count(1)
    health.click()
    button(gm, "−3").click()
    expect(health).to_have_value("4")
    bar = gm.locator(f"#m{table.wren.key} progress")
    expect(bar).to_have_attribute("value", "4")

    def refuse(route):
        route.fulfill(status=409, json={"detail": "Not now."})

    gm.route(changes, refuse)
    refuse(held.pop())
    sent(gm)
    expect(stealth).to_contain_text("55%")
    expect(filled).to_have_count(0)
    expect(bar).to_have_attribute("value", "7")
    expect(gm.locator(f"#m{table.wren.key} field-error")).to_contain_text("Not now.")
    assert table.wren.rows.get(name="Health").value == "7"


def test_near_far_and_redrawn_rows_all_have_the_odds_of_the_difficulty_shown(visit, table, load_dice):
    for number in range(25):
        name = f"Knack {chr(65 + number)}"
        table.player.post("add_row", table.wren, kind="ability", name=name, value="d8+d10")
    table.gm.post("new_scene", title="The False Light")
    pia = at_table(visit, table.player, phone=True)
    near = row(pia, "Stealth")
    far = row(pia, "Knack Y")
    table.gm.post("edit_scene", table.campaign.scene, field="difficulty", value=3)
    for each in (near, far):
        expect(each).to_contain_text("43%")
    pia.get_by_role("radiogroup", name="Difficulty").get_by_text("1").click()
    expect(far).to_contain_text("68%")
    load_dice(1, 1)
    table.gm.roll(table.wren, "Stealth", task="the door")
    expect(near).to_contain_text("Fumbled: the door")
    expect(near).to_contain_text("68%")


def test_the_odds_of_the_old_dice_go_while_those_of_a_stepped_die_are_slow_to_come(visit, table):
    pia = at_table(visit, table.player, phone=True)
    held = []
    chance = row(pia, "Stealth").locator(".chance")
    pia.route(re.compile("large=1"), lambda route: held.append(route))
    pia.locator("#extras > button").click()
    pia.get_by_label("Larger die").select_option("1")
    expect(chance).to_be_hidden()
    held.pop().continue_()
    expect(chance).to_have_text("58%")
    expect(chance).to_be_visible()


def test_a_menu_opens_before_it_has_arrived_and_takes_no_taps_until_then(visit, table):
    gm = at_table(visit, table.gm)
    held = []
    gm.route("**/menus/add", lambda route: held.append(route))
    button(gm, "Add").click()
    expect(gm.locator("#menu")).to_contain_text("Add")
    gm.wait_for_timeout(200)
    held.pop().continue_()
    expect(button(gm.locator("#menu"), "Close")).to_be_focused()
    gm.keyboard.press("Escape")
    gm.wait_for_timeout(500)
    button(gm, "Add").click()
    expect(gm.locator("#menu > [inert]", has_text="Invite players")).to_be_visible()
    gm.wait_for_timeout(200)
    [again] = held
    again.continue_()
    expect(gm.locator("#menu > [inert]")).to_have_count(0)


def test_a_menu_that_is_slow_to_come_again_has_the_odds_of_the_new_difficulty(visit, table):
    table.gm.post("new_scene", title="The False Light")
    gm = at_table(visit, table.gm)
    stealth = gm.locator("#menu button", has_text="Ask Stealth")
    button(gm, "Wren").click()
    expect(stealth).to_contain_text("55%")
    gm.keyboard.press("Escape")
    held = []
    gm.route("**/menus/cast/*", lambda route: held.append(route))
    gm.locator("#terms [value='3']").click()
    sent(gm)
    gm.wait_for_timeout(500)  # Or it would be taken for a double tap.
    button(gm, "Wren").click()
    expect(stealth).to_contain_text("43%")
    gm.unroute_all(behavior="ignoreErrors")


def test_a_pane_keeps_its_place_and_names_in_the_cast_are_a_finger_high(visit, table):
    for number in range(25):
        table.player.post("add_row", table.wren, kind="ability", name=f"Knack {chr(65 + number)}")
    table.gm.post("new_scene", title="The False Light")
    pia = at_table(visit, table.player, phone=True)
    last = row(pia, "Knack Y")
    last.scroll_into_view_if_needed()
    expect(last).to_be_in_viewport()
    link(pia, "Scene").click()
    for name in pia.locator(".member .who > a").all():
        assert min(name.bounding_box()[side] for side in ("width", "height")) >= 44
    link(pia, "Sheet").click()
    expect(last).to_be_in_viewport()


def test_a_roll_rises_from_the_stream_and_its_late_reply_does_not_raise_it_again(visit, table):
    phone = at_table(visit, table.player, phone=True)
    phone.evaluate("""() => {
      const real = fetch, held = new Promise((resolve) => (window.release = resolve));
      window.fetch = (...request) => real(...request).then((reply) => held.then(() => reply));
    }""")
    row(phone, "Stealth").click()
    expect(risen(phone)).to_contain_text("Stealth")
    button(risen(phone), "Dismiss").click()
    phone.evaluate("release()")
    sent(phone)
    expect(phone.locator("#result")).to_be_empty()
    expect(phone.locator("#announcer p")).to_have_count(1)


def test_a_tracker_below_zero_takes_a_change_that_reads_like_its_value(visit, table):
    table.wren.rows.filter(name="Health").update(value="-50")
    page = visit(table.player, table.player.url("table"))
    health = page.locator("#sheet").get_by_label("Health", exact=True)
    for typed, key, value in (("-50", "Enter", "-100"), ("-100", "Tab", "-200"), ("-2001", "Enter", "-2201")):
        health.focus()
        health.press_sequentially(typed)
        health.press(key)
        expect(health).to_have_value(value)
        sent(page)
        assert table.wren.rows.get(name="Health").value == value
