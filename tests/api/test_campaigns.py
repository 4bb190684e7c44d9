from campaigns.api import Invite
from twofold.api.campaigns import Address, Adventures, Campaigns


def test_a_campaign_is_started_joined_and_listed(table, api):
    gm = api(table.gm)
    guest = api(table.outsider)
    made = gm.read(gm.post("campaigns", name="Deep Water", rules="d2"), Address)
    assert made["url"] == f"http://testserver/c/{made['id']}/"
    invite = gm.read(gm.post(f"campaigns/{made['id']}/invites", role="spectator"), Invite)
    assert invite["url"] == f"http://testserver/join/{invite['code']}/"
    for _ in range(2):
        assert guest.send(f"invites/{invite['code']}/accept", b"").json() == {"id": made["id"]}
    [listed] = guest.read(guest.get("campaigns"), Campaigns)["campaigns"]
    assert listed.items() >= {**made, "name": "Deep Water", "rules": "d2", "role": "spectator"}.items()


def test_only_a_gm_invites(table, api, refused):
    assert refused(api(table.player).post("~/invites", role="gm"), 403) == "Only a GM can do that."
    assert "'gm', 'player' or 'spectator'" in refused(api(table.gm).post("~/invites", role="king"), 422)


def test_a_campaign_needs_a_name_and_a_real_time_zone(table, api, refused):
    gm = api(table.gm)
    assert "cannot be empty" in refused(gm.post("campaigns", name=" "), 422)
    assert "not a time zone" in refused(gm.post("campaigns", name="A", time_zone="Mars"), 422)


def test_a_campaign_is_started_from_an_adventure(table, api, refused):
    gm = api(table.outsider)
    adventures = gm.read(gm.get("adventures"), Adventures)["adventures"]
    assert [each["rules"] for each in adventures] == ["2dx", "d2"]
    first = adventures[0]
    assert first["id"] in refused(gm.post("campaigns", adventure="none"), 422)
    assert "needs the rules “2dx”" in refused(gm.post("campaigns", adventure=first["id"], rules="d2"), 422)

    made = gm.read(gm.post("campaigns", adventure=first["id"]), Address)
    [listed] = gm.read(gm.get("campaigns"), Campaigns)["campaigns"]
    assert listed.items() >= {**made, "name": first["title"], "rules": "2dx", "role": "gm"}.items()
    assert gm.get(f"campaigns/{made['id']}/adventure.zip")["Content-Type"] == "application/zip"
