"""Behind a real nginx, over HTTPS, with only TWOFOLD_URL set."""

import os
import re
import shutil
import ssl
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import httpx
import pytest

from tests.process import ROOT, Served, empty_site, free_port
from tests.serving.host import find, post, roll, start_campaign

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
# The logs are on, as in Debian's own configuration.
CONFIG = """
daemon off; master_process off; pid nginx.pid; error_log error.log;
events {}
http {
    access_log access.log;
    client_body_temp_path t1; proxy_temp_path t2; fastcgi_temp_path t3; uwsgi_temp_path t4; scgi_temp_path t5;
    %s
}
"""
SERVER = "server { listen 127.0.0.1:%d ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem; %s }"
HOSTING = (ROOT / "docs/reference/serving.md").read_text()
CERTIFICATE = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem -out cert.pem "
    "-subj /CN=localhost -addext subjectAltName=DNS:localhost"
)
MANUAL = re.search(r"location /rpg/ \{.*?\}", HOSTING, re.DOTALL)[0]
# The site has no page that shows a visitor's address, so this one makes the health check tell it.
TELLING = """
import twofold.cli, twofold.serving.server as server
run = server.run
def run_telling(*args):
    from django.contrib.auth.decorators import login_not_required
    from django.http import HttpResponse
    from twofold.urls import urlpatterns
    [health] = [each for each in urlpatterns if getattr(each, "name", "") == "healthz"]
    health.callback = login_not_required(lambda request: HttpResponse(request.META["REMOTE_ADDR"]))
    run(*args)
server.run = run_telling
twofold.cli.main()
"""


def nginx(folder, port, location, prefix):
    return running_nginx(folder, port, SERVER % (port, location), prefix)


@contextmanager
def running_nginx(folder, port, servers, prefix):
    if not (NGINX and shutil.which("openssl")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Proxy tests need nginx and openssl.")
    subprocess.run(CERTIFICATE.split(), cwd=folder, check=True, capture_output=True)
    (folder / "nginx.conf").write_text(CONFIG % servers)
    process = subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
    trusted = ssl.create_default_context(cafile=folder / "cert.pem")
    try:
        with httpx.Client(
            base_url=f"https://localhost:{port}{prefix}", verify=trusted, trust_env=False
        ) as client:
            for _ in range(200):
                with suppress(httpx.ConnectError):
                    client.get("healthz")
                    break
                time.sleep(0.05)
            yield client
    finally:
        process.terminate()
        process.wait()


@pytest.mark.parametrize(
    ("prefix", "location"),
    [
        pytest.param("/rpg/", MANUAL, id="as in the manual"),
        pytest.param("/rpg/", "location /rpg/ { proxy_pass http://127.0.0.1:8000/; }", id="path taken off"),
        pytest.param("/", "location / { proxy_pass http://127.0.0.1:8000; }", id="no headers"),
    ],
)
def test_a_game_through_nginx(tmp_path, prefix, location):
    public = f"https://localhost:{(port := free_port())}{prefix}"
    with (
        Served(empty_site(tmp_path / "data"), env={"TWOFOLD_URL": public}) as server,
        nginx(tmp_path, port, location.replace(":8000", f":{server.port}"), prefix) as client,
    ):
        assert client.get("campaigns/new").headers["Location"] == f"{prefix}campaigns/new/"
        assert client.get("campaigns/new/").headers["Location"].startswith(f"{prefix}sign-in/?next={prefix}")
        link = find(r"https://\S+/link/\S+", server.output)
        assert link.startswith(public)
        people = start_campaign(client, sign_up=link)
        invite = find(rf"{public}join/[\w-]+/", people.text)
        assert "max-age" in people.headers["Strict-Transport-Security"]

        cookies = {c.name: (c.path, c.secure, c.has_nonstandard_attr("HttpOnly")) for c in client.cookies.jar}
        path = prefix.rstrip("/") or "/"
        assert cookies.pop("twofold_csrf") == (path, True, False)
        assert set(cookies.values()) == {(path, True, True)}

        with client.stream("GET", people.url.join("../live")) as stream:
            roll(client, people)
            pushed = next(line for line in stream.iter_lines() if 'href="' in line)
        table = client.get(people.url.join("..")).text
        for address in {*re.findall(r'(?:href|src|hx-post)="(/[^"]*)"', pushed + table)}:
            assert address.startswith(prefix)
            if "/static/" in address:
                assert client.get(people.url.join(address)).status_code == 200
        assert client.get(people.url.join("../log.jsonl")).text.count("\n") >= 3

        headers = {"X-CSRFToken": client.cookies["twofold_csrf"], "Origin": "https://elsewhere.test"}
        assert client.post(invite, headers=headers).status_code == 403
        assert post(client, invite).status_code == 200
        assert "/join/[hidden]/" in server.output
        assert invite.split("/")[-2] not in server.output


def test_plain_http_through_a_proxy_is_sent_to_https(data):
    with Served(data, env={"TWOFOLD_URL": "https://dice.test/rpg/"}) as server:
        response = httpx.get(
            f"{server.url}/rpg/odds/", headers={"X-Forwarded-Proto": "http"}, trust_env=False
        )
    assert response.headers["Location"] == "https://dice.test/rpg/odds/"


@pytest.mark.parametrize(
    ("env", "seen"),
    [
        ({}, "127.0.0.1"),
        ({"TWOFOLD_URL": "https://dice.test"}, "192.0.2.2"),
        ({"TWOFOLD_URL": "https://dice.test", "TWOFOLD_PROXIES": "127.0.0.9"}, "127.0.0.1"),
    ],
)
def test_only_a_trusted_proxy_may_name_the_client(data, env, seen):
    with Served(data, env=env, command=(sys.executable, "-c", TELLING, "serve"), cwd=ROOT) as server:
        # The proxy adds the last address; any before it are the client's own claim.
        headers = {"X-Forwarded-For": "192.0.2.1, 192.0.2.2"}
        assert httpx.get(f"{server.url}/healthz", headers=headers, trust_env=False).text == seen


def test_the_manuals_nginx_logs_no_invite_code_even_while_twofold_is_down(tmp_path):
    secure = free_port()
    plain = free_port()
    nobody = free_port()
    servers = re.search(r"```nginx\n(.*?)```", HOSTING, re.DOTALL)[1]
    servers = re.sub(r"/etc/letsencrypt/\S+/fullchain", "cert", servers)
    servers = re.sub(r"/etc/letsencrypt/\S+/privkey", "key", servers)
    servers = servers.replace("listen 443", f"listen 127.0.0.1:{secure}")
    servers = servers.replace("listen 80", f"listen 127.0.0.1:{plain}").replace(":8000", f":{nobody}")
    with running_nginx(tmp_path, secure, servers, "/") as client:
        assert client.get(f"http://127.0.0.1:{plain}/rpg/join/c0ffee/").status_code == 301
        assert client.get("rpg/join/c0ffee/").status_code == 502
        came_from = {"Referer": "https://example.org/rpg/join/c0ffee/"}
        assert client.get("favicon.ico", headers=came_from).status_code == 404
    assert "c0ffee" not in (tmp_path / "access.log").read_text() + (tmp_path / "error.log").read_text()
