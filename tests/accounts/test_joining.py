from io import BytesIO

import pytest
from django.contrib.auth import get_user
from django.test import Client
from django.utils import timezone
from PIL import Image

from campaigns.models import Campaign, Invite
from campaigns.pictures.services import add_picture
from campaigns.services.campaigns import set_archived
from campaigns.services.invites import revoke_invite
from campaigns.services.seats import leave
from characters.models import Character
from tests.accounts.joining import filled, join_as_guest, link, write_hero
from tests.cast import Member, Table
from tests.factories import PASSWORD, GMSeatFactory
from tests.racing import race
from twofold.accounts.models import User
from twofold.joining import views
from world.models import Note

NEWCOMER = {"username": "Nia", "password": PASSWORD}
GUEST = {"name": "Nia", "nonce": "n" * 20}


def picture(table):
    Image.new("RGB", (64, 64), "teal").save(png := BytesIO(), "PNG")
    return add_picture(table.gm.seat, png.getvalue()).key


def test_a_name_and_a_hero_lead_from_a_link_to_the_table(client, table, settings):
    settings.OPEN_SIGNUP = False
    hero = write_hero(table, more="\n> [!secret]\n> canary")
    path = link(table)
    page = client.get(path).text
    assert all(each in page for each in ("Mara invites you", "The Salt Marches", "Lark", "never came in"))
    assert 'type="password"' not in page
    assert "canary" not in page + client.get(f"{path}free").text
    assert client.post(path, {**GUEST, "hero": hero}).url == table.gm.url("table")
    seat = Character.objects.get(name="Lark").seat
    assert (seat.user, seat.role, seat.name, seat.is_guest) == (get_user(client), "player", "Nia", True)
    assert client.get(path).url == table.gm.url("table")


def test_an_expired_link_still_leads_those_who_joined_to_their_table(client, table):
    path = link(table)
    Invite.objects.update(expires=timezone.now())
    assert table.player.client.get(path).url == table.player.url("table")
    assert (client.get(path).status_code, table.outsider.client.get(path).status_code) == (404, 404)


@pytest.mark.parametrize("choice", [{}, {"hero": "own"}])
def test_someone_who_takes_no_hero_is_led_to_make_a_character(client, table, choice):
    xan = table.outsider
    path = link(table)
    assert 'name="name"' not in xan.client.get(path).text
    assert xan.client.post(path, choice).url == xan.url("new_character")
    assert client.post(path, GUEST | choice).url == xan.url("new_character")
    assert Character.objects.count() == 2


@pytest.mark.parametrize(
    ("wrong", "said"),
    [
        ({"name": "PIA"}, "already called “PIA”"),
        ({"name": " "}, "Type a name"),
        ({"name": "\u200b"}, "The name"),
        ({"name": "N" * 41}, "at most 40"),
        ({"hero": "0" * 12}, "no longer here"),
        ({"hero": "a:b"}, "no longer bring"),
        ({"nonce": "n"}, "too long ago"),
    ],
)
def test_a_refusal_keeps_the_name_and_makes_nothing(client, table, wrong, said):
    sent = {**GUEST, "hero": write_hero(table), **wrong}
    path = link(table)
    seq = table.campaign.seq
    page = client.post(path, sent).text
    assert said in page
    assert f'value="{sent["name"]}"' in page
    assert (User.objects.count(), table.campaign.seq) == (5, seq)


def test_the_second_to_pick_a_hero_is_told_and_keeps_their_name(client, table):
    lark, bram = write_hero(table), write_hero(table, "Bram")
    path = link(table)
    assert set(client.get(f"{path}free").json()) == {lark, bram}
    join_as_guest(table, "Ulla", hero=lark)
    assert client.get(f"{path}free").json() == {lark: None, bram: "Stealth · Bows"}
    page = client.post(path, {**GUEST, "hero": lark}).text
    assert "has just taken Lark" in page
    assert 'value="Nia"' in page
    assert (User.objects.count(), table.campaign.seats.count()) == (6, 5)


def test_a_latecomer_sees_the_free_heroes_first(client, table):
    bram, lark = write_hero(table, "Bram"), write_hero(table)
    join_as_guest(table, "Ulla", hero=bram)
    page = client.get(link(table)).text
    assert page.index(f"hero-{lark}") < page.index(f"hero-{bram}")


@pytest.mark.parametrize("same_form", [True, False])
def test_joins_that_race_for_one_hero_make_one_guest(real_db, monkeypatch, same_form):
    table = Table()
    hero, path = write_hero(table), link(table)
    names = iter("ABCD")
    statuses = []

    def join():
        sent = GUEST if same_form else filled(name=next(names))
        statuses.append(Client().post(path, {**sent, "hero": hero}).status_code)

    race(join, monkeypatch, views, "once")
    assert sorted(statuses) == ([302] * 4 if same_form else [200, 200, 200, 302])
    assert (User.objects.count(), table.campaign.seats.count(), Character.objects.count()) == (6, 5, 3)


def test_an_invite_unlocks_the_cover_and_only_a_players_the_heroes(client, table):
    hero = write_hero(table)
    Note.objects.filter(key=hero).update(cover=picture(table))
    table.gm.post("edit_setting", field="cover", value=picture(table))
    path, watching = link(table), link(table, "spectator")
    page = client.get(path).text
    for address in (f"{path}cover", f"{path}heroes/{hero}"):
        assert address in page
        assert client.get(address)["Content-Type"] == "image/webp"
    assert "Lark" not in client.get(watching).text
    Invite.objects.filter(role="player").delete()
    shut = (f"{path}cover", f"{path}heroes/{hero}", f"{watching}free", f"{watching}heroes/{hero}")
    assert {client.get(address).status_code for address in shut} == {404}


def test_a_spectator_gets_no_character(table):
    assert join_as_guest(table, role="spectator", hero=write_hero(table)).seat.role == "spectator"
    assert not Character.objects.filter(name="Lark").exists()


def test_a_gms_invite_needs_a_password(client, table):
    path = link(table, "gm")
    assert 'id="id_password_error"' in client.post(path, GUEST).text
    assert User.objects.count() == 5
    client.post(path, NEWCOMER)
    assert (get_user(client).is_guest, get_user(client).seats.get().role) == (False, "gm")


def test_someone_who_signs_in_first_comes_back_to_their_choice(client, table):
    hero = write_hero(table)
    back = f"{link(table)}?hero={hero}"
    page = client.post("/sign-in/", {"username": "Xan", "password": PASSWORD, "next": back}, follow=True).text
    assert "checked" in page.split(f'value="{hero}"')[1].split(">")[0]


def test_a_player_brings_a_copy_of_a_character_whom_the_rules_fit(table):
    table.allow(rules="2dx")
    elsewhere = Member(table.outsider.user, GMSeatFactory(user=table.outsider.user).campaign.key)
    tam, ogre = elsewhere.make("Tam: Stealth 2d8"), elsewhere.make("Ogre: Might 3 C")
    path = link(table)
    client = table.outsider.client
    page = client.get(path).text
    assert (tam.key in page, ogre.key in page) == (True, False)
    for refused in (f"{elsewhere.campaign}:{ogre.key}", f"{table.key}:{table.wren.key}"):
        assert "no longer bring" in client.post(path, {"hero": refused}).text
    assert client.post(path, {"hero": f"{elsewhere.campaign}:{tam.key}"}).url == table.gm.url("table")
    assert table.outsider.seat.characters.get().rows.get().name == "Stealth"
    assert elsewhere.seat.characters.count() == 2


def test_someone_who_comes_back_gets_their_character_and_no_hero(table):
    hero = write_hero(table)
    table.player.do(leave)
    path = link(table)
    assert "Lark" not in table.player.client.get(path).text
    table.player.client.post(path, {"hero": hero})
    assert table.player.seat.characters.get() == table.wren


def test_an_archived_campaign_takes_no_new_player_until_it_is_reopened(client, table):
    path = link(table)
    table.gm.do(set_archived, archived=True)
    for reply in (client.get(path), client.post(path, GUEST), table.outsider.client.post(path)):
        assert (reply.status_code, "is archived" in reply.text) == (409, True)
    assert (User.objects.count(), table.campaign.seats.count()) == (5, 4)
    table.gm.do(set_archived, archived=False)
    assert client.post(path, GUEST).status_code == 302


def test_a_link_to_an_old_seat_hands_over_its_characters_once(client, table):
    write_hero(table)
    seat = table.player.seat
    table.player.do(leave)
    path = link(table, seat=seat.key)
    assert "Lark" not in client.get(path).text
    client.post(path, GUEST)
    assert get_user(client).seats.get().characters.get() == table.wren
    assert table.outsider.client.post(path).status_code == 404


@pytest.mark.parametrize("revoked", [True, False])
def test_a_dead_link_says_what_to_do(client, table, revoked):
    path = link(table)
    if revoked:
        table.gm.do(revoke_invite, key=Invite.objects.get().key)
    else:
        Invite.objects.update(expires=timezone.now())
    reply = client.post(path, GUEST)
    assert reply.status_code == 404
    assert "Ask the GM for a new link" in reply.text
    assert not User.objects.filter(name="Nia").exists()


def test_a_character_alone_gets_a_personal_campaign(client, db):
    assert 'id="id_character_error"' in client.post("/start/", NEWCOMER).text
    reply = client.post("/start/", {**NEWCOMER, "character": "T" * 80}, follow=True)
    seat = Character.objects.get().seat
    assert reply.status_code == 200
    assert (seat.user, seat.role) == (get_user(client), "gm")
    client.post("/start/", {"character": "Odo", "rules": "d2", "starter": "Modern"})
    assert (seat.campaign.rules, Campaign.objects.latest("pk").name) == ("2dx", "Odo’s table")
    assert {row.kind for row in Character.objects.get(name="Odo").rows.all()} == {"attribute", "tracker"}


def test_a_member_who_opens_a_link_to_a_seat_is_asked_whether_to_move(table):
    old = table.player.seat
    table.player.do(leave)
    path = link(table, seat=old.key, same_person=True)
    present = table.other.seat
    page = table.other.client.get(path).text
    assert "You are already here" in page
    assert "Not now" in page
    table.other.client.post(path)
    assert table.other.seat == present
    assert table.other.client.post(path, {"move": "on"}).url == table.gm.url("table")
    assert table.other.seat == old
    assert table.other.seat.characters.get() == table.wren


def test_the_only_gm_cannot_move_to_a_players_seat(table):
    old = table.player.seat
    table.player.do(leave)
    assert "only GM" in table.gm.client.post(link(table, seat=old.key, same_person=True), {"move": "on"}).text
    assert table.gm.seat.is_gm


@pytest.mark.parametrize("way", ["start", "invite", "seat"])
def test_a_newcomers_form_sent_twice_makes_one_of_everything_and_signs_in(table, way):
    old = table.player.seat
    table.player.do(leave)
    path = {"start": "/start/", "invite": link(table), "seat": link(table, seat=old.key)}[way]
    assert 'name="nonce"' in Client().get(path).text
    sent = {**NEWCOMER, **GUEST, "character": "Tam", "hero": write_hero(table, "Tam")}
    again = Client()
    assert Client().post(path, sent).url == again.post(path, sent).url
    assert get_user(again).seats.count() == 1
    assert Character.objects.filter(name="Tam").count() == (0 if way == "seat" else 1)


def test_a_resent_form_does_not_sign_in_with_a_password_since_changed(db):
    sent = {**NEWCOMER, "character": "Tam", "nonce": "n" * 20}
    again = Client()
    Client().post("/start/", sent)
    User.objects.update(password="!")
    again.post("/start/", sent)
    assert not get_user(again).is_authenticated
