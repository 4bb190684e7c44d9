import json
import sys

import httpx
import ifaddr
import pytest
from django.core.management import CommandError

from tests.process import ROOT, Served, empty_site, manage
from tests.serving.host import find, start_campaign
from twofold.serving.reach import network_addresses, reach_of, set_from_options

# Set aside for documentation. Tests only ever name it in a Host header.
PHONES = "192.0.2.7"
WITH_WIFI = f"""
import ifaddr, twofold.cli
ifaddr.get_adapters = lambda: [ifaddr.Adapter("wlan0", "wlan0", [ifaddr.IP("{PHONES}", 24, "wlan0")])]
twofold.cli.main()
"""


@pytest.fixture
def adapters(monkeypatch):
    def have(**addresses):
        found = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in addresses.items()]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)

    return have


def test_lan_prints_the_phones_address_and_invites_use_it(tmp_path):
    command = (sys.executable, "-c", WITH_WIFI, "serve", "--lan")
    with (
        Served(empty_site(tmp_path), command=command, cwd=ROOT) as server,
        httpx.Client(base_url=server.url, trust_env=False) as client,
    ):
        phones = f"http://{PHONES}:{server.port}"
        assert f"Phones on this network: {phones}/\n" in server.output
        assert server.output.count("█") > 100
        assert "password" not in client.get("/start/").text
        people = start_campaign(client, sign_up=find(r"/link/\S+", server.output))
        invite = find(rf"(?<={phones})/join/[\w-]+/", people.text)
        client.cookies.clear()
        assert client.get(invite, headers={"Host": f"{PHONES}:{server.port}"}).status_code == 200
        assert client.get(invite, headers={"Host": "elsewhere.test"}).status_code == 400
        assert manage(tmp_path, "adduser", "Pia").stdout.startswith(f"{phones}/link/")


def test_a_terminal_that_cannot_draw_the_code_still_gets_the_address(data):
    command = (sys.executable, "-c", WITH_WIFI, "serve", "--lan")
    with Served(data, command=command, cwd=ROOT, env={"PYTHONIOENCODING": "ascii"}) as server:
        assert f"http://{PHONES}:{server.port}/" in server.output


def test_the_home_network_comes_before_containers_and_vpns(adapters):
    adapters(
        lo="127.0.0.1",
        docker0="172.17.0.1",
        vboxnet0="192.168.56.1",
        eth0="169.254.3.3",
        eth1=("fe80::1", 0, 2),
        wlan0="10.0.0.5",
    )
    assert network_addresses() == ("10.0.0.5", "192.168.56.1", "172.17.0.1")


def settings_when_served_on(host, tmp_path, command="serve", **env):
    """Nothing listens: the settings are only worked out."""
    found = reach_of(host, host, 8000)._replace(developing=command == "runserver")
    env["TWOFOLD_REACH"] = json.dumps(found._asdict())
    printed = manage(tmp_path, "diffsettings", "--all", env=env).stdout
    lines = (line.removeprefix("### ").removesuffix("  ###") for line in printed.splitlines())
    return dict(line.split(" = ", 1) for line in lines)


@pytest.mark.parametrize("host", ["0.0.0.0", PHONES])
def test_any_host_beyond_loopback_closes_sign_up_and_debug_pages(adapters, tmp_path, host):
    adapters(wlan0=PHONES)
    found = settings_when_served_on(host, tmp_path, "runserver")
    assert found["PUBLIC_ORIGIN"] == f"'http://{PHONES}:8000'"
    assert (found["OPEN_SIGNUP"], found["THIS_COMPUTER_ONLY"], found["DEBUG"]) == ("False",) * 3
    assert PHONES in found["ALLOWED_HOSTS"]
    assert "*" not in found["ALLOWED_HOSTS"]


def test_the_hosts_own_settings_win(adapters, tmp_path):
    adapters(wlan0=PHONES)
    env = {"TWOFOLD_SIGNUP": "open", "TWOFOLD_URL": "https://dice.test"}
    found = settings_when_served_on("0.0.0.0", tmp_path, **env)
    assert (found["PUBLIC_ORIGIN"], found["OPEN_SIGNUP"]) == ("'https://dice.test'", "True")
    assert found["OPEN_SIGNUP_BY_PROXY"] == "True"


@pytest.mark.parametrize(
    ("command", "env"), [("serve", {}), ("runserver", {"TWOFOLD_URL": "http://dice.test"})]
)
def test_there_are_no_debug_pages_under_serve_or_behind_a_proxy(tmp_path, command, env):
    assert settings_when_served_on("127.0.0.1", tmp_path, command, **env)["DEBUG"] == "False"


def test_lan_with_no_network_says_so(adapters):
    adapters(lo="127.0.0.1")
    with pytest.raises(CommandError, match="on no network"):
        set_from_options("serve", ["--lan", "--port", "0"])
