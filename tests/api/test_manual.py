"""Runs the examples in docs/reference/api.md against the real server."""

import json
import re
import shutil
import subprocess
from contextlib import closing

import httpx
import pytest

from campaigns.models import Campaign
from rolls.services.calls import call_for
from rolls.services.rolling import Attempt
from rolls.terms import Terms
from tests.cast import Member, Table
from tests.process import ROOT
from twofold.api.routes import schema

MANUAL = (ROOT / "docs/reference/api.md").read_text()
SITE = "http://127.0.0.1:8000"


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.S)


class Reading:
    """Swaps the manual's made-up ids for the real ones, as replies bring them."""

    def __init__(self, site):
        self.real = {SITE: site.url}

    def swap(self, text):
        for shown in sorted(self.real, key=len, reverse=True):
            text = text.replace(shown, self.real[shown])
        return text

    def check(self, shown, real, key=""):
        if isinstance(shown, dict):
            for name, value in shown.items():
                self.check(value, real[name], name)
        elif isinstance(shown, list):
            for value, actual in zip(shown, real, strict=True):
                self.check(value, actual)
        elif key in ("id", "code"):
            assert len(self.real.setdefault(shown, real)) == len(shown)
            self.real.setdefault(shown[-12:], real[-12:])  # A character's key.
        else:
            assert real == (self.swap(shown) if isinstance(shown, str) else shown)


def call_for_stealth(gm):
    campaign = Campaign.objects.latest("pk")
    asked = {
        "characters": [campaign.characters.get(hidden=False).key],
        "kind": "ability",
        "rating": "Stealth",
    }
    Member(gm.user, campaign.key).do(call_for, **asked, terms=Terms(difficulty=3), attempt=Attempt())


def test_each_request_gets_the_reply_shown(site, api, load_dice):
    gm = Table().gm
    reading = Reading(site)
    load_dice(4, 9, 0b1101 + 1, 2, 4)
    assert len(examples("http")) >= 10
    with httpx.Client(base_url=site.url, headers=api(gm).headers, trust_env=False) as client:
        for example in examples("http"):
            method, path, body, status, shown = re.fullmatch(
                r"(\w+) (\S+)\n(.*?)\n(\d{3}) (.*)", example, re.S
            ).groups()
            if path.endswith("/calls"):
                call_for_stealth(gm)
            response = client.request(method, reading.swap(path), content=body)
            assert response.status_code == int(status), response.text
            reading.check(json.loads(shown), response.json())


def test_the_follower_follows(site, api, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    table = Table()
    defined = {}
    exec(*examples("python"), defined)
    rolled = table.player.type("3")
    with closing(
        defined["follow"](site.url, api(table.spectator).token, table.key, rolled.seq - 1)
    ) as entries:
        assert next(entries)["faces"] == rolled.raw_facts["faces"]


@pytest.mark.skipif(not shutil.which("curl"), reason="The example needs curl.")
def test_the_curl_command_lists_campaigns(site, api, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    table = Table()
    monkeypatch.setenv("TOKEN", api(table.gm).token)
    printed = subprocess.check_output(Reading(site).swap(*examples("sh")), shell=True, timeout=30)
    assert json.loads(printed)["campaigns"][0]["id"] == table.key


def test_the_table_lists_every_route():
    served = {
        (method.upper(), re.sub("{.*?}", "ID", path))
        for path, methods in schema("/api/")["paths"].items()
        for method in methods
    }
    assert (
        set(re.findall(r"^\| `([A-Z]+) (/\S+)`", re.sub("CODE|CALL|SEQ|KEY", "ID", MANUAL), re.M)) == served
    )
