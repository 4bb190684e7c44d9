"""Every address, as each role and as an outsider."""

import pytest
from django.db import transaction
from django.http import QueryDict
from django.test import Client

from tests.routes import API, LEVELS, ROUTES, Furnished, parameters


def test_every_address_is_listed():
    assert set(parameters()) == {*ROUTES, API}


@pytest.mark.parametrize("who", ["stranger", "outsider", "spectator", "other", "player", "gm"])
def test_each_role_gets_what_it_should_everywhere(table, who):
    world = Furnished(table)
    level = dict(zip(("stranger", "outsider", "spectator", "other", "player", "gm"), LEVELS, strict=True))[
        who
    ]
    wrong = {}
    for name, route in ROUTES.items():
        with transaction.atomic():
            client = Client()
            seq = table.campaign.seq
            if who != "stranger":
                client.force_login(getattr(table, who).user)
            if route.posts is None:
                reply = client.get(world.url(name))
            else:
                sent = {"nonce": "n" * 16, **world.sent, **route.posts}
                reply = client.post(world.url(name), sent, headers={"HX-Request": "true"})
            if LEVELS.index(level) >= LEVELS.index(route.level):
                refusal = 409 if (name, who) == ("leave", "gm") else route.refusal
                right = reply.status_code == refusal if refusal else reply.status_code < 400
                right &= "/sign-in/" not in reply.get("Location", "")
            else:
                refusal = {"stranger": 302 if route.posts is None else 401, "outsider": 404}.get(who, 403)
                right = reply.status_code == refusal and table.campaign.seq == seq
            if not right or "'unsafe" in reply["Content-Security-Policy"]:
                wrong[name] = reply.status_code
            transaction.set_rollback(True)
    assert wrong == {}


def test_no_change_is_made_without_the_csrf_token_or_by_a_get(table):
    world = Furnished(table)
    client = Client(enforce_csrf_checks=True)
    client.force_login(table.gm.user)
    changes = [world.url(name) for name, route in ROUTES.items() if route.posts is not None]
    assert {client.post(url).status_code for url in changes} == {403}
    assert {client.get(url).status_code for url in changes} == {405}


def test_keys_from_another_campaign_reach_nothing(table):
    world = Furnished(table)
    own = table.outsider.client.post("/campaigns/new/", {"name": "Mine", "rules": "both", "time_zone": "UTC"})
    wrong = {}
    for name, route in ROUTES.items():
        if {"campaign"} < set(parameters()[name]) and name != "earlier":
            url = world.url(name, campaign=own.url.split("/")[2])
            client = table.outsider.client
            reply = (
                client.get(url)
                if route.posts is None
                else client.post(url, {"nonce": "n" * 16, **route.posts})
            )
            if reply.status_code != (409 if name == "restore_note" else 404):  # It finds none to put back.
                wrong[name] = reply.status_code
    assert wrong == {}


@pytest.fixture
def fields_read(monkeypatch):
    """Gathers the name of each field that a view asks its request for."""
    names = set()

    def noting(read):
        def noted(sent, name, *default, **options):
            if not sent._mutable:  # Or it is still being parsed.
                names.add(name)
            return read(sent, name, *default, **options)

        return noted

    for method in ("__getitem__", "__contains__", "getlist"):
        monkeypatch.setattr(QueryDict, method, noting(getattr(QueryDict, method)))
    return names


@pytest.mark.parametrize("junk", ["", "\0", "9" * 30, "-1", "ß²🎲 %"])
def test_no_field_can_be_made_to_crash_the_server(table, junk, fields_read):
    world = Furnished(table)
    extra = (
        "value",
        "was",
        "field",
        "heading",
        "seat",
        "days",
        "against",
        "mode",
        "pips",
        "on",
        "faces",
        "text",
    )

    def send(name, spoiled):
        fields_read.clear()
        sent = {"nonce": "n" * 16, **world.sent, **ROUTES[name].posts, **dict.fromkeys(spoiled, junk)}
        with transaction.atomic():
            assert table.gm.client.post(world.url(name), sent).status_code < 500, (name, spoiled)
            transaction.set_rollback(True)

    for name, route in ROUTES.items():
        if not route.posts or route.level == "account":
            continue
        # Each field that the view reads is spoiled alone. Those that it never reads are spoiled together.
        unread = {*route.posts, *world.sent, *extra}
        while unread:
            send(name, unread)
            read = unread & fields_read
            if not read:
                break
            for field in read:
                send(name, [field])
            unread -= read
