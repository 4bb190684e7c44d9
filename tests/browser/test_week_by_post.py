"""Three people on three continents play a week, and no two of them are ever online together."""

import re
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from campaigns.models import Seat
from tests.browser.actions import box, button, link, seen_by, sent, set_hidden, start_turns, until
from tests.scenes.playing import Play

ZONES = {"Mara": "Europe/Lisbon", "Pia": "Asia/Kolkata", "Otto": "America/Vancouver"}
UNREAD = re.compile(r"\d\)")
LONG = "\n\n".join(["The tide drags at the shingle, and the lamp on the point does not turn."] * 14)


def post(page, text):
    box(page).fill(text)
    page.locator("#box").get_by_role("button", name="Send").click()
    sent(page)


def item(page, words):
    return page.locator("#feed > .item", has_text=words)


def waits(home):
    return home.locator(".contents .story")


def follow(page, words):
    page.locator(".contents a", has_text=words).click()
    expect(page.locator("#link")).to_have_text("Live")


def opens_at(page, words):
    first_unread = page.locator("#feed > .since ~ .item").first
    expect(first_unread).to_contain_text(words)
    expect(first_unread.locator("header").first).to_be_in_viewport()


def read_on(page):
    expect(page.locator("#feed")).to_be_visible()
    page.locator("#feed").evaluate("feed => feed.scrollTo(0, feed.scrollHeight)")
    expect(page).not_to_have_title(UNREAD)


def test_a_week_by_post(visit, table, load_dice, monkeypatch):
    mara = table.gm
    pia = table.player
    otto = table.other
    monday = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days=1)
    Play(table, "Captain Vhey: Blades 2d10")
    Seat.objects.update(seen=table.campaign.seq)

    @contextmanager
    def online(member, day, hour):
        """From the home page, in a browser that remembers nothing, so their place is the server's to keep."""
        now = monday + timedelta(days=day, hours=hour)
        monkeypatch.setattr("campaigns.log.append.now", lambda: now.strftime("%Y-%m-%dT%H:%M:%S.000Z"))
        page = visit(member, "/", phone=member is pia, timezone_id=ZONES[member.user.name])
        yield page
        set_hidden(page, True)
        reached = seen_by(page)
        until(page, lambda: member.seat.seen >= reached)
        page.context.close()

    with online(mara, 0, 20) as page:
        expect(waits(page)).to_have_count(0)
        link(page, "The Salt Marches").click()
        post(page, f"A false light burns. {LONG}")
        post(page, "/w Pia You know that coat.")
        start_turns(page)
        sent(page)

    with online(pia, 1, 3) as page:
        expect(page).to_have_title("(You’re up · 2) Your campaigns · Twofold")
        expect(waits(page)).to_have_text(
            ["It is your turn, as Wren", "Mara whispered to you", "2 unread in the story"]
        )
        follow(page, "your turn")
        opens_at(page, "A false light burns")
        written = (monday + timedelta(hours=20)).astimezone(ZoneInfo(ZONES["Pia"]))
        expect(item(page, "A false light burns").locator("time")).to_contain_text(f"{written:%H:%M}")
        read_on(page)
        expect(item(page, "You know that coat")).to_be_in_viewport()
        load_dice(4, 9)
        post(page, "Wren goes over the rail. [[/r Stealth]] Cover me, @Otto!")
        post(page, "/w Is it my brother’s?")
        button(page, "End turn").click()
        expect(page).to_have_title("Wren · The Salt Marches")

    with online(otto, 2, 5) as page:
        expect(waits(page)).to_have_text(
            ["It is your turn, as Odo", "Pia mentioned you", "2 unread in the story"]
        )
        follow(page, "mentioned you")
        expect(item(page, "over the rail")).to_be_in_viewport()
        button(page, "First unread ↑").click()
        opens_at(page, "A false light burns")
        read_on(page)
        expect(item(page, "over the rail")).to_contain_text("Critical success")
        expect(page.locator("#feed")).not_to_contain_text(re.compile("that coat|my brother"))
        post(page, "Odo runs out the gun.")
        button(page, "End turn").click()
        sent(page)

    with online(mara, 3, 21) as page:
        expect(waits(page)).to_have_text(
            ["It is your turn, as Captain Vhey", "Pia whispered to you", "3 unread in the story"]
        )
        follow(page, "your turn")
        opens_at(page, "over the rail")
        read_on(page)
        post(page, "Vhey lifts the lantern.")
        page.get_by_role("button", name="Ask Notice").click()
        button(page, "Next: Wren").click()
        sent(page)

    with online(otto, 5, 4) as page:
        expect(page).to_have_title("(Your roll · 2) Your campaigns · Twofold")
        follow(page, "The GM asks for Notice from Odo")
        opens_at(page, "Vhey lifts the lantern")
        load_dice(6, 3)
        button(page, "Roll Notice").click()
        expect(page).to_have_title("Odo · The Salt Marches")

    with online(pia, 6, 2) as page:
        expect(waits(page)).to_have_text(["It is your turn, as Wren", "4 unread in the story"])
        follow(page, "your turn")
        opens_at(page, "Odo runs out the gun")
        read_on(page)
        post(page, "Wren cuts the light down.")
        button(page, "End turn").click()
        sent(page)

    expect(waits(visit(pia, "/"))).to_have_count(0)
