import sys

import httpx
import ifaddr
import pytest
from django.core.management import CommandError, call_command

from tests.process import ROOT, Served
from tests.serving.host import find, start_campaign
from twofold.serving.reach import network_addresses, reach_of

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
        Served(tmp_path, command=command, cwd=ROOT) as server,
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


def test_a_terminal_that_cannot_draw_the_code_still_gets_the_address(tmp_path):
    command = (sys.executable, "-c", WITH_WIFI, "serve", "--lan")
    with Served(tmp_path, command=command, cwd=ROOT, env={"PYTHONIOENCODING": "ascii"}) as server:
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


@pytest.fixture
def restored(settings):
    for name in ("ALLOWED_HOSTS", "PUBLIC_ORIGIN", "THIS_COMPUTER_ONLY", "OPEN_SIGNUP"):
        setattr(settings, name, getattr(settings, name))
    return settings


@pytest.mark.parametrize("host", ["0.0.0.0", PHONES])
def test_any_host_beyond_loopback_closes_sign_up(adapters, restored, host):
    adapters(wlan0=PHONES)
    reach_of(host, host, 8000).apply()
    assert f"http://{PHONES}:8000" == restored.PUBLIC_ORIGIN
    assert (restored.OPEN_SIGNUP, restored.THIS_COMPUTER_ONLY) == (False, False)
    assert PHONES in restored.ALLOWED_HOSTS
    assert "*" not in restored.ALLOWED_HOSTS


def test_the_hosts_own_settings_win(adapters, restored, monkeypatch):
    adapters(wlan0=PHONES)
    monkeypatch.setenv("TWOFOLD_SIGNUP", "open")
    restored.PUBLIC_ORIGIN = "https://dice.test"
    reach_of("0.0.0.0", "0.0.0.0", 8000).apply()
    assert (restored.PUBLIC_ORIGIN, restored.OPEN_SIGNUP) == ("https://dice.test", True)


def test_lan_with_no_network_says_so(adapters, monkeypatch):
    adapters(lo="127.0.0.1")
    monkeypatch.setattr("signal.signal", lambda number, handler: None)
    with pytest.raises(CommandError, match="on no network"):
        call_command("serve", "--lan", "--port", "0")
