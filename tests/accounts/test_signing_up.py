from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.auth import get_user
from django.db import connection
from django.test import Client

from campaigns.services.invites import create_invite
from tests.factories import PASSWORD, UserFactory
from twofold.accounts import passwords
from twofold.accounts.models import User


def sign_up(client, name, password=PASSWORD, **more):
    return client.post("/sign-up/", {"username": name, "password": password, **more})


@pytest.mark.parametrize("name", ["O’Néill", "🎲", "花子", "<b>Pia</b>", "مريم"])
def test_any_script_makes_a_name(client, db, name):
    assert sign_up(client, name, next="/start/").url == "/start/"
    assert get_user(client).name == name
    assert "<b>Pia" not in client.get("/account/").text


@pytest.mark.parametrize(
    ("name", "password", "said"),
    [
        ("PIA", PASSWORD, "already called"),
        ("x" * 41, PASSWORD, "the most is 40"),
        ("a\0b", PASSWORD, "Null characters"),
        ("\u200b\u200d", PASSWORD, "can see"),
        ("Otto", "zq1", "too short"),
        ("Otto", "qwertyuiop", "too common"),
        ("Otto", "zq" * 501, "at most 1,000"),
    ],
    ids=range(7),
)
def test_a_refusal_names_its_cause_and_never_repeats_the_password(client, db, name, password, said):
    UserFactory(name="Pia")
    page = sign_up(client, name, password).text
    assert said in page
    assert name in page
    assert f'"{password}"' not in page
    assert "md5$" not in page
    assert User.objects.count() == 1


def test_a_site_by_invite_has_no_other_way_in(client, db, settings):
    settings.OPEN_SIGNUP = False
    assert sign_up(client, "Pia").status_code == 403
    start = client.post("/start/", {"username": "Pia", "password": PASSWORD, "character": "Wren"})
    assert start.url.startswith("/sign-in/")
    assert not User.objects.exists()


@pytest.mark.parametrize("header", ["Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP", "Via"])
def test_sign_up_is_open_through_a_tunnel_only_if_the_host_says_so(table, settings, header):
    stranger = Client(headers={header: "192.0.2.1"})
    sent = {"username": "Nia", "password": PASSWORD}
    assert stranger.post("/sign-up/", sent).status_code == 403
    assert stranger.post("/start/", {**sent, "character": "Tam"}).url.startswith("/sign-in/")
    assert all("Ask your GM" in stranger.get(path).text for path in ("/", "/sign-in/"))
    stranger.post(f"/join/{table.gm.do(create_invite, role='gm').code}/", sent)
    assert get_user(stranger).name == "Nia"
    settings.OPEN_SIGNUP_BY_PROXY = True
    assert sign_up(Client(headers={header: "192.0.2.1"}), "Ulla").status_code == 302


@pytest.mark.parametrize("sign", [{"Host": "tunnel.test:4000"}, {"Origin": "https://tunnel.test"}])
def test_a_tunnel_that_adds_no_headers_closes_sign_up_at_its_first_visitor(db, settings, caplog, sign):
    assert sign_up(Client(headers={"Host": "[::1]:80", "Origin": "http://localhost:8000"}), "Mara").url == "/"
    Client(headers={**sign, "Via": "A tunnel that says so"}).post("/sign-in/")
    assert sign_up(Client(headers={"Origin": "null"}), "Pia").url == "/"
    for _ in range(2):
        Client(headers=sign).post("/sign-in/")
    assert sign_up(Client(headers={"Host": "localhost"}), "Nia").status_code == 403
    assert caplog.text.count("Sign-up is now by invite") == 1
    settings.OPEN_SIGNUP_BY_PROXY = True
    assert sign_up(Client(), "Ulla").url == "/"


def test_a_race_for_one_name_has_one_winner(real_db, monkeypatch):
    hashed_in_transaction = []
    make_password = passwords.make_password

    def watched(password):
        hashed_in_transaction.append(connection.in_atomic_block)
        return make_password(password)

    def attempt(name):
        try:
            return sign_up(Client(), name).status_code
        finally:
            connection.close()

    monkeypatch.setattr(passwords, "make_password", watched)
    with ThreadPoolExecutor(4) as threads:
        assert sorted(threads.map(attempt, ["Pia", "pia", "PIA", "Pia"])) == [200, 200, 200, 302]
    assert hashed_in_transaction == [False] * 4
