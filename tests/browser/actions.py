"""What a person does at the table."""

from playwright.sync_api import expect


def row(page, name):
    return page.locator("button.row:not(#aim *)", has_text=name)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True).locator("visible=true").first


def box(page):
    return page.get_by_label("Write, or roll")


def write(page, text):
    box(page).fill(text)
    box(page).press("Enter")


def cards(page):
    return page.locator("#feed > .card")


def newest(page):
    return page.locator("#feed > [data-seq]").last


def risen(page):
    return page.locator("#result > li")


def tap(page, name):
    """Waits out the moment in which a second tap would count as the same one."""
    with page.expect_response(lambda reply: reply.url.endswith("/roll")):
        row(page, name).click()
    page.wait_for_timeout(500)


def show_part(page, name):
    """On a phone, picks a tab of the sheet or its editor."""
    for tab in page.get_by_role("radio", name=name, exact=True).all():
        tab.check()


def add_row(page, kind, name, value=""):
    show_part(page, "Rolls" if kind in ("ability", "attribute") else "Gear")
    form = page.locator(f"#add-{kind}")
    form.locator("[name=name]").fill(name)
    form.locator("[name=value]").fill(value)
    form.get_by_role("button").click()
    expect(page.get_by_label(f"Name of {name}")).to_be_visible()


def save(field, text):
    with field.page.expect_response(lambda reply: reply.request.method == "POST"):
        field.fill(text)
        field.blur()


def mine(page, name):
    """Goes to one of the places under the person's own face."""
    page.locator("#me > button").click()
    link(page, name).click()


def is_sending(page):
    """A change that cannot wait in storage shows only by the mark on its control."""
    return page.evaluate(
        """Object.keys(localStorage).some((key) => key.includes(` ${document.body.dataset.account} outbox `))
            || document.querySelector("[hx-post].htmx-request") !== null"""
    )


def sent(page):
    """Waits until the page's outbox is empty."""
    for _ in range(600):
        if not is_sending(page):
            return
        page.wait_for_timeout(100)
    raise AssertionError(f"Still waiting: {page.locator('#notices').inner_text()}")


def seen_by(page):
    """How far the page has read without a gap."""
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    stretches = page.evaluate(
        "sessionStorage[`seen ${document.body.dataset.seat}`] ?? document.body.dataset.seen"
    )
    return int(stretches.split()[0].removeprefix("0-"))


def set_hidden(page, hidden):
    page.evaluate(
        """hidden => {
            Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
            document.dispatchEvent(new Event("visibilitychange"));
        }""",
        hidden,
    )


def until(page, holds):
    """For what the server learns without telling the page."""
    for _ in range(100):
        if holds():
            return
        page.wait_for_timeout(100)
    raise AssertionError("It never came to hold.")


def ask_card(gm, rating=None, *, further=False):
    """Opens the Ask card, and chooses one of the ratings that it lists."""
    gm.locator("#ask").click()
    card = gm.locator("#ask-card")
    if rating:
        card.get_by_label("What to roll", exact=True).select_option(label=rating)
    if further:
        card.locator("summary").click()
    return card


def choose_clock(gm, name):
    ask_card(gm, further=True).get_by_label("Successes fill").select_option(label=name)
    gm.keyboard.press("Escape")


def add_a_clock(gm, name, segments="6"):
    button(gm, "Add").click()
    expect(gm.locator("#menu > [inert]")).to_have_count(0)
    gm.get_by_text("Add a clock").click()
    gm.locator("#new-clock [name=name]").fill(name)
    gm.locator("#new-clock [name=segments]").fill(segments)
    button(gm, "Start the clock").click()


def start_turns(gm):
    button(gm, "Take turns").click()
    button(gm, "Start in this order").click()
