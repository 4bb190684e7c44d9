from datetime import timedelta

import pytest
from django.utils import timezone

from campaigns.services.invites import accept_invite, create_invite
from common.errors import Missing
from tests.factories import UserFactory


def test_one_link_admits_many_in_its_role(table):
    code = table.gm.do(create_invite, role="spectator").code
    assert [accept_invite(user=UserFactory(), code=code).role for _ in range(2)] == ["spectator"] * 2
    assert table.last.kind == "seat.join"


def test_a_link_does_not_change_a_members_role(table):
    assert (
        accept_invite(user=table.player.user, code=table.gm.do(create_invite, role="gm").code).role
        == "player"
    )


def test_expired_and_revoked_links_admit_nobody(table):
    expired, revoked = (table.gm.do(create_invite, role="player") for _ in range(2))
    expired.expires = timezone.now() - timedelta(seconds=1)
    expired.save()
    table.gm.post("revoke_invite", revoked)
    for invite in (expired, revoked):
        with pytest.raises(Missing):
            accept_invite(user=table.outsider.user, code=invite.code)


def test_only_gms_see_links(table):
    code = table.gm.do(create_invite, role="gm").code
    assert code in table.gm.get("people").text
    assert code not in table.player.get("people").text + table.last.facts_text


def test_links_use_the_public_address_or_say_that_there_is_none(table, settings):
    code = table.gm.do(create_invite, role="player").code
    assert "Only this computer" in table.gm.get("people").text
    settings.PUBLIC_ORIGIN = "http://table.test:8000"
    settings.THIS_COMPUTER_ONLY = False
    page = table.gm.get("people").text
    assert f"http://table.test:8000/join/{code}/" in page
    assert "Only this computer" not in page


def test_a_removed_player_cannot_come_back_by_an_old_link(table):
    old = table.gm.do(create_invite, role="player").code
    seat = table.player.seat
    table.gm.post("remove_seat", seat)
    assert table.player.get("table").status_code == 404
    with pytest.raises(Missing):
        accept_invite(user=table.player.user, code=old)
    assert accept_invite(user=table.player.user, code=table.gm.do(create_invite, role="player").code) == seat


def test_a_demoted_gm_cannot_use_a_gm_link_they_kept(table):
    table.gm.post("change_role", table.player.seat, value="gm")
    table.player.do(create_invite, role="gm")
    table.gm.post("change_role", table.player.seat, value="player")
    assert not table.campaign.invites.exists()


def test_the_last_gm_cannot_go(table):
    seat = table.gm.seat
    tries = (
        table.gm.post("leave"),
        table.gm.post("remove_seat", seat),
        table.gm.post("change_role", seat, value="player"),
    )
    assert [reply.status_code for reply in tries] == [409] * 3
    table.gm.post("change_role", table.player.seat, value="gm")
    assert table.gm.post("leave").headers["HX-Redirect"] == "/"
    assert table.gm.get("table").status_code == 404


def test_a_link_to_an_empty_seat_works_once(table):
    seat = table.player.seat
    table.player.post("leave")
    code = table.gm.do(create_invite, role="player", seat=seat.key).code
    assert accept_invite(user=table.outsider.user, code=code).characters.get() == table.wren
    with pytest.raises(Missing):
        accept_invite(user=UserFactory(), code=code)


def test_a_removed_gm_cannot_come_back_through_an_empty_seat(table):
    empty = table.other.seat
    table.other.post("leave")
    table.gm.post("change_role", table.player.seat, value="gm")
    code = table.player.do(create_invite, role="gm", seat=empty.key).code
    table.gm.post("remove_seat", table.player.seat)
    with pytest.raises(Missing):
        accept_invite(user=table.player.user, code=code)


def test_a_player_made_a_spectator_no_longer_controls_their_sheet(table):
    table.gm.post("change_role", table.player.seat, value="spectator")
    assert table.player.get("editor", table.wren).status_code == 403
    assert 'name="row"' not in table.player.get("table").text


def test_lowering_a_role_says_which_links_it_revoked(table):
    table.gm.do(create_invite, role="player")
    watching = table.gm.do(create_invite, role="spectator")
    reply = table.gm.post("change_role", table.player.seat, value="spectator")
    assert "revoked 1 invite link" in reply["HX-Trigger"]
    assert (table.last.kind, table.campaign.invites.get()) == ("invite.revoke", watching)
