from playwright.sync_api import expect

from campaigns.models import Campaign
from common.jobs import running
from tests.browser.actions import button
from tests.cast import Member


def test_one_tap_starts_an_adventure_however_slowly_and_a_player_picks_a_hero(visit, table, monkeypatch):
    monkeypatch.setattr(running, "QUICK_SECONDS", 0)
    gm = visit(table.outsider, "/campaigns/new/", timezone_id="Europe/Oslo")
    button(gm, "Run The False Light").click()
    gm.wait_for_url("**/people/")
    campaign = Campaign.objects.get(name="The False Light")
    assert campaign.time_zone == "Europe/Oslo"
    gm.goto(f"/c/{campaign.key}/")
    expect(gm.get_by_role("heading", name="Before you begin")).to_be_attached()

    phones = []
    for member in (table.player, table.other):
        campaign.seats.create(user=member.user, name=member.user.name, role="player")
        phones.append(visit(member, Member(member.user, campaign.key).url("table"), phone=True))
    for phone in phones:
        phone.get_by_role("radio", name="Wren Ashdown").check()
    button(phones[0], "Play this hero").click()
    expect(phones[0].get_by_role("heading", name="Wren Ashdown")).to_be_visible()
    expect(phones[1].get_by_role("radio", name="Wren Ashdown")).to_be_disabled()
