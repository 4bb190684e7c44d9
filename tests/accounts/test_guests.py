"""A guest can do nothing outside their campaign, and nobody gets an account by way of one."""

from datetime import timedelta

import pytest
from django.contrib.auth import get_user
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.db import transaction
from django.test import Client
from django.utils import timezone

from campaigns.models import Campaign, Invite
from campaigns.services.campaigns import mark_for_deletion, purge, set_archived
from campaigns.services.invites import accept_invite, create_guest_link, create_invite
from campaigns.services.seats import change_role, leave, remove
from common.errors import Conflict, Forbidden
from tests.accounts.joining import filled, join_as_guest, link
from tests.cast import Member
from tests.factories import PASSWORD, GMSeatFactory
from tests.routes import ROUTES, Furnished, parameters
from twofold.accounts.deleting import delete_account
from twofold.accounts.middleware import OPEN_TO_GUESTS
from twofold.accounts.models import User
from twofold.api.models import Token


@pytest.fixture
def nia(table):
    return join_as_guest(table)


def way_back(table, guest):
    return f"/join/{table.gm.do(create_guest_link, seat=guest.seat.key).code}/"


def choose_password(guest, name="Nia", path="/account/keep/"):
    return guest.client.post(path, {"username": name, "password": PASSWORD})


def another_campaign(table):
    return Member(table.outsider.user, GMSeatFactory(user=table.outsider.user).campaign.key)


def test_every_address_outside_their_campaign_is_shut_unless_it_is_listed(table, nia):
    assert set(ROUTES) >= OPEN_TO_GUESTS
    assert OPEN_TO_GUESTS.isdisjoint(
        {"start", "sign_up", "new_campaign", "sample", "import_campaign", "create_token", "change_password"}
    )
    world = Furnished(table)
    other = another_campaign(table).campaign
    wrong = {}
    for name in ROUTES:
        with transaction.atomic():
            client = Client()
            client.force_login(nia.user)
            url = world.url(name, campaign=other)
            sent = filled(**world.sent | (ROUTES[name].posts or {}) | {"name": "N", "character": "Tam"})
            got, posted = client.get(url), client.post(url, sent)
            is_shut = posted.status_code == 403 and "A guest can use only" in posted.text
            is_shut &= got.status_code == 403 or got.get("Location", "").startswith("/account/keep/")
            made = Campaign.objects.count() != 2 or Token.objects.filter(user=nia.user).exists()
            if made or is_shut == (name in OPEN_TO_GUESTS) or max(got.status_code, posted.status_code) >= 500:
                wrong[name] = (got.status_code, posted.status_code)
            transaction.set_rollback(True)
    assert wrong == {}
    assert nia.client.post("/api/campaigns", {"name": "N"}, "application/json").status_code == 401


def test_in_their_campaign_a_guest_sees_what_any_player_does(table, nia):
    world = Furnished(table)
    pages = [
        name for name, route in ROUTES.items() if route.posts is None and "campaign" in parameters()[name]
    ]
    seen = [
        {name: member.client.get(world.url(name)).status_code for name in pages}
        for member in (nia, table.other)
    ]
    assert seen[0] == seen[1]


def test_a_name_that_is_taken_elsewhere_is_no_obstacle_and_gives_no_account(table):
    guest = join_as_guest(table, "Xan")
    assert (guest.user != table.outsider.user, guest.seat.name) == (True, "Xan")
    assert "already called" in choose_password(guest, "xan").text
    assert get_user(guest.client).is_guest
    client = Client()
    client.post("/sign-in/", {"username": "Xan", "password": PASSWORD})
    assert get_user(client) == table.outsider.user
    client.post(link(table))
    assert table.outsider.seat.name == "Xan 2"


def test_a_guest_holds_no_name_on_the_site(table, nia):
    for command in ("reset_password", "token"):
        with pytest.raises(CommandError, match="Nobody"):
            call_command(command, "Nia")
    assert nia.client.post("/account/name", {"username": "Mara"}).status_code == 302
    assert (nia.seat.name, nia.seat.is_guest) == ("Mara 2", True)
    assert User.objects.named("Mara").get() == table.gm.user


def test_choosing_a_password_keeps_the_seat_the_characters_and_the_sign_in(table, nia):
    seat, tam = nia.seat, nia.make("Tam: Stealth 2d8")
    stopped = nia.client.get("/campaigns/new/").url
    assert choose_password(nia, "Nia of Kent", stopped).url == "/campaigns/new/"
    assert nia.client.get("/campaigns/new/").status_code == 200
    assert (nia.seat, nia.seat.name, nia.seat.characters.get()) == (seat, "Nia", tam)
    client = Client()
    client.post("/sign-in/", {"username": "nia of kent", "password": PASSWORD})
    assert get_user(client) == nia.user


def test_that_page_cannot_change_a_password(table):
    table.player.client.post("/account/keep/", {"username": "Pia", "password": "another password"})
    assert User.objects.named("Pia").get().check_password(PASSWORD)


def test_another_campaigns_invite_waits_for_a_password(table, nia):
    code = another_campaign(table).do(create_invite, role="player").code
    reply = nia.client.post(f"/join/{code}/")
    assert (reply.status_code, f"/account/keep/?next=/join/{code}/" in reply.text) == (403, True)
    choose_password(nia)
    nia.client.post(f"/join/{code}/")
    assert nia.user.seats.count() == 2


def test_a_guest_cannot_become_a_gm_in_any_way(table, nia):
    assert "must choose a password" in table.gm.post("change_role", nia.seat, value="gm").json()["detail"]
    with pytest.raises(Conflict, match="next GM"):
        delete_account(user=table.gm.user, strike=False, heirs={table.key: nia.seat.key})
    nia.do(leave)
    with pytest.raises(Forbidden):
        accept_invite(user=nia.user, code=table.gm.do(create_invite, role="gm").code)


def test_a_guest_is_reminded_before_signing_out_and_back_does_not_sign_in_again(client, table):
    path, sent = link(table), filled(name="Nia")
    client.post(path, sent)
    assert "Choose a password" in client.post("/sign-out/").text
    assert get_user(client).is_guest
    client.post("/sign-out/", {"anyway": ""})
    client.post(path, sent)
    assert not get_user(client).is_authenticated


def test_playing_puts_off_the_end_of_a_guests_sign_in(table, nia):
    sign_in = Session.objects.filter(pk=nia.client.session.session_key)
    sign_in.update(expire_date=timezone.now() + timedelta(days=1))
    assert "twofold_session" in nia.get("table").cookies
    assert sign_in.get().expire_date > timezone.now() + timedelta(days=300)
    assert "twofold_session" not in nia.get("table").cookies


def test_a_gms_link_lets_a_guest_back_in_once_and_the_table_is_told(client, table):
    invite, first_form = link(table), filled(name="Nia")
    client.post(invite, first_form)
    nia = Member(get_user(client), table.key)
    assert table.gm.post("let_back_in", nia.seat).status_code == 204
    path = f"/join/{Invite.objects.get(seat=nia.seat).code}/"
    assert path in table.gm.get("people").text
    assert path not in table.player.get("people").text
    phone, sent = Client(), filled()
    assert "Go on as Nia" in phone.get(path).text
    assert Client().post(path, sent).url == phone.post(path, sent).url == nia.url("table")
    assert get_user(phone) == nia.user
    assert Client().post(path, filled()).status_code == 404
    client.post(invite, first_form)
    client.post(invite, first_form)
    assert not get_user(client).is_authenticated
    story = table.player.get("table").text
    assert "made a link for Nia to get back in" in story
    assert "got back in" in story


def test_only_a_guest_gets_such_a_link_and_it_seats_nobody_else(table, nia):
    assert table.gm.post("let_back_in", table.player.seat).status_code == 409
    with pytest.raises(Conflict):
        accept_invite(user=table.outsider.user, code=way_back(table, nia).split("/")[2])


@pytest.mark.parametrize("why", ["password", "left", "removed", "replaced", "gm lowered", "gm left", "old"])
def test_the_link_stops_working(table, nia, why):
    path = way_back(table, nia)
    table.gm.do(change_role, seat=table.player.seat.key, role="gm")
    {
        "password": lambda: choose_password(nia),
        "left": lambda: nia.do(leave),
        "removed": lambda: table.gm.do(remove, seat=nia.seat.key),
        "replaced": lambda: way_back(table, nia),
        "gm lowered": lambda: table.player.do(change_role, seat=table.gm.seat.key, role="player"),
        "gm left": lambda: table.gm.do(leave),
        "old": lambda: Invite.objects.update(expires=timezone.now()),
    }[why]()
    accept_invite(user=nia.user, code=table.player.do(create_invite, role="player").code)
    assert Client().post(path, filled()).status_code == 404


def test_a_link_that_outlived_the_choice_of_a_password_still_opens_nothing(client, table, nia):
    path = way_back(table, nia)
    User.objects.filter(pk=nia.user.pk).update(guest_of="", name_key="nia")
    assert client.post(path, filled()).status_code == 404


def test_a_guest_gets_back_into_an_archived_campaign(client, table, nia):
    table.gm.do(set_archived, archived=True)
    client.post(way_back(table, nia), filled())
    assert get_user(client) == nia.user


def test_a_removed_guest_comes_back_to_their_seat_by_a_new_invite(table, nia):
    seat = nia.seat
    table.gm.do(remove, seat=seat.key)
    assert "no longer in the campaign" in nia.client.get("/").text
    nia.client.post(link(table))
    assert nia.seat == seat


@pytest.mark.parametrize("wish", ["keep", "delete"])
def test_a_guest_whose_campaign_is_deleted_can_keep_or_delete_their_account(table, nia, wish):
    campaign = table.campaign
    mark_for_deletion(campaign)
    purge(campaign)
    assert b'"name":"Nia"' in nia.client.get("/account/data.json").getvalue()
    assert "Choose a password" in nia.client.get("/account/").text
    choose_password(nia) if wish == "keep" else nia.client.post("/account/delete")
    assert [user.is_guest for user in User.objects.filter(name="Nia")] == ([False] if wish == "keep" else [])
