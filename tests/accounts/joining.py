"""Following invites, as a browser does."""

import secrets

from django.contrib.auth import get_user
from django.test import Client

from campaigns.services.invites import create_invite
from tests.cast import Member
from world.services import add_note


def link(table, role="player", **more):
    return f"/join/{table.gm.do(create_invite, role=role, **more).code}/"


def filled(**fields):
    return {"nonce": secrets.token_hex(12), **fields}


def join_as_guest(table, name="Nia", role="player", **fields):
    client = Client()
    assert client.post(link(table, role), filled(name=name, **fields)).status_code == 302
    guest = Member(get_user(client), table.key)
    guest.client = client
    return guest


def write_hero(table, name="Lark", hook="Her brother’s ship never came in.", more=""):
    body = (
        f"---\nhero: true\ndescription: {hook}\n---\n{name}\n\nStealth d10+d12, Bows 2d10, Health 6/6\n{more}"
    )
    return table.gm.do(add_note, title=name, body=body, audience="gm").key
